//! What is measured.

use std::path::Path;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use rustix::process::{Pid, Signal};

use crate::baseline::Baseline;
use crate::crowd::{Crowd, Kind, Tally};
use crate::server::{Server, until};

pub const SECONDS: u32 = 20;
/// Longer than any change waits to be saved.
const SAVED: Duration = Duration::from_secs(5);

/// User and system time of all of a process's threads, during `work`.
pub fn cpu_during<T>(pid: Pid, work: impl FnOnce() -> T) -> (T, Duration) {
    let used = || {
        let threads = std::fs::read_dir(format!("/proc/{}/task", pid.as_raw_nonzero())).unwrap();
        let stats = threads.filter_map(|thread| {
            std::fs::read_to_string(thread.unwrap().path().join("schedstat")).ok()
        });
        Duration::from_nanos(
            stats
                .map(|stat| stat.split(' ').next().unwrap().parse::<u64>().unwrap())
                .sum(),
        )
    };
    let before = used();
    (work(), used().saturating_sub(before))
}

fn moves(server: &Server) -> u64 {
    server.admin("status")["moves"].as_u64().unwrap()
}

pub fn waits(tally: &mut Tally) -> String {
    [50.0, 99.0, 99.9]
        .map(|percent| format!("p{percent} {:.2?}", tally.percentile(percent)))
        .join(", ")
}

/// Three rounds of each, so that a change in the machine's load falls on both.
pub fn against(other: &Path) {
    for _ in 0..3 {
        players(10_000, Kind::USUAL, Some(other));
        players(10_000, Kind::USUAL, None);
    }
}

pub fn players(count: usize, kind: Kind, other_program: Option<&Path>) {
    let program = other_program.map_or("this build".into(), Path::to_string_lossy);
    println!("\n{count} players of {program}, {kind:?}, a key a second each for {SECONDS} s");
    let mut server = Server::stopped("");
    server.other_program = other_program.map(Path::to_path_buf);
    server.launch(|_| ());
    let empty = server.resident_kib();
    let each = |server: &Server| (server.resident_kib() - empty) as f64 / count as f64;
    let started = Instant::now();
    let door = if kind == Kind::Browsers {
        server.web_address()
    } else {
        server.address
    };
    let mut crowd = Crowd::connect(door, count, kind);
    println!("  all have a board after  {:.2?}", started.elapsed());
    crowd.rest(Duration::from_secs(1));
    crowd.fast_forward(36..=36);
    crowd.play(5);
    println!(
        "  memory a player         {:.2} KiB some 40 moves in, over {empty} KiB when empty",
        each(&server)
    );

    // Games are spread over their whole length, so that some are always ending.
    crowd.fast_forward(0..=110);
    crowd.play(5);
    let before = moves(&server);
    let (mut tally, cpu) = cpu_during(server.pid(), || crowd.play(SECONDS));
    let moved = moves(&server) - before;
    println!(
        "                          {:.2} KiB at the end",
        each(&server)
    );
    crowd.rest(SAVED);
    let ((), idle) = cpu_during(server.pid(), || crowd.rest(Duration::from_secs(10)));
    println!(
        "  CPU with all idle       {:.2}% of a core",
        idle.as_secs_f64() * 10.0
    );
    crowd.play(1);
    let started = Instant::now();
    assert_eq!(server.stop(Signal::TERM), Some(0));
    println!(
        "  SIGTERM to exit         {:.2?}; {}",
        started.elapsed(),
        server
            .run("check")
            .1
            .split("ok, ")
            .nth(1)
            .unwrap()
            .lines()
            .next()
            .unwrap()
    );
    drop(crowd);

    let baseline = Baseline::start((tally.bytes / tally.keys) as usize);
    let mut crowd = Crowd::connect(baseline.address, count, Kind::USUAL);
    crowd.play(2);
    let (mut bare, bare_cpu) = cpu_during(Pid::from_child(&baseline.child), || crowd.play(SECONDS));
    let [cpu, bare_cpu] = [cpu / tally.keys as u32, bare_cpu / bare.keys as u32];
    println!(
        "  bytes a move            {} ({moved} moves in {} keys)",
        tally.bytes / moved,
        tally.keys
    );
    println!(
        "  CPU a key               {cpu:.1?}; baseline {bare_cpu:.1?}; {:.2}x",
        cpu.div_duration_f64(bare_cpu)
    );
    println!("  key to frame            {}", waits(&mut tally));
    println!("  baseline's              {}", waits(&mut bare));
}

pub fn bots() {
    // Enough that `inputs_per_second` is not what limits them.
    let (count, span) = (2000, Duration::from_secs(10));
    println!("\n{count} bots that never pause, for {span:?}");
    let server = Server::start();
    let tally = Crowd::connect(server.address, count, Kind::Bots).saturate(span);
    let moved = moves(&server);
    drop(server);
    let baseline = Baseline::start((tally.bytes / tally.keys) as usize);
    let bare = Crowd::connect(baseline.address, count, Kind::Bots).saturate(span);
    let [moved, lines, bare] = [moved, tally.keys, bare.keys].map(|count| count / span.as_secs());
    println!(
        "  moves a second          {moved}, in {lines} lines; baseline {bare} lines; {:.2}x",
        lines as f64 / bare as f64
    );
}

pub fn hall() {
    println!(
        "\n5000 online: 1000 watch one game at 10 keys a second, shouts at the limit, the others play"
    );
    let server = Server::start();
    println!("  memory when empty       {} KiB", server.resident_kib());
    for round in 1..=2 {
        let (mut star, mut shouters) = (server.bot_named("star"), [(); 9].map(|()| server.bot()));
        let mut players = Crowd::connect(server.address, 3990, Kind::USUAL);
        let mut watchers = Crowd::connect(server.address, 1000, Kind::USUAL);
        players.rest(Duration::from_secs(1));
        (0..1000).for_each(|watcher| watchers.send(watcher, b"/watch star\r"));
        until("all are watching", || {
            star.ok("/whois star")["playing"]["watchers"] == 1000
        });
        let (done, mut shouts) = (AtomicBool::new(false), 0);
        let mut tally = std::thread::scope(|scope| {
            scope.spawn(|| {
                for tick in (0..).take_while(|_| !done.load(Ordering::Relaxed)) {
                    if star.ok(&"wasd"[tick % 4..][..1])["over"] == true {
                        star.ok("/new");
                    }
                    let shout =
                        format!("/shout This is shout number {tick}, of an ordinary length");
                    shouts +=
                        usize::from(shouters[tick % 9].try_ask(&shout).unwrap()["type"] == "ok");
                    watchers.rest(Duration::from_millis(100));
                }
            });
            players.play(4);
            let tally = players.play(SECONDS);
            done.store(true, Ordering::Relaxed);
            tally
        });
        println!(
            "  round {round}: key to frame   {}, with {shouts} shouts",
            waits(&mut tally)
        );
        let full = server.resident_kib();
        drop((star, shouters, players, watchers));
        until("all have left", || {
            server.admin("status")["players_in_memory"] == 0
        });
        std::thread::sleep(2 * SAVED);
        println!(
            "           memory         {full} KiB, and {} KiB after all have left",
            server.resident_kib()
        );
    }
}
