//! What players share, and the threads that do their slow work.
//!
//! A session reaches all of it through its [`Seat`], and the admin socket through [`Operator`].
//! Neither ever sees a lock.

mod accounts;
mod archive;
mod chores;
mod contests;
mod gate;
pub mod hall;
mod leaderboard;
mod moderator;
mod notifier;
mod operator;
mod past_games;
mod pruner;
pub mod puzzles;
mod recorded;
mod rejects;
mod reviews;
mod sanctions;
mod seat;
mod server;
mod shared_hall;
mod sign_in;
pub mod ticker;
mod workers;
mod writer;

pub use accounts::{Accounts, Claim, DeviceClaim};
pub use archive::{Archive, Lookup};

pub use contests::{ContestResults, Contests};
pub use gate::{ConnectionPermit, Denial};
pub use hall::Entrance;
pub use leaderboard::Viewer;
pub use moderator::Moderator;
pub use operator::Operator;
pub use past_games::{PastGames, Replay};
pub use reviews::PendingReview;
pub use seat::Seat;
pub use server::{Hub, SshAddress, StartError};
pub use sign_in::{SignIn, Tab};
pub use workers::SharedResult;
#[cfg(any(test, feature = "internals"))]
pub use writer::WriterThread;
