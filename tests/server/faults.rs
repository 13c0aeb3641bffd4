//! Hostile and broken clients. Through each fault a bystander plays on, memory stays bounded and the log small.

use std::io::{Read, Write};
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use rand::{Rng, SeedableRng};
use rustix::process::{Resource, Rlimit, Signal, prlimit};

use crate::harness::{Server, assert_has, tool, until};

struct SetOnDrop<'a>(&'a AtomicBool);

impl Drop for SetOnDrop<'_> {
    fn drop(&mut self) {
        self.0.store(true, Ordering::Relaxed);
    }
}

fn endure(server: &Server, growth_mib: u64, fault: impl FnOnce()) {
    let (mut bystander, over) = (server.bot(), AtomicBool::new(false));
    bystander.ok("/play 2048 10");
    let before = server.resident_kib();
    let peak = std::thread::scope(|scope| {
        let playing = scope.spawn(|| {
            let (mut moves, mut peak) = (0, 0);
            while !over.load(Ordering::Relaxed) {
                let now = bystander.ok("wasd")["moves"].as_u64().unwrap();
                assert!(now > moves);
                (moves, peak) = (now, peak.max(server.resident_kib()));
                std::thread::sleep(Duration::from_millis(20));
            }
            peak
        });
        let ends_play = SetOnDrop(&over);
        fault();
        drop(ends_play);
        playing.join().unwrap()
    });
    bystander.ok("/board");
    assert!(
        peak < before + growth_mib * 1024,
        "from {before} KiB to {peak}"
    );
    assert!(server.log().lines().count() < 15, "{}", server.log());
}

fn assert_no_panic(server: &Server) {
    assert_eq!(server.admin("status")["panics"], 0);
}

#[test]
fn endless_lines_subnegotiations_and_noise_are_refused_and_told_why() {
    let server = Server::start();
    endure(&server, 8, || {
        let flood = vec![b'w'; 10 << 20];
        let answer = server.script(&flood);
        assert!(
            answer.matches("line is too long").count() == 1 && answer.contains("256 KiB"),
            "{answer}"
        );
        assert_has(
            server.script([b"\xff\xfa\x18", &flood[..]].concat()),
            "subnegotiation is too long",
        );
        assert_has(
            server.script([b"/top\n\x1b]", &flood[..]].concat()),
            "256 KiB",
        );
        for seed in 0..20 {
            let mut noise = vec![0; 64 << 10];
            rand::rngs::ChaCha8Rng::seed_from_u64(seed).fill_bytes(&mut noise);
            assert_has(server.script(noise), "Goodbye");
        }
    });
    assert_no_panic(&server);
}

#[test]
fn a_client_that_types_and_never_reads_is_dropped_with_its_game_saved() {
    let server = Server::start();
    let mut deaf = server.bot_named("deaf");
    let state = deaf.score_some();
    socket2::SockRef::from(deaf.stream.get_ref())
        .set_recv_buffer_size(4096)
        .unwrap();
    endure(&server, 8, || {
        deaf.stream
            .get_mut()
            .write_all(&b"/help\n".repeat(3000))
            .unwrap();
        let mut watcher = server.bot();
        until("it is dropped", || {
            watcher.ok("/whois deaf")["online"] == false
        });
    });
    assert_eq!(
        server.resume(&deaf.code()).ok("/board")["board"],
        state["board"]
    );
}

#[test]
fn with_more_connections_than_descriptors_newcomers_are_refused_and_saving_goes_on() {
    // Known at the start, and then lowered behind the server's back.
    for (at_start, later) in [(100, 100), (1000, 60)] {
        let mut server = Server::stopped("");
        let mut shell = std::process::Command::new("sh");
        shell.current_dir(&server.folder).arg("-c");
        shell.arg(format!(
            "ulimit -n {at_start}; exec {} --listen 127.0.0.1:0",
            env!("CARGO_BIN_EXE_tilehall")
        ));
        server.spawn(shell);
        prlimit(
            Some(server.pid()),
            Resource::Nofile,
            Rlimit {
                current: Some(later),
                maximum: Some(later),
            },
        )
        .unwrap();
        let mut player = server.bot();
        endure(&server, 8, || {
            let mut crowd: Vec<_> = (0..150).map(|_| server.connect()).collect();
            let mut refusal = String::new();
            let _ = crowd.last_mut().unwrap().read_to_string(&mut refusal);
            assert_has(refusal, "file descriptors");
            let end = player.play_to_the_end();
            assert_eq!(player.ok("/replay")["score"], end["score"]);
        });
        until("it recovers", || server.script("/top\n").contains("Top of"));
    }
}

