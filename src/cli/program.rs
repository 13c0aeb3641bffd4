//! From the process's arguments to its exit code.

use std::io::Write;
use std::process::ExitCode;

use clap::Parser;

use super::failure::Failure;
use super::flags::{Cli, Command};
use super::{admin, check, serve, simulate};

/// Runs the subcommand that the arguments name, and reports any failure on standard error.
pub fn run() -> ExitCode {
    let Err(failure) = dispatch(Cli::parse()) else {
        return ExitCode::SUCCESS;
    };
    // If standard error is closed, the exit code still reports the failure.
    let _ = writeln!(std::io::stderr(), "tilehall: {}", failure.message());
    failure.exit_code()
}

fn dispatch(cli: Cli) -> Result<(), Failure> {
    let source = cli.source;
    match cli.command.unwrap_or(Command::Serve) {
        Command::Serve => serve::run(&source),
        Command::Check => check::run(&source),
        Command::Admin(args) => admin::run(&args, &source),
        Command::Simulate(args) => simulate::run(&args),
    }
}
