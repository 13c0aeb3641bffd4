//! The one thread that writes to the store.

use std::io;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::{Arc, mpsc};
use std::thread::JoinHandle;
use std::time::{Duration, Instant};

use tokio::sync::{Semaphore, oneshot};

use super::chores::Chores;
use super::hall::saving::SaveBatch;
use super::leaderboard::Leaderboard;
use super::pruner::Pruner;
use super::rejects::Rejects;
use super::shared_hall::SharedHall;
use crate::clock::Now;
use crate::hub::hall::saving;
use crate::lock::Lock;
use crate::metrics::Metrics;
use crate::model::{Cause, PlayerId, Refusal};
use crate::store::{self, Batch, Store};

const POLL_EVERY: Duration = Duration::from_millis(250);
const RETRY_EVERY: Duration = Duration::from_secs(1);
/// How long chores may run before the thread checks for changes to save.
const CHORES_AT_A_TIME: Duration = Duration::from_millis(10);
/// The pause between runs of chores. It leaves most of a core to the players, and lets readers use
/// an in-memory store, which cannot be read during a write.
const PAUSE_IN_CHORES: Duration = Duration::from_millis(15);
/// The time given to chores at shutdown, so that a small erasure need not wait for the next start.
const CHORES_AT_SHUTDOWN: Duration = Duration::from_millis(100);
/// How long anyone waits for the thread's answer.
const MAX_WAIT: Duration = Duration::from_secs(10);
const MAX_REQUESTS: usize = 1024;
const PLAYERS_PER_TRANSACTION: usize = 256;
/// The hall is locked for only this many players at a time, so that keys are answered in between.
const PLAYERS_PER_LOCK: usize = 32;

enum Request {
    Run(Box<dyn FnOnce(&mut Store) + Send>),
    Stop,
}

/// A handle to the writer thread, for waiting until changes are saved or for running another write.
pub struct WriterHandle {
    requests: mpsc::Sender<Request>,
    /// Bounds the number of waiting requests.
    permits: Arc<Semaphore>,
    hall: Arc<SharedHall>,
    metrics: Arc<Metrics>,
}

impl WriterHandle {
    /// Runs `write` on the thread, after every urgent change so far has been written or has failed.
    /// If the caller times out before `write` starts, it is never run.
    pub async fn run<T: Send + 'static>(
        &self,
        write: impl FnOnce(&mut Store) -> store::Result<T> + Send + 'static,
    ) -> Result<T, Refusal> {
        let answer = tokio::time::timeout(MAX_WAIT, async {
            let permit = self.permits.clone().acquire_owned().await.ok()?;
            let (answer, answered) = oneshot::channel();
            let request = Request::Run(Box::new(move |store| {
                if !answer.is_closed() {
                    let _ = answer.send(write(store));
                }
                drop(permit);
            }));
            self.requests.send(request).ok()?;
            answered.await.ok()
        });
        match answer.await {
            Ok(Some(Ok(answer))) => Ok(answer),
            Ok(Some(Err(error))) => Err(store_failed(&self.metrics, error)),
            Ok(None) | Err(_) => Err(store_failed(&self.metrics, "it does not answer")),
        }
    }

    /// Runs `write` on the thread, and does not wait for it. If the thread is too busy, it is not run.
    pub fn run_if_possible(
        &self,
        write: impl FnOnce(&mut Store) -> store::Result<()> + Send + 'static,
    ) {
        let Ok(permit) = self.permits.clone().try_acquire_owned() else {
            return;
        };
        let metrics = self.metrics.clone();
        let _ = self.requests.send(Request::Run(Box::new(move |store| {
            if let Err(error) = write(store) {
                store_failed(&metrics, error);
            }
            drop(permit);
        })));
    }

    /// Waits until every urgent change so far is committed, and returns true. Returns false if
    /// saving fails.
    pub async fn saved(&self) -> bool {
        let hall = self.hall.clone();
        let failing = self.run(move |_| Ok(hall.with(|hall| hall.unsaved.is_failing())));
        match failing.await {
            Ok(failing) => !failing,
            Err(_) => {
                // A store that hangs counts as failing. The thread clears this after its next
                // successful save.
                self.hall
                    .with(|hall| saving::set_saving_fails(hall, true, Now::read()));
                false
            }
        }
    }

    /// Like [`saved`](Self::saved), but also returns false if the store has rejected a change of
    /// one of these players.
    pub async fn saved_for(&self, players: &[PlayerId]) -> bool {
        self.saved().await
            && self.hall.with(|hall| {
                let unsaved = &hall.unsaved;
                players.iter().all(|&player| unsaved.is_saving(player))
            })
    }
}

