//! The mutex behind everything that tasks and threads share.

use std::sync::{Mutex, PoisonError};

/// A value that is reached only inside a closure, so no guard can be kept or held across an await.
#[derive(Debug, Default)]
pub struct Lock<T>(Mutex<T>);

impl<T> Lock<T> {
    pub fn new(value: T) -> Self {
        Self(Mutex::new(value))
    }

    /// Runs `act` with the lock held. A panic in `act` does not poison the lock: other tasks
    /// continue with the value as it was left.
    pub fn with<R>(&self, act: impl FnOnce(&mut T) -> R) -> R {
        act(&mut self.0.lock().unwrap_or_else(PoisonError::into_inner))
    }
}
