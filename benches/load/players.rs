//! Measures what a player costs, in comparison with another build or with the baseline.

use std::path::Path;
use std::thread::sleep;
use std::time::{Duration, Instant};

use rustix::process::Signal;

use crate::baseline::Baseline;
use crate::compare::{Schedule, Side, alternate, cpu_time};
use crate::crowd::{CERTIFICATE_FILE, Crowd, KeyStats, Kind};
use crate::crowd_process::CrowdProcess;
use crate::server::Server;
use crate::tls;

/// Every change is saved within this time.
pub const SAVE_DELAY: Duration = Duration::from_secs(5);

/// A server and the players who are connected to it.
struct LoadedServer {
    server: Server,
    crowd: CrowdProcess,
    players: usize,
    empty_kib: u64,
    /// The average size of the answer to a key during the warm-up.
    bytes_per_key: u64,
    warm_up_moves: u64,
}

impl LoadedServer {
    /// Starts a server, connects its players and warms it up.
    fn start(program: &Path, players: usize, kind: Kind, schedule: Schedule) -> Self {
        let mut server = match kind {
            Kind::SecureBrowser => {
                let pem = tls::self_signed(tls::DOMAIN);
                std::fs::write(CERTIFICATE_FILE, &pem).unwrap();
                Server::with_certificate(&pem, "")
            }
            _ => Server::stopped(""),
        };
        server.other_program = Some(program.canonicalize().unwrap());
        server.launch(|_| ());
        let empty_kib = server.resident_kib();
        println!("  {}", program.display());
        println!("    memory when empty     {empty_kib} KiB");

        let address = match kind {
            Kind::Browser | Kind::SecureBrowser => server.web_address(),
            _ => server.address,
        };
        let started = Instant::now();
        let mut crowd = CrowdProcess::connect(address, players, kind);
        println!("    all connected after   {:.2?}", started.elapsed());

        sleep(Duration::from_secs(1));
        crowd.fast_forward(36..=36);
        crowd.play(5);
        let kib = (server.resident_kib() - empty_kib) as f64 / players as f64;
        println!("    memory a player       {kib:.2} KiB after about 40 moves");

        // This spreads the games over their whole length, so that some are always ending.
        crowd.fast_forward(0..=110);
        crowd.play(1);
        let warm_up = crowd.play(schedule.turn);
        Self {
            bytes_per_key: warm_up.bytes / warm_up.keys,
            warm_up_moves: moves_made(&server),
            server,
            crowd,
            players,
            empty_kib,
        }
    }

    fn print_bytes_and_memory(&self, name: &str, stats: &KeyStats) {
        let moves = moves_made(&self.server) - self.warm_up_moves;
        let kib = (self.server.resident_kib() - self.empty_kib) as f64 / self.players as f64;
        println!("  {name}");
        println!("    bytes a move          {}", stats.bytes / moves);
        println!("    memory a player       {kib:.2} KiB at the end");
    }
}

fn moves_made(server: &Server) -> u64 {
    server.admin("status")["moves"].as_u64().unwrap()
}

pub fn compare_builds(programs: [&Path; 2], players: usize, kind: Kind, schedule: Schedule) {
    println!("\n{players} players ({kind:?}) on each of two builds, at a key a second");
    let names = programs.map(Path::to_string_lossy);
    let [mut first, mut second] =
        programs.map(|program| LoadedServer::start(program, players, kind, schedule));
    let stats = alternate(
        [
            Side {
                name: &names[0],
                server: first.server.pid(),
                play: &mut |seconds| first.crowd.play(seconds),
            },
            Side {
                name: &names[1],
                server: second.server.pid(),
                play: &mut |seconds| second.crowd.play(seconds),
            },
        ],
        schedule,
    );
    first.print_bytes_and_memory(&names[0], &stats[0]);
    second.print_bytes_and_memory(&names[1], &stats[1]);
}

pub fn compare_with_baseline(players: usize, kind: Kind, schedule: Schedule) {
    println!("\n{players} players ({kind:?}), at a key a second");
    let program = Path::new(env!("CARGO_BIN_EXE_tilehall"));
    let mut tilehall = LoadedServer::start(program, players, kind, schedule);
    let baseline = Baseline::start(tilehall.bytes_per_key as usize);
    let mut baseline_crowd = CrowdProcess::connect(baseline.address, players, Kind::Telnet);
    baseline_crowd.play(schedule.turn);
    let [stats, _] = alternate(
        [
            Side {
                name: "tilehall",
                server: tilehall.server.pid(),
                play: &mut |seconds| tilehall.crowd.play(seconds),
            },
            Side {
                name: "baseline",
                server: baseline.pid(),
                play: &mut |seconds| baseline_crowd.play(seconds),
            },
        ],
        schedule,
    );
    tilehall.print_bytes_and_memory("tilehall", &stats);
    measure_idle_cpu(&tilehall.server);
    tilehall.crowd.play(1);
    measure_shutdown(&mut tilehall.server);
}

fn measure_idle_cpu(server: &Server) {
    const PERIOD: Duration = Duration::from_secs(10);
    sleep(SAVE_DELAY);
    let before = cpu_time(server.pid());
    sleep(PERIOD);
    let percent = 100.0 * (cpu_time(server.pid()) - before).div_duration_f64(PERIOD);
    println!("    CPU with all idle     {percent:.2}% of a core");
}

fn measure_shutdown(server: &mut Server) {
    let started = Instant::now();
    assert_eq!(server.stop(Signal::TERM), Some(0));
    println!("    SIGTERM to exit       {:.2?}", started.elapsed());
    let (_, report) = server.run("check");
    let contents = report.split("ok, ").nth(1).unwrap().lines().next().unwrap();
    println!("    the store holds       {contents}");
}

pub fn bots(schedule: Schedule) {
    // With this many bots, `inputs_per_second` is not what limits them.
    const BOTS: usize = 2000;
    println!("\n{BOTS} bots that never pause");
    let server = Server::start();
    let mut bots = Crowd::connect(server.address, BOTS, Kind::Bot);
    let warm_up = bots.saturate(schedule.turn);
    let warm_up_moves = moves_made(&server);
    let baseline = Baseline::start((warm_up.bytes / warm_up.keys) as usize);
    let mut baseline_bots = Crowd::connect(baseline.address, BOTS, Kind::Bot);
    baseline_bots.saturate(schedule.turn);
    let stats = alternate(
        [
            Side {
                name: "tilehall",
                server: server.pid(),
                play: &mut |seconds| bots.saturate(seconds),
            },
            Side {
                name: "baseline",
                server: baseline.pid(),
                play: &mut |seconds| baseline_bots.saturate(seconds),
            },
        ],
        schedule,
    );
    let seconds = u64::from(schedule.rounds * schedule.turn);
    let moves = (moves_made(&server) - warm_up_moves) / seconds;
    let [lines, baseline_lines] = stats.map(|stats| stats.keys / seconds);
    println!("  moves a second          {moves}, in {lines} lines");
    println!("  the baseline's lines    {baseline_lines}");
}
