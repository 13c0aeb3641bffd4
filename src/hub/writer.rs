//! The one thread that owns the store. It collects what has changed from the hall and writes it in batches,
//! and between batches it answers questions.

use std::sync::{Arc, mpsc};
use std::thread::JoinHandle;
use std::time::{Duration, Instant};

use tokio::sync::{Semaphore, oneshot};

use super::Hub;
use super::hall::Checkout;
use super::leaderboard::Posting;
use crate::clock::Now;
use crate::model::{Cause, PlayerId, Refusal};
use crate::store::{self, Batch, StaleGuest, Store};

const LOOK_EVERY: Duration = Duration::from_millis(250);
const RETRY_EVERY: Duration = Duration::from_secs(1);
const SYNC_EVERY: Duration = Duration::from_secs(10);
const PRUNE_EVERY: Duration = Duration::from_secs(3600);
const LONGEST_WAIT: Duration = Duration::from_secs(10);
const MAX_REQUESTS: usize = 1024;
const PRUNE_AT_ONCE: usize = 200;
/// A guest this high on an all-time table is kept.
const LEADING_ROWS: usize = 1000;

type Question = Box<dyn FnOnce(&mut Store, &Hub) + Send>;

pub enum Request {
    Ask(Question),
    Stop,
}

pub struct Queue {
    requests: mpsc::Sender<Request>,
    room: Arc<Semaphore>,
}

impl Queue {
    pub fn new() -> (Self, mpsc::Receiver<Request>) {
        let (requests, receiver) = mpsc::channel();
        (
            Self {
                requests,
                room: Arc::new(Semaphore::new(MAX_REQUESTS)),
            },
            receiver,
        )
    }
}

impl Hub {
    /// Runs `question` on the store's thread, after every urgent change made so far has been written or has failed.
    pub(super) async fn ask<T: Send + 'static>(
        &self,
        question: impl FnOnce(&mut Store, &Hub) -> store::Result<T> + Send + 'static,
    ) -> Result<T, Refusal> {
        let done = tokio::time::timeout(LONGEST_WAIT, async {
            let place = self.store.room.clone().acquire_owned().await.ok()?;
            let (answer, answered) = oneshot::channel();
            let request = Request::Ask(Box::new(move |store, hub| {
                let _ = answer.send(question(store, hub));
                drop(place);
            }));
            self.store.requests.send(request).ok()?;
            answered.await.ok()
        });
        let answer = done.await.ok().flatten();
        let cause = match answer {
            Some(Ok(answer)) => return Ok(answer),
            Some(Err(error)) => error.to_string(),
            None => "it does not answer".into(),
        };
        // Each doubling is logged, so that a flood of failures cannot fill the log.
        if (self.metrics.store_errors.inc() + 1).is_power_of_two() {
            tracing::error!("the store failed: {cause}");
        }
        Cause::Unavailable.refuse(format!("The store failed: {cause}."))
    }

    /// Waits until urgent changes are on disk or saving has failed, and says which.
    pub async fn saved(self: Arc<Self>) -> bool {
        let saved = self
            .ask(|_, hub| Ok(!hub.hall(|hall| hall.saving_fails())))
            .await;
        // A store that hangs has failed too. The writer takes this back when it next gets through.
        saved
            .inspect_err(|_| self.hall(|hall| hall.set_saving_fails(true)))
            .unwrap_or(false)
    }
}

pub struct WriterThread {
    hub: Arc<Hub>,
    thread: std::io::Result<JoinHandle<store::Result<()>>>,
}

impl WriterThread {
    pub(super) fn start(
        hub: Arc<Hub>,
        store: Store,
        requests: mpsc::Receiver<Request>,
        now: Now,
    ) -> Self {
        let at = now.instant;
        let pruning = Pruning {
            started: now,
            due: at,
            after: None,
        };
        let writer = Writer {
            hub: hub.clone(),
            store,
            failed: None,
            retry_at: at,
            sync_at: None,
            pruning,
        };
        let thread = std::thread::Builder::new()
            .name("store".into())
            .spawn(move || writer.run(&requests));
        Self { hub, thread }
    }

    fn is_running(&self) -> bool {
        self.thread
            .as_ref()
            .is_ok_and(|thread| !thread.is_finished())
    }

    /// Completes if the thread could not start or has panicked. A server that cannot save should be restarted.
    pub async fn has_died(&self) {
        while self.is_running() {
            tokio::time::sleep(RETRY_EVERY).await;
        }
    }

    /// Saves everything and closes the store, or says why that has failed by `deadline`.
    pub async fn stop(self, deadline: Instant) -> Result<(), String> {
        let _ = self.hub.store.requests.send(Request::Stop);
        while self.is_running() {
            if Instant::now() > deadline {
                return Err("the store does not answer".into());
            }
            tokio::time::sleep(Duration::from_millis(2)).await;
        }
        let ended = self.thread.map_err(|error| error.to_string())?.join();
        ended
            .map_err(|_| "the store's thread panicked")?
            .map_err(|error| error.to_string())
    }
}

