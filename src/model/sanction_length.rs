//! How long a ban or a mute lasts, in words.

use std::fmt;

use crate::clock;

const UNITS: [(&str, u64); 4] = [
    ("day", 86_400),
    ("hour", 3600),
    ("minute", 60),
    ("second", 1),
];

/// What is left of a ban or a mute. It is shown as `for good`, or as
/// `for 1 hour, until 2026-12-25T02:22:40Z`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SanctionLength {
    ForGood,
    /// Both are Unix milliseconds.
    Limited {
        from: i64,
        until: i64,
    },
}

impl SanctionLength {
    pub fn new(from: i64, until: Option<i64>) -> Self {
        until.map_or(Self::ForGood, |until| Self::Limited { from, until })
    }
}

impl fmt::Display for SanctionLength {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self::Limited { from, until } = *self else {
            return f.write_str("for good");
        };
        f.write_str("for")?;
        let mut seconds = until.abs_diff(from).div_ceil(1000).max(1);
        for (unit, length) in UNITS {
            match seconds / length {
                0 => {}
                1 => write!(f, " 1 {unit}")?,
                count => write!(f, " {count} {unit}s")?,
            }
            seconds %= length;
        }
        write!(f, ", until {}", clock::utc(until))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_length_is_rounded_up_to_seconds_and_names_its_end() {
        let words = |until| SanctionLength::new(0, until).to_string();
        assert_eq!(words(None), "for good");
        assert_eq!(
            words(Some(3_599_001)),
            "for 1 hour, until 1970-01-01T00:59:59Z"
        );
        assert_eq!(
            words(Some(2 * clock::DAY_MS + 90_000)),
            "for 2 days 1 minute 30 seconds, until 1970-01-03T00:01:30Z"
        );
    }
}
