//! The bot protocol. These shapes are promised: a field may be added, and none removed or changed.

use std::io::Write;

use serde_json::{Value, json};

use crate::harness::{Server, assert_has, output_of};

#[path = "../../examples/bot.rs"]
#[expect(dead_code, reason = "its main")]
mod example;

#[track_caller]
fn assert_fields(actual: &Value, promised: Value) {
    for (key, value) in promised.as_object().unwrap() {
        assert_eq!(actual.get(key), Some(value), "{key} in {actual}");
    }
}

#[test]
fn the_promised_shapes() {
    let server = Server::start();
    let mut bot = server.bot_named("ada");
    assert_fields(
        &bot.hello,
        json!({"type": "hello", "protocol": 1, "name": "ada", "guest": true}),
    );
    assert_eq!(
        bot.code().split('-').map(str::len).collect::<Vec<_>>(),
        [4; 4]
    );
    let opening = json!({"type": "state", "game": "2048", "size": 4, "score": 0, "moves": 0, "moved": false, "gained": 0,
        "spawned": null, "next": null, "won": false, "over": false, "ranked": true, "mode": "solo"});
    assert_fields(&bot.ok("/board"), opening);

    bot.ok("/new 18446744073709551615");
    bot.ok("/setup 2,2,4,0/0,0,0,0/0,0,0,0/0,0,0,0");
    let state = bot.ok("aa");
    assert_fields(
        &state,
        json!({"score": 12, "moves": 2, "moved": true, "gained": 12, "ranked": false, "mode": "practice"}),
    );
    assert_eq!(
        state["board"][state["spawned"]["index"].as_u64().unwrap() as usize],
        state["spawned"]["value"]
    );

    assert_fields(
        &bot.ok("/top threes week"),
        json!({"type": "top", "game": "threes", "size": 4, "period": "week", "rows": [], "you": null}),
    );
    assert_fields(
        &bot.ok("/set keys azerty"),
        json!({"type": "settings", "keys": "azerty", "theme": "color", "win": "pause"}),
    );
    assert_eq!(bot.ok("wa")["type"], "state", "JSON always uses wasd");
    assert_fields(
        &bot.try_ask("/tpo").unwrap(),
        json!({"type": "error", "code": "unknown_command", "message": "No command /tpo. Did you mean /top?"}),
    );
    bot.refused("/new 18446744073709551616", "bad_argument");
    bot.refused("/set theme pink", "bad_argument");
    bot.refused(&"w".repeat(1025), "too_long");
}

#[test]
fn a_move_in_a_finished_game_is_a_state_that_did_not_move() {
    let server = Server::start();
    let mut bot = server.bot();
    let end = bot.play_to_the_end();
    assert_eq!(bot.ok("wasd"), end);
}

#[test]
fn each_line_gets_one_reply_in_order_and_nothing_else() {
    let lines = [
        "/json",
        "/practice",
        "/hint",
        "/stats",
        "",
        "w",
        "/whois nobody",
        "/json",
        "/rules",
        "/who",
        "/quit",
    ];
    let output = Server::start().script(lines.join("\r\n"));
    assert!(output.bytes().all(|byte| byte == b'\n' || byte >= b' '));
    let types: Vec<_> = output
        .lines()
        .map(|line| serde_json::from_str::<Value>(line).unwrap()["type"].take())
        .collect();
    assert_eq!(
        types,
        [
            "hello", "state", "hint", "stats", "state", "error", "hello", "help", "who", "bye"
        ]
    );
}

#[test]
fn a_slow_bot_is_answered_on_a_fresh_line_and_never_asked() {
    let server = Server::start();
    let mut slow = server.nc();
    slow.press("/json\n").wait_for("hello");
    let start = slow.raw.windows(2).position(|pair| pair == b"\n{").unwrap();
    slow.press(b"\xff\xfd\x01\xff\xfd\x06wasd\n/new\n/quit\n")
        .wait_for_the_end();
    // Only what speaks telnet is answered in it.
    let output = String::from_utf8_lossy(&slow.raw[start + 1..]).replacen(
        "\u{fffd}\u{fffd}\x01\u{fffd}\u{fffd}\x06",
        "",
        1,
    );
    assert!(output.is_ascii(), "{output:?}");
    assert!(
        output.lines().count() == 4 && !output.contains(['\r', '\x1b']),
        "{output:?}"
    );
    assert_has(output.lines().nth(2).unwrap(), "\"moves\":0");
}

#[test]
fn a_bot_that_sends_far_ahead_loses_nothing() {
    let server = Server::with("[limits]\ninputs_per_second = 0");
    let bot = server.bot();
    let mut writer = bot.stream.get_ref().try_clone().unwrap();
    std::thread::spawn(move || {
        writer
            .write_all(&[&b"/rules\n".repeat(5000)[..], b"/quit\n"].concat())
            .unwrap()
    });
    assert_eq!(
        std::io::BufRead::lines(bot.stream)
            .map(Result::unwrap)
            .count(),
        5001
    );
}

#[test]
fn the_example_bot_plays_and_the_protocol_page_shows_it() {
    let server = Server::start();
    assert_has(
        example::play(&server.address.to_string()).unwrap(),
        "rank 1",
    );
    let source = include_str!("../../examples/bot.rs");
    assert_has(
        include_str!("../../docs/protocol.md"),
        &source[source.find("pub fn play").unwrap()..],
    );
}

#[test]
fn the_python_example_plays_a_game() {
    let Some(python) = crate::harness::tool("python3") else {
        return;
    };
    let server = Server::start();
    let output = output_of(
        std::process::Command::new(python)
            .arg(concat!(env!("CARGO_MANIFEST_DIR"), "/examples/bot.py"))
            .arg(server.address.to_string()),
    );
    let best = server.bot().ok("/top bots")["rows"][0].take();
    let expected = format!(
        "scored {} in {} moves, rank 1\n",
        best["score"], best["moves"]
    );
    assert_eq!(
        String::from_utf8_lossy(&output.stdout),
        expected,
        "{output:?}"
    );
}
