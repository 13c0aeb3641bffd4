//! What a connection brings when it asks for a seat.

use super::accounts::{BrowserClaim, KeyClaim};
use crate::model::{Credential, Fingerprint};
use crate::secret::CodeHash;

/// Who a connection has shown itself to be, as it arrives.
#[derive(Clone, Copy)]
pub enum SignIn<'a> {
    /// Nobody yet, so it becomes a new guest.
    Anonymous,
    /// The key's player, or a new guest if it has none. Whoever has that player is disconnected.
    Key(&'a KeyClaim),
    /// The same, but if the key's player is online, this connection only looks on.
    YieldingKey(&'a KeyClaim),
    /// As with a key.
    Browser(&'a BrowserClaim),
    /// Nobody, and it only looks and watches.
    Spectator,
}

impl SignIn<'_> {
    pub(super) fn key(self) -> Option<Fingerprint> {
        match self {
            Self::Key(claim) | Self::YieldingKey(claim) => Some(claim.key),
            _ => None,
        }
    }

    pub(super) fn browser(self) -> Option<CodeHash> {
        match self {
            Self::Browser(claim) => Some(claim.hash),
            _ => None,
        }
    }

    pub(super) fn credential(self) -> Option<Credential> {
        self.key()
            .map(Credential::Key)
            .or(self.browser().map(Credential::Browser))
    }
}
