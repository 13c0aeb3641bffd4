//! Random numbers that are the same on every machine and in every release.

use rand::rngs::ChaCha8Rng;
use rand::{Rng, SeedableRng};

/// The random draws of one turn.
///
/// Each turn reads its own ChaCha stream. So a game stores no generator state, a move that is
/// undone and repeated draws the same numbers, and racers who share a seed get the same draws
/// whatever they play.
pub struct Dice(ChaCha8Rng);

impl Dice {
    pub fn new(seed: u64, turn: u32) -> Self {
        let mut key = [0; 32];
        key[..8].copy_from_slice(&seed.to_le_bytes());
        let mut words = ChaCha8Rng::from_seed(key);
        words.set_stream(turn.into());
        Self(words)
    }

    /// A uniform number in `0..count`. It is computed here from a raw word, because `rand` keeps
    /// raw words stable between its versions, but not its range sampling.
    pub fn below(&mut self, count: usize) -> usize {
        ((u128::from(self.0.next_u64()) * count as u128) >> 64) as usize
    }

    /// Picks one of `choices` uniformly. It uses one draw, even if there are no choices.
    pub fn pick<T>(&mut self, mut choices: impl ExactSizeIterator<Item = T>) -> Option<T> {
        let index = self.below(choices.len());
        choices.nth(index)
    }
}
