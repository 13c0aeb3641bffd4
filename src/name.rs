//! Player names: what is allowed, when two are the same, and friendly ones for guests.

use std::fmt;
use std::str::FromStr;

use rand::RngExt;

const MAX_LENGTH: usize = 16;
const RESERVED: [&str; 7] = [
    "admin",
    "operator",
    "moderator",
    "system",
    "server",
    "solver",
    "tilehall",
];

/// A player's name: 2 to 16 ASCII letters, digits, `_` or `-`, padded with zero bytes. No other
/// value can be constructed, so a name is safe on any screen and in any log.
#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Name([u8; MAX_LENGTH]);

/// A name in lower case, with characters that look alike made the same. Two names count as one if
/// their keys are equal.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct NameKey(Name);

/// The text is not a name. It displays as the rule for names.
#[derive(Debug, PartialEq, Eq, thiserror::Error)]
#[error("A name is 2 to 16 letters, digits, _ or -, and starts with a letter.")]
pub struct InvalidName;

impl Name {
    /// The opponent of someone who races alone. Nobody can take this name.
    pub const SOLVER: Self = Self(*b"solver\0\0\0\0\0\0\0\0\0\0");
    /// Stands for an erased player in a contest's standings. It is not a valid name.
    pub const ERASED: Self = Self(*b"(erased)\0\0\0\0\0\0\0\0");
    /// The name of a web page's connection that only watches. It is never shown to other players.
    pub const SPECTATOR: Self = Self(*b"spectator\0\0\0\0\0\0\0");

    pub fn as_str(&self) -> &str {
        std::str::from_utf8(&self.0[..self.length()]).unwrap_or_default()
    }

    pub fn length(&self) -> usize {
        let end = self.0.iter().position(|&byte| byte == 0);
        end.unwrap_or(MAX_LENGTH)
    }

    /// The key by which this name is compared and looked up.
    pub fn key(self) -> NameKey {
        NameKey(Self(self.0.map(fold)))
    }

    /// Whether the name looks like one that speaks for the server. This knows more look-alikes than
    /// [`key`](Self::key), which cannot change because it is stored.
    pub fn is_reserved(self) -> bool {
        let looks = [
            ("-", ""),
            ("_", ""),
            ("rn", "m"),
            ("3", "e"),
            ("4", "a"),
            ("5", "s"),
            ("7", "t"),
        ];
        let plain = |name: Self| {
            looks
                .iter()
                .fold(name.key().as_str().to_owned(), |text, (from, to)| {
                    text.replace(from, to)
                })
        };
        RESERVED
            .iter()
            .any(|word| plain(Self::from_ascii(word)) == plain(self))
    }

    /// A random name such as `amber-otter`. `attempt` counts the names that were already taken:
    /// after a few, a number is added, so that a crowded server still finds a free one.
    pub fn friendly(attempt: u32) -> Self {
        let mut rng = rand::rng();
        let mut pick = |words: &[&'static str]| words[rng.random_range(..words.len())];
        let adjective = pick(ADJECTIVES);
        let animal = pick(ANIMALS);
        let text = match attempt {
            0..3 => format!("{adjective}-{animal}"),
            3..20 => format!("{adjective}-{animal}{}", rng.random_range(2..1000)),
            _ => format!("guest-{}", rng.random::<u32>()),
        };
        Self::from_ascii(&text)
    }

    /// The caller has made sure that `text` is a valid name.
    fn from_ascii(text: &str) -> Self {
        Self(std::array::from_fn(|index| {
            text.as_bytes().get(index).copied().unwrap_or(0)
        }))
    }
}

impl NameKey {
    pub fn as_str(&self) -> &str {
        self.0.as_str()
    }
}

/// Whether `word` is in a name, whatever the case, look-alikes and separators in either.
pub fn contains(name: &str, word: &str) -> bool {
    let squeeze = |text: &str| -> Vec<u8> {
        text.bytes()
            .filter(|byte| !b"-_ ".contains(byte))
            .map(fold)
            .collect()
    };
    let word = squeeze(word);
    !word.is_empty() && squeeze(name).windows(word.len()).any(|part| part == word)
}

/// Maps characters that look alike to the same one.
fn fold(byte: u8) -> u8 {
    match byte.to_ascii_lowercase() {
        b'i' | b'1' => b'l',
        b'0' => b'o',
        other => other,
    }
}

/// Whether `text` is from 2 to `max_length` ASCII letters, digits, `_` or `-`, and starts with a letter.
pub fn is_identifier(text: &str, max_length: usize) -> bool {
    (2..=max_length).contains(&text.len())
        && text.starts_with(|first: char| first.is_ascii_alphabetic())
        && text
            .bytes()
            .all(|byte| byte.is_ascii_alphanumeric() || b"_-".contains(&byte))
}

impl FromStr for Name {
    type Err = InvalidName;

