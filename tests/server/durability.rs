//! Never losing a game: dropped links, signals, crashes, and a store that is damaged or cannot be written.

use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::sync::Mutex;
use std::time::{Duration, Instant};

use rand::{RngExt, SeedableRng};
use rustix::process::Signal;
use serde_json::Value;

use crate::harness::ssh::fingerprint;
use crate::harness::{Bot, Server, assert_has, connect_from, until};

#[test]
fn a_dropped_link_loses_nothing() {
    let server = Server::start();
    let mut bot = server.bot();
    let (state, code) = (bot.score_some(), bot.code());
    socket2::SockRef::from(bot.stream.get_ref())
        .set_linger(Some(Duration::ZERO))
        .unwrap();
    drop(bot);
    until("the player is out of memory", || {
        server.admin("status")["players_in_memory"] == 0
    });
    assert_eq!(server.resume(&code).ok("/board")["board"], state["board"]);
}

#[test]
fn signals_save_everything_and_say_goodbye() {
    for signal in [Signal::TERM, Signal::INT] {
        let mut server = Server::start();
        let (mut bot, mut person) = (server.bot(), server.telnet());
        let state = bot.score_some();
        person.press("/new 1\rasdw").wait_for("/resume");
        assert_eq!(server.stop(signal), Some(0));
        assert_has(bot.event("bye")["reason"].to_string(), "shutting down");
        assert_has(person.wait_for_the_end(), "shutting down. Goodbye! /resume");
        server.launch(|_| ());
        assert_eq!(
            server.resume(&bot.code()).ok("/board")["board"],
            state["board"]
        );
    }
}

#[test]
fn kill_9_under_load_loses_no_final_score_that_was_shown() {
    let mut server = Server::with("[limits]\ninputs_per_second = 0");
    let mut rng = rand::rngs::ChaCha8Rng::seed_from_u64(9);
    for round in 0..6 {
        let shown: Mutex<Vec<(usize, Value)>> = Mutex::default();
        let bots: Vec<Bot> = (0..4)
            .map(|index| server.bot_named(&format!("r{round}b{index}")))
            .collect();
        std::thread::scope(|scope| {
            for (index, mut bot) in bots.into_iter().enumerate() {
                let shown = &shown;
                scope.spawn(move || {
                    while let Some(mut state) = bot.try_ask("wasdwasd") {
                        if state["over"] == true {
                            shown.lock().unwrap().push((index, state["score"].take()));
                            bot.try_ask("/new");
                        }
                    }
                });
            }
            let games = rng.random_range(1..40);
            until("enough games have ended", || {
                shown.lock().unwrap().len() >= games
            });
            server.stop(Signal::KILL);
        });
        assert_has(server.run("check").1, "all is well");
        server.launch(|_| ());
        let shown = shown.into_inner().unwrap();
        for entry @ (index, score) in &shown {
            let rows = format!(
                "games JOIN players ON player = players.id WHERE name = 'r{round}b{index}' AND status = 'finished' AND score = {score}"
            );
            assert!(
                server.count(&rows) >= shown.iter().filter(|other| *other == entry).count() as u64,
                "{rows}"
            );
        }
    }
}

#[test]
fn kill_9_loses_at_most_five_seconds_of_moves() {
    let mut server = Server::start();
    let mut bot = server.bot();
    bot.ok("/play 2048 8");
    let (start, mut history) = (Instant::now(), Vec::new());
    until("the game is older than what may be lost", || {
        history.push((bot.ok("wasd")["moves"].as_u64(), Instant::now()));
        start.elapsed() > Duration::from_secs(6)
    });
    let killed = Instant::now();
    server.stop(Signal::KILL);
    server.launch(|_| ());
    let (promised, _) = history
        .iter()
        .rfind(|(_, at)| killed - *at > Duration::from_secs(5))
        .unwrap();
    assert!(server.resume(&bot.code()).ok("/board")["moves"].as_u64() >= *promised);
}

#[test]
fn a_visitor_who_never_moved_leaves_nothing_and_the_folder_is_private() {
    let mut server = Server::start();
    server.script("/top\n/name ada\n/set theme mono\n/play threes\n/new\n/daily\n");
    let mode = |name: &str| {
        fs::metadata(server.path(&format!("tilehall-data/{name}")))
            .unwrap()
            .permissions()
            .mode()
            & 0o777
    };
    assert_eq!(
        ["", "tilehall.db", "tilehall.db-wal", "admin.sock"].map(mode),
        [0o700, 0o600, 0o600, 0o600]
    );
    server.stop(Signal::TERM);
    assert_eq!((server.count("players"), server.count("games")), (0, 0));
}

