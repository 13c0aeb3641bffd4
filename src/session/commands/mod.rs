//! The commands. One table, in `table.rs`, gives dispatch, shortcuts, help, suggestions and what to
//! mask. Each command is a function in the file of its topic.

mod account;
mod command;
mod display;
mod help;
mod lookup;
mod play;
mod practice;
mod race;
mod settings;
mod table;
mod talk;

pub use table::COMMANDS;
