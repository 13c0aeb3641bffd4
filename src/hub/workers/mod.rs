//! Slow work, kept off the threads that answer keys: reading the store, rebuilding games, hashing
//! passwords and searching for moves.

mod once;
mod pool;
mod queue;

pub use once::{Once, SharedResult};
pub use pool::busy;
pub use pool::{Progress, Workers};
pub use queue::{Kind, Payer};
