//! The command line: flags, subcommands, logs and exit codes.

mod admin;
mod simulate;

use std::io::{IsTerminal, Write};
use std::path::PathBuf;
use std::process::ExitCode;

use clap::{Parser, Subcommand};
use tracing_subscriber::EnvFilter;
use tracing_subscriber::filter::LevelFilter;

use crate::config::{Config, ConfigError, Endpoint, Source};
use crate::{net, store};

/// 2048 and Threes! over telnet and nc. With no subcommand it serves.
#[derive(Parser)]
#[command(name = "tilehall", version)]
struct Cli {
    #[command(subcommand)]
    command: Option<Command>,
    /// HOST:PORT or a bare port [default: 4321, on IPv4 and IPv6]
    #[arg(long, global = true, env = "TILEHALL_LISTEN", value_name = "ADDR")]
    listen: Option<Endpoint>,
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

#[derive(Subcommand)]
enum Command {
    /// Run the server (the default)
    Serve,
    /// Check the settings and the store, and change nothing
    Check,
    /// Talk to the running server
    Admin(admin::Args),
    /// Play games with no server, and report on them
    Simulate(simulate::Args),
}

#[derive(Debug)]
pub enum Failure {
    /// A wrong call or wrong settings: exit 2.
    Usage(String),
    /// Exit 1.
    Other(String),
}

impl From<ConfigError> for Failure {
    fn from(error: ConfigError) -> Self {
        Self::Usage(error.to_string())
    }
}

impl Failure {
    fn other(error: impl std::fmt::Display) -> Self {
        Self::Other(error.to_string())
    }
}

pub fn run() -> ExitCode {
    let (message, code) = match dispatch(Cli::parse()) {
        Ok(()) => return ExitCode::SUCCESS,
        Err(Failure::Usage(message)) => (message, 2),
        Err(Failure::Other(message)) => (message, 1),
    };
    // With standard error gone, the exit code still tells.
    let _ = writeln!(std::io::stderr(), "tilehall: {message}");
    ExitCode::from(code)
}

fn dispatch(
    Cli {
        command,
        listen,
        data,
        no_data,
        config,
    }: Cli,
) -> Result<(), Failure> {
    let source = Source {
        file: config,
        listen,
        data,
        no_data,
    };
    match command.unwrap_or(Command::Serve) {
        Command::Serve => {
            let config = source.load()?;
            start_logs();
            net::serve(&source, config).map_err(Failure::other)
        }
        Command::Check => check(&source, &source.load()?),
        Command::Admin(args) if no_data => admin::run(&args, None),
        Command::Admin(args) => admin::run(&args, Some(&source.data_folder()?)),
        Command::Simulate(args) => simulate::run(&args),
    }
}

fn start_logs() {
    let filter = EnvFilter::builder()
        .with_default_directive(LevelFilter::INFO.into())
        .from_env_lossy();
    let logs = tracing_subscriber::fmt()
        .with_env_filter(filter)
        .with_target(false)
        .with_writer(std::io::stderr);
    logs.with_ansi(std::io::stderr().is_terminal())
        .log_internal_errors(false)
        .init();
}

fn check(source: &Source, config: &Config) -> Result<(), Failure> {
    let file = source
        .file
        .as_ref()
        .map_or("the defaults".into(), |file| file.display().to_string());
    print(&format!("settings: ok ({file})"))?;
    let store = if source.no_data {
        "none (--no-data)".into()
    } else {
        store::inspect(&config.data).map_err(Failure::other)?
    };
    print(&format!("store: {store}\nall is well"))
}

/// A reader that stops early, as `head` does, is no failure.
fn print(text: &str) -> Result<(), Failure> {
    match writeln!(std::io::stdout(), "{text}") {
        Err(error) if error.kind() != std::io::ErrorKind::BrokenPipe => {
            Err(Failure::Other(format!("cannot write the output: {error}")))
        }
        _ => Ok(()),
    }
}