struct Writer {
    hub: Arc<Hub>,
    store: Store,
    /// Tried again as it is until it goes through. Newer changes wait in the hall meanwhile.
    failed: Option<Checkout>,
    retry_at: Instant,
    sync_at: Option<Instant>,
    pruning: Pruning,
}

struct Pruning {
    started: Now,
    due: Instant,
    after: Option<PlayerId>,
}

impl Writer {
    fn run(mut self, requests: &mpsc::Receiver<Request>) -> store::Result<()> {
        loop {
            self.keep_house(Now::read());
            let first = requests.recv_timeout(LOOK_EVERY).ok();
            let waiting: Vec<Request> = first
                .into_iter()
                .chain(requests.try_iter().take(MAX_REQUESTS))
                .collect();
            let now = Now::read();
            if self.failed.is_none() || now.instant >= self.retry_at {
                let outcome = self.save(now);
                self.report(outcome, now);
            }
            for request in waiting {
                match request {
                    Request::Ask(question) => question(&mut self.store, &self.hub),
                    Request::Stop => {
                        self.hub.hall(|hall| hall.hurry_all());
                        return self.save(now);
                    }
                }
            }
        }
    }

    /// Writes what was due when it was called, a transaction at a time.
    fn save(&mut self, now: Now) -> store::Result<()> {
        if let Some(checkout) = self.failed.take() {
            self.write(checkout, now)?;
        }
        let mut due = self.hub.hall(|hall| hall.count_due(now.instant));
        while due > 0 {
            let mut checkout = Checkout::default();
            // The hall is locked for a few players at a time, so keys pass in between.
            while due > 0 && !checkout.is_full() {
                due = due.saturating_sub(self.hub.hall(|hall| hall.check_out(&mut checkout, now)));
            }
            self.write(checkout, now)?;
        }
        Ok(())
    }

    fn write(&mut self, checkout: Checkout, now: Now) -> store::Result<()> {
        if !checkout.batch.is_empty()
            && let Err(error) = self.store.write(&checkout.batch)
        {
            self.failed = Some(checkout);
            return Err(error);
        }
        self.sync_at.get_or_insert(now.instant + SYNC_EVERY);
        // Again, since this thread may have posted a score just as its player was erased.
        self.erase_rows(&checkout.batch.erased);
        checkout
            .players
            .chunks(64)
            .for_each(|players| self.hub.hall(|hall| hall.check_in(players)));
        Ok(())
    }

    fn erase_rows(&self, players: &[PlayerId]) {
        players.iter().for_each(|&player| {
            drop(
                self.hub
                    .leaderboard(|board| board.post(&Posting::Erased(player))),
            )
        });
    }

    fn report(&mut self, outcome: store::Result<()>, now: Now) {
        let failed_before = self.hub.hall(|hall| hall.saving_fails());
        match &outcome {
            Ok(()) if failed_before => tracing::info!("saving works again"),
            Ok(()) => return,
            Err(error) => {
                if !failed_before {
                    tracing::error!(
                        "saving fails: {error}. Play goes on, and saving is tried again every second"
                    );
                }
                self.hub.metrics.store_errors.inc();
                self.retry_at = now.instant + RETRY_EVERY;
                self.hub.hall(|hall| hall.post_unsaved());
            }
        }
        self.hub
            .hall(|hall| hall.set_saving_fails(outcome.is_err()));
    }

    fn keep_house(&mut self, now: Now) {
        if self.sync_at.take_if(|due| *due <= now.instant).is_some() {
            // A failure here shows in the next write.
            let _ = self.store.sync();
        }
        if self.failed.is_none() && self.pruning.due <= now.instant {
            let more = self
                .prune(now)
                .inspect_err(|error| tracing::warn!("cannot prune old guests: {error}"));
            if !more.unwrap_or(false) {
                (self.pruning.due, self.pruning.after) = (now.instant + PRUNE_EVERY, None);
            }
        }
    }

    /// Erases a few stale guests, and says whether there may be more.
    fn prune(&mut self, now: Now) -> store::Result<bool> {
        // A wall clock that leaps ahead must not make everyone stale.
        let steady = self.pruning.started
            + now
                .instant
                .saturating_duration_since(self.pruning.started.instant);
        let stale = self.store.snapshot().players().stale_guests(
            now.unix_ms.min(steady.unix_ms),
            self.pruning.after,
            PRUNE_AT_ONCE,
        )?;
        let Some(&StaleGuest { id: last, .. }) = stale.last() else {
            return Ok(false);
        };
        let is_kept = |&StaleGuest {
                           id: player,
                           few_moves,
                       }: &StaleGuest| {
            self.hub.hall(|hall| hall.holds(player))
                || (!few_moves
                    && self
                        .hub
                        .leaderboard(|board| board.is_leading(player, LEADING_ROWS)))
        };
        let erased = stale
            .iter()
            .filter(|guest| !is_kept(guest))
            .map(|guest| guest.id)
            .collect();
        let batch = Batch {
            erased,
            ..Batch::default()
        };
        self.store.write(&batch)?;
        self.erase_rows(&batch.erased);
        self.pruning.after = Some(last);
        Ok(true)
    }
}
