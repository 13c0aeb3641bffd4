//! The commands. One table, in `table.rs`, gives dispatch, shortcuts, help, the menu,
//! completion and what to mask. Each command is a function in the file of its topic.

mod account;
mod command;
mod completion;
mod credentials;
mod display;
mod help;
mod host;
mod lookup;
mod menu;
mod passwords;
mod past;
mod play;
mod practice;
mod race;
mod replay;
mod settings;
mod table;
mod talk;

pub use command::{Args, KeyGuard, number};
pub use completion::complete;
pub use past::with_finished_game;

pub use menu::main_menu;
pub use table::{COMMANDS, unmasked_commands};
