//! The flags and subcommands. The doc comments here are the text of `--help`.

use clap::{Parser, Subcommand};

use super::{admin, simulate};
use crate::config::Source;

/// 2048 and Threes! over telnet, nc, SSH and the web. With no subcommand it serves.
#[derive(Parser)]
#[command(name = "tilehall", version)]
pub struct Cli {
    #[command(subcommand)]
    pub command: Option<Command>,
    #[command(flatten)]
    pub source: Source,
}

/// What the program is asked to do.
#[derive(Subcommand)]
pub enum Command {
    /// Run the server (the default)
    Serve,
    /// Check the settings and the store, and change nothing
    Check,
    /// Talk to the running server
    Admin(admin::Args),
    /// Play games with no server, and report on them
    Simulate(simulate::Args),
}
