//! How a new connection signs in.

use super::accounts::{BrowserClaim, KeyClaim};
use crate::model::{Credential, Fingerprint};
use crate::secret::CodeHash;

/// The credential that a connection presents as it arrives.
#[derive(Clone, Copy)]
pub enum SignIn<'a> {
    /// No credential. The connection becomes a new guest.
    Anonymous,
    /// The key's player, or a new guest if it has none. That player's previous
    /// connection is ended.
    Key(&'a KeyClaim),
    /// Like `Key`, but if the key's player is online, this connection is
    /// read-only.
    YieldingKey(&'a KeyClaim),
    /// Like `Key`, for a browser's cookie.
    Browser(&'a BrowserClaim),
    /// No credential, and the connection is read-only.
    ReadOnly,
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
