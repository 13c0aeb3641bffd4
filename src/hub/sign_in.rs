//! How a new connection signs in.

use std::hash::{DefaultHasher, Hash, Hasher};

use super::accounts::DeviceClaim;
use crate::model::Credential;

/// The credential that a connection presents as it arrives.
#[derive(Clone, Copy)]
pub enum SignIn<'a> {
    /// No credential. The connection becomes a new guest.
    Anonymous,
    /// The key's player, or a new guest if it has none. That player's previous
    /// connection is ended.
    Key(&'a DeviceClaim),
    /// Like `Key`, but if the key's player is online, has their place held or is a person, this
    /// connection starts as read-only.
    YieldingKey(&'a DeviceClaim),
    /// Like `Key`, for a browser's cookie, unless the tab yields.
    Browser(&'a DeviceClaim, Tab),
    /// No credential, and the connection is read-only.
    ReadOnly,
}

/// The browser tab that a connection comes from.
#[derive(Clone, Copy, Default)]
pub struct Tab {
    /// A hash of the id that the tab gives itself.
    pub(super) id: Option<u32>,
    /// Whether it has reconnected by itself. It is then refused while its player is connected from
    /// anywhere else.
    pub(super) yields: bool,
}

impl Tab {
    pub fn new(id: Option<&str>, yields: bool) -> Self {
        let id = id.map(|id| {
            let mut hasher = DefaultHasher::new();
            id.hash(&mut hasher);
            hasher.finish() as u32
        });
        Self { id, yields }
    }

    /// Whether this leaves the player to a connection from the tab `other`. An older connection
    /// of the same tab is dead, though the server may not have noticed that yet.
    pub(super) fn yields_to(self, other: Option<u32>) -> bool {
        self.yields && (self.id.is_none() || self.id != other)
    }
}

impl SignIn<'_> {
    pub(super) fn tab(self) -> Tab {
        match self {
            Self::Browser(_, tab) => tab,
            _ => Tab::default(),
        }
    }

    pub(super) fn credential(self) -> Option<Credential> {
        match self {
            Self::Key(claim) | Self::YieldingKey(claim) | Self::Browser(claim, _) => {
                Some(claim.credential.clone())
            }
            Self::Anonymous | Self::ReadOnly => None,
        }
    }
}
