//! Compares two servers. Both run all the time with their clients connected, and the load
//! alternates between them every few seconds, so that noise from the host affects both alike.

use std::time::Duration;

use clap::value_parser;
use rustix::process::Pid;

use crate::crowd::KeyStats;

/// How long a comparison runs. A round is one turn for each server.
#[derive(Clone, Copy, clap::Args)]
pub struct Schedule {
    /// How many turns each server gets in a comparison. The CPU time of the first is not counted.
    #[arg(long, global = true, default_value_t = 11, value_parser = value_parser!(u32).range(3..))]
    pub rounds: u32,
    /// The seconds in a turn. With a multiple of 4, players are saved as often as in steady play.
    #[arg(long, global = true, default_value_t = 4, value_parser = value_parser!(u32).range(1..))]
    pub turn: u32,
    /// Loads both servers at once. On a busy host this gives a much steadier ratio, but each server
    /// then adds to the other's CPU time and latency.
    #[arg(long, global = true)]
    pub together: bool,
}

/// One of the two servers in a comparison.
pub struct Side<'a> {
    pub name: &'a str,
    pub server: Pid,
    /// Puts load on the server for the given number of seconds.
    pub play: &'a mut (dyn FnMut(u32) -> KeyStats + Send),
}

/// Alternates the load between two servers that are warmed up, and prints the CPU time and latency
/// of each. Returns the totals of each side.
///
/// A server saves moves some seconds after they are made, often during the other server's turn. Its
/// CPU time is therefore counted over the whole round, and not only over its own turn.
pub fn alternate(mut sides: [Side; 2], schedule: Schedule) -> [KeyStats; 2] {
    let servers = sides.each_ref().map(|side| side.server);
    let mut totals = [KeyStats::default(), KeyStats::default()];
    let mut cpu_per_key: Vec<[Duration; 2]> = Vec::new();
    let mut cpu = servers.map(cpu_time);
    for _ in 0..schedule.rounds {
        let turns = play_round(&mut sides, schedule);
        let cpu_before = std::mem::replace(&mut cpu, servers.map(cpu_time));
        cpu_per_key.push([0, 1].map(|i| turns[i].per_key(cpu[i] - cpu_before[i])));
        for (total, turn) in totals.iter_mut().zip(turns) {
            total.add(turn);
        }
    }

    // The first round would be unfair to the server that warmed up last, which still has moves to
    // save from that.
    let rounds = &cpu_per_key[1..];
    for (i, total) in totals.iter_mut().enumerate() {
        let mean = rounds.iter().map(|round| round[i]).sum::<Duration>() / rounds.len() as u32;
        println!("  {}", sides[i].name);
        println!("    CPU a key             {mean:.1?}");
        println!("    key to frame          {}", total.latency_summary());
    }
    let ratios = rounds
        .iter()
        .map(|[first, second]| first.div_duration_f64(*second));
    println!(
        "  ratio of CPU a key      {}",
        describe_ratios(ratios.collect())
    );
    totals
}

fn play_round(sides: &mut [Side; 2], schedule: Schedule) -> [KeyStats; 2] {
    let play = |side: &mut Side| (side.play)(schedule.turn);
    if !schedule.together {
        return sides.each_mut().map(play);
    }
    std::thread::scope(|scope| {
        let threads = sides.each_mut().map(|side| scope.spawn(move || play(side)));
        threads.map(|thread| thread.join().unwrap())
    })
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