#[test]
fn thousands_of_connects_resets_and_silences_leak_nothing() {
    let server = Server::with(
        "[limits]\nexempt = []\nconnections_per_address = 0\n[race]\ngrace_seconds = 1",
    );
    let counts = || {
        ["connections", "online", "players_in_memory", "tasks"]
            .map(|key| server.admin("status")[key].take())
    };
    let (before, descriptors) = (counts(), server.descriptors());
    let send_and_reset = |bytes: &[u8]| {
        let mut stream = server.connect();
        stream.write_all(bytes).unwrap();
        socket2::SockRef::from(&stream)
            .set_linger(Some(Duration::ZERO))
            .unwrap();
    };
    endure(&server, 24, || {
        let silent: Vec<_> = (0..200).map(|_| server.connect()).collect();
        for index in 0..3000 {
            send_and_reset([&b""[..], b"/name ghost\n", b"\xff\xfa"][index % 3]);
        }
        drop(silent);
    });
    until("all is given back", || {
        counts() == before && server.descriptors() <= descriptors
    });

    // A racer stays in memory for five minutes, so that they can be told what has ended.
    (0..750).for_each(|_| send_and_reset(b"/race\n"));
    server.script("/top\n");
    until("the races are given back", || {
        let status = server.admin("status");
        status["races"] == 0 && status["tasks"] == before[3] && server.descriptors() <= descriptors
    });
    server.bot_named("ghost");
    assert_has(server.run("check").1, " 1 players");
}

#[test]
fn a_storm_of_resizes_costs_no_memory_and_few_frames() {
    let server = Server::start();
    let mut player = server.telnet();
    endure(&server, 8, || {
        let sizes: [&[u8]; 4] = [
            b"\xff\xff\xff\xff\xff\xff\xff\xff",
            b"\0\x01\0\x01",
            b"\0\0\0\0",
            b"\0\x1e\0\x0c",
        ];
        for size in sizes {
            let frames = player.raw.len();
            player
                .press([b"\xff\xfa\x1f", size, b"\xff\xf0"].concat())
                .wait_until("a frame", |it| it.raw.len() > frames);
        }
        player.press(
            sizes
                .map(|size| [b"\xff\xfa\x1f", size, b"\xff\xf0"].concat())
                .concat()
                .repeat(5000),
        );
        player
            .resize(80, 24)
            .press("/new 1\ra")
            .wait_for("MOVES         1");
    });
    assert!(
        player
            .raw
            .windows(3)
            .filter(|bytes| bytes == b"\x1b[H")
            .count()
            < 200
    );
    assert_no_panic(&server);
}

#[test]
fn a_flood_of_logins_hints_or_tables_holds_up_only_its_senders() {
    let server = Server::start();
    server.account("ada");
    // A password hash takes 19 MiB, on up to four threads.
    endure(&server, 150, || {
        let floods = [
            "/login ada wrong-one\n",
            "/practice\n/hint\n",
            "/top\n/stats ada\n",
        ];
        let mut senders: Vec<_> = (0..30).map(|_| server.bot()).collect();
        for (bot, flood) in senders.iter_mut().zip(floods.iter().cycle()) {
            bot.stream
                .get_mut()
                .write_all(flood.repeat(1000).as_bytes())
                .unwrap();
        }
        // A whole game, with its save, and the owner's login pass while the floods are still waiting.
        let mut other = server.bot();
        other.play_to_the_end();
        other.ok("/login ada ada-secret");
        assert_eq!(server.admin("status")["online"], 32);
    });
}

#[test]
#[cfg(debug_assertions)]
fn a_panic_under_the_lock_ends_one_connection_and_keeps_what_it_changed() {
    let mut server = Server::stopped("");
    server.launch(|command| {
        command
            .env("TILEHALL_TEST_PANIC", "1")
            .env("RUST_BACKTRACE", "0");
    });
    let mut victim = server.bot();
    let moves = victim.score_some()["moves"].as_u64().unwrap();
    endure(&server, 8, || {
        // The server makes one more move, and panics with the lock still held.
        assert_eq!(victim.try_ask("\x1e"), None);
        until("the victim is saved and has left memory", || {
            server.admin("status")["players_in_memory"] == 1
        });
    });
    assert_eq!(server.admin("status")["panics"], 1);
    server.stop(rustix::process::Signal::KILL);
    server.launch(|_| ());
    assert_eq!(
        server.resume(&victim.code()).ok("/board")["moves"],
        moves + 1
    );
}

