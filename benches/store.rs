//! Measures the store and the leaderboard with many games.
//!
//!     cargo bench --features internals --bench store

#![expect(
    clippy::unwrap_used,
    reason = "a benchmark that goes wrong should stop"
)]

#[path = "../tests/server/harness/bot.rs"]
#[expect(dead_code, reason = "shared with the tests")]
mod bot;
#[path = "../tests/server/harness/server.rs"]
#[expect(dead_code, reason = "shared with the tests")]
mod server;
#[path = "../tests/server/harness/web.rs"]
#[expect(dead_code, reason = "shared with the tests")]
mod web;

use std::time::{Duration, Instant};

use rustix::process::Signal;
use server::Server;
use tilehall::internals::parts;

fn main() {
    println!(
        "| Games | Players | File | Start | Memory | /top | /stats | /board, for comparison |"
    );
    for (games, players) in [(100_000, 10_000), (1_000_000, 100_000)] {
        let mut server = server_with_games(games, players);
        let started = Instant::now();
        server.launch(|_| ());
        let (start, mut bot) = (started.elapsed(), server.bot());
        bot.score_some();
        let top = median(1000, |_| drop(bot.ok("/top today")));
        let stats = median(1000, |round| {
            drop(bot.ok(&format!("/stats p{}", 1 + round * 7919 % players)))
        });
        let board = median(1000, |_| drop(bot.ok("/board")));
        let (file, memory) = (
            server.store_path().metadata().unwrap().len() >> 20,
            server.resident_kib() >> 10,
        );
        println!(
            "| {games} | {players} | {file} MiB | {start:.2?} | {memory} MiB | {top:.0?} | {stats:.0?} | {board:.0?} |"
        );
    }

    upgrade(1_000_000, 100_000);
    veteran(100_000);

    let [few, many] = [1000, 1_000_000].map(|rows| {
        let server = server_with_games(rows, rows);
        let folder = server.path("tilehall-data");
        let find = parts::rank_finder(&folder);
        median(10_000, |round| assert!(find(1 + round * 7919 % rows) > 0))
    });
    println!(
        "\nThe top ten and one rank: {few:.1?} among 1,000 rows, {many:.1?} among 1,000,000 ({:.1}x)",
        many.div_duration_f64(few)
    );

    // The two games take turns, because much of the time goes to waking a thread, which varies.
    let folders = [(); 2].map(|()| tempfile::tempdir().unwrap());
    let mut saves = [(&folders[0], 50), (&folders[1], 50_000)]
        .map(|(folder, moves)| parts::game_saver(folder.path(), moves));
    let rounds: Vec<_> = (0..50)
        .map(|_| saves.each_mut().map(|save| median(5, |_| save())))
        .collect();
    let [early, late] =
        [0, 1].map(|game| rounds.iter().map(|round| round[game]).sum::<Duration>() / 50);
    println!(
        "A move and its save: {early:.1?} from move 50, {late:.1?} from move 50,000 ({:.2}x)",
        late.div_duration_f64(early)
    );
}

/// Compares a start that migrates the store with one that does not.
fn upgrade(games: u64, players: u64) {
    let mut server = server_with_version_1_store(games, players);
    let [first, second] = [(); 2].map(|()| {
        let started = Instant::now();
        server.launch(|_| ());
        let took = started.elapsed();
        server.stop(Signal::TERM);
        took
    });
    println!(
        "\nA start that upgrades {games} games from version 1: {first:.1?}, {:.1}x the next",
        first.div_duration_f64(second)
    );
}

/// Compares a player who has many games with one who has twenty.
fn veteran(games: u64) {
    for games in [games, 20] {
        let mut server = server_with_games(games, 1);
        server.launch(|_| ());
        let mut bot = server.bot();
        let first = median(100, |_| drop(bot.ok("/games p1")));
        let last = median(100, |_| drop(bot.ok(&format!("/games p1 {}", games / 20))));
        let page = median(100, |_| assert_eq!(server.get("/player/p1").status, 200));
        println!(
            "A player of {games} games: /games {first:.1?}, its last page {last:.1?}, their profile page {page:.1?}"
        );
    }
}

fn median(rounds: u64, mut work: impl FnMut(u64)) -> Duration {
    let time = |round| {
        let started = Instant::now();
        work(round);
        started.elapsed()
    };
    let mut times: Vec<_> = (0..rounds).map(time).collect();
    times.sort();
    times[times.len() / 2]
}

/// A stopped server whose store holds finished games of 128 to 255 moves. All are from today, which is the
/// worst case: each counts in three tables.
fn server_with_games(games: u64, players: u64) -> Server {
    let mut server = server_with_version_1_store(games, players);
    server.launch(|_| ());
    server.stop(Signal::TERM);
    server
}

fn server_with_version_1_store(games: u64, players: u64) -> Server {
    let server = Server::stopped("[limits]\ninputs_per_second = 0");
    std::fs::create_dir(server.path("tilehall-data")).unwrap();
    let schema = include_str!("../src/store/migrations/1.sql");
    let count_to = |last| {
        format!("WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < {last})")
    };
    let (each_player, each_game, now) = (count_to(players), count_to(games), "unixepoch() * 1000");
    let fill = format!(
        "PRAGMA cache_size = -500000; BEGIN; {schema} PRAGMA application_id = 0x74696c65; PRAGMA user_version = 1;
         {each_player}
         INSERT INTO players (id, code_hash, name, name_key, settings, gags, game, size, in_daily, moves, seen_at)
             SELECT i, randomblob(16), 'p' || i, replace(replace('p' || i, '1', 'l'), '0', 'o'), '{{}}', '[]',
                 '2048', 4, 0, 2000, {now} FROM n;
         
         {each_game}
         INSERT INTO games (id, player, game, size, mode, bot, struck, score, tile, moves,
                 started_at, scored_at, status, held, won, played_ms, origin, rules, seed, tail)
             SELECT i, 1 + i % {players}, '2048', 4, 'solo', 0, 0, 4 + abs(random() % 50000) * 4,
                 64 << i % 7, 128 + i % 128, {now}, {now}, 'finished', 0, 0, 60000, i, 1, random(),
                 zeroblob(i % 128) FROM n;
         INSERT INTO chunks (game, position, steps) SELECT id, 0, zeroblob(128) FROM games;
         INSERT INTO totals (player, game, size, tile, played, won, best, score, moves, played_ms)
             SELECT player, game, size, tile, count(*), 0, max(score), sum(score), sum(moves),
                 sum(played_ms) FROM games GROUP BY player, game, size, tile;
         UPDATE server SET next_player = {players} + 1, next_game = {games} + 1;
         COMMIT;"
    );
    rusqlite::Connection::open(server.store_path())
        .unwrap()
        .execute_batch(&fill)
        .unwrap();
    server
}
