//! What a player is doing. Each kind is an [`Activity`] in a file of its own.
//! `activity.rs` has the trait, and says how to add one.

mod activity;
mod current;
pub mod learning;
mod lessons;
pub mod own_game;
pub mod puzzle;
pub mod racing;
pub mod replay;
mod results;
pub mod retry;
pub mod watching;

pub use activity::Activity;
pub use current::{begin, change, change_as, end, read, read_as, scene, take_ended, variant};
