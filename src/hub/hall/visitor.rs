//! What the hall knows of a connection.

use std::net::IpAddr;
use std::sync::Arc;
use std::time::Instant;

use crate::door_kind::DoorKind;
use crate::hub::notifier::Notifier;
use crate::model::{Fingerprint, League, PlayerId};
use crate::secret::{CodeHash, CookieKind};

/// Where a connection comes from.
#[derive(Clone, Copy, Debug)]
pub struct Entrance {
    pub door: DoorKind,
    pub address: IpAddr,
    /// Only a browser uses it, but anything other than `Plain` also means that the link is encrypted.
    pub cookie: CookieKind,
}

impl Entrance {
    pub fn new(door: DoorKind, address: IpAddr) -> Self {
        Self {
            door,
            address,
            cookie: CookieKind::Plain,
        }
    }

    /// Whether nobody on the way can read what is typed: it is encrypted, or stays on this machine.
    pub fn is_private(self) -> bool {
        self.door == DoorKind::Ssh || self.cookie != CookieKind::Plain || self.address.is_loopback()
    }
}

/// A connection, as the hall knows it.
#[derive(Clone, Debug)]
pub struct Visitor {
    pub notifier: Arc<Notifier>,
    /// Unique to the connection.
    pub number: u64,
    pub entrance: Entrance,
    /// The league that its moves count in.
    pub league: League,

    /// The SSH key that the client authenticated with, which may belong to
    /// another player.
    pub key: Option<Fingerprint>,
    /// The client's browser credential. It moves to whichever player the
    /// connection signs in as.
    pub browser: Option<CodeHash>,
    /// Tells the tabs of one browser apart.
    pub tab: Option<u32>,
    /// Whether the connection may only look things up and watch. Its player is
    /// then a placeholder, which holds no name, is not counted as online and is
    /// never stored.
    pub is_read_only: bool,
    /// For a read-only connection that came with an SSH key: the player whose games it is shown.
    pub reads: Option<PlayerId>,
    /// Whether the connection signed in with the player's password or one of
    /// their keys.
    pub has_shown_ownership: bool,
    /// Its input waits until then, because its address has added too much to the store.
    pub slowed_until: Option<Instant>,
}
