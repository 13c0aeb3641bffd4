//! The flags and subcommands. The doc comments here are the text of `--help`.

use std::path::PathBuf;

use clap::{Parser, Subcommand};

use super::{admin, simulate};
use crate::config::{DoorSetting, Endpoint, Source};

/// 2048 and Threes! over telnet, nc, SSH and the web. With no subcommand it serves.
#[derive(Parser)]
#[command(name = "tilehall", version)]
pub struct Cli {
    #[command(subcommand)]
    pub command: Option<Command>,
    /// HOST:PORT or a bare port [default: 4321, on IPv4 and IPv6]
    #[arg(long, global = true, env = "TILEHALL_LISTEN", value_name = "ADDR")]
    listen: Option<Endpoint>,
    /// SSH on the game port: on, off, or an address for a port of its own as well [default: on]
    #[arg(long, global = true, env = "TILEHALL_SSH", value_name = "on|off|ADDR")]
    ssh: Option<DoorSetting>,
    /// The website, for playing in a browser: on, off, or an address [default: on, at port 4380]
    #[arg(long, global = true, env = "TILEHALL_WEB", value_name = "on|off|ADDR")]
    web: Option<DoorSetting>,
    /// The folder of the store and the admin socket [default: tilehall-data]
    #[arg(long, global = true, env = "TILEHALL_DATA", value_name = "DIR")]
    data: Option<PathBuf>,
    /// Keep everything in memory, until the process ends
    #[arg(long, global = true)]
    no_data: bool,
    /// A settings file; none is read unless it is named
    #[arg(long, global = true, env = "TILEHALL_CONFIG", value_name = "FILE")]
    config: Option<PathBuf>,
}

impl Cli {
    /// Where the flags say that the settings come from.
    pub fn source(&self) -> Source {
        Source {
            file: self.config.clone(),
            listen: self.listen,
            ssh: self.ssh,
            web: self.web,
            data: self.data.clone(),
            no_data: self.no_data,
        }
    }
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
