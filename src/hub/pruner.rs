//! Erases guests who have not come back.

use std::sync::Arc;
use std::time::{Duration, Instant};

use super::hall::saving;
use super::leaderboard::Leaderboard;
use super::shared_hall::SharedHall;
use crate::clock::Now;
use crate::lock::Lock;
use crate::model::PlayerId;
use crate::store::{self, Batch, StaleGuest, Store, Subject, Update};

const HOUR: Duration = Duration::from_secs(3600);
/// How many players are checked in one step.
const PLAYERS_PER_STEP: usize = 200;
/// A guest within this many rows of the top of an all-time table is kept.
const LEADING_ROWS: usize = 1000;

/// Goes through the players once an hour, a few at a time, on the writer's thread.
pub struct Pruner {
    hall: Arc<SharedHall>,
    leaderboard: Arc<Lock<Leaderboard>>,
    /// When the server will have run for another hour.
    hour_ends: Instant,
    due: Instant,
    /// The last player that was checked, while a pass is in progress.
    after: Option<PlayerId>,
}

impl Pruner {
    pub fn new(hall: Arc<SharedHall>, leaderboard: Arc<Lock<Leaderboard>>, now: Now) -> Self {
        Self {
            hall,
            leaderboard,
            hour_ends: now.instant + HOUR,
            due: now.instant,
            after: None,
        }
    }

    /// Takes one step if any is due, and says whether there is more to do.
    pub fn step(&mut self, store: &mut Store, now: Now) -> bool {
        if now.instant < self.due {
            return false;
        }
        self.after = self.prune_some(store, now).unwrap_or_else(|error| {
            tracing::warn!("cannot prune old guests: {error}");
            None
        });
        if self.after.is_none() {
            self.due = self.hour_ends;
        }
        self.after.is_some()
    }

    /// Checks the next batch of players. Returns the last one checked, or `None` if none were left.
    fn prune_some(&mut self, store: &mut Store, now: Now) -> store::Result<Option<PlayerId>> {
        if now.instant >= self.hour_ends {
            self.hour_ends = now.instant + HOUR;
            store.count_hour()?;
        }
        let stale = store
            .snapshot()
            .players()
            .stale_guests(self.after, PLAYERS_PER_STEP)?;
        let unwanted = stale.guests.iter().filter(|guest| !self.is_leading(guest));
        let mut guests: Vec<PlayerId> = unwanted.map(|guest| guest.id).collect();
        self.hall
            .with(|hall| guests.retain(|&guest| saving::begin_erasing_absent(hall, guest)));
        let erased = self.erase(store, &guests);
        self.hall.with(|hall| saving::finish_saving(hall, &guests));
        erased.map(|()| stale.last)
    }

    fn erase(&self, store: &mut Store, guests: &[PlayerId]) -> store::Result<()> {
        if guests.is_empty() {
            return Ok(());
        }
        let batch: Batch = guests.iter().copied().map(Update::Erase).collect();
        let rejections = store.write(&batch)?;
        for &guest in guests {
            let subject = Subject::Player(guest);
            if let Some(rejection) = rejections.iter().find(|it| it.subject == subject) {
                tracing::warn!("cannot prune player {}: {}", guest.0, rejection.error);
            } else {
                self.leaderboard.with(|board| board.erase(guest));
            }
        }
        Ok(())
    }

    fn is_leading(&self, guest: &StaleGuest) -> bool {
        !guest.few_moves
            && self
                .leaderboard
                .with(|board| board.is_leading(guest.id, LEADING_ROWS))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::rig::Rig;

    #[test]
    fn only_hours_that_have_really_passed_count_against_a_guest() {
        let mut rig = Rig::new("");
        let guest = rig.connect();
        rig.send(guest, b"/json\nwasd\n/quit\n");
        rig.save_all();
        let hub = &rig.hub;
        let start = Now {
            unix_ms: i64::MAX,
            ..rig.now
        };
        let mut pruner = Pruner::new(hub.hall.clone(), hub.leaderboard.clone(), start);
        let kept = rig.block_on(hub.writer.run(move |store| {
            let mut hours_kept = 0;
            for hour in 0..30 {
                while pruner.step(store, start + HOUR * hour) {}
                store.snapshot().players().each(|_, _| hours_kept = hour)?;
            }
            Ok(hours_kept)
        }));
        assert_eq!(kept, Ok(24));
    }
}
