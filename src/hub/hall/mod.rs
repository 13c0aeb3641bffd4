//! The hall is the state that all connections share: the players in memory,
//! their games, races and chat. It holds the only live copy of each player. A
//! connection has just a [`Ticket`] for that copy, and watchers and the writer
//! read it in place.
//!
//! The hall does no I/O and does not read the clock. It is made of parts, each
//! a type with private fields in the file of its name, and [`Hall`] owns them.
//! An operation that needs several parts, such as arriving or watching, is a
//! function that takes the hall, in the public module for that subject.

pub mod activity;
mod allowances;
pub mod arrivals;
mod audiences;
mod chat;
mod contest_list;
pub mod contests;
mod coordinator;
pub mod credentials;
mod daily_opening;
pub mod deadlines;
pub mod held;
mod ids_and_seeds;
mod invitations;
pub mod lobbies;
mod mail;
mod messenger;
pub mod moves;
mod names;
pub mod naming;
mod opponent;
mod player;
mod player_games;
mod race;
mod race_clock;
mod racers;
mod races;
pub mod racing;
mod rating;
pub mod reporting;
mod roster;
pub mod saving;
mod series;
mod speaker;
mod store_allowance;
pub mod switching;
mod tracked_game;
mod unsaved;
mod visitor;
mod wakeups;
pub mod watching;
pub mod who;

pub use coordinator::Hall;
pub use opponent::{Ghost, Opponent};
pub use player::{Player, RestoredPlayer};
pub use roster::{StoredActivity, Ticket};
pub use tracked_game::{Edit, Slot, TrackedGame};
pub use visitor::{Entrance, Visitor};
