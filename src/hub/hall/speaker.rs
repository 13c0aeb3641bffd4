//! Who is behind a message, as far as the server can tell.

use rustc_hash::FxHashMap;

use crate::config::Network;
use crate::model::PlayerId;
use crate::store::Membership;

/// Between this many speakers and twice as many are remembered.
const REMEMBERED: usize = 25_000;

/// What stays the same when someone becomes a new guest.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Origin {
    Network(Network),
    /// For an exempt address, which may stand for any number of people.
    Connection(u64),
}

impl Origin {
    pub fn network(self) -> Option<Network> {
        match self {
            Self::Network(network) => Some(network),
            Self::Connection(_) => None,
        }
    }
}

/// A player who is putting something on others' screens.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Speaker {
    pub id: PlayerId,
    pub membership: Membership,
    /// `None` once they have left.
    pub origin: Option<Origin>,
}

impl Speaker {
    /// Whether they are a guest, or have registered at this time or later. Either could be anyone
    /// from their address under a new name.
    pub fn is_new_since(&self, unix_ms: i64) -> bool {
        match self.membership {
            Membership::Guest => true,
            Membership::Registered { at } => at >= unix_ms,
        }
    }
}

/// Where a player last spoke from.
#[derive(Clone, Copy, Debug)]
pub struct Trace {
    pub origin: Origin,
    /// When they were first gagged. A gag from before a restart counts from their first words.
    pub since: i64,
    is_gagged: bool,
}

/// The traces of those who have spoken lately, so that a gag or a mute outlasts the player that it
/// names. They are in memory only, since the store keeps no player's address.
#[derive(Debug, Default)]
pub struct Traces {
    recent: FxHashMap<PlayerId, Trace>,
    /// When `recent` is full, it replaces this table.
    older: FxHashMap<PlayerId, Trace>,
}

impl Traces {
    pub fn of(&self, player: PlayerId) -> Option<Trace> {
        self.recent
            .get(&player)
            .or(self.older.get(&player))
            .copied()
    }

    /// Remembers where a speaker is now.
    pub fn note(&mut self, speaker: Speaker, unix_ms: i64) {
        let Some(origin) = speaker.origin else {
            return;
        };
        let trace = match self.of(speaker.id) {
            Some(known) => Trace { origin, ..known },
            None => Trace {
                origin,
                since: unix_ms,
                is_gagged: false,
            },
        };
        self.put(speaker.id, trace);
    }

    pub fn note_gag(&mut self, player: PlayerId, unix_ms: i64) {
        if let Some(mut trace) = self.of(player).filter(|trace| !trace.is_gagged) {
            trace.since = unix_ms;
            trace.is_gagged = true;
            self.put(player, trace);
        }
    }

    fn put(&mut self, player: PlayerId, trace: Trace) {
        if self.recent.len() >= REMEMBERED {
            self.older = std::mem::take(&mut self.recent);
        }
        self.recent.insert(player, trace);
    }
}
