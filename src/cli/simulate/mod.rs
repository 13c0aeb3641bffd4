//! `tilehall simulate`: many games by one strategy, with no server.

mod play;
mod report;
#[cfg(test)]
mod tests;

use std::io::{self, ErrorKind, Write};
use std::time::Duration;

use clap::value_parser;
use indicatif::{ProgressBar, ProgressStyle};
use rustix::time::{ClockId, clock_gettime};

use super::Failure;
use crate::game::Variant;
use play::{Plan, Strategy};
use report::Report;

/// The median needs every game's score: 16 MB at this many.
const MOST_GAMES: i64 = 2_000_000;

#[derive(Debug, clap::Args)]
pub struct Args {
    /// The game to play: 2048, threes or duo
    #[arg(long, default_value = Variant::default().name())]
    game: String,
    /// The side of the board, 3 to 10 in 2048 [default: 4]
    #[arg(long, value_name = "N")]
    size: Option<String>,
    /// How moves are chosen
    #[arg(long, value_enum, default_value_t = Strategy::Search)]
    strategy: Strategy,
    /// How many games to play [default: 10 by search, otherwise 1000]
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(1..=MOST_GAMES))]
    games: Option<u32>,
    /// The same seed gives the same result [default: chosen at random]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// Stop a game after this many moves and count it as unfinished
    #[arg(long, value_name = "N", default_value_t = 100_000, value_parser = value_parser!(u32).range(1..))]
    max_moves: u32,
    /// Print one line of JSON in place of the table and chart
    #[arg(long)]
    json: bool,
}

impl Args {
    fn plan(&self) -> Result<Plan, Failure> {
        Ok(Plan {
            variant: Variant::parse(&self.game, self.size.as_deref()).map_err(Failure::Usage)?,
            strategy: self.strategy,
            games: self.games.unwrap_or(if self.strategy == Strategy::Search {
                10
            } else {
                1000
            }),
            // Short enough to retype, and for any reader of JSON to keep exact.
            seed: self.seed.unwrap_or_else(|| rand::random::<u32>().into()),
            max_moves: self.max_moves,
        })
    }
}

pub fn run(args: &Args) -> Result<(), Failure> {
    let plan = args.plan()?;
    let threads = rayon::ThreadPoolBuilder::new()
        .build()
        .map_err(|error| Failure::Other(format!("Cannot start the threads that play: {error}.")))?;
    let progress = progress_bar(plan.games);
    let cpu_before = cpu_time();
    let tally = threads.install(|| plan.play(|| progress.inc(1)));
    let report = Report::new(&plan, tally, cpu_time().saturating_sub(cpu_before));
    progress.finish_and_clear();
    print(&report, args.json, io::stdout().lock())
}

/// Drawn on standard error, and only if that is a terminal.
fn progress_bar(games: u32) -> ProgressBar {
    let style = ProgressStyle::with_template("{wide_bar} {pos}/{len} games, {elapsed}");
    let bar = ProgressBar::new(games.into())
        .with_style(style.unwrap_or_else(|_| ProgressStyle::default_bar()));
    if !bar.is_hidden() {
        // One searched game takes seconds.
        bar.enable_steady_tick(Duration::from_millis(250));
    }
    bar
}

/// Of all this process's threads together.
fn cpu_time() -> Duration {
    Duration::try_from(clock_gettime(ClockId::ProcessCPUTime)).unwrap_or_default()
}

fn print(report: &Report, as_json: bool, mut output: impl Write) -> Result<(), Failure> {
    let written = if as_json {
        serde_json::to_writer(&mut output, report)
            .map_err(io::Error::from)
            .and_then(|()| writeln!(output))
    } else {
        write!(output, "{report}")
    };
    match written.and_then(|()| output.flush()) {
        // A reader that left early, such as `head`, has all it wanted.
        Err(error) if error.kind() != ErrorKind::BrokenPipe => {
            Err(Failure::Other(format!("Cannot write the result: {error}.")))
        }
        _ => Ok(()),
    }
}
