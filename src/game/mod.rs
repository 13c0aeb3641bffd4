//! The games: rules, seeded dice, and a game as its seed and steps. No I/O and no clocks.

mod board;
mod cells;
mod dice;
mod direction;
mod history;
mod position;
mod recording;
mod rules;
mod slide;
mod step;
mod supply;
#[cfg(test)]
mod tests;

pub use board::{Board, EMPTY, Tile};
pub use cells::Cells;
pub use dice::Dice;
pub use direction::Direction;
pub use history::{Game, UNDO_DEPTH};
pub use position::Position;
pub use recording::{Playback, Recording};
pub use rules::{RULES_VERSION, Rules, Variant};
pub use slide::Motion;
pub use step::Step;
pub use supply::{Deck, Supply};
