//! The commands. One table, in `table.rs`, gives dispatch, shortcuts, help,
//! completion and what to mask. Each command is a function in the file of its topic.

mod account;
mod blocking;
mod command;
mod completion;
mod contest;
mod contest_terms;
mod credentials;
mod display;
mod help;
mod host;
mod lookup;

mod passwords;
mod past;
mod play;
pub mod practice;
mod race;
mod replay;
pub mod settings;
mod table;
mod talk;

pub use command::{Args, Commands, KeyGuard, number};
pub use completion::complete;
pub use past::with_finished_game;

pub use table::{COMMANDS, unmasked_commands};
