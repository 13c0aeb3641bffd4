//! [`Hall`] owns the state that all players share, and coordinates changes that
//! affect several parts of it.

use std::sync::Arc;
use std::time::Instant;

use super::audiences::Audiences;
use super::chat::Chat;
use super::contest_list::ContestList;
use super::held::HeldPlaces;
use super::ids_and_seeds::IdsAndSeeds;
use super::mail::{Envelope, Mail};
use super::messenger::Messenger;
use super::player::{Change, Player};
use super::races::Races;
use super::roster::{Roster, StoredActivity};
use super::store_allowance;
use super::unsaved::{MAX_WAITING, Unsaved};
use super::wakeups::{Crowd, Wakeups};
use crate::clock::Now;
use crate::config::Config;
use crate::hub::gate::Gate;
use crate::hub::leaderboard::Leaderboard;
use crate::lock::Lock;
use crate::metrics::Metrics;
use crate::model::{Event, GameState, Lobby, PlayerId, Refusal};
use crate::name::Name;
use crate::secret::DailyKey;
use crate::store::{self, Snapshot};

/// The state that all players share. It is behind one lock, so concurrent
/// commands run one after the other.
///
/// A command uses the part that it needs directly. A change to a player concerns several parts, and
/// so goes through [`change_player`](Self::change_player).
pub struct Hall {
    pub roster: Roster,
    pub races: Races,
    pub contests: ContestList,
    pub audiences: Audiences,
    pub chat: Chat,
    pub mail: Mail,
    pub unsaved: Unsaved,
    pub ids: IdsAndSeeds,
    pub config: Arc<Config>,
    pub daily_key: DailyKey,
    /// The leaderboard has its own lock, so that looking up a rank delays no
    /// move.
    pub(in crate::hub) leaderboard: Arc<Lock<Leaderboard>>,
    pub(in crate::hub) wakeups: Wakeups,
    pub(in crate::hub) held: HeldPlaces,
    pub(super) gate: Arc<Gate>,
    pub(super) metrics: Arc<Metrics>,
    /// When the online players were last sorted, and their order, best games
    /// first.
    pub(super) who_order: Option<(Instant, Arc<[PlayerId]>)>,
    /// Whether the server is stopping. New connections are then disconnected.
    pub(super) is_closed: bool,
    /// The time of the last tick.
    pub(super) ticked: Now,
}

impl Hall {
    pub(in crate::hub) fn load(
        store: Snapshot,
        leaderboard: Arc<Lock<Leaderboard>>,
        gate: Arc<Gate>,
        metrics: Arc<Metrics>,
        now: Now,
    ) -> store::Result<Self> {
        Ok(Self {
            roster: Roster::load(store)?,
            races: Races::default(),
            contests: ContestList::load(store, now.unix_ms)?,
            audiences: Audiences::default(),
            chat: Chat::new(gate.clone(), store.daily_key()?),
            mail: Mail::default(),
            unsaved: Unsaved::default(),
            ids: IdsAndSeeds::new(store.next_ids()?),
            config: gate.config(),
            daily_key: store.daily_key()?,
            leaderboard,
            wakeups: Wakeups::new(now.instant),
            held: HeldPlaces::default(),
            gate,
            metrics,
            who_order: None,
            is_closed: false,
            ticked: now,
        })
    }

    /// Wakes everyone, since each session keeps a copy of its limits.
    pub fn reconfigure(&mut self, config: Arc<Config>) {
        self.config = config;
        self.messenger().wake(Crowd::Everyone);
    }

