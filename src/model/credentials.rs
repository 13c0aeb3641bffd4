//! The credentials that a connection can sign in with, and the rules for
//! changing them.

use std::fmt;

use base64ct::{Base64Unpadded, Encoding};

use super::{Cause, Refusal};
use crate::secret::CodeHash;

const LINK_LASTS_MS: i64 = 10 * 60_000;
const MAX_KEYS: usize = 16;
/// A guest gets another resume code each time they use a link code in a
/// terminal.
const MAX_CODES: usize = 8;
const MAX_BROWSERS: usize = 16;

/// The SHA-256 of an SSH public key. It is shown as `ssh-keygen -l` shows it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Fingerprint(pub [u8; 32]);

impl Fingerprint {
    pub fn token(self) -> Token {
        std::array::from_fn(|index| self.0[index])
    }
}

impl fmt::Display for Fingerprint {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "SHA256:{}", Base64Unpadded::encode_string(&self.0))
    }
}

/// Enough of a code's hash or of a fingerprint to look its player up by.
pub type Token = [u8; 16];

/// One way to sign in as a player, in its stored form.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Credential {
    /// A guest's resume code.
    Code(CodeHash),
    /// A code that works once, until a time in Unix milliseconds.
    Link { hash: CodeHash, expires_at: i64 },
    /// The secret in a browser's cookie.
    Browser(CodeHash),
    /// An Argon2id hash as a PHC string.
    Password(Box<str>),
    /// An SSH public key.
    Key(Fingerprint),
}

impl Credential {
    /// `None` for a password, which is looked up by its player's name.
    pub fn token(&self) -> Option<Token> {
        match self {
            Self::Code(hash) | Self::Link { hash, .. } | Self::Browser(hash) => Some(*hash),
            Self::Key(key) => Some(key.token()),
            Self::Password(_) => None,
        }
    }

    pub fn is_link(&self) -> bool {
        matches!(self, Self::Link { .. })
    }

    /// Whether this proves ownership of an account, which is needed to change
    /// its keys. A link code does not, since it is passed between devices and
    /// may have been seen. Nor does a browser, which may have signed in with a
    /// link code.
    pub fn shows_ownership(&self) -> bool {
        matches!(self, Self::Password(_) | Self::Key(_))
    }

    /// Whether this is a link code that has expired. Setting the clock back
    /// does not extend one.
    pub fn has_expired(&self, now_ms: i64) -> bool {
        match self {
            Self::Link { expires_at, .. } => {
                !(1..=LINK_LASTS_MS).contains(&expires_at.saturating_sub(now_ms))
            }
            _ => false,
        }
    }
}

/// All of one player's credentials, oldest first. The number of each kind is
/// limited.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Credentials(Vec<Credential>);

impl Credentials {
    pub fn only(credential: Credential) -> Self {
        Self(vec![credential])
    }

    pub fn iter(&self) -> impl Iterator<Item = &Credential> {
        self.0.iter()
    }

    pub fn contains(&self, credential: &Credential) -> bool {
        self.0.contains(credential)
    }

    /// The resume code or the link that has this hash.
    pub fn with_code(&self, wanted: CodeHash) -> Option<&Credential> {
        self.iter().find(
            |credential| matches!(credential, Credential::Code(hash) | Credential::Link { hash, .. } if *hash == wanted),
        )
    }

    pub fn keys(&self) -> impl Iterator<Item = Fingerprint> {
        self.iter().filter_map(|credential| match credential {
            Credential::Key(key) => Some(*key),
            _ => None,
        })
    }

    pub fn has_key(&self, key: Fingerprint) -> bool {
        self.keys().any(|own| own == key)
    }

    pub fn has_password(&self) -> bool {
        self.iter().any(|it| matches!(it, Credential::Password(_)))
    }

    pub fn count_browsers(&self) -> usize {
        self.iter()
            .filter(|it| matches!(it, Credential::Browser(_)))
            .count()
    }

