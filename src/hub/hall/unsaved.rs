//! Whose changes the store does not have yet.

use std::collections::VecDeque;
use std::time::{Duration, Instant};

use rustc_hash::FxHashSet;

use crate::model::PlayerId;
use crate::store::Update;

/// With `GATHER` and the writer's own period, this keeps a crash from costing more than 5 s of
/// moves. Each player's wait starts with their own move, which spreads the saves out.
const SAVE_AFTER: Duration = Duration::from_millis(3500);
/// Players who move within this interval are saved together, since one large
/// transaction costs less than several small ones.
const GATHER: Duration = Duration::from_millis(600);
/// While saving fails, at most this many offline players and this many races
/// wait to be saved.
pub const MAX_WAITING: usize = 20_000;

/// The players with unsaved changes. It holds only their ids, and nothing is copied until the
/// writer comes, so a player waits here once however much they play.
///
/// A player is *scheduled* by a small change, *ready* once that is due or a change is urgent, and
/// *being written* from when the writer takes them until it has committed.
#[derive(Debug, Default)]
pub struct Unsaved {
    scheduled: FxHashSet<PlayerId>,
    /// In order of time. An entry whose player is no longer scheduled is passed over.
    due_times: VecDeque<(Instant, PlayerId)>,
    ready: FxHashSet<PlayerId>,
    being_written: FxHashSet<PlayerId>,

    /// The players with a change that the store has rejected. The writer keeps
    /// the change and retries it.
    rejected: FxHashSet<PlayerId>,
    /// Updates that no player in memory carries, such as the result of a race.
    others: Vec<Update>,
    failing: bool,
}

impl Unsaved {
    /// Schedules a save in a few seconds, unless one is scheduled already.
    pub fn schedule(&mut self, player: PlayerId, now: Instant) {
        if !self.scheduled.insert(player) {
            return;
        }
        let earliest = now + SAVE_AFTER;
        let due = match self.due_times.back() {
            Some(&(latest, _)) if latest >= earliest => latest,
            _ => earliest + GATHER,
        };
        self.due_times.push_back((due, player));
    }

    pub fn next_due(&self) -> Option<Instant> {
        self.due_times.front().map(|&(due, _)| due)
    }

    /// A scheduled player whose time has come.
    pub fn pop_due(&mut self, now: Instant) -> Option<PlayerId> {
        while self.next_due()? <= now {
            let (_, player) = self.due_times.pop_front()?;
            if self.scheduled.contains(&player) {
                return Some(player);
            }
        }
        None
    }

    pub fn scheduled(&self) -> Vec<PlayerId> {
        self.scheduled.iter().copied().collect()
    }

    /// Queues the player for the writer's next pass.
    pub fn make_ready(&mut self, player: PlayerId) {
        self.scheduled.remove(&player);
        self.ready.insert(player);
    }

    /// Queues an update to be written with the next players.
    pub fn add(&mut self, update: Update) {
        if self.others.len() < MAX_WAITING {
            self.others.push(update);
        }
    }

    /// Hands the writer everyone who is ready.
    pub fn begin_writing(&mut self) -> Vec<PlayerId> {
        let mut players: Vec<PlayerId> = self.ready.drain().collect();
        // Players with nearby ids have their rows on the same database pages.
        players.sort_unstable();
        self.being_written.extend(&players);
        players
    }

    /// Notes that the writer is changing the rows of a player who is not in memory.
    pub fn begin_writing_absent(&mut self, player: PlayerId) {
        self.being_written.insert(player);
    }

    pub fn take_others(&mut self) -> Vec<Update> {
        std::mem::take(&mut self.others)
    }

    pub fn end_writing(&mut self, player: PlayerId) {
        self.being_written.remove(&player);
    }

    /// Whether an urgent change of theirs has yet to be committed.
    pub fn is_pending(&self, player: PlayerId) -> bool {
        self.ready.contains(&player) || self.being_written.contains(&player)
    }

    /// Whether anyone's urgent change has yet to be committed.
    pub fn has_pending(&self) -> bool {
        !self.ready.is_empty() || !self.being_written.is_empty()
    }

    /// Whether the writer holds changes of theirs that the store does not have.
    pub fn is_with_the_writer(&self, player: PlayerId) -> bool {
        self.being_written.contains(&player) || self.rejected.contains(&player)
    }

    /// Whether the store lacks anything of theirs.
    pub fn contains(&self, player: PlayerId) -> bool {
        self.scheduled.contains(&player)
            || self.ready.contains(&player)
            || self.is_with_the_writer(player)
    }

    /// How many players have changes that the writer has not taken, or that were rejected.
    pub fn count(&self) -> usize {
        let only_rejected = self
            .rejected
            .iter()
            .filter(|player| !self.ready.contains(player) && !self.scheduled.contains(player));
        self.ready.union(&self.scheduled).count() + only_rejected.count()
    }

    /// The player has been dropped from memory, saved or not.
    pub fn forget(&mut self, player: PlayerId) {
        self.scheduled.remove(&player);
        self.ready.remove(&player);
    }

    /// Whether the last write failed.
    pub fn is_failing(&self) -> bool {
        self.failing
    }

    /// Whether saving works, and no change of this player's has been rejected.
    pub fn is_saving(&self, player: PlayerId) -> bool {
        !self.failing && !self.is_rejected(player)
    }

    pub fn is_rejected(&self, player: PlayerId) -> bool {
        self.rejected.contains(&player)
    }

    pub fn has_rejected(&self) -> bool {
        !self.rejected.is_empty()
    }

    /// Replaces the set of rejected players, and returns those who were added
    /// or removed.
    pub fn set_rejected(&mut self, players: FxHashSet<PlayerId>) -> Vec<PlayerId> {
        let changed = self
            .rejected
            .symmetric_difference(&players)
            .copied()
            .collect();
        self.rejected = players;
        changed
    }

    pub fn set_failing(&mut self, failing: bool) {
        self.failing = failing;
    }
}
