//! Slow work, kept off the connection threads. Each kind has its own few threads, so a flood of one kind
//! delays neither keys nor the other kinds.

use std::num::NonZero;
use std::sync::{Arc, OnceLock};
use std::time::Duration;

use tokio::sync::{Semaphore, oneshot};

use crate::model::{Cause, Refusal};

const LONGEST_WAIT: Duration = Duration::from_secs(20);
const MOST_THREADS: usize = 4;
/// The scheduler then prefers the threads that answer keys.
const NICENESS: i32 = 10;

pub struct Workers {
    pub passwords: Pool,
    pub solver: Pool,
    /// Rebuilding the games of those who come back, and the race opponent's shallow search.
    pub games: Pool,
    pub replays: Pool,
}

impl Default for Workers {
    fn default() -> Self {
        Self {
            passwords: Pool::new("passwords"),
            solver: Pool::new("solver"),
            games: Pool::new("games"),
            replays: Pool::new("replays"),
        }
    }
}

pub struct Pool {
    name: &'static str,
    size: usize,
    /// Jobs wait here, in order, and a job whose connection is gone leaves the queue with it.
    turns: Arc<Semaphore>,
    threads: OnceLock<Option<rayon::ThreadPool>>,
}

impl Pool {
    fn new(name: &'static str) -> Self {
        let size = (std::thread::available_parallelism().map_or(1, NonZero::get) / 2)
            .clamp(1, MOST_THREADS);
        // Two turns a thread, so that its next job is there when it finishes one.
        Self {
            name,
            size,
            turns: Arc::new(Semaphore::new(2 * size)),
            threads: OnceLock::new(),
        }
    }

    pub async fn run<T: Send + 'static>(
        &self,
        job: impl FnOnce() -> T + Send + 'static,
    ) -> Result<T, Refusal> {
        let done = tokio::time::timeout(LONGEST_WAIT, async {
            let turn = self.turns.clone().acquire_owned().await.ok()?;
            let (answer, answered) = oneshot::channel();
            self.threads
                .get_or_init(|| self.start())
                .as_ref()?
                .spawn_fifo(move || {
                    let _ = answer.send(job());
                    drop(turn);
                });
            answered.await.ok()
        });
        done.await
            .ok()
            .flatten()
            .ok_or_else(|| Cause::Unavailable.because("The server is busy. Try again."))
    }

    fn start(&self) -> Option<rayon::ThreadPool> {
        let name = self.name;
        rayon::ThreadPoolBuilder::new()
            .num_threads(self.size)
            .thread_name(move |_| name.into())
            .start_handler(|_| yield_to_keys())
            .panic_handler(move |_| tracing::error!("a job of the {name} pool panicked"))
            .build()
            .inspect_err(|error| tracing::error!("cannot start the {name} pool: {error}"))
            .ok()
    }
}

/// Only Linux gives each thread a priority of its own.
fn yield_to_keys() {
    if cfg!(target_os = "linux") {
        let _ = rustix::process::nice(NICENESS);
    }
}
