//! Resume codes, browsers' secrets and passwords. Only their hashes are stored, and none can be
//! logged: they have no `Debug`.

use argon2::Argon2;
use argon2::password_hash::phc::PasswordHash;
use argon2::password_hash::{PasswordHasher, PasswordVerifier};
use base64ct::{Base64UrlUnpadded, Encoding};
use rand::RngExt;
use sha2::{Digest, Sha256};
use unicode_normalization::UnicodeNormalization;

use crate::clock::Day;

/// The alphabet leaves out `i l o 0 1`, which are easily misread.
const CODE_ALPHABET: &[u8] = b"abcdefghjkmnpqrstuvwxyz23456789";
const TICKET_LASTS_MS: u64 = 600_000;
const PASSWORD_CHARACTERS: std::ops::RangeInclusive<usize> = 6..=128;

/// The first half of the SHA-256 of a code or of a browser's secret.
pub type CodeHash = [u8; 16];

/// A resume code. Its 79 random bits are too many to guess, so a fast unsalted hash is enough to
/// protect it, and that hash can be looked up in an index.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Code([u8; 16]);

impl Code {
    pub fn random() -> Self {
        let mut rng = rand::rng();
        Self(std::array::from_fn(|_| {
            CODE_ALPHABET[rng.random_range(..CODE_ALPHABET.len())]
        }))
    }

    /// Parses a code in upper or lower case, with or without dashes or spaces.
    pub fn parse(typed: &str) -> Option<Self> {
        let letters: Vec<u8> = typed
            .to_ascii_lowercase()
            .bytes()
            .filter(|byte| !b"- ".contains(byte))
            .collect();
        letters
            .iter()
            .all(u8::is_ascii_alphanumeric)
            .then_some(Self(letters.try_into().ok()?))
    }

    pub fn hash(&self) -> CodeHash {
        short_hash(&self.0)
    }

    /// Formats the code. Show it only to its owner.
    pub fn reveal(&self) -> String {
        self.0
            .chunks(4)
            .map(String::from_utf8_lossy)
            .collect::<Vec<_>>()
            .join("-")
    }
}

/// What a browser keeps in its cookie.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct BrowserSecret([u8; 32]);

impl BrowserSecret {
    pub fn parse(text: &str) -> Option<Self> {
        decode(text).map(Self)
    }

    pub fn hash(&self) -> CodeHash {
        short_hash(&self.0)
    }

    /// Encodes the secret. Use it only in the cookie.
    pub fn reveal(&self) -> String {
        Base64UrlUnpadded::encode_string(&self.0)
    }
}

/// Lets a page fetch its new cookie, which its socket cannot set. The page's scripts see the ticket,
/// which is soon useless, and never the secret. It is the time of issue and 16 random bytes.
#[derive(Clone, Copy)]
pub struct CookieTicket([u8; 24]);

impl CookieTicket {
    pub fn random(now_ms: i64) -> Self {
        let mut bytes: [u8; 24] = rand::random();
        bytes[..8].copy_from_slice(&now_ms.to_le_bytes());
        Self(bytes)
    }

    pub fn parse(text: &str) -> Option<Self> {
        decode(text).map(Self)
    }

    /// Changing the time in a ticket does not extend it, since that also changes its secret.
    pub fn is_fresh(&self, now_ms: i64) -> bool {
        let issued = i64::from_le_bytes(std::array::from_fn(|index| self.0[index]));
        issued.abs_diff(now_ms) < TICKET_LASTS_MS
    }

    pub fn reveal(&self) -> String {
        Base64UrlUnpadded::encode_string(&self.0)
    }
}

/// How well a browser guards a cookie against being set by others, from least to most.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum CookieKind {
    Plain,
    /// Only a page that came by HTTPS can set it.
    Secure,
    /// Only such a page of this very host can.
    Host,
}

/// Makes browsers' secrets, and recognises them without storing them. A secret's second half is a
/// keyed hash of its first, and of the kind of cookie that it was made for.
pub struct CookieKey([u8; 32]);

