//! When to ask the authority again.
//!
//! Let's Encrypt allows five failed checks of a domain in an hour, and pauses an account whose
//! checks fail for months on end (<https://letsencrypt.org/docs/rate-limits/>).

use std::time::Duration;

/// It issues five certificates for a domain in a week, which is one in 34 hours.
pub const BETWEEN_CERTIFICATES: Duration = Duration::from_secs(36 * 3600);
const FIRST_WAIT: Duration = Duration::from_secs(5);
const LONGEST_WAIT: Duration = Duration::from_secs(6 * 3600);
/// An authority that was not reached has counted nothing, so it is tried more often.
const LONGEST_WAIT_IF_UNREACHED: Duration = Duration::from_secs(900);
const ORDERS_PER_HOUR: usize = 4;
const HOUR_MS: i64 = 3_600_000;

/// The wait after so many failures in a row, counted from 1.
pub fn after_failures(count: u32, was_reached: bool) -> Duration {
    let (growth, longest) = if was_reached {
        (4u32, LONGEST_WAIT)
    } else {
        (2, LONGEST_WAIT_IF_UNREACHED)
    };
    let factor = growth.saturating_pow(count.saturating_sub(1));
    FIRST_WAIT.saturating_mul(factor).min(longest)
}

/// When the latest orders that failed were placed, oldest first, in Unix milliseconds. This is kept
/// in a file, so that a server that restarts again and again stays within the limit too.
#[derive(Default, serde::Serialize, serde::Deserialize)]
pub struct FailedOrders(Vec<i64>);

impl FailedOrders {
    pub fn add(&mut self, now_ms: i64) {
        self.0.push(now_ms);
        self.0.drain(..self.0.len().saturating_sub(ORDERS_PER_HOUR));
    }

    /// How long until the next order may be placed. A clock that was set back costs an hour at most.
    pub fn wait(&self, now_ms: i64) -> Duration {
        match self.0[..] {
            [oldest, ..] if self.0.len() >= ORDERS_PER_HOUR => {
                let passed = now_ms.saturating_sub(oldest).clamp(0, HOUR_MS);
                Duration::from_millis((HOUR_MS - passed).unsigned_abs())
            }
            _ => Duration::ZERO,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_hour_has_five_failed_orders_even_if_the_server_restarts_all_the_time() {
        for restarts in [false, true] {
            let (mut failed, mut now, mut placed) = (FailedOrders::default(), 0, Vec::new());
            for count in 1..100 {
                now += failed.wait(now).as_millis() as i64;
                placed.push(now);
                failed.add(now);
                now += after_failures(if restarts { 1 } else { count }, true).as_millis() as i64;
            }
            assert!(placed.windows(5).all(|five| five[4] - five[0] >= HOUR_MS));
            assert_eq!(placed[1], 5000);
        }
        assert_eq!(after_failures(u32::MAX, true), LONGEST_WAIT);
    }
}
