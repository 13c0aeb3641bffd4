//! Erasing guests who have not come back.

use std::sync::Arc;
use std::time::{Duration, Instant};

use super::leaderboard::{Leaderboard, Posting};
use super::lock::Lock;
use super::shared_hall::SharedHall;
use crate::clock::Now;
use crate::model::PlayerId;
use crate::store::{self, Batch, StaleGuest, Store};

const PRUNE_EVERY: Duration = Duration::from_secs(3600);
const AT_ONCE: usize = 200;
/// A guest this high on an all-time table is kept.
const LEADING_ROWS: usize = 1000;

/// Goes through the stale guests once an hour, a few at a time, on the writer's thread.
pub struct Pruner {
    hall: Arc<SharedHall>,
    leaderboard: Arc<Lock<Leaderboard>>,
    started: Now,
    due: Instant,
    /// The last guest looked at, while a pass is under way.
    after: Option<PlayerId>,
}

impl Pruner {
    pub fn new(hall: Arc<SharedHall>, leaderboard: Arc<Lock<Leaderboard>>, now: Now) -> Self {
        Self {
            hall,
            leaderboard,
            started: now,
            due: now.instant,
            after: None,
        }
    }

    pub fn run_if_due(&mut self, store: &mut Store, now: Now) {
        if now.instant < self.due {
            return;
        }
        self.after = self.prune_some(store, now).unwrap_or_else(|error| {
            tracing::warn!("cannot prune old guests: {error}");
            None
        });
        if self.after.is_none() {
            self.due = now.instant + PRUNE_EVERY;
        }
    }

    /// Returns the last guest that it looked at, if there was any.
    fn prune_some(&self, store: &mut Store, now: Now) -> store::Result<Option<PlayerId>> {
        // A wall clock that leaps ahead must not make everyone stale.
        let steady = self.started + (now.instant - self.started.instant);
        let now_ms = now.unix_ms.min(steady.unix_ms);
        let stale = store
            .snapshot()
            .players()
            .stale_guests(now_ms, self.after, AT_ONCE)?;
        let unwanted = stale.iter().filter(|guest| !self.is_kept(guest));
        let batch = Batch {
            erased: unwanted.map(|guest| guest.id).collect(),
            ..Batch::default()
        };
        if !batch.is_empty() {
            store.write(&batch)?;
        }
        for &player in &batch.erased {
            self.leaderboard
                .with(|board| board.post(&Posting::Erased(player)));
        }
        Ok(stale.last().map(|guest| guest.id))
    }

    fn is_kept(&self, guest: &StaleGuest) -> bool {
        if self
            .hall
            .with(|hall| hall.directory().roster.holds(guest.id))
        {
            return true;
        }
        !guest.few_moves
            && self
                .leaderboard
                .with(|board| board.is_leading(guest.id, LEADING_ROWS))
    }
}
