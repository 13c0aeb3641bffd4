//! Makes busy tasks take turns, so that they do not delay keys.

use tokio::sync::Semaphore;

/// A queue that busy tasks pass through one at a time. The runtime polls the sockets between them,
/// so a key waits for at most one busy task, however many there are.
pub struct Lane(Semaphore);

impl Lane {
    pub const fn new() -> Self {
        Self(Semaphore::const_new(1))
    }

    pub async fn pass(&self) {
        let _place = self.0.acquire().await;
        // The runtime polls the sockets before it resumes a task that has yielded.
        tokio::task::yield_now().await;
    }
}
