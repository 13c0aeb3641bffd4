//! Runs chores, the store's long background jobs, a slice at a time on the writer thread.

use std::sync::Arc;
use std::time::{Duration, Instant};

use rustc_hash::FxHashSet;

use super::leaderboard::Leaderboard;
use crate::lock::Lock;
use crate::store::{self, Chore, ChoreKind, Store};

/// Chores beyond this many wait until others are finished.
const PER_ROUND: usize = 1024;
const RETRY_AFTER: Duration = Duration::from_secs(60);

/// Gives each chore a slice in turn, so that a short chore never waits for a long one to finish.
/// The list of chores and their progress are kept in the store.
pub struct Chores {
    leaderboard: Arc<Lock<Leaderboard>>,
    /// The chores that have not had their slice in this round yet.
    round: Vec<Chore>,
    /// The chores that have failed. They are skipped until `retry_at`.
    failed: FxHashSet<Chore>,
    retry_at: Option<Instant>,
}

impl Chores {
    pub fn new(leaderboard: Arc<Lock<Leaderboard>>) -> Self {
        Self {
            leaderboard,
            round: Vec::new(),
            failed: FxHashSet::default(),
            retry_at: None,
        }
    }

    /// Works for about `span`, and says whether there is more to do.
    pub fn work(&mut self, store: &mut Store, span: Duration) -> store::Result<bool> {
        let started = Instant::now();
        if self.retry_at.take_if(|due| *due <= started).is_some() {
            self.failed.clear();
        }
        while started.elapsed() < span {
            if self.round.is_empty() {
                self.round = store.snapshot().chores().list(PER_ROUND)?;
                self.round.retain(|chore| !self.failed.contains(chore));
            }
            let Some(chore) = self.round.pop() else {
                return Ok(false);
            };
            if let Err(error) = self.do_slice(store, chore) {
                let work = match chore.kind {
                    ChoreKind::Erase => "erase",
                    ChoreKind::Recount => "recount",
                };
                tracing::error!(
                    "cannot {work} the games of player {}: {error}. Retrying in a minute",
                    chore.player.0
                );
                self.failed.insert(chore);
                self.retry_at.get_or_insert(started + RETRY_AFTER);
            }
        }
        Ok(true)
    }

    fn do_slice(&self, store: &mut Store, chore: Chore) -> store::Result<()> {
        let scores = store.work_on(chore)?.scores;
        self.leaderboard.with(|board| board.offer_again(&scores));
        Ok(())
    }
}
