//! One address does all that it can to hold up the others, within the default limits.

use std::io::{Read, Write};
use std::net::{SocketAddr, TcpStream};
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use rustix::process::Signal;

use crate::bot::Bot;
use crate::crowd::{Crowd, Kind};
use crate::server::{Server, connect_from};

const RUDE: [u8; 4] = [127, 0, 0, 66];
const BYSTANDER: [u8; 4] = [127, 0, 0, 2];
const SECONDS: u32 = 30;
const VETERANS_GAMES: u32 = 2_000_000;
/// Bystanders at a key a second, so that there are enough keys for a 99th percentile.
const PLAYERS: usize = 50;

/// A guest who has a game in play, and the id of one that they have given up.
struct Guest {
    code: String,
    finished: String,
}

/// Both games are on the largest board and have so many moves, or as near as a game may have.
fn guest_with_games(server: &Server, moves: usize) -> Guest {
    let mut bot = server.bot();
    let line = "wasd".repeat(moves.min(1000) / 4);
    let play = |bot: &mut Bot| {
        while bot.ok(&line)["moves"].as_u64().unwrap() as usize + line.len() < moves {}
    };
    bot.ok("/play 2048 10");
    play(&mut bot);
    bot.ok("/new");
    let finished = bot.ok("/replay")["id"].as_str().unwrap().into();
    play(&mut bot);
    Guest {
        code: bot.code(),
        finished,
    }
}

/// One of the rude address's connections: what it sends, and how long it stays.
struct Habit {
    connections: usize,
    input: Vec<u8>,
    stays: Duration,
}

/// With the veteran's, they are the 64 connections that an address may have.
fn habits(long: &Guest) -> Vec<Habit> {
    let habit = |connections, input: String, millis| Habit {
        connections,
        input: input.into(),
        stays: Duration::from_millis(millis),
    };
    let Guest { code, finished } = long;
    let back_and_forth = "d\na\n".repeat(120);
    let moves = "wasd".repeat(60);
    vec![
        habit(20, format!("/resume {code}\n"), 100),
        habit(20, format!("/json\n/replay {finished}\n"), 1000),
        habit(
            8,
            format!("/screen\n/replay {finished}\ns\ns\ns\n{back_and_forth}"),
            3000,
        ),
        habit(
            4,
            format!(
                "/screen\n/play 2048 10\n/new 1\n{moves}\n{}",
                "a\n/undo\n".repeat(2000)
            ),
            5000,
        ),
        habit(4, format!("/screen\n{}", "\x0c".repeat(20_000)), 5000),
        habit(7, format!("/json\n{}", "wasd\n/new\n".repeat(2000)), 10_000),
    ]
}

/// Connects again and again, and reads all that it is sent. Returns how many bytes that was.
fn misbehave(habit: &Habit, server: SocketAddr, is_done: &AtomicBool) -> usize {
    let mut buffer = vec![0; 64 << 10];
    let mut received = 0;
    while !is_done.load(Ordering::Relaxed) {
        let mut stream: TcpStream = connect_from(RUDE, server);
        let end = Instant::now() + habit.stays;
        stream
            .set_read_timeout(Some(Duration::from_millis(50)))
            .unwrap();
        // It may have been refused, for being one too many.
        let _ = stream.write_all(&habit.input);
        while Instant::now() < end {
            match stream.read(&mut buffer) {
                Ok(count @ 1..) => received += count,
                Err(error) if error.kind() == std::io::ErrorKind::WouldBlock => {}
                _ => std::thread::sleep(
                    end.saturating_duration_since(Instant::now())
                        .min(Duration::from_millis(100)),
                ),
            }
        }
    }
    received
}

pub fn run(moves: usize) {
    println!("\nAn ill-mannered address with games of {moves} moves, for {SECONDS} s");
    let mut server = Server::with_veteran("[limits]\ninputs_per_second = 0", VETERANS_GAMES);
    let long = guest_with_games(&server, moves);
    let short = guest_with_games(&server, 200);
    server.account("bystander");
    server.write_settings("[limits]\nexempt = []");
    server.restart();

    let mut players = Crowd::connect(server.address, PLAYERS, Kind::USUAL);
    let mut veteran = Bot::over(connect_from(RUDE, server.address));
    veteran.ok("/login veteran veteran-secret");
    let commands = [
        format!("/resume {}", short.code),
        "/login bystander bystander-secret".into(),
        format!("/replay {}", short.finished),
    ];
    let mut slowest = [Duration::ZERO; 3];
    let habits = habits(&long);
    let is_done = AtomicBool::new(false);
    let (mut tally, received, memory) = std::thread::scope(|scope| {
        let each_connection = habits
            .iter()
            .flat_map(|habit| std::iter::repeat_n(habit, habit.connections));
        let rude: Vec<_> = each_connection
            .map(|habit| scope.spawn(|| misbehave(habit, server.address, &is_done)))
            .collect();
        scope.spawn(|| {
            while !is_done.load(Ordering::Relaxed) {
                for (command, slowest) in commands.iter().zip(&mut slowest) {
                    let mut bot = Bot::over(connect_from(BYSTANDER, server.address));
                    let asked = Instant::now();
                    bot.ok(command);
                    *slowest = asked.elapsed().max(*slowest);
                    std::thread::sleep(Duration::from_millis(300));
                }
            }
        });
        veteran.ok("/forget veteran");
        let tally = players.play(SECONDS);
        let memory = server.resident_kib();
        is_done.store(true, Ordering::Relaxed);
        (
            tally,
            rude.into_iter().map(|it| it.join().unwrap()).sum::<usize>(),
            memory,
        )
    });

    let [median, p99] = [50.0, 99.0].map(|percent| tally.percentile(percent));
    println!(
        "  a bystander's key       p50 {median:.2?}, p99 {p99:.2?}, of {} keys",
        tally.keys
    );
    println!("  their slowest /resume, /login and /replay   {slowest:.2?}");
    println!(
        "  the rude address got    {} MiB; the server held {} MiB",
        received >> 20,
        memory >> 10
    );
    let signalled = Instant::now();
    let code = server.stop(Signal::TERM);
    println!(
        "  SIGTERM                 exit {code:?} after {:.2?}",
        signalled.elapsed()
    );
}
