//! How fast, and how slowly, a connection may type.

use std::time::{Duration, Instant};

use crate::config::Limits;
use crate::limit::{Bucket, Rate};

/// How many inputs may come at once before the rate holds.
const BURST: u32 = 500;
const LONGEST_WARNING: Duration = Duration::from_secs(60);

/// What something counts as against `inputs_per_second`, in 1024ths of an input.
#[derive(Clone, Copy, Debug)]
pub struct Cost(u32);

impl Cost {
    /// A key, or a line.
    pub const INPUT: Self = Self(1024);
    /// Each move of a line after its first.
    pub const MOVE_IN_LINE: Self = Self(64);
    /// Each byte that is read, so that nothing comes free.
    pub const BYTE: Self = Self(1);

    pub fn times(self, count: u32) -> Self {
        Self(self.0.saturating_mul(count))
    }
}

/// Holds a connection back while it is over its rate of input. Nothing is dropped: the input waits
/// in the socket.
pub struct Throttle {
    inputs_per_second: u32,
    bucket: Bucket,
    /// Less than one input, which the bucket has not been charged yet.
    owed: Cost,
    held_until: Option<Instant>,
}

impl Throttle {
    pub fn new(limits: &Limits) -> Self {
        Self {
            inputs_per_second: limits.inputs_per_second,
            bucket: Bucket::default(),
            owed: Cost(0),
            held_until: None,
        }
    }

    pub fn configure(&mut self, limits: &Limits) {
        self.inputs_per_second = limits.inputs_per_second;
    }

    pub fn charge(&mut self, cost: Cost, now: Instant) {
        let owed = self.owed.0.saturating_add(cost.0);
        let inputs = owed / Cost::INPUT.0;
        self.owed = Cost(owed % Cost::INPUT.0);
        if inputs == 0 {
            return;
        }
        let Some(rate) = Rate::per(Duration::from_secs(1), self.inputs_per_second, BURST) else {
            return;
        };
        self.bucket.spend(rate.refill * inputs, now);
        let wait = self.bucket.wait(rate, now);
        self.held_until = (!wait.is_zero()).then(|| now + wait);
    }

    /// When input may be read again, if it may not now.
    pub fn held_until(&self) -> Option<Instant> {
        self.held_until
    }

    /// Lets go if the wait is over.
    pub fn tick(&mut self, now: Instant) {
        self.held_until.take_if(|until| *until <= now);
    }
}

/// Counts a silence up to `idle_minutes`.
pub struct IdleTimer {
    minutes: u32,
    active_at: Instant,
    has_warned: bool,
}

/// What a silence has come to.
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

    pub fn active_at(&self) -> Instant {
        self.active_at
    }

    /// When [`tick`](Self::tick) next has something to say. Never, if there is no limit.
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
        // The whole time of warning is given, even if the limit has just been lowered.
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