    /// Also accepts a name with a leading `~`, which is how a guest's name is shown.
    fn from_str(typed: &str) -> Result<Self, InvalidName> {
        let text = typed.strip_prefix('~').unwrap_or(typed);
        if is_identifier(text, MAX_LENGTH) {
            Ok(Self::from_ascii(text))
        } else {
            Err(InvalidName)
        }
    }
}

impl fmt::Display for Name {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.as_str())
    }
}

impl fmt::Debug for Name {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.as_str().fmt(f)
    }
}

// Six letters at most, which leaves room for a dash and three digits.
#[rustfmt::skip]
const ADJECTIVES: &[&str] = &[
    "amber", "azure", "bold", "brave", "breezy", "bright", "brisk", "calm", "cheery", "clever", "coral", "cosmic",
    "cosy", "daring", "deft", "eager", "fair", "fleet", "frosty", "gentle", "glad", "golden", "grand", "happy",
    "hardy", "hazel", "honest", "indigo", "ivory", "jade", "jolly", "keen", "kind", "lively", "lucky", "lunar",
    "mellow", "merry", "mighty", "misty", "nimble", "noble", "olive", "plucky", "polar", "proud", "quick", "quiet",
    "rosy", "ruby", "sandy", "silver", "sleek", "snowy", "solar", "spry", "steady", "sunny", "swift", "tidy",
    "velvet", "vivid", "wise", "witty",
];
#[rustfmt::skip]
const ANIMALS: &[&str] = &[
    "alpaca", "badger", "bear", "bee", "bison", "camel", "condor", "crane", "deer", "dingo", "dove", "eagle",
    "egret", "elk", "falcon", "ferret", "finch", "fox", "gecko", "goose", "hare", "hawk", "heron", "ibex",
    "ibis", "impala", "jaguar", "kiwi", "koala", "lark", "lemur", "lion", "llama", "lynx", "magpie", "marmot",
    "marten", "moose", "newt", "ocelot", "okapi", "orca", "osprey", "otter", "owl", "panda", "parrot", "puffin",
    "puma", "quail", "quokka", "raven", "robin", "seal", "stork", "swan", "tapir", "tiger", "toucan", "turtle",
    "walrus", "wombat", "wren", "zebra",
];

#[cfg(test)]
mod tests {
    use super::*;

    fn name(text: &str) -> Name {
        text.parse().unwrap()
    }

    #[test]
    fn what_is_a_name() {
        for good in ["ab", "~ada", "A_b-9", "sixteen-letters1"] {
            assert_eq!(name(good).as_str(), good.trim_start_matches('~'));
        }
        for bad in [
            "",
            "a",
            "9lives",
            "-ab",
            "a b",
            "zoë",
            "a\x1b[m",
            "seventeen-letters",
            "~~ada",
            "a'--",
        ] {
            assert_eq!(bad.parse::<Name>(), Err(InvalidName), "{bad:?}");
        }
    }

    #[test]
    fn case_and_look_alikes_make_one_name() {
        for (a, b) in [("Akuli", "aKULI"), ("bill", "B1II"), ("bob", "b0b")] {
            assert_eq!(name(a).key(), name(b).key());
        }
        assert_ne!(name("bob").key(), name("b-ob").key());
    }

    #[test]
    fn look_alikes_of_the_servers_names_are_reserved() {
        for reserved in [
            "admin",
            "ADM1N",
            "adrnin",
            "ad_min-",
            "Operat0r",
            "sy5t3m",
            "tile-haII",
        ] {
            assert!(name(reserved).is_reserved(), "{reserved}");
        }
        for free in ["badminton", "observer", "solver2", "tile"] {
            assert!(!name(free).is_reserved(), "{free}");
        }
    }

    #[test]
    fn a_word_is_found_in_any_spelling() {
        assert!(contains("big-TR0_LL1", "Troll"));
        assert!(!contains("patrol", "troll") && !contains("patrol", ""));
    }

    #[test]
    fn friendly_names_are_valid() {
        assert!(ADJECTIVES.iter().chain(ANIMALS).all(|word| word.len() <= 6));
        for attempt in 0..30 {
            let friendly = Name::friendly(attempt);
            assert_eq!(friendly.as_str().parse(), Ok(friendly));
        }
    }
}
