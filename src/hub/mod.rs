//! What players share, and the threads that do their slow work.
//!
//! A session reaches all of it through its [`Seat`], and the admin socket through [`Operator`].
//! Neither ever sees a lock.

mod accounts;
mod archive;
mod chores;
mod doorbell;
mod gate;
mod hall;
mod leaderboard;
mod lock;
mod operator;
mod pruner;
mod rejects;
mod sanctions;
mod seat;
mod server;
mod shared_hall;
pub mod ticker;
mod workers;
mod writer;

pub use accounts::Claim;
pub use archive::Replay;
pub use gate::{Denial, Slot};
pub use hall::{Edit, Played, PlayerView, Stage};
#[cfg(feature = "internals")]
pub use leaderboard::Viewer;
pub use operator::Operator;
pub use seat::{Collected, Credentials, Seat};
pub use server::{Hub, StartError};
#[cfg(any(test, feature = "internals"))]
pub use writer::WriterThread;
