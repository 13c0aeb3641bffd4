//! One player in memory.

use std::collections::VecDeque;
use std::net::{IpAddr, Ipv4Addr};
use std::sync::Arc;
use std::time::Instant;

use super::entry::Entry;
use super::saving::Backlog;
use super::{RaceId, Ticket};
use crate::game::Game;
use crate::hub::Doorbell;
use crate::limit::Bucket;
use crate::model::{Event, GameId, Handle, League, Mode, PlayerId, Rating};
use crate::store::{FEW_MOVES, Profile, SaveKind, Status, StoredPlayer};

/// Finished games that wait for the store. From half as many their player waits too, so the limit is
/// reached only while saving fails.
pub const MAX_RETIRED: usize = 64;

#[derive(Debug)]
pub struct Player {
    pub(super) profile: Profile,
    pub(super) ratings: Vec<(League, Rating)>,
    pub(super) current: Entry,
    /// The other games in hand.
    pub(super) aside: Vec<Entry>,
    /// Games that have left the hand since the last save.
    pub(super) retired: Vec<Entry>,
    pub(super) seat: Seat,
    pub(super) backlog: Backlog,
}

/// What a player has only while online.
#[derive(Debug)]
pub struct Seat {
    /// `None` once they have left.
    pub bell: Option<Arc<Doorbell>>,
    pub address: IpAddr,
    pub league: League,
    pub activity: Activity,
    pub watchers: Vec<PlayerId>,
    /// Counts changes to what watchers see.
    pub version: u32,
    pub inbox: VecDeque<Arc<Event>>,
    /// The number of the next broadcast to read.
    pub heard: u64,
    pub messages: Bucket,
    pub moved_at: Option<Instant>,
    /// Something was decided that they must not see before it is saved.
    pub awaits_save: bool,
}

impl Default for Seat {
    fn default() -> Self {
        Self {
            bell: None,
            address: Ipv4Addr::UNSPECIFIED.into(),
            league: League::People,
            activity: Activity::Solo,
            watchers: Vec::new(),
            version: 0,
            inbox: VecDeque::new(),
            heard: 0,
            messages: Bucket::default(),
            moved_at: None,
            awaits_save: false,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Activity {
    Solo,
    /// `seen` is the version last sent.
    Watching {
        player: PlayerId,
        seen: Option<u32>,
    },
    /// From the lobby to the standings.
    Race(RaceId),
}

impl Player {
    pub(super) fn new(profile: Profile, current: Entry, backlog: Backlog) -> Self {
        Self {
            profile,
            ratings: Vec::new(),
            current,
            aside: Vec::new(),
            retired: Vec::new(),
            seat: Seat::default(),
            backlog,
        }
    }

    /// Replays the stored games, which takes a while if they are long. `None` if one is not legal.
    pub fn restore(stored: StoredPlayer) -> Option<Self> {
        let StoredPlayer {
            profile,
            ratings,
            games,
        } = stored;
        let mut entries: Vec<Entry> = games.iter().map(Entry::restore).collect::<Option<_>>()?;
        let is_current = |entry: &Entry| match profile.in_daily {
            true => entry.is_daily(),
            false => !entry.is_daily() && entry.position().variant == profile.variant,
        };
        let current = match entries.iter().rposition(is_current) {
            Some(index) => entries.remove(index),
            // `Hall::admit` gives it an id.
            None => Entry::new(
                GameId(0),
                Game::new(profile.variant, rand::random()),
                Mode::Solo,
            ),
        };
        entries.shrink_to_fit();
        Some(Self {
            ratings,
            aside: entries,
            ..Self::new(profile, current, Backlog::stored())
        })
    }

    pub(super) fn honours(&self, ticket: &Ticket) -> bool {
        self.seat
            .bell
            .as_ref()
            .is_some_and(|bell| Arc::ptr_eq(bell, &ticket.bell))
    }

    pub(super) fn is_online(&self) -> bool {
        self.seat.bell.is_some()
    }

    pub(super) fn handle(&self) -> Handle {
        self.profile.handle()
    }

    pub(super) fn ring(&self) {
        if let Some(bell) = &self.seat.bell {
            bell.ring();
        }
    }

    pub(super) fn held(&self) -> impl Iterator<Item = &Entry> {
        std::iter::once(&self.current).chain(&self.aside)
    }

    /// Puts a game in front of the player. The one that held its place is retired; any other is put aside.
    pub(super) fn take_up(&mut self, entry: Entry) {
        let previous = std::mem::replace(&mut self.current, entry);
        self.aside.reserve_exact(1);
        self.aside.push(previous);
        if let Some(index) = self
            .aside
            .iter()
            .position(|other| other.fills_same_place(&self.current))
        {
            let replaced = self.aside.remove(index);
            self.aside.shrink_to_fit();
            self.retire(replaced);
        }
        self.profile.in_daily = self.current.is_daily();
        if !self.profile.in_daily {
            self.profile.variant = self.current.position().variant;
        }
        self.backlog.profile_changed = true;
    }

    pub(super) fn retire(&mut self, mut entry: Entry) {
        // The ranked part that a practice game began as can be replayed from now on.
        if entry.info.mode == Mode::Practice && entry.info.origin != entry.info.id {
            self.note_finished(entry.info.origin);
        }
        if !entry.is_history() && !entry.is_stored() {
            return;
        }
        if entry.is_history() && entry.info.status == Status::Playing {
            entry.finish();
            // One that goes on as practice has no replay yet.
            if self.current.info.origin != entry.info.origin {
                self.note_finished(entry.info.id);
            }
        }
        entry.note(SaveKind::Whole);
        self.retired.push(entry);
        self.seat.awaits_save |= self.retired.len() >= MAX_RETIRED / 2;
        if self.retired.len() > MAX_RETIRED {
            let unstored = self
                .retired
                .iter()
                .enumerate()
                .filter(|(_, entry)| !entry.is_stored());
            if let Some((least, _)) = unstored.min_by_key(|(_, entry)| entry.position().score) {
                self.retired.remove(least);
            }
        }
    }

    pub(super) fn note_finished(&mut self, game: GameId) {
        self.profile.last_game = Some(game);
        self.backlog.profile_changed = true;
    }

    pub(super) fn count_move(&mut self) {
        self.profile.moves = self.profile.moves.saturating_add(1);
        self.backlog.worth_saving = true;
        // The store needs the count only to tell how long to keep a guest.
        self.backlog.profile_changed |= self.profile.moves == FEW_MOVES;
    }
}
