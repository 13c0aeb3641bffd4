//! Presence, watching, talk and the daily board.

use serde_json::json;

use crate::harness::{Bot, Server, assert_has, until};

/// The texts of all that was said to `bot`, up to an announcement that comes after it.
fn heard(server: &Server, bot: &mut Bot) -> Vec<String> {
    server.admin("announce mark");
    until("the announcement comes", || {
        (
            bot.ok("/board"),
            bot.events.iter().any(|event| event["event"] == "announce"),
        )
            .1
    });
    bot.events
        .drain(..)
        .filter(|event| event["from"].is_string())
        .map(|event| event["text"].as_str().unwrap_or("invite").into())
        .collect()
}

#[test]
fn who_lists_the_best_games_first_in_pages_and_no_address() {
    let server = Server::start();
    let mut bots: Vec<Bot> = (0..17).map(|_| server.bot()).collect();
    bots[9].ok("/name ada");
    bots[9].score_some();
    let (first, second) = (
        server.script("/who\n/whois ada\n"),
        server.script("/who 2\n"),
    );
    assert!(
        first.lines().nth(2).unwrap().starts_with("~ada") && first.contains("Page 1 of 2"),
        "{first}"
    );
    assert_eq!(second.matches("playing").count(), 3);
    let listed = bots[0].ok("/who");
    assert_eq!(listed["players"][0]["name"], "ada");
    assert!(
        ![
            first,
            listed.to_string(),
            bots[0].ok("/whois ada").to_string()
        ]
        .concat()
        .contains("127.0")
    );
    let mut person = server.telnet();
    person.wait_for("18 online");
    bots.truncate(1);
    person.wait_for(" 2 online");
    assert_eq!(bots[0].ok("/whois ada")["online"], false);
}

#[test]
fn a_watcher_follows_in_their_own_theme_and_moves_nothing() {
    let server = Server::start();
    let (mut ada, mut watcher) = (server.telnet(), server.telnet());
    ada.press("/name ada\r/new 1\r").wait_for("seed 1");
    watcher
        .press("/set theme mono\r/watch\r")
        .wait_for("WATCHING ~ada");
    ada.wait_for("1 watching");
    ada.press("asd");
    assert_has(watcher.wait_for_number("MOVES", 3), "+-------+");
    watcher.press("wn").wait_for("You are watching. /leave");
    ada.press("n");
    watcher.wait_for("~ada starts again");
    ada.press("\x03");
    watcher.wait_for("~ada has left");
    assert_eq!(watcher.number("MOVES"), Some(0));
}

#[test]
fn a_watcher_that_does_not_read_skips_frames_and_slows_nobody() {
    let server = Server::with("[limits]\ninputs_per_second = 0");
    let (mut ada, mut slow) = (server.bot_named("ada"), server.bot());
    ada.ok("/play 2048 10");
    slow.ok("/watch ada");
    let last = (0..6000)
        .map(|index| ada.ok(&"wasd"[index % 4..][..1]))
        .last()
        .unwrap();
    let frames = std::iter::repeat_with(|| slow.event("watch"))
        .position(|event| event["state"]["moves"] == last["moves"]);
    assert!(frames < Some(4000), "{frames:?}");
}

#[test]
fn messages_arrive_whole_and_controls_do_not() {
    let server = Server::start();
    let [mut ada, mut bob, mut cyd] = ["ada", "bob", "cyd"].map(|name| server.bot_named(name));
    ada.ok("/shout Grüß  dich, 世界 🎲");
    assert_eq!(
        bob.event("shout"),
        json!({"type": "event", "event": "shout", "from": "ada", "text": "Grüß  dich, 世界 🎲"})
    );
    ada.ok("/tell ~BOB a\x1b[31mb\u{85}c\u{202e}d\x07");
    assert_eq!(bob.event("tell")["text"], "abcd");
    bob.ok("/watch ada");
    bob.ok("/say nice");
    assert_eq!(ada.event("say")["from"], "bob");
    assert_eq!(heard(&server, &mut cyd), ["Grüß  dich, 世界 🎲"]);
    ada.refused(&format!("/shout {}", "x".repeat(201)), "too_long");
    ada.refused("/tell nobody hi", "not_found");
    ada.refused("/tell bob", "bad_argument");
    assert!((0..100).any(|_| ada.try_ask("/tell bob hi").unwrap()["code"] == "rate_limited"));
    assert!(!server.log().contains("dich"));
}

