//! Admission control: connection limits, bans, and rate limits by address.

mod limits;
mod permit;
mod state;

pub use limits::Gate;
pub use permit::{ConnectionPermit, Denial};
