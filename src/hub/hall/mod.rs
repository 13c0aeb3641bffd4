//! Everyone who is here, with their games. This is the one live copy of a player: a connection holds only a
//! `Ticket` to it, watchers and the writer read it in place, and two commands that cross simply take turns.
//!
//! It is a state machine without I/O, and is handed the time. Each file adds the methods of one concern.

mod chat;
mod entry;
mod lobby;
mod mail;
mod names;
mod play;
mod player;
mod race;
mod racing;
mod roster;
mod saving;
mod sweep;
mod watch;
mod who;

use std::collections::{BTreeMap, HashMap};
use std::sync::Arc;
use std::time::Instant;

use rustc_hash::FxHashMap;

pub use play::{Edit, Played};
pub use player::Player;
pub use roster::Visitor;
pub use saving::Checkout;
pub use who::{Outlook, Stage};

use super::Doorbell;
use super::leaderboard::Posting;
use crate::clock::{Day, Now};
use crate::config::Config;
use crate::game::Position;
use crate::model::{Cause, GameId, PlayerId, RaceId, Refusal};
use crate::name::NameKey;
use crate::secret::DailyKey;
use crate::store::{self, NextIds, Snapshot};

/// A connection's right to act as a player. It lapses when the player's seat goes to another connection.
#[derive(Clone, Debug)]
pub struct Ticket {
    pub player: PlayerId,
    bell: Arc<Doorbell>,
}

pub struct Hall {
    config: Arc<Config>,
    /// Ids are the server's own, so a fast hash is safe for them. Names are not, and get the standard one.
    players: FxHashMap<PlayerId, Box<Player>>,
    /// Who must stay in memory though they may have left, and for how many reasons.
    pins: FxHashMap<PlayerId, u32>,
    online: HashMap<NameKey, PlayerId>,
    registered: HashMap<NameKey, PlayerId>,
    races: BTreeMap<RaceId, race::Race>,
    races_due: Option<Instant>,
    broadcasts: mail::Broadcasts,
    sweeps: sweep::Sweeps,
    order: who::Order,
    unsaved: saving::Unsaved,
    postings: Vec<Posting>,
    next: NextIds,
    daily_key: DailyKey,
    /// Rung when `next_tick` has moved closer.
    ticker: Arc<Doorbell>,
    /// The last time that the hall was told, for what has no moment of its own.
    ticked: Instant,
    today: Day,
    /// Since the last `shrink`.
    most_players: usize,
    closed: bool,
}

impl Hall {
    pub(super) fn load(config: Arc<Config>, store: Snapshot, now: Now) -> store::Result<Self> {
        let daily_key = store.daily_key()?;
        let next = store.next_ids()?;
        let mut registered = HashMap::new();
        store.players().each(|player, handle| {
            if !handle.guest {
                registered.insert(handle.name.key(), player);
            }
        })?;
        Ok(Self {
            config,
            players: FxHashMap::default(),
            pins: FxHashMap::default(),
            online: HashMap::new(),
            registered,
            races: BTreeMap::new(),
            races_due: None,
            broadcasts: Default::default(),
            sweeps: Default::default(),
            order: Default::default(),
            unsaved: Default::default(),
            postings: Vec::new(),
            next,
            daily_key,
            ticker: Arc::default(),
            ticked: now.instant,
            today: now.day(),
            most_players: 0,
            closed: false,
        })
    }

    pub(super) fn reconfigure(&mut self, config: Arc<Config>) {
        self.config = config;
        self.stir(sweep::Crowd::Everyone);
    }

    pub(super) fn take_postings(&mut self) -> Vec<Posting> {
        std::mem::take(&mut self.postings)
    }

    /// Gives up the room that a crowd has left behind, and says whether there was any.
    pub(super) fn shrink(&mut self) -> bool {
        self.most_players = self.most_players.max(self.players.len());
        let crowd_has_left = self.most_players > 2 * self.players.len() + 100;
        if crowd_has_left {
            self.most_players = self.players.len();
            self.players.shrink_to_fit();
            self.online.shrink_to_fit();
            self.pins.shrink_to_fit();
            self.unsaved.shrink();
            self.order = Default::default();
        }
        crowd_has_left
    }

    pub(super) fn ticker_bell(&self) -> Arc<Doorbell> {
        self.ticker.clone()
    }

    /// Does what is due. Returns the races whose solver should now think, for `solver_moves`.
    pub fn tick(&mut self, now: Now) -> Vec<(RaceId, Position)> {
        (self.ticked, self.today) = (now.instant, now.day());
        self.advance_sweeps(now.instant);
        self.advance_races(now)
    }

    pub fn next_tick(&self) -> Option<Instant> {
        self.sweeps
            .next_due(self.ticked)
            .into_iter()
            .chain(self.races_due)
            .min()
    }

    fn seated(&self, ticket: &Ticket) -> Result<&Player, Refusal> {
        self.players
            .get(&ticket.player)
            .filter(|player| player.honours(ticket))
            .map(|player| &**player)
            .ok_or_else(lapsed)
    }

    fn seated_mut(&mut self, ticket: &Ticket) -> Result<&mut Player, Refusal> {
        let player = self.players.get_mut(&ticket.player);
        player
            .filter(|player| player.honours(ticket))
            .map(|player| &mut **player)
            .ok_or_else(lapsed)
    }

    fn next_game_id(&mut self) -> GameId {
        self.next.take_game()
    }
}

fn lapsed() -> Refusal {
    Cause::NotAllowed.because("This connection no longer has your games.")
}