/// Counts a failed read or write, and returns the error to show to the caller.
pub fn store_failed(metrics: &Metrics, cause: impl std::fmt::Display) -> Refusal {
    let failures = metrics.store_errors.inc() + 1;
    // Log only when the count doubles, so that a flood of failures cannot fill the log.
    if failures.is_power_of_two() {
        tracing::error!("the store failed: {cause}");
    }
    Cause::Unavailable.because(format!("The store failed: {cause}."))
}

/// Owns the running thread. Stopping it saves the last changes.
pub struct WriterThread {
    requests: mpsc::Sender<Request>,
    thread: JoinHandle<Result<(), String>>,
}

impl WriterThread {
    pub(super) fn start(
        store: Store,
        hall: Arc<SharedHall>,
        leaderboard: Arc<Lock<Leaderboard>>,
        metrics: Arc<Metrics>,
        now: Now,
    ) -> io::Result<(Self, WriterHandle)> {
        let (requests, receiver) = mpsc::channel();
        let writer = Writer {
            store,
            chores: Chores::new(leaderboard.clone()),
            pruner: Pruner::new(hall.clone(), leaderboard, now),
            hall: hall.clone(),
            metrics: metrics.clone(),
            to_write: Vec::new(),
            failed: None,
            rejects: Rejects::default(),
        };
        let thread = std::thread::Builder::new().name("store".into());
        let thread = thread.spawn(move || writer.run(&receiver))?;
        let handle = WriterHandle {
            requests: requests.clone(),
            permits: Arc::new(Semaphore::new(MAX_REQUESTS)),
            hall,
            metrics,
        };
        Ok((Self { requests, thread }, handle))
    }

    /// Completes if the thread has panicked. A server that cannot save should be restarted.
    pub async fn has_died(&self) {
        while !self.thread.is_finished() {
            tokio::time::sleep(RETRY_EVERY).await;
        }
    }

    /// Saves everything and closes the store. Returns an error if that fails or is not done by
    /// `deadline`.
    pub(super) async fn stop(self, deadline: Instant) -> Result<(), String> {
        // If the thread has died, joining it below reports that.
        let _ = self.requests.send(Request::Stop);
        while !self.thread.is_finished() {
            if Instant::now() > deadline {
                return Err("the store does not answer".into());
            }
            tokio::time::sleep(Duration::from_millis(2)).await;
        }
        match self.thread.join() {
            Ok(saved) => saved,
            Err(_) => Err("the store's thread panicked".into()),
        }
    }
}

/// Adds what a failure of the store means for an action that had not taken effect.
pub(super) fn nothing_changed(failure: Refusal) -> Refusal {
    let message = format!("It was not saved, so nothing changed. {}", failure.message);
    failure.cause.because(message)
}

/// The thread's own state. It takes what has changed from the hall and writes it in batches, and
/// between batches it runs requests, chores and pruning.
struct Writer {
    store: Store,
    hall: Arc<SharedHall>,
    metrics: Arc<Metrics>,
    chores: Chores,
    pruner: Pruner,
    /// Players who are due to be saved, and whose changes have not been collected from the hall
    /// yet.
    to_write: Vec<PlayerId>,
    failed: Option<FailedWrite>,
    rejects: Rejects,
}

/// A write that is retried unchanged until it succeeds. Newer changes wait in the hall meanwhile.
struct FailedWrite {
    save: SaveBatch,
    retry_at: Instant,
}

impl Writer {
    fn run(mut self, requests: &mpsc::Receiver<Request>) -> Result<(), String> {
        let mut background_due = Instant::now();
        loop {
            if background_due <= Instant::now() {
                let is_busy = self.catch_panic(|writer| writer.do_background_work(Now::read()));
                background_due = Instant::now()
                    + if is_busy == Some(true) {
                        PAUSE_IN_CHORES
                    } else {
                        POLL_EVERY
                    };
            }
            let pause = background_due.saturating_duration_since(Instant::now());
            let mut waiting = Vec::from_iter(requests.recv_timeout(pause));
            waiting.extend(requests.try_iter().take(MAX_REQUESTS));
            let now = Now::read();
            if self
                .failed
                .as_ref()
                .is_none_or(|failed| failed.retry_at <= now.instant)
            {
                let outcome = self.save(now);
                self.report(outcome);
            }
            // Do this before answering requests, so that an erased name has left the write-ahead
            // log by then.
            if let Err(error) = self.store.maintain_log(Instant::now()) {
                store_failed(&self.metrics, format!("cannot sync it to disk: {error}"));
            }
            for request in waiting {
                match request {
                    Request::Run(write) => self.catch_panic(|writer| write(&mut writer.store)),
                    Request::Stop => return self.save_last(now),
                };
            }
        }
    }

