//! Reviews for pages.

use std::sync::Arc;
use std::time::{Duration, Instant};

use tokio::sync::Mutex;
use tokio::time::timeout;

use crate::hub::{PendingReview, ReviewProgress};
use crate::limit::Bucket;
use crate::model::Review;

/// How long a page waits for a review that nobody has asked for, and for one that someone has.
const UNASKED_WITHIN: Duration = Duration::from_secs(1);
const ASKED_WITHIN: Duration = Duration::from_secs(20);
/// Unasked reviews get one part in so many of the time, after a burst that is paid off in
/// `LONGEST_DEBT`.
const UNASKED_SHARE: u32 = 20;
const LONGEST_DEBT: Duration = Duration::from_secs(20);

/// The time that is spent on reviews because a game's page was opened. All visitors share it, so a
/// crawler starts no flood. Beyond it, the page has a button that asks for the review.
#[derive(Default)]
pub struct UnaskedReviews {
    /// Whoever holds it is at work, and the others go without.
    time: Mutex<Bucket>,
}

impl UnaskedReviews {
    /// `begin` is called only if there is time to spend.
    pub async fn attempt(&self, begin: impl FnOnce() -> PendingReview) -> Option<Arc<Review>> {
        let mut time = self.time.try_lock().ok()?;
        let started = Instant::now();
        if time.debt(started) > LONGEST_DEBT {
            return None;
        }
        // Paid ahead, since a request can be dropped while it waits.
        let most = UNASKED_WITHIN * UNASKED_SHARE;
        time.spend(most, started);
        let review = finish(begin(), UNASKED_WITHIN).await;
        time.hand_over(
            most.saturating_sub(started.elapsed() * UNASKED_SHARE),
            Instant::now(),
        );
        review
    }
}

/// It takes its address's share of the workers, as `/review` does. What is done by then stays.
pub async fn asked_for(pending: PendingReview) {
    finish(pending, ASKED_WITHIN).await;
}

async fn finish(pending: PendingReview, patience: Duration) -> Option<Arc<Review>> {
    let work = async {
        loop {
            if let ReviewProgress::Done(review) = pending.clone().step().await.ok()? {
                return Some(review);
            }
        }
    };
    timeout(patience, work).await.ok()?
}

#[cfg(test)]
mod tests {
    use futures::FutureExt;

    use super::*;

    #[test]
    fn none_is_begun_while_another_is_made_or_the_time_is_spent() {
        let reviews = UnaskedReviews::default();
        let attempt = || reviews.attempt(|| panic!("it was begun")).now_or_never();
        let mut time = reviews.time.try_lock().unwrap();
        assert_eq!(attempt(), Some(None));
        time.spend(100 * LONGEST_DEBT, Instant::now());
        drop(time);
        assert_eq!(attempt(), Some(None));
    }
}
