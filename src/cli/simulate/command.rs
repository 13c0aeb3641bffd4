//! Running a simulation: its threads, its progress bar and its output.

use std::time::{Duration, Instant};

use indicatif::{ProgressBar, ProgressStyle};
use rustix::time::{ClockId, clock_gettime};

use super::Args;
use super::bot::Bot;
use super::orphans::Orphans;
use super::play::{Plan, Tally};
use super::report::Report;
use crate::cli::failure::Failure;
use crate::cli::output::print;

/// Plays the games on every core, and prints the report.
pub fn run(args: &Args) -> Result<(), Failure> {
    let plan = args.plan()?;
    let threads = rayon::ThreadPoolBuilder::new()
        .build()
        .map_err(|error| Failure::Other(format!("Cannot start the threads that play: {error}.")))?;
    let progress = progress_bar(plan.games);
    let played = match args.bot() {
        Some(bot) => play_bot(&bot, plan, threads.current_num_threads(), &progress),
        None => {
            let cpu_before = cpu_time();
            let tally = threads.install(|| plan.play(|| progress.inc(1)));
            Ok((tally, cpu_time().saturating_sub(cpu_before)))
        }
    };
    progress.finish_and_clear();
    let (tally, time) = played?;
    let report = Report::new(&plan, tally, time);
    print(&format_report(&report, args.json)?)
}

/// Returns the tally, and the time for which all the processes together have run.
fn play_bot(
    bot: &Bot,
    plan: Plan,
    cores: usize,
    progress: &ProgressBar,
) -> Result<(Tally, Duration), Failure> {
    let processes = cores.min(plan.games as usize);
    // This is dropped after the runtime, which kills the bots' own process groups.
    let _orphans = Orphans::adopt();
    let runtime = tokio::runtime::Builder::new_multi_thread()
        .worker_threads(processes)
        .enable_all()
        .build()
        .map_err(Failure::other)?;
    let (started, progress) = (Instant::now(), progress.clone());
    let tally = runtime.block_on(bot.play(plan, processes, move || progress.inc(1)));
    Ok((
        tally.map_err(Failure::Other)?,
        started.elapsed() * processes as u32,
    ))
}

/// Drawn on standard error, and only if that is a terminal.
fn progress_bar(games: u32) -> ProgressBar {
    let style = ProgressStyle::with_template("{wide_bar} {pos}/{len} games, {elapsed}");
    let bar = ProgressBar::new(games.into())
        .with_style(style.unwrap_or_else(|_| ProgressStyle::default_bar()));
    if !bar.is_hidden() {
        // With the search strategy a game takes seconds, so redraw between games too.
        bar.enable_steady_tick(Duration::from_millis(250));
    }
    bar
}

/// The CPU time that all this process's threads have used.
fn cpu_time() -> Duration {
    Duration::try_from(clock_gettime(ClockId::ProcessCPUTime)).unwrap_or_default()
}

pub(super) fn format_report(report: &Report, as_json: bool) -> Result<String, Failure> {
    if as_json {
        serde_json::to_string(report).map_err(Failure::other)
    } else {
        Ok(report.to_string().trim_end().into())
    }
}
