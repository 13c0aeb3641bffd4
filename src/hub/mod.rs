//! What players share. Three things sit behind a mutex each: the hall, the leaderboard and the gate. They are
//! reached through closures, so no guard escapes and no two locks are ever held together.

mod accounts;
mod archive;
mod doorbell;
mod gate;
mod hall;
mod leaderboard;
mod operator;
mod sanctions;
mod ticker;
mod workers;
mod writer;

use std::path::Path;
use std::sync::{Arc, Mutex, PoisonError};
use std::time::Instant;

pub use accounts::Claim;
pub use archive::Replay;
pub use doorbell::Doorbell;
pub use gate::Slot;
pub use hall::{Edit, Outlook, Played, Stage, Ticket, Visitor};
pub use leaderboard::Viewer;
pub use operator::Status;
pub use writer::WriterThread;

use crate::clock::Now;
use crate::config::Config;
use crate::metrics::Metrics;
use crate::model::Event;
use crate::store::OpenError;
use gate::Gate;
use hall::Hall;
use leaderboard::Leaderboard;
use workers::Workers;

pub struct Hub {
    hall: Mutex<Hall>,
    leaderboard: Mutex<Leaderboard>,
    gate: Mutex<Gate>,
    store: writer::Queue,
    workers: Workers,
    pub metrics: Metrics,
    pub started: Instant,
}

impl Hub {
    /// Opens the store in `folder`, or in memory, loads what is answered from memory, and starts the writer.
    pub fn open(
        config: Config,
        folder: Option<&Path>,
        now: Now,
    ) -> Result<(Arc<Self>, WriterThread), OpenError> {
        let config = Arc::new(config);
        let crate::store::Opened {
            store,
            loaded: (hall, leaderboard, gate),
            ..
        } = crate::store::open(folder, 0, |store| {
            let hall = Hall::load(config.clone(), store, now)?;
            Ok((
                hall,
                Leaderboard::load(store, now.day())?,
                Gate::new(config.clone(), store.sanctions()?),
            ))
        })?;
        let (queue, requests) = writer::Queue::new();
        let hub = Arc::new(Self {
            hall: Mutex::new(hall),
            leaderboard: Mutex::new(leaderboard),
            gate: Mutex::new(gate),
            store: queue,
            workers: Workers::default(),
            metrics: Metrics::default(),
            started: now.instant,
        });
        Ok((hub.clone(), WriterThread::start(hub, store, requests, now)))
    }

    /// Runs `act` on the hall, then passes on what it posted for the leaderboard.
    pub fn hall<T>(&self, act: impl FnOnce(&mut Hall) -> T) -> T {
        let (result, postings) = locked(&self.hall, |hall| (act(hall), hall.take_postings()));
        // In small parts, so that a player who wants a rank never waits behind a whole batch.
        for postings in postings.chunks(32) {
            let records: Vec<Event> =
                self.leaderboard(|board| postings.iter().filter_map(|p| board.post(p)).collect());
            for record in records {
                locked(&self.hall, |hall| hall.spread(record));
            }
        }
        result
    }

    pub fn leaderboard<T>(&self, act: impl FnOnce(&mut Leaderboard) -> T) -> T {
        locked(&self.leaderboard, act)
    }

    pub fn gate<T>(&self, act: impl FnOnce(&mut Gate) -> T) -> T {
        locked(&self.gate, act)
    }
}

/// A panic under a lock ends the connection that caused it. Everyone else carries on with what is there.
fn locked<S, T>(mutex: &Mutex<S>, act: impl FnOnce(&mut S) -> T) -> T {
    act(&mut mutex.lock().unwrap_or_else(PoisonError::into_inner))
}
