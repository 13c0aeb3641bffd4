//! Where new games get their ids and their seeds.

use rand::rngs::ChaCha20Rng;
use rand::{RngExt, SeedableRng};

use crate::store::NextIds;

/// The hall's source of ids and seeds. All its randomness comes from here, so a
/// test can repeat it.
#[derive(Debug)]
pub struct IdsAndSeeds {
    pub next: NextIds,
    seeds: ChaCha20Rng,
}

impl IdsAndSeeds {
    /// The seeds cannot be predicted: the generator's key comes from the
    /// operating system.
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
