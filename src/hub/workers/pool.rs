//! The threads that run slow work.

use std::io;
use std::num::NonZero;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError};
use std::thread::JoinHandle;
use std::time::{Duration, Instant};

use tokio::sync::oneshot;

use super::queue::{Kind, Payer, Place, Queue};
use crate::model::{Cause, Refusal};
use crate::store::Reader;

/// How long anyone waits for a job.
pub const MAX_WAIT: Duration = Duration::from_secs(20);
/// At least two, so that one job which cannot be cut into slices never blocks all the others.
const MIN_THREADS: usize = 2;
/// Each thread may need 19 MiB to hash a password.
const MAX_THREADS: usize = 4;
/// A lower priority, so that the scheduler prefers the threads that answer keys.
const NICENESS: i32 = 10;

/// The result of running one slice of a job.
pub enum Progress<T> {
    Unfinished,
    Done(T),
}

/// Keeps a background job running until it is dropped.
pub struct JobGuard {
    _held: Arc<()>,
}

/// Runs one slice of a job. After the last slice it sends the result to the waiting caller.
type Job = Box<dyn FnMut(&mut Reader) -> Progress<()> + Send>;

/// A few threads at low priority, each with a connection for reading the store.
///
/// They take jobs from one fair [`Queue`]. A long job runs in slices, and returns to the queue
/// after each. Dropping a job's future cancels the job, even if it has started. A connection waits
/// for at most one job and has at most two in the background, which bounds the queue.
pub struct Workers {
    shared: Arc<Shared>,
    threads: Vec<JoinHandle<()>>,
}

#[derive(Default)]
struct Shared {
    state: Mutex<State>,
    has_work: Condvar,
}

#[derive(Default)]
struct State {
    queue: Queue<Job>,
    /// The payer of each job that is running now.
    running: Vec<Payer>,
    threads: usize,
    stopping: bool,
}

impl State {
    /// Takes the next job. No address may use every thread, so one is always available to other
    /// addresses, and a single address cannot keep all the cores busy.
    fn start_job(&mut self) -> Option<(Place, Job)> {
        let max = self.threads.saturating_sub(1).max(1);
        let running = &self.running;
        let may_start = |payer| {
            payer == Payer::Server || running.iter().filter(|&&it| it == payer).count() < max
        };
        let (place, job) = self.queue.pop(may_start)?;
        self.running.push(place.payer);
        Some((place, job))
    }

    fn end_job(&mut self, place: Place, time: Duration) {
        if let Some(index) = self.running.iter().position(|&it| it == place.payer) {
            self.running.swap_remove(index);
        }
        self.queue.charge(place, time);
    }
}

impl Shared {
    fn lock(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Waits for a job, or returns `None` when it is time to stop.
    fn next_job(&self) -> Option<(Place, Job)> {
        let mut state = self.lock();
        while !state.stopping {
            if let Some(next) = state.start_job() {
                return Some(next);
            }
            state = self
                .has_work
                .wait(state)
                .unwrap_or_else(PoisonError::into_inner);
        }
        None
    }

    fn work(&self, mut reader: Reader) {
        // Only Linux gives each thread a priority of its own.
        if cfg!(target_os = "linux") {
            let _ = rustix::process::nice(NICENESS);
        }
        while let Some((place, mut job)) = self.next_job() {
            let started = Instant::now();
            // A job that panics is dropped, and its caller gets an error.
            let progress = catch_unwind(AssertUnwindSafe(|| job(&mut reader)));
            let mut state = self.lock();
            if let Ok(Progress::Unfinished) = progress {
                // Reviews take turns, so that each shows its first findings at once.
                let next = match place.kind {
                    Kind::Review => state.queue.new_place(place.payer, place.kind, 0),
                    _ => place,
                };
                state.queue.insert(next, job);
            }
            state.end_job(place, started.elapsed());
        }
    }
}

impl Workers {
    /// How many worker threads to run. Half of the cores are left for answering keys.
    pub fn thread_count() -> usize {
        let cores = std::thread::available_parallelism().map_or(1, NonZero::get);
        (cores / 2).clamp(MIN_THREADS, MAX_THREADS)
    }

    /// Starts a thread for each reader.
    pub fn start(readers: Vec<Reader>) -> io::Result<Self> {
        let mut workers = Self {
            shared: Arc::default(),
            threads: Vec::new(),
        };
        workers.shared.lock().threads = readers.len();
        for reader in readers {
            let shared = workers.shared.clone();
            let thread = std::thread::Builder::new().name("worker".into());
            workers
                .threads
                .push(thread.spawn(move || shared.work(reader))?);
        }
        Ok(workers)
    }

    /// Runs a job that is short enough to be done in one go: some tens of milliseconds at most.
    pub async fn run<T: Send + 'static>(
        &self,
        payer: Payer,
        kind: Kind,
        job: impl FnOnce(&mut Reader) -> T + Send + 'static,
    ) -> Result<T, Refusal> {
        let mut job = Some(job);
        let only_slice = move |reader: &mut Reader| match job.take() {
            Some(job) => Progress::Done(job(reader)),
            None => Progress::Unfinished,
        };
        self.run_in_slices(payer, kind, 0, only_slice).await
    }