#[test]
fn a_damaged_or_newer_store_is_named_and_left_untouched() {
    let mut server = Server::start();
    server.bot().play_to_the_end();
    server.stop(Signal::TERM);
    let good = fs::read(server.store_path()).unwrap();
    let altered = |statement: &str| {
        fs::write(server.store_path(), &good).unwrap();
        server.sql().execute_batch(statement).unwrap();
        fs::read(server.store_path()).unwrap()
    };
    let mut scribbled = good.clone();
    scribbled[good.len() - 3 * 4096..].fill(0x5a);
    let cases = [
        (b"x".to_vec(), "damaged"),
        (b"not a database\n".repeat(500), "damaged"),
        (good[..good.len() / 2].to_vec(), "damaged"),
        (scribbled, "damaged"),
        (altered("DROP TABLE ratings"), "damaged"),
        (altered("UPDATE players SET name = '!'"), "damaged"),
        (altered("PRAGMA user_version = 99"), "newer release"),
        (altered("PRAGMA application_id = 7"), "another program"),
    ];
    for (bytes, cause) in cases {
        fs::write(server.store_path(), &bytes).unwrap();
        for subcommand in ["serve", "check"] {
            let (code, output) = server.run(subcommand);
            assert!(
                code == 1 && output.contains("tilehall.db") && output.contains(cause),
                "{subcommand}, {cause}: {output}"
            );
            assert!(fs::read(server.store_path()).unwrap() == bytes);
            assert_eq!(
                fs::read_dir(server.path("tilehall-data")).unwrap().count(),
                1
            );
        }
    }
    fs::write(server.store_path(), "").unwrap();
    server.launch(|_| ());
    server.bot().play_to_the_end();
}

#[test]
fn a_second_server_on_the_folder_is_refused() {
    let server = Server::start();
    let (code, output) = server.run("serve");
    assert!(
        code == 1 && output.contains("in use by another"),
        "{output}"
    );
    assert_eq!(server.admin("status")["saving"], true);
}

#[test]
fn while_writes_fail_play_goes_on_and_saving_resumes_by_itself() {
    let mut server = Server::with("[limits]\ninputs_per_second = 0");
    let (mut bot, mut person) = (server.bot_named("ada"), server.telnet());
    server.fill_disk();
    let first = bot.play_to_the_end();
    assert_has(bot.event("notice")["text"].to_string(), "cannot save");
    person.wait_for("NOT SAVING");
    assert_eq!(server.run("admin status").0, 1);
    assert_eq!(
        server.bot().ok("/top bots")["rows"][0]["score"],
        first["score"]
    );

    let before = server.resident_kib();
    (0..20_000).for_each(|round| drop(bot.ok(["wasd", "/new"][round % 2])));
    assert!(server.resident_kib() < before + 2048);
    let (last, code) = (bot.score_some(), bot.code());
    drop(bot);
    let mut back = server.resume(&code);
    assert_eq!(back.ok("/board")["board"], last["board"]);

    server.free_disk();
    person.wait_for("Saving works again");
    assert_eq!(
        (
            server.log().matches("saving fails").count(),
            server.log().matches("saving works again").count()
        ),
        (1, 1)
    );
    server.stop(Signal::KILL);
    server.launch(|_| ());
    let mut back = server.resume(&code);
    assert_eq!(
        (
            back.ok("/board")["board"].take(),
            back.ok("/top bots")["you"]["score"].take()
        ),
        (last["board"].clone(), first["score"].clone())
    );
}

#[test]
fn old_guests_are_pruned_unless_they_lead() {
    let mut server = Server::start();
    for (name, game) in [
        ("leader", ""),
        ("idler", "/practice\n"),
        ("recent", "/practice\n"),
    ] {
        server.script(format!("/name {name}\n{game}{}\n", "wasd".repeat(15)));
    }
    server.script("/name passer\nwasdwasd\n");
    server.account("owner");
    server.stop(Signal::TERM);
    let age = "UPDATE players SET seen_in_hour = -24 * iif(name = 'recent', 89, iif(name = 'passer', 2, 91))";
    server.sql().execute(age, []).unwrap();
    server.launch(|_| ());
    until("two are pruned", || server.count("players") == 3);
    assert_eq!(
        (
            server.count("players WHERE name IN ('leader', 'recent', 'owner')"),
            server.count("games")
        ),
        (3, 3)
    );
    until("their rows are gone", || {
        !server.script("/top\n").contains("passer")
    });
}

