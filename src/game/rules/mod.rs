//! What makes one game differ from another, and the table of games.

mod classic;
mod definition;
mod duo;
mod threes;
mod variant;

pub use definition::{About, RULES_VERSION, Reach, Rules};
pub use variant::Variant;
