//! When racers are told how much time is left.

use std::time::{Duration, Instant};

/// In plain text and speech, the clock is announced at the start, at this interval, and once more
/// near the end.
const SAID_EVERY_SECONDS: u32 = 15;
const SAID_LAST_SECONDS: u32 = 5;

/// The last time that the racers were told the clock.
#[derive(Clone, Copy, Debug)]
pub struct RaceClock {
    at: Instant,
    /// The seconds that were left, unless that was the start.
    seconds: Option<u32>,
}

impl RaceClock {
    pub fn start(now: Instant) -> Self {
        Self {
            at: now,
            seconds: None,
        }
    }

    /// Once a second, returns the seconds that are left `until` the end, and whether they are worth
    /// saying aloud.
    pub fn tick(&mut self, until: Instant, now: Instant) -> Option<(u32, bool)> {
        if now < self.at + Duration::from_secs(1) {
            return None;
        }
        let seconds = until.saturating_duration_since(now).as_secs_f32().round() as u32;
        let is_worth_saying = self.seconds.is_none_or(|before| {
            let has_passed_mark =
                before.div_ceil(SAID_EVERY_SECONDS) > seconds.div_ceil(SAID_EVERY_SECONDS);
            has_passed_mark || (seconds <= SAID_LAST_SECONDS && before > SAID_LAST_SECONDS)
        });
        *self = Self {
            at: now,
            seconds: Some(seconds),
        };
        Some((seconds, is_worth_saying))
    }
}
