//! Who is behind a message, as far as the server can tell.

use rustc_hash::FxHashMap;

use crate::config::Network;
use crate::model::PlayerId;
use crate::store::Membership;

/// Between this many speakers and twice as many are remembered.
const REMEMBERED: usize = 25_000;

/// Identifies a speaker even after they have become a new guest.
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
    pub has_played: bool,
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

/// Where players have lately spoken from, so that a gag or a mute follows them to a new name. This
/// is in memory only.
#[derive(Debug, Default)]
pub struct LastOrigins {
    recent: FxHashMap<PlayerId, Origin>,
    /// When `recent` is full, it replaces this table.
    older: FxHashMap<PlayerId, Origin>,
}

impl LastOrigins {
    pub fn of(&self, player: PlayerId) -> Option<Origin> {
        self.recent
            .get(&player)
            .or(self.older.get(&player))
            .copied()
    }

    /// Remembers where a speaker is now.
    pub fn note(&mut self, speaker: Speaker) {
        if self.recent.len() >= REMEMBERED {
            self.older = std::mem::take(&mut self.recent);
        }
        self.recent
            .extend(speaker.origin.map(|origin| (speaker.id, origin)));
    }
}
