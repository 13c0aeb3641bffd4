//! The leaderboard: every table, in memory.

mod ranking;
mod scope;
mod tables;
#[cfg(test)]
mod tests;

pub use tables::{Leaderboard, Viewer};
