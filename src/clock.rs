//! Time as a value. Only `net`, `cli` and the hub's own threads read it; all else is handed a `Now`.

use std::ops::Add;
use std::time::{Duration, Instant, SystemTime};

pub const DAY_MS: i64 = 86_400_000;

/// Timers use `instant` alone, so a wall clock that steps cannot fire one.
#[derive(Clone, Copy, Debug)]
pub struct Now {
    pub instant: Instant,
    pub unix_ms: i64,
}

impl Now {
    pub fn read() -> Self {
        let since_epoch = SystemTime::now()
            .duration_since(SystemTime::UNIX_EPOCH)
            .unwrap_or_default();
        Self {
            instant: Instant::now(),
            unix_ms: millis(since_epoch),
        }
    }

    pub fn day(self) -> Day {
        Day::of(self.unix_ms)
    }
}

impl Add<Duration> for Now {
    type Output = Self;

    fn add(self, span: Duration) -> Self {
        Self {
            instant: self.instant + span,
            unix_ms: self.unix_ms.saturating_add(millis(span)),
        }
    }
}

pub fn millis(span: Duration) -> i64 {
    span.as_millis().try_into().unwrap_or(i64::MAX)
}

/// The time as `2026-12-25T02:22:40Z`.
pub fn utc(unix_ms: i64) -> String {
    jiff::Timestamp::from_second(unix_ms / 1000)
        .map_or_else(|_| "the far future".into(), |time| time.to_string())
}

/// UTC days since 1970.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Day(pub i32);

impl Day {
    pub fn of(unix_ms: i64) -> Self {
        Self(unix_ms.div_euclid(DAY_MS).clamp(0, i32::MAX.into()) as i32)
    }

    /// The first day of this day's week.
    pub fn monday(self) -> Self {
        // Day 0 was a Thursday.
        Self(self.0 - (self.0 % 7 + 3) % 7)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn day(time: &str) -> Day {
        Day::of(time.parse::<jiff::Timestamp>().unwrap().as_millisecond())
    }

    #[test]
    fn weeks_start_on_monday_at_midnight_utc() {
        assert_eq!(
            day("2026-12-27T23:59:59Z").monday(),
            day("2026-12-21T00:00:00Z")
        );
        assert_eq!(
            day("2026-12-28T00:00:00Z").monday(),
            day("2026-12-28T12:00:00Z")
        );
    }

    #[test]
    fn any_time_has_a_day_and_a_text() {
        assert_eq!(Day::of(i64::MIN), Day(0));
        assert!(Day::of(i64::MAX).monday() > Day(0));
        assert_eq!(utc(i64::MAX), "the far future");
    }
}
