//! A rate limit that a new name does not reset.

use std::collections::HashMap;
use std::time::Instant;

use super::speaker::{Origin, Speaker};
use crate::clock::Now;
use crate::limit::{Bucket, Rate};
use crate::model::PlayerId;

/// An account younger than this shares its address's allowance, as guests do.
const NEW_FOR_MS: i64 = 3_600_000;
/// A table smaller than this is not worth sweeping.
const SMALL: usize = 64;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
enum Holder {
    Player(PlayerId),
    Origin(Origin),
}

/// Which rate limit has been reached.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Spent {
    Own,
    /// The limit that guests and new accounts share with everyone at their
    /// address.
    Shared,
}

/// One rate limit, with a token bucket for each player and each address. Only
/// the buckets in use are stored.
#[derive(Debug)]
pub struct Allowances {
    rate: Rate,
    buckets: HashMap<Holder, Bucket>,
    /// The size at which the buckets that have refilled are next dropped.
    sweep_at: usize,
}

impl Allowances {
    pub fn new(rate: Rate) -> Self {
        Self {
            rate,
            buckets: HashMap::new(),
            sweep_at: SMALL,
        }
    }

    /// Takes a token from the speaker's bucket and from their address's. An
    /// older account is limited only by its own bucket, so that a guest at the
    /// same address cannot silence it.
    pub fn take(&mut self, speaker: Speaker, now: Now) -> Result<(), Spent> {
        let own = Holder::Player(speaker.id);
        let shared = speaker.origin.map(Holder::Origin);
        if self.is_spent(own, now.instant) {
            return Err(Spent::Own);
        }
        let is_new = speaker.is_new_since(now.unix_ms.saturating_sub(NEW_FOR_MS));
        if is_new && shared.is_some_and(|shared| self.is_spent(shared, now.instant)) {
            return Err(Spent::Shared);
        }
        self.sweep(now.instant);
        for holder in std::iter::once(own).chain(shared) {
            let bucket = self.buckets.entry(holder).or_default();
            bucket.try_take(self.rate, now.instant);
        }
        Ok(())
    }

    fn is_spent(&self, holder: Holder, now: Instant) -> bool {
        let bucket = self.buckets.get(&holder);
        bucket.is_some_and(|bucket| !bucket.wait(self.rate, now).is_zero())
    }

    fn sweep(&mut self, now: Instant) {
        if self.buckets.len() >= self.sweep_at {
            self.buckets.retain(|_, bucket| !bucket.is_full(now));
            self.sweep_at = SMALL.max(2 * self.buckets.len());
            self.buckets.shrink_to(self.sweep_at);
        }
    }
}
