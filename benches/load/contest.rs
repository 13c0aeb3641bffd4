//! Measures a contest's standings, and a bystander's keys, while many bots play in it.

use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use crate::bot::Bot;
use crate::crowd::{Crowd, KeyStats, Kind};
use crate::server::Server;

const BOTS: usize = 200;
const GAMES_EACH: usize = 100;
const BYSTANDERS: usize = 200;
/// A bot sends this many moves in a line, with a pause after it. That is 300 moves a second for each,
/// which is within the default limits.
const MOVES_PER_LINE: usize = 60;
const PAUSE: Duration = Duration::from_millis(200);

pub fn run() {
    println!("\nA contest of {BOTS} bots with {GAMES_EACH} games each");
    let server = Server::start();
    let mut organiser = server.account("organiser");
    organiser.ok(&format!("/contest new bench games {GAMES_EACH} bots"));
    let mut bots: Vec<Bot> = (0..BOTS)
        .map(|number| server.account(&format!("bot-{number:x}")))
        .collect();
    let mut bystanders = Crowd::connect(server.address, BYSTANDERS, Kind::Telnet);
    println!(
        "  a bystander's key before   {}",
        bystanders.play(10).latency_summary()
    );

    let started = Instant::now();
    let is_done = AtomicBool::new(false);
    let (mut keys, standings) = std::thread::scope(|scope| {
        let playing: Vec<_> = bots
            .iter_mut()
            .map(|bot| scope.spawn(|| play_all(bot)))
            .collect();
        let asking =
            scope.spawn(|| time_standings(&mut organiser, |_| !is_done.load(Ordering::Relaxed)));
        let mut keys = KeyStats::default();
        while !playing.iter().all(|it| it.is_finished()) {
            keys.add(bystanders.play(2));
        }
        is_done.store(true, Ordering::Relaxed);
        (keys, asking.join().unwrap())
    });
    println!(
        "  a bystander's key during   {}, over {:.0?}",
        keys.latency_summary(),
        started.elapsed()
    );
    println!("  the standings during       {standings}");

    let results = organiser.ok("/contest end bench");
    let rows = results["standings"].as_array().unwrap();
    assert!(rows.len() == BOTS && rows.iter().all(|row| row["played"] == GAMES_EACH));
    println!(
        "  the standings afterwards   {}",
        time_standings(&mut organiser, |count| count < 200)
    );
    let asked = Instant::now();
    let rows = server.get("/contest/bench.csv").text().lines().count();
    println!(
        "  the CSV                    {rows} lines in {:.0?}",
        asked.elapsed()
    );
}

fn play_all(bot: &mut Bot) {
    let line = "wasd".repeat(MOVES_PER_LINE / 4);
    std::thread::sleep(PAUSE.mul_f64(rand::random()));
    for _ in 0..GAMES_EACH {
        let mut state = bot.ok("/contest play bench");
        while state["over"] == false {
            std::thread::sleep(PAUSE);
            state = bot.ok(&line);
        }
    }
}

/// Asks for the standings ten times a second, for as long as `goes_on` says of the count so far.
fn time_standings(reader: &mut Bot, goes_on: impl Fn(usize) -> bool) -> String {
    let mut times = Vec::new();
    while goes_on(times.len()) {
        let asked = Instant::now();
        reader.ok("/contest bench");
        times.push(asked.elapsed());
        std::thread::sleep(Duration::from_millis(100));
    }
    times.sort();
    let percentile = |percent: usize| times[(times.len() - 1) * percent / 100];
    format!(
        "p50 {:.1?}, p99 {:.1?}, of {}",
        percentile(50),
        percentile(99),
        times.len()
    )
}
