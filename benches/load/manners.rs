//! Measures the latency that other players see while one address makes the most expensive requests
//! that the default limits allow.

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
/// The number of finished games in the account that the rude address deletes during the run.
const VETERANS_GAMES: u32 = 2_000_000;
/// At a key a second, this many bystanders press enough keys for a 99th percentile.
const PLAYERS: usize = 50;

/// A guest with one game in progress and one finished game.
struct Guest {
    resume_code: String,
    finished_game: String,
}

/// Creates a guest whose two games are on the largest board, with about `moves` moves each.
fn guest_with_games(server: &Server, moves: usize) -> Guest {
    let mut bot = server.bot();
    let line = "wasd".repeat(moves.min(1000) / 4);
    let play = |bot: &mut Bot| {
        while bot.ok(&line)["moves"].as_u64().unwrap() as usize + line.len() < moves {}
    };
    bot.ok("/play 2048 10");
    play(&mut bot);
    bot.ok("/new");
    let finished_game = bot.ok("/replay")["id"].as_str().unwrap().into();
    play(&mut bot);
    Guest {
        resume_code: bot.code(),
        finished_game,
    }
}

/// What some of the rude address's connections send, and how long each stays connected.
struct Behaviour {
    connections: usize,
    input: Vec<u8>,
    duration: Duration,
}

/// Together with the veteran's connection, these use all 64 connections that an address may have.
fn behaviours(long: &Guest) -> Vec<Behaviour> {
    let behaviour = |connections, input: String, millis| Behaviour {
        connections,
        input: input.into(),
        duration: Duration::from_millis(millis),
    };
    let Guest {
        resume_code,
        finished_game,
    } = long;
    let back_and_forth = "d\na\n".repeat(120);
    let moves = "wasd".repeat(60);
    vec![
        behaviour(20, format!("/resume {resume_code}\n"), 100),
        behaviour(20, format!("/json\n/replay {finished_game}\n"), 1000),
        behaviour(
            8,
            format!("/screen\n/replay {finished_game}\ns\ns\ns\n{back_and_forth}"),
            3000,
        ),
        behaviour(
            4,
            format!(
                "/screen\n/play 2048 10\n/new 1\n{moves}\n{}",
                "a\n/undo\n".repeat(2000)
            ),
            5000,
        ),
        behaviour(4, format!("/screen\n{}", "\x0c".repeat(20_000)), 5000),
        behaviour(7, format!("/json\n{}", "wasd\n/new\n".repeat(2000)), 10_000),
    ]
}

/// Keeps reconnecting and sending the input. Returns the number of bytes that it received.
fn misbehave(behaviour: &Behaviour, server: SocketAddr, is_done: &AtomicBool) -> usize {
    let mut buffer = vec![0; 64 << 10];
    let mut received = 0;
    while !is_done.load(Ordering::Relaxed) {
        let mut stream: TcpStream = connect_from(RUDE, server);
        let end = Instant::now() + behaviour.duration;
        stream
            .set_read_timeout(Some(Duration::from_millis(50)))
            .unwrap();
        // The write fails if the server has refused the connection as one too many.
        let _ = stream.write_all(&behaviour.input);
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

    let mut players = Crowd::connect(server.address, PLAYERS, Kind::Telnet);
    let mut veteran = Bot::over(connect_from(RUDE, server.address));
    veteran.ok("/login veteran veteran-secret");
    let commands = [
        format!("/resume {}", short.resume_code),
        "/login bystander bystander-secret".into(),
        format!("/replay {}", short.finished_game),
    ];
    let mut slowest = [Duration::ZERO; 3];
    let behaviours = behaviours(&long);
    let is_done = AtomicBool::new(false);
    let (mut stats, received, memory) = std::thread::scope(|scope| {
        let each_connection = behaviours
            .iter()
            .flat_map(|behaviour| std::iter::repeat_n(behaviour, behaviour.connections));
        let rude: Vec<_> = each_connection
            .map(|behaviour| scope.spawn(|| misbehave(behaviour, server.address, &is_done)))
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
        let stats = players.play(SECONDS);
        let memory = server.resident_kib();
        is_done.store(true, Ordering::Relaxed);
        (
            stats,
            rude.into_iter().map(|it| it.join().unwrap()).sum::<usize>(),
            memory,
        )
    });

    println!("  a bystander's key       {}", stats.latency_summary());
    println!("  their slowest /resume, /login and /replay   {slowest:.2?}");
    println!(
        "  the rude address got    {} MiB; the server held {} MiB",
        received >> 20,
        memory >> 10
    );
    let signalled = Instant::now();
    let exit_code = server.stop(Signal::TERM);
    println!(
        "  SIGTERM                 exit {exit_code:?} after {:.2?}",
        signalled.elapsed()
    );
}
