//! Everyone who is here, with their games. The hall holds the one live copy of each player: a
//! connection has only a [`Ticket`] to it, and watchers and the writer read it in place.
//!
//! It does no I/O and is handed the time. It is made of parts, each a type with private fields in
//! the file of its name. A part may read another, but changes only itself, and returns what
//! happened. [`Hall`] owns the parts and carries each outcome to the others.

mod access;
mod allowances;
mod audiences;
mod chat;
mod coordinator;
mod directory;
mod field;
mod hand;
mod mail;
mod messenger;
mod names;
mod onlookers;
mod opponent;
mod player;
mod race;
mod races;
mod rating;
mod roster;
mod series;
mod speaker;
mod tracked_game;
mod unsaved;
mod wakeups;

pub use access::{Access, Ended};
pub use coordinator::{Checkout, Hall, Identity, Played};
pub use directory::{Directory, PlayerView, Stage};
pub use opponent::{Ghost, Opponent};
pub use player::RestoredPlayer;
pub use races::SolverTurn;
pub use roster::{Ticket, Visitor};
pub use tracked_game::{Edit, TrackedGame};