impl CookieKey {
    pub fn derive(key: &DailyKey) -> Self {
        Self(
            Sha256::new()
                .chain_update("cookies")
                .chain_update(key.0)
                .finalize()
                .into(),
        )
    }

    pub fn new_secret(&self, kind: CookieKind) -> BrowserSecret {
        self.secret_of(CookieTicket::random(0), kind)
    }

    pub fn secret_of(&self, ticket: CookieTicket, kind: CookieKind) -> BrowserSecret {
        let first = self.keyed_hash(&ticket.0, kind);
        let halves = [first, self.keyed_hash(&first, kind)];
        BrowserSecret(std::array::from_fn(|index| halves.as_flattened()[index]))
    }

    /// The kind of cookie that this key has made the secret for, if it has made it.
    pub fn kind_of(&self, secret: BrowserSecret) -> Option<CookieKind> {
        let (first, second) = secret.0.split_at(16);
        // Hashing both sides keeps the time of the comparison from revealing the right value.
        let matches =
            |&kind: &CookieKind| short_hash(&self.keyed_hash(first, kind)) == short_hash(second);
        [CookieKind::Plain, CookieKind::Secure, CookieKind::Host]
            .into_iter()
            .find(matches)
    }

    fn keyed_hash(&self, bytes: &[u8], kind: CookieKind) -> CodeHash {
        short_hash(&[&self.0, &[kind as u8][..], bytes].concat())
    }
}

fn decode<const N: usize>(text: &str) -> Option<[u8; N]> {
    Base64UrlUnpadded::decode_vec(text).ok()?.try_into().ok()
}

fn short_hash(secret: &[u8]) -> CodeHash {
    let digest = Sha256::digest(secret);
    std::array::from_fn(|index| digest[index])
}

/// Makes a password of 64 random bits that is easy to say and to type, such as
/// `lusab-hidon-gutif-tomad`.
pub fn random_password() -> String {
    const CONSONANTS: &[u8] = b"bdfghjklmnprstvz";
    const VOWELS: &[u8] = b"aiou";
    let mut rng = rand::rng();
    let word = [CONSONANTS, VOWELS, CONSONANTS, VOWELS, CONSONANTS];
    let mut pick = |letters: &[u8]| char::from(letters[rng.random_range(..letters.len())]);
    [word; 4]
        .map(|word| String::from_iter(word.map(&mut pick)))
        .join("-")
}

/// A password as it was typed.
#[derive(Clone)]
pub struct Password(String);

impl Password {
    /// A password to be checked. It need not meet the current rules for new passwords.
    pub fn guess(typed: &str) -> Self {
        Self(typed.to_owned())
    }

    /// A password to be set.
    pub fn choose(typed: &str) -> Result<Self, &'static str> {
        if !PASSWORD_CHARACTERS.contains(&typed.chars().count())
            || typed.contains(char::is_whitespace)
        {
            return Err("A password must have 6 to 128 characters, and no spaces.");
        }
        Ok(Self::guess(typed))
    }

    /// Hashes the password, which takes 19 MiB and about 20 ms. Keyboards differ in whether they
    /// send `è` as one character or two, so the composed form (NFC) is hashed.
    pub fn hash(&self) -> Option<Box<str>> {
        Some(
            Argon2::default()
                .hash_password(self.0.nfc().collect::<String>().as_bytes())
                .ok()?
                .to_string()
                .into(),
        )
    }

    /// Checks the password against a stored hash. Older stores hold hashes of passwords exactly as
    /// they were typed, so each distinct Unicode form is tried. A password without accents has only
    /// one form.
    pub fn matches(&self, phc: &str) -> bool {
        let Ok(hash) = PasswordHash::new(phc) else {
            return false;
        };
        let mut forms: Vec<String> = vec![
            self.0.nfc().collect(),
            self.0.clone(),
            self.0.nfd().collect(),
        ];
        forms.dedup();
        let is_right = |form: &String| {
            Argon2::default()
                .verify_password(form.as_bytes(), &hash)
                .is_ok()
        };
        forms.iter().any(is_right)
    }
}

