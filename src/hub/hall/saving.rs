//! What the store does not have yet. Nothing is copied until the writer comes for it, so a player waits in
//! the queue once however much they play, and stays in memory until the last of it is written.

use std::collections::VecDeque;
use std::time::{Duration, Instant};

use super::player::Player;
use super::{Hall, Ticket};
use crate::clock::Now;
use crate::hub::leaderboard::Posting;
use crate::model::{Event, PlayerId};
use crate::store::{Batch, RaceRecord};

/// With `GATHER` and the writer's own period, this keeps a crash from costing more than 5 s of moves. Each player's wait
/// starts with their own move, which spreads the saves out.
const SAVE_AFTER: Duration = Duration::from_millis(3500);
/// Those who are due gather for this long, since one large transaction costs less than several small ones.
const GATHER: Duration = Duration::from_millis(600);
const CHECKOUT_STEP: usize = 32;
const CHECKOUT_PLAYERS: usize = 1024;
/// While saving fails, this many players who have left are kept for it, and this many race results.
const MAX_WAITING: usize = 20_000;
const SEEN_PRECISION_MS: i64 = 3_600_000;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Queued {
    No,
    Later,
    Now,
}

#[derive(Debug)]
pub struct Backlog {
    /// False until the first move: a visitor who only looks leaves nothing in the store.
    pub worth_saving: bool,
    pub profile_changed: bool,
    pub erased: bool,
    queued: Queued,
}

impl Backlog {
    pub fn unstored() -> Self {
        Self {
            worth_saving: false,
            profile_changed: true,
            erased: false,
            queued: Queued::No,
        }
    }

    pub fn stored() -> Self {
        Self {
            worth_saving: true,
            profile_changed: false,
            ..Self::unstored()
        }
    }
}

#[derive(Debug, Default)]
pub struct Unsaved {
    now: VecDeque<PlayerId>,
    /// In order of when each is due. An entry whose player was hurried since is passed over.
    later: VecDeque<(Instant, PlayerId)>,
    races: Vec<RaceRecord>,
    failing: bool,
}

impl Unsaved {
    pub fn shrink(&mut self) {
        self.now.shrink_to_fit();
        self.later.shrink_to_fit();
    }
}

/// One transaction's worth of changes. Its players are pinned until `check_in`.
#[derive(Debug, Default)]
pub struct Checkout {
    pub batch: Batch,
    pub players: Vec<PlayerId>,
}

impl Checkout {
    pub fn is_full(&self) -> bool {
        self.players.len() >= CHECKOUT_PLAYERS
    }

    fn add(&mut self, player: &mut Player, now: Now) {
        let (id, batch) = (player.profile.id, &mut self.batch);
        self.players.push(id);
        if player.backlog.erased {
            return batch.erased.push(id);
        }
        if player.is_online()
            && now.unix_ms.abs_diff(player.profile.seen_at) > SEEN_PRECISION_MS.unsigned_abs()
        {
            (player.profile.seen_at, player.backlog.profile_changed) = (now.unix_ms, true);
        }
        if std::mem::take(&mut player.backlog.profile_changed) {
            batch.profiles.push(player.profile.clone());
        }
        for mut entry in std::mem::take(&mut player.retired) {
            match entry.is_history() {
                true => batch.games.extend(entry.take_save(id, false)),
                false => batch.discarded.push(entry.info.id),
            }
        }
        let held = std::iter::once(&mut player.current).chain(&mut player.aside);
        batch
            .games
            .extend(held.filter_map(|entry| entry.take_save(id, true)));
    }
}

pub(super) fn notice(failing: bool) -> Event {
    Event::notice(match failing {
        true => {
            "Saving fails on the server. You can play on, but a restart would lose your latest moves."
        }
        false => "Saving works again.",
    })
}

impl Hall {
    pub(super) fn save_later(&mut self, id: PlayerId, now: Instant) {
        if let Some(Player { backlog, .. }) = self.players.get_mut(&id).map(|player| &mut **player)
            && backlog.worth_saving
            && backlog.queued == Queued::No
        {
            backlog.queued = Queued::Later;
            self.unsaved.later.push_back((now + SAVE_AFTER, id));
        }
    }

    pub(super) fn save_now(&mut self, id: PlayerId) {
        if let Some(Player { backlog, .. }) = self.players.get_mut(&id).map(|player| &mut **player)
            && backlog.worth_saving
            && backlog.queued != Queued::Now
        {
            backlog.queued = Queued::Now;
            self.unsaved.now.push_back(id);
        }
    }

