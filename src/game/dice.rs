//! Chance that is the same on every machine and in every release.

use rand::rngs::ChaCha8Rng;
use rand::{Rng, SeedableRng};

/// The random draws of one turn.
///
/// Each turn reads its own ChaCha stream, so a game keeps no generator, an undone move draws the
/// same again, and racers who share a seed get the same draws whatever they play.
pub struct Dice(ChaCha8Rng);

impl Dice {
    pub fn new(seed: u64, turn: u32) -> Self {
        let mut key = [0; 32];
        key[..8].copy_from_slice(&seed.to_le_bytes());
        let mut words = ChaCha8Rng::from_seed(key);
        words.set_stream(turn.into());
        Self(words)
    }

    /// A number in `0..count`, each as likely. It is made here from a raw word because `rand` keeps
    /// only those stable between its versions, and not its ranges.
    pub fn below(&mut self, count: usize) -> usize {
        ((u128::from(self.0.next_u64()) * count as u128) >> 64) as usize
    }

    /// One of `choices`, each as likely. It uses one draw, even if there are none.
    pub fn pick<T>(&mut self, mut choices: impl ExactSizeIterator<Item = T>) -> Option<T> {
        let index = self.below(choices.len());
        choices.nth(index)
    }
}
