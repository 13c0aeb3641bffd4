//! The command line: flags, subcommands, logs and exit codes.

mod admin;
mod check;
mod failure;
mod flags;
mod output;
mod program;
mod serve;
mod simulate;

pub use program::run;
