//! Slow work, kept off the threads that answer keys: reading the store, rebuilding games, hashing
//! passwords and searching for moves.

mod pool;
mod queue;
mod single_flight;

pub use pool::{JobGuard, MAX_WAIT, Progress, Workers, busy};
pub use queue::{Kind, Payer};
pub use single_flight::{SharedResult, SingleFlight};
