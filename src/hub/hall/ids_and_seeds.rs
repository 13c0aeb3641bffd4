//! Where new games get their ids and their seeds.

use rand::rngs::ChaCha20Rng;
use rand::{RngExt, SeedableRng};

use crate::store::NextIds;

/// All that the hall leaves to chance comes from here, so a test can repeat it.
#[derive(Debug)]
pub struct IdsAndSeeds {
    pub next: NextIds,
    seeds: ChaCha20Rng,
}

impl IdsAndSeeds {
    /// Its seeds cannot be predicted: the generator's key comes from the operating system.
    pub fn new(next: NextIds) -> Self {
        Self {
            next,
            seeds: ChaCha20Rng::from_rng(&mut rand::rng()),
        }
    }

    pub fn take_seed(&mut self) -> u64 {
        self.seeds.random()
    }

    #[cfg(any(test, feature = "internals"))]
    pub fn make_repeatable(&mut self, seed: u64) {
        self.seeds = ChaCha20Rng::seed_from_u64(seed);
    }
}