    /// Calls `slice` until it is done, with other jobs in between. Among the payer's jobs of the
    /// same kind, the one with the smallest `size` runs first.
    pub async fn run_in_slices<T: Send + 'static>(
        &self,
        payer: Payer,
        kind: Kind,
        size: usize,
        mut slice: impl FnMut(&mut Reader) -> Progress<T> + Send + 'static,
    ) -> Result<T, Refusal> {
        let (answer, answered) = oneshot::channel();
        let mut answer = Some(answer);
        let job = move |reader: &mut Reader| {
            let Some(waiting) = answer.take().filter(|answer| !answer.is_closed()) else {
                return Progress::Done(());
            };
            match slice(reader) {
                Progress::Unfinished => {
                    answer = Some(waiting);
                    Progress::Unfinished
                }
                Progress::Done(result) => {
                    // The caller may have gone during this slice.
                    let _ = waiting.send(result);
                    Progress::Done(())
                }
            }
        };
        let _queued = Queued {
            shared: &self.shared,
            place: self.submit(payer, kind, size, Box::new(job)),
        };
        match tokio::time::timeout(MAX_WAIT, answered).await {
            Ok(Ok(result)) => Ok(result),
            Ok(Err(_)) => Cause::Unavailable.refuse("That failed on the server. Try again."),
            Err(_) => Err(busy()),
        }
    }

    /// Calls `slice` until it is done, or until the result of this call is dropped.
    pub fn run_in_background(
        &self,
        payer: Payer,
        kind: Kind,
        mut slice: impl FnMut(&mut Reader) -> Progress<()> + Send + 'static,
    ) -> JobGuard {
        let held = Arc::new(());
        let holders = Arc::downgrade(&held);
        let job = move |reader: &mut Reader| match holders.strong_count() {
            0 => Progress::Done(()),
            _ => slice(reader),
        };
        self.submit(payer, kind, 0, Box::new(job));
        JobGuard { _held: held }
    }

    /// Tells the threads to exit after their current slice, which closes their readers.
    pub fn stop(&self) {
        self.shared.lock().stopping = true;
        self.shared.has_work.notify_all();
    }

    pub fn have_stopped(&self) -> bool {
        self.threads.iter().all(JoinHandle::is_finished)
    }

    fn submit(&self, payer: Payer, kind: Kind, size: usize, job: Job) -> Place {
        let mut state = self.shared.lock();
        let place = state.queue.new_place(payer, kind, size);
        state.queue.insert(place, job);
        drop(state);
        self.shared.has_work.notify_one();
        place
    }
}

impl Drop for Workers {
    fn drop(&mut self) {
        self.stop();
    }
}

/// Takes a job out of the queue when it is dropped, if the job is still there.
struct Queued<'a> {
    shared: &'a Shared,
    place: Place,
}

impl Drop for Queued<'_> {
    fn drop(&mut self) {
        // The job may hold megabytes, so it is freed after the lock.
        let _job = self.shared.lock().queue.remove(self.place);
    }
}

/// The error for a caller whose job has not finished within `MAX_WAIT`.
pub fn busy() -> Refusal {
    Cause::Unavailable.because("The server is busy. Try again in a moment.")
}

#[cfg(test)]
mod tests {
    use std::sync::mpsc;

    use futures::FutureExt;

    use super::*;

    fn one_worker() -> Workers {
        Workers::start(crate::store::open(None, 1, |_| Ok(())).unwrap().readers).unwrap()
    }

    #[tokio::test]
    async fn an_endless_job_lets_others_by_and_is_dropped_with_its_future() {
        let workers = one_worker();
        let (slice_done, slices) = mpsc::channel();
        let endless = workers.run_in_slices::<()>(Payer::Server, Kind::Rebuild, 9, move |_| {
            slice_done.send(()).unwrap();
            Progress::Unfinished
        });
        let mut endless = Box::pin(endless);
        assert!(endless.as_mut().now_or_never().is_none());
        slices.recv().unwrap();
        assert_eq!(
            workers.run(Payer::Server, Kind::Rebuild, |_| 7).await,
            Ok(7)
        );
        drop(endless);
        let deadline = Instant::now() + Duration::from_secs(60);
        // The channel closes when the job is dropped.
        while slices.recv().is_ok() {
            assert!(Instant::now() < deadline, "it goes on");
        }
    }

    #[tokio::test]
    async fn one_address_leaves_a_thread_for_the_others() {
        let workers =
            Workers::start(crate::store::open(None, 2, |_| Ok(())).unwrap().readers).unwrap();
        let [greedy, other] =
            [1, 2].map(|last| Payer::from(std::net::IpAddr::from([192, 0, 2, last])));
        let mut stuck = Vec::new();
        for _ in 0..2 {
            let (release, released) = mpsc::channel::<()>();
            let mut job = Box::pin(workers.run(greedy, Kind::Search, move |_| released.recv()));
            assert!(job.as_mut().now_or_never().is_none());
            stuck.push((release, job));
        }
        for _ in 0..3 {
            assert_eq!(workers.run(other, Kind::Read, |_| 7).await, Ok(7));
        }
    }

    #[tokio::test]
    async fn a_job_that_panics_is_refused_and_the_thread_goes_on() {
        let workers = one_worker();
        let failed = workers.run::<()>(Payer::Server, Kind::Search, |_| panic!("a test's bug"));
        assert_eq!(failed.await.unwrap_err().cause, Cause::Unavailable);
        assert_eq!(workers.run(Payer::Server, Kind::Search, |_| 7).await, Ok(7));
    }
}