    pub(super) fn save_race(&mut self, record: RaceRecord) {
        if self.unsaved.races.len() < MAX_WAITING {
            self.unsaved.races.push(record);
        }
    }

    pub(in crate::hub) fn hurry_all(&mut self) {
        for (_, id) in std::mem::take(&mut self.unsaved.later) {
            self.save_now(id);
        }
    }

    /// Whether this player must not be answered before a save. Asking clears it.
    pub fn take_awaits_save(&mut self, ticket: &Ticket) -> bool {
        self.seated_mut(ticket)
            .is_ok_and(|player| std::mem::take(&mut player.seat.awaits_save))
    }

    /// Whether the store keeps this player, so that a resume code is worth having.
    pub fn is_kept(&self, ticket: &Ticket) -> bool {
        self.seated(ticket)
            .is_ok_and(|player| player.backlog.worth_saving)
    }

    /// Moves those whose time has come to the urgent queue, and says how long that is now.
    pub(in crate::hub) fn count_due(&mut self, now: Instant) -> usize {
        let worth_a_batch = self
            .unsaved
            .later
            .front()
            .is_some_and(|&(due, _)| due + GATHER <= now);
        while let Some(&(_, id)) = self
            .unsaved
            .later
            .front()
            .filter(|&&(due, _)| worth_a_batch && due <= now)
        {
            self.unsaved.later.pop_front();
            if self
                .players
                .get(&id)
                .is_some_and(|player| player.backlog.queued == Queued::Later)
            {
                self.save_now(id);
            }
        }
        self.unsaved.now.len().max(self.unsaved.races.len())
    }

    /// Adds the changes of a few urgent players to `checkout`. Returns how many it may have been.
    pub(in crate::hub) fn check_out(&mut self, checkout: &mut Checkout, now: Now) -> usize {
        for _ in 0..CHECKOUT_STEP {
            let Some(id) = self.unsaved.now.pop_front() else {
                break;
            };
            self.post_scores(id);
            if let Some(player) = self.players.get_mut(&id) {
                player.backlog.queued = Queued::No;
                checkout.add(player, now);
                self.pin(id);
            }
        }
        checkout.batch.races.append(&mut self.unsaved.races);
        checkout.batch.next_ids = self.next;
        CHECKOUT_STEP
    }

    pub(in crate::hub) fn check_in(&mut self, players: &[PlayerId]) {
        players.iter().for_each(|&id| self.unpin(id));
    }

    /// Drops a player from memory if nothing needs them there.
    pub(super) fn release(&mut self, id: PlayerId) {
        let Some(player) = self.players.get(&id).filter(|player| !player.is_online()) else {
            return;
        };
        let overflowing =
            self.unsaved.failing && self.players.len() > self.online.len() + MAX_WAITING;
        if !self.pins.contains_key(&id) && (player.backlog.queued == Queued::No || overflowing) {
            self.players.remove(&id);
        }
    }

    /// Hands the leaderboard every score of this player that may have changed.
    pub fn post_scores(&mut self, id: PlayerId) {
        let Some(player) = self
            .players
            .get(&id)
            .filter(|player| !player.backlog.erased)
        else {
            return;
        };
        let scores = player
            .held()
            .filter(|entry| entry.is_unsaved())
            .filter_map(|entry| entry.score(id));
        let posted = self.postings.len();
        self.postings.extend(scores.map(|score| Posting::Score {
            handle: player.handle(),
            score,
            today: self.today,
        }));
        if self.postings.len() > posted {
            self.stir_gently();
        }
    }

    /// Saving normally posts the scores. While it fails, this does.
    pub(in crate::hub) fn post_unsaved(&mut self) {
        self.hurry_all();
        self.unsaved.now.retain(|id| self.players.contains_key(id));
        let waiting = self.unsaved.now.iter().filter(|id| {
            self.players
                .get(id)
                .is_some_and(|player| player.is_online())
        });
        for id in waiting.copied().collect::<Vec<_>>() {
            self.post_scores(id);
        }
    }

    pub fn saving_fails(&self) -> bool {
        self.unsaved.failing
    }

    pub(in crate::hub) fn set_saving_fails(&mut self, failing: bool) {
        if std::mem::replace(&mut self.unsaved.failing, failing) != failing {
            self.broadcast(None, notice(failing));
        }
    }

    pub(super) fn count_unsaved(&self) -> usize {
        self.players
            .values()
            .filter(|player| player.backlog.queued != Queued::No)
            .count()
    }
}