/// Every later release must open each of these whole. Add a file for each new version, and change
/// none. Each was made from the one before, by the release that brought its version.
const PINNED_STORES: [&str; 8] = [
    include_str!("stores/version-1.sql"),
    include_str!("stores/version-2.sql"),
    include_str!("stores/version-3.sql"),
    include_str!("stores/version-4.sql"),
    include_str!("stores/version-5.sql"),
    include_str!("stores/version-6.sql"),
    include_str!("stores/version-7.sql"),
    include_str!("stores/version-8.sql"),
];

fn open_pinned(version: usize) -> Server {
    let mut server = Server::stopped("[limits]\nexempt = []");
    fs::create_dir(server.path("tilehall-data")).unwrap();
    server.execute(PINNED_STORES[version - 1]);
    assert_has(server.run("check").1, &format!("ok, version {version}"));
    server.launch(|_| ());
    server
}

/// What the server says of all that version 1's store holds.
fn report_on(server: &Server) -> String {
    let mut ada = server.bot();
    ada.ok("/login ada ada-secret");
    let commands = [
        "/board",
        "/set",
        "/play 2048",
        "/play duo",
        "/undo",
        "/top 2048 bots",
        "/top ratings bots",
        "/stats",
        "/replay 1",
    ];
    let mut report = commands
        .map(|command| format!("{command}\n{}\n", as_version_1_knew(ada.ok(command))))
        .concat();
    let mut guest = server.resume("nc8k-5hcd-hvyp-demy");
    report += &format!(
        "{}\n{}\n{}\n",
        as_version_1_knew(guest.hello.clone()),
        as_version_1_knew(guest.ok("/board")),
        as_version_1_knew(server.admin("bans"))
    );
    report
}

/// Takes out the fields that are newer than the snapshot.
fn as_version_1_knew(mut reply: Value) -> Value {
    const NEWER: [&str; 11] = [
        "legal",
        "puzzles",
        "contests",
        "opening",
        "provisional",
        "blocks",
        "speech",
        "streak",
        "recent",
        "splits",
        "path",
    ];
    let inner: Vec<&mut Value> = match &mut reply {
        Value::Object(fields) => {
            fields.retain(|name, _| !NEWER.contains(&name.as_str()));
            fields.sort_keys();
            fields.values_mut().collect()
        }
        Value::Array(items) => items.iter_mut().collect(),
        _ => Vec::new(),
    };
    for value in inner {
        *value = as_version_1_knew(value.take());
    }
    reply
}

#[test]
fn a_store_of_version_1_opens_whole() {
    let report = report_on(&open_pinned(1));
    insta::assert_snapshot!(report);
}

#[test]
fn a_game_of_version_1_is_listed_reviewed_and_raced() {
    let server = open_pinned(1);
    let mut bot = server.bot();
    let games = bot.ok("/games ada")["games"].take();
    assert!(
        games
            .as_array()
            .unwrap()
            .iter()
            .any(|game| game["id"] == "1"),
        "{games}"
    );
    let replay = bot.ok("/replay 1");
    assert!(
        replay["splits"][0]["moves"].is_u64() && replay["splits"][0]["ms"].is_null(),
        "{replay}"
    );
    assert_eq!(
        bot.ok("/review 1")["moves"],
        replay["moves"].as_str().unwrap().len()
    );
    bot.ok("/race 1");
    until("the leader has a score", || {
        bot.event("race")["standings"][0]["score"] != 0
    });
}

#[test]
fn a_streak_counts_the_dailies_that_version_4_has_stored() {
    let mut server = Server::stopped("");
    fs::create_dir(server.path("tilehall-data")).unwrap();
    server.execute(PINNED_STORES[3]);
    server.execute(
        "WITH ago(days) AS (VALUES (1), (2), (3), (5))
        INSERT INTO games (id, player, game, size, mode, day, bot, struck, score, tile, moves, started_at,
            scored_at, status, held, won, played_ms, origin, rules, seed, tail)
        SELECT 900 + days, (SELECT id FROM players WHERE name = 'dee'), '2048', 4, 'daily',
            unixepoch() / 86400 - days, 0, 0, 0, 2, 1, 0, 0, 'finished', 0, 0, 0, 900 + days, 1, 1, x'00'
        FROM ago;
        UPDATE server SET next_game = 1000;",
    );
    server.launch(|_| ());
    assert_eq!(server.bot().ok("/stats dee")["streak"], 3);
}

#[test]
fn a_store_of_version_2_opens_whole() {
    let server = open_pinned(2);
    assert_has(server.log(), "from version 2: making version 3 of");
    assert_has(server.log(), "the store is upgraded");
    assert_eq!(report_on(&server), report_on(&open_pinned(1)));
    let mut cyd = server.bot();
    cyd.ok("/login cyd cyd-secret");
    assert_eq!(cyd.ok("/top 2048 5 bots")["you"]["score"], 696);
    assert_eq!(cyd.ok("/stats")["games"][0]["played"], 2);
}

