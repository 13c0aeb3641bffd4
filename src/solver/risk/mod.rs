//! Exact risks: the chance of losing within a few moves, however well one plays.

mod search;
#[cfg(test)]
mod tests;

pub use search::{Assessment, assess};
