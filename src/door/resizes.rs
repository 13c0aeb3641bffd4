//! Limits how often a window resize takes effect.

use std::time::{Duration, Instant};

use crate::term::WindowSize;

/// Dragging a window's edge sends a size for every step. One frame in this time is enough.
const RESIZE_EVERY: Duration = Duration::from_millis(100);

/// A window's size, which follows the client's reports but changes at most once per `RESIZE_EVERY`.
pub struct Resizes {
    size: WindowSize,
    reported: WindowSize,
    /// The size does not change again before this.
    next_at: Instant,
}

impl Resizes {
    pub fn new(now: Instant) -> Self {
        Self {
            size: WindowSize::default(),
            reported: WindowSize::default(),
            next_at: now,
        }
    }

    pub fn report(&mut self, size: WindowSize) {
        self.reported = size;
    }

    /// The size to draw for.
    pub fn size(&self) -> WindowSize {
        self.size
    }

    /// When a report that is waiting takes effect.
    pub fn deadline(&self) -> Option<Instant> {
        (self.reported != self.size).then_some(self.next_at)
    }

    pub fn tick(&mut self, now: Instant) {
        if self.deadline().is_some_and(|due| due <= now) {
            self.size = self.reported;
            self.next_at = now + RESIZE_EVERY;
        }
    }
}
