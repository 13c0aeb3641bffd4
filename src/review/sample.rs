//! Games of a known quality, for the tests and the benchmark.

#![expect(
    clippy::unwrap_used,
    reason = "a sample that cannot be made should stop"
)]

use super::reviewer::Reviewer;
use crate::game::{Dice, Direction, Game, Playback, Recording, Step, Variant};
use crate::model::Review;
use crate::solver::{self, Effort};

/// The strength of the player in a sample game.
#[derive(Clone, Copy)]
pub struct Sampler {
    pub effort: Effort,
    /// How many moves in a hundred are made at random.
    pub random_percent: usize,
}

impl Sampler {
    /// Plays until the game is over or has `max_moves`.
    pub fn play(self, variant: Variant, seed: u64, max_moves: u32) -> Recording {
        let mut game = Game::new(variant, seed);
        let mut dice = Dice::new(seed, u32::MAX);
        while !game.position().over && game.position().moves < max_moves {
            let position = game.position();
            let direction = if dice.below(100) < self.random_percent {
                let open = Direction::ALL.into_iter().filter(|&it| position.allows(it));
                dice.pick(open.collect::<Vec<_>>().into_iter())
            } else {
                solver::best_move(position, self.effort)
            };
            game.apply(&Step::Move(direction.unwrap()));
        }
        let mut playback = Playback::new(Game::new(variant, seed), game.log().to_vec());
        playback.advance(usize::MAX).unwrap().unwrap()
    }
}

/// Runs a whole review. `each_slice` is called after every slice.
pub fn review(recording: &Recording, mut each_slice: impl FnMut(&Reviewer)) -> Review {
    let mut reviewer = Reviewer::new(recording);
    loop {
        let review = reviewer.advance(recording);
        each_slice(&reviewer);
        if let Some(review) = review {
            return review;
        }
    }
}
