//! Time as a value. Only `net`, `cli` and the hub's own threads read the clock. All other code is
//! passed a `Now`.

use std::ops::Add;
use std::time::{Duration, Instant, SystemTime};

pub const DAY_MS: i64 = 86_400_000;

/// One moment, on both the monotonic clock and the wall clock.
#[derive(Clone, Copy, Debug)]
pub struct Now {
    /// The monotonic clock. Timers use only this, so that setting the wall clock cannot fire one.
    pub instant: Instant,
    /// The wall clock in milliseconds since 1970, for what is stored or shown.
    pub unix_ms: i64,
}

impl Now {
    /// Asks the system for the time.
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

    /// The minutes until midnight UTC, rounded up.
    pub fn minutes_left_today(self) -> u16 {
        let left = DAY_MS - self.unix_ms.rem_euclid(DAY_MS);
        left.unsigned_abs().div_ceil(60_000) as u16
    }

    /// When the clock will show a time, if nobody sets it. A time beyond the next day is given as
    /// that day, and one that has passed as now.
    pub fn instant_of(self, unix_ms: i64) -> Instant {
        let ahead = unix_ms.saturating_sub(self.unix_ms).clamp(0, DAY_MS);
        self.instant + Duration::from_millis(ahead.unsigned_abs())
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

/// A span in whole milliseconds, or `i64::MAX` if it is longer than that.
pub fn millis(span: Duration) -> i64 {
    span.as_millis().try_into().unwrap_or(i64::MAX)
}

/// Reads a duration such as `30m`. The error is the rule for writing one.
pub fn parse_duration_ms(text: &str) -> Result<i64, String> {
    let as_days = jiff::SpanRelativeTo::days_are_24_hours();
    let duration = text
        .parse::<jiff::Span>()
        .and_then(|span| span.to_duration(as_days))
        .ok();
    let milliseconds = duration.and_then(|duration| duration.as_millis().try_into().ok());
    milliseconds
        .filter(|&it| it > 0)
        .ok_or_else(|| "a duration is a number and a unit, such as 45s, 30m, 12h, 7d or 2w".into())
}

/// The time as `2026-12-25T02:22:40Z`.
pub fn utc(unix_ms: i64) -> String {
    match jiff::Timestamp::from_second(unix_ms / 1000) {
        Ok(time) => time.to_string(),
        Err(_) => "the far future".into(),
    }
}

/// A day in UTC, counted from 1 January 1970.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Day(pub i32);

impl Day {
    /// The day of a time. One that is out of range gets the first or the last day.
    pub fn of(unix_ms: i64) -> Self {
        Self(unix_ms.div_euclid(DAY_MS).clamp(0, i32::MAX.into()) as i32)
    }

    pub fn before(self) -> Self {
        Self(self.0.saturating_sub(1))
    }

    /// The start of the day, in milliseconds since 1970.
    pub fn start_ms(self) -> i64 {
        i64::from(self.0) * DAY_MS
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
