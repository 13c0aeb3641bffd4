//! Making reviews on the workers, and keeping them: the latest in memory, and all in the store.

use std::collections::VecDeque;
use std::sync::Arc;

use tokio::sync::watch;

use super::workers::{self, JobGuard};
use crate::game::{Position, Recording};
use crate::lock::Lock;
use crate::model::{GameId, Refusal, Review};
use crate::review::Reviewer;
use crate::store::{Reader, StoredReview};

/// Past either of these, the review that was asked for longest ago is dropped from memory. Each
/// reviewed move takes at most 80 bytes.
const MOST_REVIEWS: usize = 100;
const MOST_MOVES: u32 = 150_000;

/// A review that goes on for as long as this is held. What is done stays when it is dropped.
pub struct PendingReview {
    latest: watch::Receiver<Arc<Review>>,
    _interest: Option<JobGuard>,
}

impl PendingReview {
    /// The review as far as it has come.
    pub fn latest(&self) -> Arc<Review> {
        self.latest.borrow().clone()
    }

    /// Waits until the review has come far enough, or is finished. It gives up if the workers do
    /// nothing for it for a long time.
    pub async fn wait_for(
        &mut self,
        is_enough: impl Fn(&Review) -> bool,
    ) -> Result<Arc<Review>, Refusal> {
        loop {
            let review = self.latest.borrow_and_update().clone();
            if review.is_finished() || is_enough(&review) {
                return Ok(review);
            }
            let changed = tokio::time::timeout(workers::MAX_WAIT, self.latest.changed()).await;
            changed
                .ok()
                .and_then(Result::ok)
                .ok_or_else(workers::busy)?;
        }
    }

    /// Waits until the review has its first findings, and has done `percent` more than now.
    pub async fn wait_for_progress(mut self, percent: u8) -> Result<Self, Refusal> {
        let wanted = self.latest().percent.saturating_add(percent);
        self.wait_for(|review| review.from <= review.length && review.percent >= wanted)
            .await?;
        Ok(self)
    }

    pub async fn finished(mut self) -> Result<Arc<Review>, Refusal> {
        self.wait_for(Review::is_finished).await
    }
}

/// One game's review. Each client that asks for it advances it with its own share of the workers,
/// so no client waits for another's turn.
pub struct ReviewJob {
    /// The game's id, unless it is practice, whose reviews are not stored.
    stored_as: Option<GameId>,
    latest: watch::Sender<Arc<Review>>,
    /// `None` before the first slice, and after the last.
    reviewer: Lock<Option<Reviewer>>,
}

/// What one slice of a review has come to.
pub enum Slice {
    Unfinished,
    /// This slice has finished the review of a stored game, so it is to be stored too.
    ToStore(GameId, StoredReview),
    Finished,
}

impl ReviewJob {
    /// Follows the review. If it is not finished, `start` is called to have the workers advance it.
    pub fn follow(&self, start: impl FnOnce() -> JobGuard) -> PendingReview {
        let is_finished = self.latest.borrow().is_finished();
        PendingReview {
            latest: self.latest.subscribe(),
            _interest: (!is_finished).then(start),
        }
    }

    /// Does one slice, which takes some milliseconds. The first looks in the store.
    pub fn advance(&self, recording: &Recording, store: &mut Reader) -> Slice {
        self.reviewer.with(|slot| {
            if self.latest.borrow().is_finished() {
                return Slice::Finished;
            }
            if slot.is_none()
                && let Some(id) = self.stored_as
                && let Ok(Some(stored)) = store.read(|store| store.review(id))
                && let Some(review) = stored.read(recording)
            {
                self.latest.send_replace(Arc::new(review));
                return Slice::Finished;
            }
            let reviewer = slot.get_or_insert_with(|| Reviewer::new(recording));
            reviewer.advance(recording);
            let review = Arc::new(reviewer.review());
            self.latest.send_replace(review.clone());
            if !review.is_finished() {
                return Slice::Unfinished;
            }
            *slot = None;
            self.stored_as.map_or(Slice::Finished, |id| {
                Slice::ToStore(id, StoredReview::of(&review))
            })
        })
    }
}

struct Entry {
    /// The game's id, seed and last position. A practice game can end more than once, and a retry has no id.
    key: (GameId, u64, Position),
    moves: u32,
    job: Arc<ReviewJob>,
}

/// The latest reviews, finished or not.
#[derive(Default)]
pub struct Reviews {
    /// The one that was asked for last is at the back.
    entries: VecDeque<Entry>,
}

impl Reviews {
    /// The game's review, which is new if it is not in memory.
    pub fn job(&mut self, game: GameId, is_stored: bool, recording: &Recording) -> Arc<ReviewJob> {
        let key = (game, recording.game().seed(), *recording.game().position());
        let index = self.entries.iter().position(|entry| entry.key == key);
        let known = index.and_then(|index| self.entries.remove(index));
        let entry = known.unwrap_or_else(|| Entry {
            key,
            moves: recording.length().min(Reviewer::MOST_MOVES),
            job: Arc::new(ReviewJob {
                stored_as: is_stored.then_some(game),
                latest: watch::Sender::new(Arc::new(Reviewer::new(recording).review())),
                reviewer: Lock::new(None),
            }),
        });
        let job = entry.job.clone();
        self.entries.push_back(entry);
        let mut moves: u32 = self.entries.iter().map(|entry| entry.moves).sum();
        while (self.entries.len() > MOST_REVIEWS || moves > MOST_MOVES)
            && let Some(oldest) = self.entries.pop_front()
        {
            moves -= oldest.moves;
        }
        job
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::game::Variant;
    use crate::review::sample::ScriptedPlayer;

    #[test]
    fn a_review_stays_in_memory_until_a_hundred_others_have_been_asked_for() {
        let recording = ScriptedPlayer { slips_one_in: 1 }.play(Variant::default(), 1, 5);
        let mut reviews = Reviews::default();
        let first = reviews.job(GameId(0), true, &recording);
        let mut ask_for_others = |ids: std::ops::Range<u64>| {
            for id in ids {
                reviews.job(GameId(id), true, &recording);
            }
            Arc::ptr_eq(&first, &reviews.job(GameId(0), true, &recording))
        };
        assert!(ask_for_others(1..100));
        assert!(ask_for_others(100..199));
        assert!(!ask_for_others(200..300));
    }
}