/// It was stopped in the middle of an erasure and of a recount, and has a mute on a network.
#[test]
fn a_store_of_version_3_opens_whole_and_its_chores_are_finished() {
    let server = open_pinned(3);
    until("the chores are done", || server.count("chores") == 0);
    assert_eq!(server.count("players WHERE name = ''"), 0);
    let mut cyd = Bot::over(connect_from([127, 0, 0, 9], server.address));
    assert_has(cyd.refused("/shout hi", "not_allowed"), "muted");
    cyd.ok("/login cyd cyd-secret");
    cyd.ok("/shout hi");
    assert_eq!(cyd.ok("/top 2048 5 bots")["you"]["score"], 76);
    assert_eq!(cyd.ok("/stats")["games"][0]["best"], 76);
    server.admin("unmute pest");
    assert_eq!(report_on(&server), report_on(&open_pinned(1)));
}

#[test]
fn a_store_of_version_4_opens_whole_with_its_keys() {
    let server = open_pinned(4);
    assert_eq!(
        server.admin("status")["ssh_host_key"],
        "SHA256:z2YyQFDQmzeYIiKVG9lKSsUw9oFVt7JOJOOVxNRxz7M"
    );
    let keys = server.ssh(1).bot().ok("/sshkeys")["keys"].take();
    assert_eq!(
        [0, 1].map(|index| keys[index]["fingerprint"].clone()),
        [2, 1].map(fingerprint)
    );
    assert_has(server.ssh(3).run("/whoami").1, "~eve");
    server.bot().ok("/login dee dee-secret");
    assert_eq!(report_on(&server), report_on(&open_pinned(1)));
}

#[test]
fn a_store_of_version_5_opens_whole_with_its_splits() {
    let server = open_pinned(5);
    let mut fay = server.bot();
    fay.ok("/login fay fay-secret");
    let splits = fay.ok("/replay")["splits"].take();
    assert!(
        splits
            .as_array()
            .unwrap()
            .iter()
            .all(|it| it["ms"].is_u64()),
        "{splits}"
    );
    assert_eq!(fay.ok("/games")["games"].as_array().unwrap().len(), 2);
    assert_eq!(report_on(&server), report_on(&open_pinned(1)));
}

#[test]
fn a_store_of_version_6_opens_whole_with_a_player_on_a_daily_board() {
    let server = open_pinned(6);
    assert_eq!(server.count("players WHERE daily = 'threes'"), 1);
    server.bot().ok("/login gus gus-secret");
    assert_eq!(report_on(&server), report_on(&open_pinned(1)));
}

#[test]
fn an_upgrade_gives_no_game_an_opening_and_finds_who_has_played_as_a_person() {
    let server = open_pinned(6);
    assert_eq!(server.count("games WHERE opening IS NOT NULL"), 0);
    let people = server.count("players WHERE is_person");
    assert_eq!(
        people,
        server.count(
            "(SELECT DISTINCT player FROM games WHERE NOT bot AND moves > 0 AND mode != 'practice')"
        )
    );
    assert!((1..server.count("players")).contains(&people));
}

#[test]
fn a_store_of_version_7_opens_whole_with_an_opening_and_a_report() {
    let server = open_pinned(7);
    let mut hal = server.bot();
    hal.ok("/login hal hal-secret");
    assert_eq!(hal.ok("/replay")["opening"].as_array().unwrap().len(), 16);
    assert_eq!(
        server.admin("reports")["reports"][0]["lines"][0]["text"],
        "hello"
    );
    assert_eq!(report_on(&server), report_on(&open_pinned(1)));
}

#[test]
fn a_store_of_version_8_opens_whole_with_a_contest_a_review_and_a_puzzle() {
    let server = open_pinned(8);
    // No review would come to this figure, so it shows that the stored one is read.
    server.execute("UPDATE reviews SET findings = json_set(findings, '$.accuracy', 1.5)");
    let mut jo = server.bot();
    jo.ok("/login jo jo-secret-word");
    assert_eq!(jo.ok("/contest league")["standings"][0]["best"], 272);
    let review = jo.ok("/review 31");
    assert_eq!(review["accuracy"], 1.5);
    assert_eq!(review["mistakes"][0]["chances"]["best"], 0.79);
    assert_eq!(jo.ok("/stats")["puzzles"]["tried"], 1);
    assert_eq!(report_on(&server), report_on(&open_pinned(1)));
}

#[test]
fn the_newest_pinned_store_is_of_the_current_version() {
    let current = format!("ok, version {},", PINNED_STORES.len());
    assert_has(Server::start().run("check").1, &current);
}