    /// Borrows the parts of the hall that send chat and notices.
    pub fn messenger(&mut self) -> Messenger<'_> {
        Messenger {
            roster: &self.roster,
            races: &self.races,
            audiences: &self.audiences,
            config: &self.config,
            chat: &mut self.chat,
            mail: &mut self.mail,
            wakeups: &mut self.wakeups,
        }
    }

    /// Whether the player is in a race or watches a game, so that `/talk` goes there and not to
    /// everyone.
    pub fn is_racing_or_watching(&self, id: PlayerId) -> bool {
        self.races.of(id).is_some() || self.audiences.watched_by(id).is_some()
    }

    /// The player of this name whose place in a race is held.
    pub(super) fn absent_racer(&self, name: Name) -> Option<PlayerId> {
        let has_name = |&id: &PlayerId| {
            self.roster
                .player(id)
                .is_ok_and(|it| it.handle().name.key() == name.key())
        };
        self.races
            .all()
            .flat_map(|race| race.absent())
            .find(has_name)
    }

    /// The player's game as others see it: their race game once the race has
    /// started, otherwise their own.
    pub fn game_of(&self, id: PlayerId) -> Result<GameState, Refusal> {
        match self.races.state_of(id) {
            Some(state) => Ok(state),
            None => Ok(self.roster.player(id)?.game().state()),
        }
    }

    /// Every change to a player goes through here. Depending on the kind of
    /// change, this saves it, posts it to the leaderboard and shows it to
    /// watchers.
    pub fn change_player(
        &mut self,
        id: PlayerId,
        now: Now,
        act: impl FnOnce(&mut Player, &mut IdsAndSeeds) -> Result<Change, Refusal>,
    ) -> Result<(), Refusal> {
        let before = self.roster.player(id)?;
        let (old_handle, old_game, old_size) = (
            before.handle(),
            before.game().info().id,
            before.game().size(),
        );
        let change = self
            .roster
            .change(id, |player| act(player, &mut self.ids))??;
        if change == Change::Nothing {
            return Ok(());
        }
        let player = self.roster.player(id)?;
        let handle = player.handle();
        let is_stored = player.is_stored();
        let is_erased = player.is_erased();
        let must_wait = matches!(change, Change::Result | Change::Account)
            || player.games().is_ahead_of_the_store();
        let game = player.game();
        let added_bytes = if game.info().id == old_game {
            game.size().saturating_sub(old_size)
        } else if game.is_stored() {
            0
        } else {
            game.size()
        };
        if added_bytes > 0 {
            store_allowance::count(&mut self.roster, &self.gate, id, added_bytes, now);
        }

        if is_stored || is_erased {
            match change {
                Change::Board | Change::Details => self.unsaved.schedule(id, now.instant),
                _ => self.save_and_post(&[id], now),
            }
        }
        if must_wait && let Ok(visitor) = self.roster.visitor(id) {
            visitor.notifier.await_save();
        }
        if is_erased {
            self.leaderboard.with(|board| board.erase(id));
            self.wakeups.schedule_refresh();
        } else if handle != old_handle {
            self.races.rename(id, handle);
            self.wakeups.schedule_refresh();
            if is_stored {
                self.leaderboard.with(|board| board.rename(id, handle));
            }
        }
        if change != Change::Details {
            self.show_to_watchers(id);
        }
        Ok(())
    }

    /// `change_player` for a change that cannot be refused, to a player who may be gone.
    pub fn update_player(
        &mut self,
        id: PlayerId,
        now: Now,
        act: impl FnOnce(&mut Player) -> Change,
    ) {
        let _ = self.change_player(id, now, |player, _| Ok(act(player)));
    }

    /// Hands players to the writer, and posts their scores. The leaderboard does not wait for the
    /// store, so it stays true while saving fails.
    pub(super) fn save_and_post(&mut self, players: &[PlayerId], now: Now) {
        // Queue every save before posting any score, so that a panic in posting
        // loses no save.
        for &id in players {
            self.unsaved.make_ready(id);
        }
        for &id in players {
            self.post_scores(id, now);
        }
    }

    /// Brings the leaderboard up to date with a player's games.
    pub fn post_scores(&mut self, id: PlayerId, now: Now) {
        let Ok((handle, scores)) = self.roster.change(id, |it| (it.handle(), it.take_scores()))
        else {
            return;
        };
        for score in scores {
            let record = self
                .leaderboard
                .with(|board| board.post_score(handle, &score, now.day()));
            if let Some(record) = record {
                self.messenger().publish_news(id, record, now);
            }
            self.wakeups.schedule_refresh();
        }
    }

    pub(super) fn show_to_watchers(&mut self, id: PlayerId) {
        if self.audiences.note_change(id) {
            self.messenger().wake(Crowd::WatchersOf(id));
        }
    }

    pub fn stop_watching(&mut self, watcher: PlayerId) {
        if let Some(watched) = self.audiences.stop(watcher) {
            // The watched player's screen shows the number of watchers.
            self.roster.notify(watched);
        }
    }

    /// Returns some of a player's watchers to their own games. `why` follows the player's name.
    pub(super) fn send_watchers_back(
        &mut self,
        id: PlayerId,
        mut watchers: Vec<PlayerId>,
        why: &str,
        now: Now,
    ) {
        for &watcher in &watchers {
            self.audiences.stop(watcher);
        }
        let what = format!("{why}. You are back at your own game");
        let mut messenger = self.messenger();
        if let Some(envelope) = messenger.mention(id, &watchers, &what, now) {
            watchers = messenger.send_to_watchers(&envelope, id, watchers);
        }
        // The rest must still learn why their screen has changed.
        let nameless = Envelope::from_server(Event::notice(format!("The player {what}.")));
        messenger.send_to_watchers(&nameless, id, watchers);
    }

    /// Records what a player is doing. A race or a watched game needs only its `name`, because
    /// its state is shared. At their own game the player has no name either.
    pub fn set_activity(
        &mut self,
        id: PlayerId,
        name: Option<&str>,
        state: Option<StoredActivity>,
        now: Now,
    ) {
        self.update_player(id, now, |player| player.set_activity(name));
        self.roster.set_activity(id, state);
    }

    /// Takes the events that are waiting for a player. For a watched game, only
    /// the latest state is included.
    pub fn collect_mail(&mut self, me: PlayerId) -> Result<Vec<Arc<Event>>, Refusal> {
        let mut events = self.mail.collect(self.roster.player(me)?, &self.chat);
        let league = self.roster.visitor(me)?.league;
        events.retain(|event| match **event {
            Event::LobbyOpened {
                lobby: Lobby::Open(open_to),
                ..
            } => open_to == league,
            _ => true,
        });
        if let Some(watched) = self.audiences.take_change(me) {
            events.push(Arc::new(Event::Watch {
                player: self.roster.player(watched)?.handle(),
                state: Box::new(self.game_of(watched)?),
            }));
        }
        Ok(events)
    }

    /// Keeps a player in memory until `unpin`. Returns false if they have yet to be loaded.
    pub fn pin(&mut self, id: PlayerId) -> bool {
        self.roster.pin(id);
        self.roster.player(id).is_ok()
    }

    pub fn unpin(&mut self, id: PlayerId) {
        self.roster.unpin(id);
        self.release(id);
    }

    /// Drops a player from memory if nothing needs them there. While saving
    /// fails, unsaved players are dropped too once there are too many.
    pub(super) fn release(&mut self, id: PlayerId) {
        let is_overflowing = self.unsaved.is_failing() && self.roster.count_away() > MAX_WAITING;
        let may_go =
            !self.unsaved.contains(id) || (is_overflowing && !self.unsaved.is_with_the_writer(id));
        if may_go && self.roster.remove_if_unneeded(id) {
            self.unsaved.forget(id);
        }
    }

    /// When `deadlines::tick` next has something to do.
    pub fn next_tick(&self) -> Option<Instant> {
        let due = [
            self.wakeups.next_due(),
            self.races.next_due(),
            self.held.next_due(),
            self.unsaved.next_due(),
            self.contests
                .next_change()
                .map(|unix_ms| self.ticked.instant_of(unix_ms)),
        ];
        due.into_iter().flatten().min()
    }
}