#[test]
#[cfg(debug_assertions)]
fn a_panic_fails_one_admin_request_and_one_in_the_ticker_still_ends_with_a_save() {
    let mut server = Server::stopped("");
    server.launch(|command| {
        command
            .env("TILEHALL_TEST_PANIC", "ticker")
            .env("RUST_BACKTRACE", "0");
    });
    let mut player = server.bot();
    player.ok("/play 2048 10");
    let mut moves = player.score_some()["moves"].as_u64();
    // The first panic is in this request, and makes the ticker panic when it next comes round.
    let (code, output) = server.run("admin bans");
    assert!(
        code == 1 && output.contains("failed because of a bug"),
        "{output}"
    );
    // Playing to the very end leaves moves that only the last save can have.
    while let Some(state) = player.try_ask("wasd") {
        moves = state["moves"].as_u64().or(moves);
    }
    assert_eq!(server.wait(), Some(1));
    assert_has(server.log(), "a bug has stopped the server");
    server.launch(|_| ());
    let kept = server.resume(&player.code()).ok("/board")["moves"].as_u64();
    assert!(kept >= moves, "{kept:?} of {moves:?}");
}

#[test]
fn a_wall_clock_that_steps_fires_no_timer_and_loses_no_score() {
    let Some(library) = tool("faketime/libfaketimeMT.so.1") else {
        return;
    };
    let mut server = Server::stopped("[race]\nlobby_seconds = 0\ncountdown_seconds = 0");
    let (file, draft) = (server.path("clock"), server.path("clock.new"));
    let set_clock = |offset: &str| {
        std::fs::write(&draft, offset)
            .and_then(|()| std::fs::rename(&draft, &file))
            .unwrap()
    };
    set_clock("+0");
    server.launch(|command| {
        command
            .env("LD_PRELOAD", library)
            .env("FAKETIME_TIMESTAMP_FILE", &file);
        command
            .env("FAKETIME_NO_CACHE", "1")
            .env("FAKETIME_DONT_FAKE_MONOTONIC", "1")
            .env("FAKETIME_FORCE_MONOTONIC_FIX", "0");
    });
    let (mut racer, mut scores) = (server.bot(), Vec::new());
    racer.ok("/race");
    endure(&server, 8, || {
        for offset in ["+0", "+400d", "-400d", "+0"] {
            set_clock(offset);
            let mut player = server.bot();
            scores.push(player.play_to_the_end()["score"].take());
            let today = player.ok("/top today bots");
            assert_eq!(today["you"]["score"], *scores.last().unwrap(), "{offset}");
            assert!(
                offset != "+0"
                    || today
                        .to_string()
                        .contains(&format!("\"score\":{}", scores[0])),
                "{today}"
            );
            assert_eq!(racer.ok("w")["mode"], "race");
        }
    });
    assert!(
        racer
            .events
            .iter()
            .all(|event| event["event"] != "race_end")
    );
    server.restart();
    let table = server.admin("top bots")["rows"].take();
    assert!(
        scores.iter().all(|score| table
            .as_array()
            .unwrap()
            .iter()
            .any(|row| row["score"] == *score)),
        "{table}"
    );
}

#[test]
fn a_start_with_the_clock_a_year_ahead_erases_no_guest_and_no_ban() {
    let Some(library) = tool("faketime/libfaketimeMT.so.1") else {
        return;
    };
    let mut server = Server::start();
    let mut guest = server.bot();
    let board = guest.ok("wasd")["board"].take();
    server.script("/name stale\nwasd\n");
    server.admin("ban 192.0.2.1 7d");
    server.stop(Signal::TERM);
    server.execute("UPDATE players SET seen_in_hour = -48 WHERE name = 'stale'");
    server.launch(|command| {
        command
            .env("LD_PRELOAD", library)
            .env("FAKETIME", "+365d")
            .env("FAKETIME_DONT_FAKE_MONOTONIC", "1")
            .env("FAKETIME_FORCE_MONOTONIC_FIX", "0");
    });
    until("the guests have been pruned", || {
        server.count("players WHERE name = 'stale'") == 0
    });
    server.admin("ban 192.0.2.2");
    server.restart();
    assert_eq!(server.resume(&guest.code()).ok("/board")["board"], board);
    assert_has(server.admin("bans").to_string(), "192.0.2.1");
}
