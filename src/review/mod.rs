//! Finding where a finished game went wrong, and making puzzles. `docs/review.md` has the method.

mod comparison;
mod exact;
mod puzzle_check;
mod puzzle_maker;
mod reason;
mod reviewer;
#[cfg(any(test, feature = "internals"))]
pub mod sample;
mod suspect;
#[cfg(test)]
mod tests;

pub use puzzle_check::{Checked, PuzzleCheck};
pub use puzzle_maker::{Difficulty, PuzzleMaker};
pub use reason::Reason;
pub use reviewer::Reviewer;
