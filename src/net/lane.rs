//! Letting long turns pass one at a time.

use tokio::sync::Semaphore;

/// Tasks with much to do pass this one at a time, and the sockets are looked at in between. So a
/// key waits for one such turn, and not for one of each.
pub struct Lane(Semaphore);

impl Lane {
    pub const fn new() -> Self {
        Self(Semaphore::const_new(1))
    }

    pub async fn pass(&self) {
        let _place = self.0.acquire().await;
        // The runtime looks at the sockets before it comes back to a task that has yielded.
        tokio::task::yield_now().await;
    }
}
