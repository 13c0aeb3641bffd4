//! The games: rules, seeded dice, and a game as its seed and steps. No I/O and no clocks.

mod board;
mod dice;
mod history;
mod position;
mod rules;
mod slide;
mod step;
mod supply;
#[cfg(test)]
mod tests;

pub use board::{Board, Cells, Direction, EMPTY, Tile};
pub use dice::Dice;
pub use history::{Game, Recording, UNDO_DEPTH};
pub use position::Position;
pub use rules::{Rules, Variant};
pub use slide::Motion;
pub use step::Step;

/// Stored with every game. A change to what a seed and its steps produce needs a new number, beside the old rules.
pub const RULES_VERSION: u32 = 1;
