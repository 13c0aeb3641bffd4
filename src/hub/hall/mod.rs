//! Everyone who is here, with their games. The hall holds the one live copy of each player: a
//! connection has only a [`Ticket`] for it, and watchers and the writer read it in place.
//!
//! It does no I/O and is told the time. It is made of parts, each a type with private fields in the
//! file of its name. [`Hall`] owns them. What needs several parts, such as arriving or watching, is
//! a function that takes the hall, in the public module for that subject.

mod allowances;
pub mod arrivals;
mod audiences;
mod chat;
mod coordinator;
pub mod credentials;
mod ids_and_seeds;
mod mail;
mod messenger;
pub mod moves;
mod names;
pub mod naming;
mod opponent;
mod player;
mod player_games;
mod race;
mod racers;
pub mod races;
mod rating;
mod roster;
pub mod saving;
mod series;
mod speaker;
pub mod switching;
mod tracked_game;
mod unsaved;
mod wakeups;
pub mod watching;
pub mod who;

pub use coordinator::Hall;
pub use opponent::{Ghost, Opponent};
pub use player::{Player, RestoredPlayer};
pub use roster::{Entrance, Ticket, Visitor};
pub use tracked_game::{Edit, TrackedGame};