/// The seed of the Ed25519 key by which SSH clients know this server.
#[derive(Clone, Copy)]
pub struct HostKey(pub [u8; 32]);

/// The secret from which a server derives its daily seeds. A published seed reveals nothing about
/// another day's.
#[derive(Clone, Copy)]
pub struct DailyKey(pub [u8; 32]);

impl DailyKey {
    /// Each `salt` gives seeds that are unrelated to any other's.
    pub fn seed(&self, day: Day, salt: &str) -> u64 {
        let digest = Sha256::new()
            .chain_update(self.0)
            .chain_update(day.0.to_le_bytes())
            .chain_update(salt)
            .finalize();
        u64::from_le_bytes(std::array::from_fn(|index| digest[index]))
    }

    /// A hash that cannot be made without this key, and is no day's seed.
    pub fn hash(&self, text: &str) -> u64 {
        self.seed(Day(-1), text)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_code_reads_back_however_it_is_typed() {
        let code = Code::random();
        let shown = code.reveal();
        for typed in [
            shown.clone(),
            shown.to_uppercase(),
            shown.replace('-', ""),
            shown.replace('-', " "),
        ] {
            assert!(Code::parse(&typed) == Some(code));
        }
        assert!(Code::parse(&shown[1..]).is_none() && Code::parse("éééééééé").is_none());
    }

    #[test]
    fn only_the_keys_own_secrets_are_recognised() {
        let [key, other] = [1, 2].map(|byte| CookieKey::derive(&DailyKey([byte; 32])));
        let secret = BrowserSecret::parse(&key.new_secret(CookieKind::Secure).reveal()).unwrap();
        assert_eq!(key.kind_of(secret), Some(CookieKind::Secure));
        assert_eq!(other.kind_of(secret), None);
        assert_eq!(key.kind_of(BrowserSecret([0; 32])), None);
    }

    #[test]
    fn a_ticket_lasts_ten_minutes() {
        let ticket = CookieTicket::parse(&CookieTicket::random(5000).reveal()).unwrap();
        assert_eq!(
            [5000, 604_999, 605_000].map(|now| ticket.is_fresh(now)),
            [true, true, false]
        );
    }

    #[test]
    fn a_password_matches_only_its_own_hash() {
        let hash = Password::choose("Hunter42").unwrap().hash().unwrap();
        assert!(hash.starts_with("$argon2id$"));
        assert!(Password::guess("Hunter42").matches(&hash));
        assert!(
            !Password::guess("hunter42").matches(&hash)
                && !Password::guess("Hunter42").matches("junk")
        );
    }

    #[test]
    fn an_accent_may_be_typed_either_way_whichever_way_it_was_stored() {
        let forms = ["cr\u{e8}me-1", "cre\u{300}me-1"];
        for stored in forms {
            let as_typed = Argon2::default()
                .hash_password(stored.as_bytes())
                .unwrap()
                .to_string();
            let hash = Password::choose(stored).unwrap().hash().unwrap();
            for typed in forms.map(Password::guess) {
                assert!(typed.matches(&hash) && typed.matches(&as_typed));
            }
            assert!(!Password::guess("creme-1").matches(&hash));
        }
    }

    /// Stored codes and running dailies depend on these. The values are SHA-256 as `sha256sum` gives it.
    #[test]
    fn hashes_are_pinned() {
        assert_eq!(
            Code::parse("aaaa-aaaa-aaaa-aaaa").unwrap().hash()[..4],
            [0x0c, 0x0b, 0xea, 0xce]
        );
        assert_eq!(
            DailyKey([0; 32]).seed(Day(0), "").to_le_bytes()[..4],
            [0x6d, 0xb6, 0x5f, 0xd5]
        );
    }
}
