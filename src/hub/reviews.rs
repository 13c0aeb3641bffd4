//! A cache of reviews, finished or not.

use std::collections::VecDeque;
use std::sync::Arc;

use crate::game::Recording;
use crate::lock::Lock;
use crate::model::{GameId, Review};
use crate::review::Reviewer;

/// Past either of these, the review that was asked for longest ago is dropped. A move that is
/// counted takes 40 bytes at most.
const MOST_REVIEWS: usize = 1000;
const MOST_MOVES: u32 = 300_000;

/// How far a review has come.
#[derive(Clone, Debug)]
pub enum ReviewProgress {
    Percent(u8),
    Done(Arc<Review>),
}

/// One game's review. Each client that asks for it advances it with its own
/// share of the workers, so no client waits for another's turn. The progress is
/// kept when they all leave.
pub struct ReviewJob {
    /// This has its own lock, because a thread that handles keys must not wait
    /// for a slice.
    progress: Lock<ReviewProgress>,
    /// `None` once it has finished.
    reviewer: Lock<Option<Reviewer>>,
}

impl ReviewJob {
    pub fn progress(&self) -> ReviewProgress {
        self.progress.with(|progress| progress.clone())
    }

    /// Does one slice, which takes a few milliseconds.
    pub fn advance(&self, recording: &Recording) -> ReviewProgress {
        self.reviewer.with(|slot| {
            let Some(reviewer) = slot else { return };
            let now = match reviewer.advance(recording) {
                Some(review) => {
                    *slot = None;
                    ReviewProgress::Done(Arc::new(review))
                }
                None => ReviewProgress::Percent(reviewer.percent()),
            };
            self.progress.with(|progress| *progress = now);
        });
        self.progress()
    }
}

struct Entry {
    game: GameId,
    moves: u32,
    job: Arc<ReviewJob>,
}

/// The latest reviews. A finished game never changes, so neither does its review.
#[derive(Default)]
pub struct Reviews {
    /// The one that was asked for last is at the back.
    entries: VecDeque<Entry>,
}

impl Reviews {
    /// The game's review, which is started if it is not cached.
    pub fn job(&mut self, game: GameId, recording: &Recording) -> Arc<ReviewJob> {
        let index = self.entries.iter().position(|entry| entry.game == game);
        let known = index.and_then(|index| self.entries.remove(index));
        let entry = known.unwrap_or_else(|| Entry {
            game,
            moves: recording.length().min(Reviewer::MOST_MOVES),
            job: Arc::new(ReviewJob {
                progress: Lock::new(ReviewProgress::Percent(0)),
                reviewer: Lock::new(Some(Reviewer::new(recording))),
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
    use crate::review::sample::Sampler;
    use crate::solver::Effort;

    #[test]
    fn a_review_is_kept_until_a_thousand_others_have_been_asked_for() {
        let sampler = Sampler {
            effort: Effort::Glance,
            random_percent: 100,
        };
        let recording = sampler.play(Variant::default(), 1, 5);
        let mut reviews = Reviews::default();
        let first = reviews.job(GameId(0), &recording);
        let mut ask_for_others = |ids: std::ops::Range<u64>| {
            for id in ids {
                reviews.job(GameId(id), &recording);
            }
            Arc::ptr_eq(&first, &reviews.job(GameId(0), &recording))
        };
        assert!(ask_for_others(1..1000));
        assert!(ask_for_others(1000..1999));
        assert!(!ask_for_others(2000..3000));
    }
}