#[test]
fn a_message_disturbs_neither_the_board_nor_a_half_typed_line() {
    let server = Server::start();
    let (mut ada, mut keys, mut lines) = (server.bot_named("ada"), server.telnet(), server.nc());
    keys.press("/tell ad").wait_for("> /tell ad");
    lines.emulator.process(b"/tell ad");
    let before = [&keys, &lines].map(|it| (it.text(), it.emulator.screen().cursor_position()));
    ada.ok(&format!("/shout {} end", "界".repeat(90)));
    for (terminal, (text, cursor)) in [keys, lines].iter_mut().zip(before) {
        let after = terminal.wait_for("界 end");
        terminal.wait_until("the cursor is back", |it| {
            it.emulator.screen().cursor_position() == cursor
        });
        assert_eq!(after.matches('界').count(), 90);
        for row in (1..18).chain(22..24) {
            assert_eq!(after.lines().nth(row), text.lines().nth(row));
        }
    }
}

#[test]
fn a_gag_stops_everything_follows_a_new_name_and_is_kept() {
    let mut server = Server::start();
    let (mut ada, mut pest) = (server.account("ada"), server.bot_named("pest"));
    pest.ok("wasd");
    ada.ok("/gag pest");
    server.restart();
    let (mut ada, mut pest) = (server.bot(), server.resume(&pest.code()));
    ada.ok("/login ada ada-secret");
    for line in [
        "/name angel",
        "/tell ada one",
        "/shout two",
        "/watch ada",
        "/say three",
        "/invite ada",
    ] {
        pest.ok(line);
    }
    assert_eq!(heard(&server, &mut ada), [""; 0]);
    ada.ok("/ungag angel");
    pest.ok("/tell ada four");
    assert_eq!(heard(&server, &mut ada), ["four"]);
    ada.ok("/set chat off");
    pest.ok("/shout five");
    pest.refused("/tell ada six", "not_allowed");
    assert_eq!(heard(&server, &mut ada), [""; 0]);
}

#[test]
fn the_operator_decides_who_may_talk() {
    let server = Server::with("chat = \"registered\"");
    let (mut guest, mut owner) = (server.bot(), server.account("ada"));
    assert_has(guest.refused("/shout hi", "not_allowed"), "registered");
    owner.ok("/shout hi");
    server.write_settings("chat = \"off\"");
    server.admin("reload");
    owner.refused("/shout hi", "not_allowed");
}

#[test]
fn the_feed_tells_of_a_new_record() {
    let server = Server::with("[limits]\ninputs_per_second = 0");
    let mut reader = server.telnet();
    for (name, rounds) in [("ada", 60), ("bob", 250)] {
        server.script(format!(
            "/name {name}\n/play 2048 8\n{}\n",
            "wasd".repeat(rounds)
        ));
    }
    reader.wait_for("~bob takes the all-time record in 2048 8x8");
    server.script(format!(
        "/name cyd\n/play 2048 8\n{}",
        ("wasd".repeat(250) + "\n").repeat(4)
    ));
    reader.wait_for("~cyd won 2048 8x8");
}

#[test]
fn the_daily_is_the_same_for_all_across_restarts_and_one_try() {
    let mut server = Server::start();
    let mut ada = server.bot_named("ada");
    let own = ada.ok("wasd")["board"].take();
    let opening = ada.ok("/daily");
    let state = ada.ok(&"wasd".repeat(5));
    for line in ["/new", "/practice", "/hint"] {
        ada.refused(line, "not_allowed");
    }
    server.restart();

    let (mut ada, mut bob) = (server.resume(&ada.code()), server.bot_named("bob"));
    assert_eq!(ada.ok("/daily")["board"], state["board"]);
    assert_eq!(bob.ok("/daily"), opening);
    let end = bob.play_to_the_end();
    assert_eq!(bob.ok("/top daily bots")["you"]["score"], end["score"]);
    assert!(!ada.ok("/top bots").to_string().contains("bob"));
    ada.ok("/leave");
    assert_eq!(ada.ok("/board")["board"], own);

    let elsewhere = Server::start();
    let mut other = elsewhere.bot();
    assert_ne!(other.ok("/daily")["board"], opening["board"]);
}
