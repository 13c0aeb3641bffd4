//! Runs every kind of traffic at once for a long time, to check that the use of memory and file
//! descriptors levels off.

use std::time::{Duration, Instant};

use rand::RngExt;
use rand::seq::IndexedRandom;

use crate::crowd::{Crowd, Kind};
use crate::server::{Server, until};
use crate::ssh;

const VISITORS: usize = 40;
const SSH_PLAYERS: usize = 100;
const BROWSERS: usize = 200;
/// Each visitor thread keeps coming back as one of this many players. One visit in ten is by a new
/// player.
const REGULARS: usize = 5;
/// How long the server keeps a player whose connection has dropped in an activity.
const PLACES_ARE_HELD_FOR: Duration = Duration::from_secs(300);
#[rustfmt::skip]
const LINES: &[&str] = &[
    "/new", "/play threes", "/play duo", "/play 2048", "/play 2048 5", "/practice", "/undo", "/hint", "/daily", "/race", "/race",
    "/leave", "/leave", "/leave", "/watch", "/shout hello all", "/say good game", "/top", "/who", "/stats", "/replay", "/rematch",
    "/games", "/review", "/share", "/race best", "/race solver", "/host", "/start", "/daily threes", "/standings",
    "/puzzle", "/learn", "/sit", "/contest play soak", "/contest soak", "/contests",
];

pub fn run(minutes: usize) {
    let server =
        Server::with("[race]\ngoal = 64\nseconds = 20\nlobby_seconds = 2\ncountdown_seconds = 1");
    server
        .account("organiser")
        .ok("/contest new soak games 100 for 7d bots");
    let start = Instant::now();
    let end = start + Duration::from_secs(60 * minutes as u64);
    let report = |label: &str| {
        let status = server.admin("status");
        let counts = ["online", "races", "tasks", "moves", "games", "panics"]
            .map(|key| status[key].to_string());
        println!(
            "| {label} | {} | {} | {} |",
            server.resident_kib(),
            server.descriptors(),
            counts.join(" | ")
        );
    };
    println!("| Minute | KiB | Descriptors | Online | Races | Tasks | Moves | Games | Panics |");
    report("0");
    std::thread::scope(|scope| {
        scope.spawn(|| telnet_players(&server, end));
        scope.spawn(|| browsers(&server, end));
        scope.spawn(|| ssh::play_and_reconnect(server.address, SSH_PLAYERS, end));
        for _ in 0..VISITORS / 2 {
            scope.spawn(|| visit_as_bot(&server, end));
            scope.spawn(|| visit_as_browser(&server, end));
        }
        for minute in 1..=minutes as u64 {
            std::thread::sleep(
                (start + Duration::from_secs(60 * minute - 1))
                    .saturating_duration_since(Instant::now()),
            );
            report(&minute.to_string());
        }
    });
    std::thread::sleep(PLACES_ARE_HELD_FOR);
    until("all have left", || {
        server.admin("status")["players_in_memory"] == 0
    });
    report("after");
    println!("{}{}", server.run("check").1, server.log());
}

/// Runs telnet players, some of whom occasionally watch, race or return to their own game.
fn telnet_players(server: &Server, end: Instant) {
    let (count, mut rng) = (500, rand::rng());
    let mut crowd = Crowd::connect(server.address, count, Kind::Telnet);
    while Instant::now() < end {
        crowd.play(2);
        for command in ["/watch\r", "/race\r", "/leave\r", "/leave\r", "/top\r"] {
            // Backspace comes first, to cancel any open question.
            crowd.send(
                rng.random_range(0..count / 5),
                format!("\x7f{command}").as_bytes(),
            );
        }
    }
}

/// Runs one bot after another. Each connects, sends random commands and disconnects.
fn visit_as_bot(server: &Server, end: Instant) {
    let mut rng = rand::rng();
    let mut codes: Vec<String> = Vec::new();
    while Instant::now() < end {
        let mut bot = server.bot();
        match codes
            .choose(&mut rng)
            .filter(|_| codes.len() == REGULARS && rng.random_bool(0.9))
        {
            Some(code) => drop(bot.try_ask(&format!("/resume {code}"))),
            None if codes.len() < REGULARS => codes.push(bot.code()),
            // Only an account can enter the contest.
            None => drop(bot.try_ask(&format!(
                "/register bot{} soak-password",
                rng.random::<u32>()
            ))),
        }
        send_random_lines(end, |line| {
            bot.try_ask(line).unwrap();
            bot.events.clear();
        });
    }
}

fn browsers(server: &Server, end: Instant) {
    let mut crowd = Crowd::connect(server.web_address(), BROWSERS, Kind::Browser);
    while Instant::now() < end {
        crowd.play(2);
    }
}

/// Runs a browser that repeatedly connects, sends random commands, loads web pages and disconnects.
fn visit_as_browser(server: &Server, end: Instant) {
    let cookie = server.tab().cookie;
    while Instant::now() < end {
        let mut tab = server.tab_with(&cookie);
        send_random_lines(end, |line| {
            tab.try_ask(line).unwrap();
            tab.events.clear();
        });
        let games = tab.ok("/games");
        let game = games["games"][0]["id"].as_str().unwrap_or("1");
        let player = games["name"].as_str().unwrap();
        for path in [
            "/".into(),
            "/top".into(),
            format!("/player/{player}"),
            format!("/game/{game}"),
        ] {
            assert!(server.get(&path).status < 500, "{path}");
        }
        server
            .open_socket("/ws?look", &[])
            .unwrap()
            .try_ask("/watch")
            .unwrap();
    }
}

fn send_random_lines(end: Instant, mut ask: impl FnMut(&str)) {
    let mut rng = rand::rng();
    for _ in (0..rng.random_range(1..300)).take_while(|_| Instant::now() < end) {
        ask(if rng.random_bool(0.1) {
            LINES.choose(&mut rng).unwrap()
        } else {
            "wasd"
        });
        std::thread::sleep(Duration::from_millis(50));
    }
}
