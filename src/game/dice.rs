//! Chance that is the same on every machine and in every release.

use rand::rngs::ChaCha8Rng;
use rand::{Rng, SeedableRng};

/// The draws of one turn. Each turn reads its own ChaCha stream, so a game keeps no generator, an undone move
/// draws the same again, and racers stay aligned whatever they play.
pub struct Dice(ChaCha8Rng);

impl Dice {
    pub fn new(seed: u64, turn: u32) -> Self {
        let mut key = [0; 32];
        key[..8].copy_from_slice(&seed.to_le_bytes());
        let mut words = ChaCha8Rng::from_seed(key);
        words.set_stream(turn.into());
        Self(words)
    }

    /// Uniform in `0..count`. `rand` keeps only raw words stable between its versions, not its ranges.
    pub fn below(&mut self, count: usize) -> usize {
        ((u128::from(self.0.next_u64()) * count as u128) >> 64) as usize
    }

    pub fn pick<T>(&mut self, mut choices: impl ExactSizeIterator<Item = T>) -> Option<T> {
        let index = self.below(choices.len());
        choices.nth(index)
    }
}
