//! Reviews of games of a known quality, set up to be timed.

#![expect(
    clippy::unwrap_used,
    reason = "a benchmark that cannot be set up should stop"
)]

use std::time::{Duration, Instant};

use crate::game::Variant;
use crate::model::MistakeKind;
use crate::review::sample::{self, Sampler};
use crate::solver::Effort;

/// One game, and its review.
pub struct Reviewed {
    pub moves: u32,
    /// How many of them were reviewed.
    pub reviewed: u32,
    pub accuracy: f64,
    /// Blunders and mistakes.
    pub charges: usize,
    pub doubts: usize,
    /// The time that the solver took to play the game, and that the review took.
    pub playing: Duration,
    pub reviewing: Duration,
    pub longest_slice: Duration,
}

/// Has the solver play `game`, such as `threes` or `2048 5`, with so many moves in a hundred at
/// random, and reviews that.
pub fn review_a_game(game: &str, random_percent: usize, seed: u64, most_moves: u32) -> Reviewed {
    let mut words = game.split(' ');
    let variant = Variant::parse(words.next().unwrap(), words.next()).unwrap();
    let sampler = Sampler {
        effort: Effort::Full,
        random_percent,
    };
    let started = Instant::now();
    let recording = sampler.play(variant, seed, most_moves);
    let played = Instant::now();
    let mut slice_started = played;
    let mut longest_slice = Duration::ZERO;
    let review = sample::review(&recording, |_| {
        longest_slice = longest_slice.max(slice_started.elapsed());
        slice_started = Instant::now();
    });
    let doubts = review.count(MistakeKind::Inaccuracy);
    Reviewed {
        moves: review.length,
        reviewed: review.length + 1 - review.from,
        accuracy: review.accuracy,
        charges: review.mistakes.len() - doubts,
        doubts,
        playing: played - started,
        reviewing: played.elapsed(),
        longest_slice,
    }
}