    /// Runs work other than saving, and catches a panic in it so that the thread keeps saving.
    fn catch_panic<T>(&mut self, work: impl FnOnce(&mut Self) -> T) -> Option<T> {
        let outcome = catch_unwind(AssertUnwindSafe(|| work(self)));
        if outcome.is_err() {
            self.metrics.panics.inc();
        }
        outcome.ok()
    }

    fn save_last(mut self, now: Now) -> Result<(), String> {
        self.catch_panic(|writer| writer.hall.with(|hall| saving::make_all_ready(hall, now)));
        self.save(now)?;
        self.retry_rejects(now)?;
        self.catch_panic(|writer| writer.chores.work(&mut writer.store, CHORES_AT_SHUTDOWN));
        self.store.sync().map_err(|error| error.to_string())?;
        match self.rejects.first() {
            Some(update) => Err(format!("the store rejects {update}")),
            None => Ok(()),
        }
    }

    /// Retries earlier failures, and then writes all changes that are ready.
    fn save(&mut self, now: Now) -> Result<(), String> {
        if let Some(failed) = self.failed.take() {
            self.write(failed.save, now)?;
            self.write_queued_players(now)?;
        }
        if self.rejects.is_due(now.instant) {
            self.retry_rejects(now)?;
        }
        if self.rejects.is_full() {
            return Err("the store rejects too many changes".into());
        }
        self.to_write = self.hall.with(|hall| hall.unsaved.begin_writing());
        self.write_queued_players(now)
    }

    fn retry_rejects(&mut self, now: Now) -> Result<(), String> {
        let save = SaveBatch {
            batch: self.rejects.retry(now.instant),
            players: Vec::new(),
        };
        self.write(save, now)
    }

    fn write_queued_players(&mut self, now: Now) -> Result<(), String> {
        while !self.to_write.is_empty() {
            let staying = self.to_write.len().saturating_sub(PLAYERS_PER_TRANSACTION);
            let mut save = SaveBatch::default();
            for players in self.to_write.split_off(staying).chunks(PLAYERS_PER_LOCK) {
                self.hall
                    .with(|hall| saving::collect_changes(hall, players, &mut save, now));
            }
            self.write(save, now)?;
        }
        Ok(())
    }

    fn write(&mut self, mut save: SaveBatch, now: Now) -> Result<(), String> {
        if let Err(error) = self.write_batch(&mut save.batch, now) {
            let retry_at = now.instant + RETRY_EVERY;
            self.failed = Some(FailedWrite { save, retry_at });
            return Err(error.to_string());
        }
        for players in save.players.chunks(PLAYERS_PER_LOCK) {
            self.hall.with(|hall| saving::finish_saving(hall, players));
        }
        Ok(())
    }

    /// Writes the batch and empties it. If the store fails, the batch is kept for a retry.
    fn write_batch(&mut self, batch: &mut Batch, now: Now) -> store::Result<()> {
        if batch.updates.is_empty() {
            return Ok(());
        }
        self.rejects.complete(batch);
        let rejections = self.store.write(batch)?;
        if !rejections.is_empty() {
            self.metrics.store_errors.inc();
        }
        let batch = std::mem::take(batch);
        if self.rejects.record_outcome(batch, rejections, now.instant) {
            let players = self.rejects.players();
            self.hall.with(|hall| saving::set_rejected(hall, players));
        }
        Ok(())
    }

    /// Tells the log and the players when saving starts to fail, and when it works again.
    fn report(&self, outcome: Result<(), String>) {
        let failed_before = self.hall.look(|hall| hall.unsaved.is_failing());
        match &outcome {
            Ok(()) if failed_before => tracing::info!("saving works again"),
            Ok(()) => return,
            Err(error) => {
                self.metrics.store_errors.inc();
                if !failed_before {
                    tracing::error!(
                        "saving fails: {error}. Play goes on, and saving is tried again every second"
                    );
                }
            }
        }
        self.hall
            .with(|hall| saving::set_saving_fails(hall, outcome.is_err(), Now::read()));
    }

    /// Does a little background work, and returns whether there is more. Pruning creates chores, so
    /// it runs only when none are left.
    fn do_background_work(&mut self, now: Now) -> bool {
        if self.failed.is_some() {
            return false;
        }
        match self.chores.work(&mut self.store, CHORES_AT_A_TIME) {
            Ok(has_more) => has_more || self.pruner.step(&mut self.store, now),
            Err(error) => {
                store_failed(&self.metrics, error);
                false
            }
        }
    }
}
