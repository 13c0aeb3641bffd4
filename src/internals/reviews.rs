//! Reviews of a scripted player's games, set up to be timed and checked.

#![expect(
    clippy::unwrap_used,
    reason = "a benchmark that cannot be set up should stop"
)]

use std::time::{Duration, Instant};

use crate::game::{Recording, Variant};
use crate::model::{Mistake, Review};
use crate::review::sample::{self, ScriptedPlayer};
use crate::review::{Difficulty, PuzzleMaker};
use crate::solver::{self, Effort};
use crate::store::StoredReview;

/// One game, and its review.
pub struct Reviewed {
    review: Review,
    /// The time until all exact risks were known, and until the review was finished.
    pub exact_part: Duration,
    pub reviewing: Duration,
    pub longest_slice: Duration,
}

/// A mistake that a review has found.
pub struct Charge(Mistake);

impl Reviewed {
    /// A game of the scripted player's. `game` is such as `threes` or `2048 5`.
    pub fn scripted(game: &str, slips_one_in: usize, seed: u64, max_moves: u32) -> Self {
        Self::new(&ScriptedPlayer { slips_one_in }.play(variant(game), seed, max_moves))
    }

    /// A game of the solver's, with a random move once in a hundred while the board has room.
    pub fn long(game: &str, seed: u64, max_moves: u32) -> Self {
        Self::new(&sample::record(
            variant(game),
            seed,
            max_moves,
            |position| {
                let slips = position.turn % 100 == 99 && position.board.vacant().len() > 5;
                let any = crate::game::Direction::ALL
                    .into_iter()
                    .find(|&it| it != crate::game::Direction::Up && position.allows(it));
                any.filter(|_| slips)
                    .or_else(|| solver::best_move(position, Effort::Full))
                    .unwrap()
            },
        ))
    }

    fn new(recording: &Recording) -> Self {
        let started = Instant::now();
        let mut slice_started = started;
        let mut longest_slice = Duration::ZERO;
        let mut exact_part = Duration::ZERO;
        let mut from = u32::MAX;
        let review = sample::review(recording, |review| {
            longest_slice = longest_slice.max(slice_started.elapsed());
            slice_started = Instant::now();
            if review.from < from {
                from = review.from;
                exact_part = started.elapsed();
            }
        });
        Self {
            review,
            exact_part,
            reviewing: started.elapsed(),
            longest_slice,
        }
    }

    /// How many moves were reviewed, and how many the game has.
    pub fn moves(&self) -> (u32, u32) {
        (
            self.review.length + 1 - self.review.from,
            self.review.length,
        )
    }

    pub fn accuracy(&self) -> f64 {
        self.review.accuracy
    }

    pub fn stored_bytes(&self) -> u32 {
        StoredReview::of(&self.review).bytes()
    }

    /// The mistakes before the game's last so many moves.
    pub fn charges_before_last(&self, moves: u32) -> Vec<Charge> {
        let early = self
            .review
            .mistakes
            .iter()
            .filter(|it| it.number + moves <= self.review.length);
        early.copied().map(Charge).collect()
    }
}

impl Charge {
    /// The points of chance that the move costs the scripted player, over so many play-outs of it
    /// and of the review's move.
    pub fn cost_to_scripted(&self, slips_one_in: usize, playouts: u64) -> f64 {
        let Mistake {
            position,
            played,
            best,
            ..
        } = self.0;
        let tile = position
            .variant
            .value(solver::Playouts::of(&position).unwrap().target)
            .unsigned_abs();
        let player = ScriptedPlayer { slips_one_in };
        let successes = |first| {
            (0..playouts)
                .filter(|&seed| player.makes(tile, position, first, seed))
                .count() as f64
        };
        100.0 * (successes(best) - successes(played)) / playouts as f64
    }
}

/// Makes a puzzle for a player with this run. Returns whether it is an escape.
pub fn make_a_puzzle(game: &str, run: u32, seed: u64) -> bool {
    let mut maker = PuzzleMaker::new(
        variant(game),
        Difficulty::for_run(run),
        seed.is_multiple_of(2),
        seed,
    );
    std::iter::repeat_with(|| maker.advance())
        .flatten()
        .next()
        .unwrap()
        .chances
        .is_none()
}

fn variant(game: &str) -> Variant {
    let mut words = game.split(' ');
    Variant::parse(words.next().unwrap(), words.next()).unwrap()
}