    /// Whether removing this credential would leave no permanent one. An
    /// account must keep a credential that proves ownership.
    pub fn is_last(&self, credential: &Credential, is_guest: bool) -> bool {
        let lasts = |other: &Credential| other.shows_ownership() || (is_guest && !other.is_link());
        !self.iter().any(|other| other != credential && lasts(other))
    }

    /// Moves or adds a browser to the end of the list. Over the limit, the
    /// first browser in the list is dropped.
    pub fn add_browser(&mut self, hash: CodeHash) {
        self.remove(&Credential::Browser(hash));
        if self.count_browsers() >= MAX_BROWSERS
            && let Some(oldest) = self
                .0
                .iter()
                .position(|it| matches!(it, Credential::Browser(_)))
        {
            self.0.remove(oldest);
        }
        self.0.push(Credential::Browser(hash));
    }

    /// Adds a resume code. Over the limit the second oldest is dropped, because
    /// the oldest is the most likely to be written down.
    pub fn add_code(&mut self, hash: CodeHash) {
        let codes = self.iter().filter(|it| matches!(it, Credential::Code(_)));
        let codes: Vec<Credential> = codes.cloned().collect();
        if codes.len() >= MAX_CODES {
            self.remove(&codes[1]);
        }
        self.0.push(Credential::Code(hash));
    }

    /// Adds a link code, replacing any earlier one.
    pub fn add_link(&mut self, hash: CodeHash, now_ms: i64) {
        self.0.retain(|credential| !credential.is_link());
        self.0.push(Credential::Link {
            hash,
            expires_at: now_ms.saturating_add(LINK_LASTS_MS),
        });
    }

    pub fn add_key(&mut self, key: Fingerprint) -> Result<(), Refusal> {
        if self.keys().count() >= MAX_KEYS {
            return Cause::TooLong.refuse(format!(
                "A player has at most {MAX_KEYS} keys. /sshkeys remove N makes room."
            ));
        }
        self.0.push(Credential::Key(key));
        Ok(())
    }

    pub fn remove(&mut self, credential: &Credential) {
        self.0.retain(|other| other != credential);
    }
}

impl FromIterator<Credential> for Credentials {
    fn from_iter<T: IntoIterator<Item = Credential>>(credentials: T) -> Self {
        Self(credentials.into_iter().collect())
    }
}

/// What one connection may know of its player's credentials.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Keyring {
    /// Oldest first.
    pub keys: Vec<Fingerprint>,
    /// The key that the connection authenticated with, which need not be in
    /// `keys`.
    pub in_use: Option<Fingerprint>,
    pub has_password: bool,
    /// Whether the connection may change the keys, set a first password, or erase the player.
    pub may_change: bool,
}

impl Keyring {
    /// The connection's key, if that is one of the player's.
    pub fn own_key(&self) -> Option<Fingerprint> {
        self.in_use.filter(|key| self.keys.contains(key))
    }

    pub fn check_may_change(&self) -> Result<(), Refusal> {
        if !self.may_change {
            return Cause::NotAllowed.refuse(
                "A link code or a remembered browser is not enough for that. Sign in with your password or one of your keys.",
            );
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_link_lasts_ten_minutes_whichever_way_the_clock_goes() {
        let mut credentials = Credentials::default();
        credentials.add_link([1; 16], 5000);
        let link = credentials.with_code([1; 16]).unwrap();
        let expired = [4999, 5000, 604_999, 605_000].map(|now| link.has_expired(now));
        assert_eq!(expired, [true, false, false, true]);
    }

    #[test]
    fn each_kind_is_bounded_and_the_first_code_stays() {
        let mut credentials = Credentials::default();
        for number in 0..40 {
            credentials.add_code([number; 16]);
            credentials.add_link([100 + number; 16], 0);
            let added = credentials.add_key(Fingerprint([number; 32]));
            assert_eq!(added.is_ok(), number < 16);
        }
        assert_eq!(credentials.iter().count(), 8 + 1 + 16);
        let known = [0, 1, 39, 138, 139].map(|it| credentials.with_code([it; 16]).is_some());
        assert_eq!(known, [true, false, true, false, true]);
    }
}
