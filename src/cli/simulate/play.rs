//! Playing the games of a simulation, and counting how they ended.

use std::collections::BTreeMap;

use rayon::prelude::*;

use crate::game::{Dice, Direction, Position, Step, Variant};
use crate::solver::{self, Corner, Effort};

/// How moves are chosen.
#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum, serde::Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Strategy {
    /// Any move that changes the board
    Random,
    /// Left, down, down, and another way only when stuck
    Corner,
    /// The solver that gives hints
    Search,
    /// The program that `--bot` names.
    #[value(skip)]
    Bot,
}

/// What a simulation plays. One plan always gives the same `Tally`.
#[derive(Clone, Copy, Debug)]
pub struct Plan {
    pub variant: Variant,
    pub strategy: Strategy,
    /// Only the search strategy uses this.
    pub effort: Effort,
    pub games: u32,
    pub seed: u64,
    /// A game stops after this many moves, and counts as unfinished.
    pub max_moves: u32,
}

/// How the games ended. It holds only integers, so the report does not depend on the games' order.
#[derive(Debug, Default, PartialEq, Eq)]
pub struct Tally {
    /// In no particular order.
    pub scores: Vec<u64>,
    /// The moves of all games together.
    pub moves: u64,
    pub unfinished: u32,
    /// How many games ended with each top tile.
    pub top_tiles: BTreeMap<u64, u32>,
}

impl Tally {
    /// Adds another tally's games.
    pub fn merge(mut self, other: Self) -> Self {
        self.scores.extend(other.scores);
        self.moves += other.moves;
        self.unfinished += other.unfinished;
        for (tile, games) in other.top_tiles {
            *self.top_tiles.entry(tile).or_default() += games;
        }
        self
    }

    pub fn add(&mut self, end: &Position) {
        self.scores.push(end.score);
        self.moves += u64::from(end.moves);
        self.unfinished += u32::from(!end.over);
        *self.top_tiles.entry(end.top_value()).or_default() += 1;
    }
}

impl Plan {
    /// Plays a built-in strategy on every thread of the current pool.
    pub fn play(&self, after_each_game: impl Fn() + Sync) -> Tally {
        let play = |number| {
            let mut tally = Tally::default();
            tally.add(&self.play_game(number));
            after_each_game();
            tally
        };
        // Use one task per game: games differ so much in length that batches would leave cores idle.
        let games = (0..self.games).into_par_iter().with_max_len(1);
        games.map(play).reduce(Tally::default, Tally::merge)
    }

    /// The seed of the game with this number, and the dice for a strategy that needs some.
    pub fn seed_of_game(&self, number: u32) -> (u64, Dice) {
        // Each game has its own random stream, so that neighbouring seeds share no games.
        let mut dice = Dice::new(self.seed, number);
        let mut seed = 0;
        for _ in 0..4 {
            seed = seed << 16 | dice.below(1 << 16) as u64;
        }
        (seed, dice)
    }

    /// Plays the game with this number, and returns its last position.
    fn play_game(&self, number: u32) -> Position {
        let (seed, mut dice) = self.seed_of_game(number);
        let mut position = Position::opening(self.variant, seed);
        let mut corner = Corner::default();
        while position.moves < self.max_moves {
            let direction = match self.strategy {
                Strategy::Random => random_move(&position, &mut dice),
                Strategy::Corner => corner.next_move(&position),
                Strategy::Search => solver::best_move(&position, self.effort),
                Strategy::Bot => None,
            };
            let Some(direction) = direction else { break };
            if !position.apply(&Step::Move(direction), seed) {
                break;
            }
        }
        position
    }
}

/// Picks uniformly among the moves that change the board, by drawing directions without replacement
/// until one does.
fn random_move(position: &Position, dice: &mut Dice) -> Option<Direction> {
    let mut untried = Direction::ALL;
    for last in (0..untried.len()).rev() {
        untried.swap(dice.below(last + 1), last);
        let direction = untried[last];
        if position.allows(direction) {
            return Some(direction);
        }
    }
    None
}
