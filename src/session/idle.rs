//! Disconnecting a player who has been silent for too long.

use std::time::{Duration, Instant};

use crate::config::Limits;

const LONGEST_WARNING: Duration = Duration::from_secs(60);

/// Measures how long a player has been idle, against `idle_minutes`.
pub struct IdleTimer {
    minutes: u32,
    active_at: Instant,
    has_warned: bool,
}

/// What is due for an idle player.
pub enum Idle {
    /// The connection will be closed in this long.
    Soon(Duration),
    Now,
}

impl IdleTimer {
    pub fn new(limits: &Limits, now: Instant) -> Self {
        Self {
            minutes: limits.idle_minutes,
            active_at: now,
            has_warned: false,
        }
    }

    pub fn configure(&mut self, limits: &Limits) {
        self.minutes = limits.idle_minutes;
    }

    /// Starts the count again.
    pub fn reset(&mut self, now: Instant) {
        self.active_at = now;
        self.has_warned = false;
    }

    pub fn has_warned(&self) -> bool {
        self.has_warned
    }

    pub fn active_at(&self) -> Instant {
        self.active_at
    }

    /// When [`tick`](Self::tick) should next be called, or `None` if there is
    /// no limit.
    pub fn deadline(&self) -> Option<Instant> {
        if self.minutes == 0 {
            return None;
        }
        let silence = if self.has_warned {
            self.limit()
        } else {
            self.limit() - self.warning()
        };
        self.active_at.checked_add(silence)
    }

    pub fn tick(&mut self, now: Instant) -> Option<Idle> {
        if now < self.deadline()? {
            return None;
        }
        if self.has_warned {
            return Some(Idle::Now);
        }
        self.has_warned = true;
        // The full warning time is given, even if the limit has just been
        // lowered.
        let silence = self.limit() - self.warning();
        self.active_at = now.checked_sub(silence).unwrap_or(now);
        Some(Idle::Soon(self.warning()))
    }

    fn limit(&self) -> Duration {
        Duration::from_secs(u64::from(self.minutes) * 60)
    }

    /// How long before the limit the warning comes.
    fn warning(&self) -> Duration {
        LONGEST_WARNING.min(self.limit() / 2)
    }
}
