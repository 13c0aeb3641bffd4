//! The token bucket behind every rate limit.

use std::time::{Duration, Instant};

/// How often something may be done.
#[derive(Clone, Copy, Debug)]
pub struct Rate {
    /// How long one token takes to come back.
    pub refill: Duration,
    /// How many tokens a full bucket holds.
    pub burst: u32,
}

impl Rate {
    /// `count` tokens each `period`. `None` for a count of 0, which the settings read as no limit.
    pub fn per(period: Duration, count: u32, burst: u32) -> Option<Self> {
        Some(Self {
            refill: period.checked_div(count)?,
            burst,
        })
    }
}

/// A token bucket. It stores only the time at which it will be full again, so it needs no timer,
/// and its rate can change at any time.
#[derive(Clone, Copy, Debug, Default)]
pub struct Bucket {
    full_at: Option<Instant>,
}

impl Bucket {
    /// How long until a token is available.
    pub fn wait(&self, rate: Rate, now: Instant) -> Duration {
        self.debt(now)
            .saturating_sub(rate.refill * rate.burst.saturating_sub(1))
    }

    /// Takes a token if one is available.
    pub fn try_take(&mut self, rate: Rate, now: Instant) -> bool {
        let allowed = self.wait(rate, now).is_zero();
        if allowed {
            self.spend(rate.refill, now);
        }
        allowed
    }

    /// Takes as many tokens as are refilled in `cost`, even if the bucket then goes below empty.
    pub fn spend(&mut self, cost: Duration, now: Instant) {
        self.full_at = Some(now + self.debt(now) + cost);
    }

    /// Removes up to `max` of this bucket's debt and returns it, so that another bucket can inherit
    /// it.
    pub fn hand_over(&mut self, max: Duration, now: Instant) -> Duration {
        let debt = self.debt(now);
        let handed = debt.min(max);
        self.full_at = Some(now + (debt - handed));
        handed
    }

    pub fn is_full(&self, now: Instant) -> bool {
        self.debt(now).is_zero()
    }

    /// The bucket's debt: how long it takes to become full again.
    pub fn debt(&self, now: Instant) -> Duration {
        self.full_at.map_or(Duration::ZERO, |full_at| {
            full_at.saturating_duration_since(now)
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_burst_passes_and_then_the_rate_holds() {
        let rate = Rate::per(Duration::from_secs(1), 10, 5).unwrap();
        let (mut bucket, start) = (Bucket::default(), Instant::now());
        let mut passed = |ms| {
            (0..99)
                .filter(|_| bucket.try_take(rate, start + Duration::from_millis(ms)))
                .count()
        };
        assert_eq!(
            [passed(0), passed(99), passed(300), passed(60_000)],
            [5, 0, 3, 5]
        );
    }
}
