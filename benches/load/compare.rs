//! Compares two servers. Both run all the time with their clients connected, and the load
//! alternates between them every few seconds, so that noise from the host affects both alike.

use std::time::Duration;

use clap::value_parser;
use rustix::process::Pid;

use crate::crowd::KeyStats;

/// How long a comparison runs. A round is one turn for each server.
#[derive(Clone, Copy, clap::Args)]
pub struct Schedule {
    /// How many turns each server gets in a comparison.
    #[arg(long, global = true, default_value_t = 10, value_parser = value_parser!(u32).range(2..))]
    pub rounds: u32,
    /// The seconds in a turn. With a multiple of 4, players are saved as often as in steady play.
    #[arg(long, global = true, default_value_t = 4, value_parser = value_parser!(u32).range(1..))]
    pub turn: u32,
}

/// One of the two servers in a comparison.
pub struct Side<'a> {
    pub name: &'a str,
    pub server: Pid,
    /// Puts load on the server for the given number of seconds.
    pub play: &'a mut dyn FnMut(u32) -> KeyStats,
}

/// Alternates the load between two servers that are warmed up, and prints the CPU time and latency
/// of each. Returns the totals of each side.
///
/// A server saves moves some seconds after they are made, often during the other server's turn. Its
/// CPU time is therefore counted over the whole round, and not only over its own turn.
pub fn alternate(mut sides: [Side; 2], schedule: Schedule) -> [KeyStats; 2] {
    let servers = sides.each_ref().map(|side| side.server);
    let mut totals = [KeyStats::default(), KeyStats::default()];
    let mut ratios = Vec::new();
    let cpu_at_start = servers.map(cpu_time);
    let mut cpu = cpu_at_start;
    for _ in 0..schedule.rounds {
        let turns = sides.each_mut().map(|side| (side.play)(schedule.turn));
        let cpu_before = std::mem::replace(&mut cpu, servers.map(cpu_time));
        let [first, second] = [0, 1].map(|i| turns[i].per_key(cpu[i] - cpu_before[i]));
        ratios.push(first.div_duration_f64(second));
        for (total, turn) in totals.iter_mut().zip(turns) {
            total.add(turn);
        }
    }

    for (i, total) in totals.iter_mut().enumerate() {
        let cpu_per_key = total.per_key(cpu[i] - cpu_at_start[i]);
        println!("  {}", sides[i].name);
        println!("    CPU a key             {cpu_per_key:.1?}");
        println!("    key to frame          {}", total.latency_summary());
    }
    println!("  ratio of CPU a key      {}", describe_ratios(ratios));
    totals
}

/// The mean of the rounds' ratios, with a margin of two standard errors.
fn describe_ratios(mut ratios: Vec<f64>) -> String {
    ratios.sort_by(f64::total_cmp);
    let count = ratios.len() as f64;
    let mean = ratios.iter().sum::<f64>() / count;
    let squares: f64 = ratios.iter().map(|ratio| (ratio - mean).powi(2)).sum();
    let margin = 2.0 * (squares / (count - 1.0) / count).sqrt();
    let (lowest, highest) = (ratios[0], ratios[ratios.len() - 1]);
    format!("{mean:.3} ± {margin:.3} ({count} rounds, from {lowest:.2} to {highest:.2})")
}

/// The user and system time that a process's threads have used so far.
pub fn cpu_time(process: Pid) -> Duration {
    let threads = std::fs::read_dir(format!("/proc/{}/task", process.as_raw_nonzero())).unwrap();
    let nanoseconds = threads
        .filter_map(|thread| std::fs::read_to_string(thread.unwrap().path().join("schedstat")).ok())
        .map(|stat| stat.split(' ').next().unwrap().parse::<u64>().unwrap());
    Duration::from_nanos(nanoseconds.sum())
}
