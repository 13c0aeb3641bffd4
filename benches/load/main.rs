//! Load tests of the release binary over loopback, with its store on and default settings.
//! `cargo bench --bench load -- --help` lists the scenarios, and docs/performance.md has the method.

#![expect(
    clippy::unwrap_used,
    reason = "a benchmark that goes wrong should stop"
)]

mod baseline;
#[path = "../../tests/server/harness/bot.rs"]
#[expect(dead_code, reason = "shared with the tests")]
mod bot;
mod compare;
mod contest;
mod crowd;
mod crowd_process;
mod hall;
mod manners;
mod players;
#[path = "../../tests/server/harness/server.rs"]
#[expect(dead_code, reason = "shared with the tests")]
mod server;
mod soak;
mod ssh;
#[path = "../../tests/server/harness/store.rs"]
#[expect(dead_code, reason = "shared with the tests")]
mod store;
#[path = "../../tests/server/harness/tls.rs"]
mod tls;
#[path = "../../tests/server/harness/web.rs"]
#[expect(dead_code, reason = "shared with the tests")]
mod web;

use std::net::SocketAddr;
use std::path::PathBuf;

use clap::{Parser, Subcommand};
use rustix::process::{Resource, getrlimit, setrlimit};

use compare::Schedule;
use crowd::Kind;

#[derive(Parser)]
struct Arguments {
    /// Without a scenario, all but `against`, `manners` and `soak` are run.
    #[command(subcommand)]
    scenario: Option<Scenario>,
    #[command(flatten)]
    schedule: Schedule,
    /// Cargo passes this flag to every benchmark.
    #[arg(long, global = true, hide = true)]
    bench: bool,
}

#[derive(Subcommand)]
enum Scenario {
    /// Compares two builds of the server.
    Against {
        /// The binary to compare with.
        other: PathBuf,
        /// The binary to measure.
        #[arg(long, default_value = env!("CARGO_BIN_EXE_tilehall"))]
        build: PathBuf,
        #[arg(long, default_value_t = 10_000)]
        players: usize,
        #[arg(long, default_value = "telnet")]
        kind: Kind,
    },
    /// Compares this build with a bare server that only answers each key.
    Players {
        count: usize,
        #[arg(long, default_value = "telnet")]
        kind: Kind,
    },
    /// Measures how many moves a second bots can make.
    Bots,
    /// Measures latency while many players watch one game and others shout.
    Hall,
    /// Measures the standings and latency while 200 bots play a contest.
    Contest,
    /// Compares SSH players with telnet players.
    Ssh {
        #[arg(default_value_t = 1000)]
        count: usize,
    },
    /// Measures latency during a flood of SSH handshakes.
    Handshakes,
    /// Measures latency while one address makes the most expensive requests that it can.
    Manners {
        /// The length of that address's games.
        #[arg(default_values_t = [200_000, 2_000_000])]
        moves: Vec<usize>,
    },
    /// Runs mixed traffic for a long time, and reports memory and descriptors.
    Soak {
        #[arg(default_value_t = 20)]
        minutes: usize,
    },
    /// The child process of a `Baseline`.
    #[command(hide = true)]
    Baseline { answer_bytes: usize },
    /// The child process of a `CrowdProcess`.
    #[command(hide = true)]
    Crowd {
        address: SocketAddr,
        count: usize,
        kind: Kind,
    },
}

fn main() {
    let mut open_files = getrlimit(Resource::Nofile);
    open_files.current = open_files.maximum;
    setrlimit(Resource::Nofile, open_files).unwrap();

    let arguments = Arguments::parse();
    match arguments.scenario {
        Some(scenario) => run(scenario, arguments.schedule),
        None => run_usual_scenarios(arguments.schedule),
    }
}

fn run(scenario: Scenario, schedule: Schedule) {
    match scenario {
        Scenario::Against {
            other,
            build,
            players,
            kind,
        } => players::compare_builds([&build, &other], players, kind, schedule),
        Scenario::Players { count, kind } => players::compare_with_baseline(count, kind, schedule),
        Scenario::Bots => players::bots(schedule),
        Scenario::Hall => hall::run(),
        Scenario::Contest => contest::run(),
        Scenario::Ssh { count } => ssh::compare_with_telnet(count, schedule),
        Scenario::Handshakes => ssh::handshakes(),
        Scenario::Manners { moves } => moves.into_iter().for_each(manners::run),
        Scenario::Soak { minutes } => soak::run(minutes),
        Scenario::Baseline { answer_bytes } => baseline::serve(answer_bytes),
        Scenario::Crowd {
            address,
            count,
            kind,
        } => crowd_process::serve(address, count, kind),
    }
}

fn run_usual_scenarios(schedule: Schedule) {
    for count in [100, 1000, 10_000] {
        players::compare_with_baseline(count, Kind::Telnet, schedule);
    }
    players::compare_with_baseline(5000, Kind::LargeTelnet, schedule);
    for kind in [Kind::Browser, Kind::SecureBrowser] {
        players::compare_with_baseline(2000, kind, schedule);
    }
    players::bots(schedule);
    hall::run();
    contest::run();
    ssh::compare_with_telnet(1000, schedule);
    ssh::handshakes();
}
