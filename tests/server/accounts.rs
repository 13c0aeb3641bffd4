//! Names, resume codes, accounts, statistics and replays.

use rustix::process::Signal;
use serde_json::json;

use crate::harness::{Server, assert_has, until};

#[test]
fn a_code_brings_back_the_name_the_settings_and_every_game() {
    let mut server = Server::start();
    let mut ada = server.bot_named("ada");
    ada.ok("/set keys dvorak");
    let games = [
        "/play 2048",
        "/play 2048 6",
        "/play duo",
        "/daily",
        "/play threes",
    ];
    let boards = games.map(|game| {
        ada.ok(game);
        ada.ok("wasdwasd")["board"].take()
    });
    let code = ada.code();
    server.restart();
    let mut back = server.resume(&code.to_uppercase().replace('-', ""));
    assert_eq!((&back.hello["name"], back.code()), (&json!("ada"), code));
    assert_eq!(
        (
            back.ok("/set")["keys"].take(),
            back.ok("/board")["game"].take()
        ),
        (json!("dvorak"), json!("threes"))
    );
    assert_eq!(games.map(|game| back.ok(game)["board"].take()), boards);
    back.refused("/resume aaaa-aaaa-aaaa-aaaa", "not_found");
    back.refused("/resume short", "bad_argument");
}

#[test]
fn a_person_is_shown_the_code_unasked_and_at_goodbye() {
    let server = Server::start();
    let mut player = server.telnet();
    let screen = player.press("/new 1\rasdw").wait_for("/resume ");
    let code = &screen.split_once("/resume ").unwrap().1[..19];
    let moves = player.press("\x04").wait_for_the_end();
    assert_has(moves, &format!("Goodbye! /resume {code}"));
    assert_eq!(
        server.resume(code).ok("/board")["moves"].as_u64(),
        player.number("MOVES")
    );
}

#[test]
fn a_second_connection_takes_over_and_the_first_is_told() {
    let server = Server::start();
    let mut first = server.bot();
    let board = first.ok("wasd")["board"].take();
    let mut second = server.bot();
    second.ok("wasd");
    assert_eq!(
        second.ok(&format!("/resume {}", first.code()))["left_behind"],
        second.hello["code"]
    );
    assert_has(first.event("bye")["reason"].to_string(), "taken over");
    assert_eq!(first.try_ask("wasd"), None);
    assert_eq!(second.ok("/board")["board"], board);
}

#[test]
fn names_are_one_in_any_case_and_free_while_their_guest_is_away() {
    let server = Server::with("denied_words = [\"troll\"]");
    let (mut first, mut second) = (server.bot_named("Akuli"), server.bot());
    second.refused("/name aKULI", "name_taken");
    second.refused("/register ~Aku11 password", "name_taken");
    second.refused("/name solver", "name_taken");
    assert_has(
        second.refused("/name TR0LL-king", "not_allowed"),
        "not allowed here",
    );
    second.refused("/name 9lives", "bad_argument");
    first.ok("wasd");
    first.ok("/quit");
    second.ok("/name akuli");
    let mut back = server.resume(&first.code());
    assert_ne!(back.hello["name"], "Akuli");
    assert_has(back.event("notice")["text"].to_string(), "Akuli is taken");
}

#[test]
fn registering_keeps_the_games_and_ends_the_code() {
    let mut server = Server::start();
    let mut guest = server.bot();
    let state = guest.score_some();
    guest.refused("/register ada", "bad_argument");
    guest.refused("/register ada tiny", "bad_argument");
    let hello = guest.ok("/register ada Hunter42");
    assert_eq!(
        (&hello["guest"], &hello["code"]),
        (&json!(false), &json!(null))
    );

    server
        .bot()
        .refused(&format!("/resume {}", guest.code()), "not_found");
    guest.refused("/password wrong-one Hunter43", "not_allowed");
    guest.ok("/password Hunter42 Hunter43");
    server.restart();

    let mut back = server.bot();
    back.refused("/name ADA", "name_taken");
    back.refused(&format!("/resume {}", guest.code()), "not_found");
    back.refused("/login ada Hunter42", "not_allowed");
    back.ok("/login ADA Hunter43");
    assert_eq!(back.ok("/board")["board"], state["board"]);
    assert_eq!(back.ok("/top bots")["you"]["guest"], false);
}

#[test]
fn no_password_or_code_is_shown_stored_or_logged() {
    let mut server = Server::stopped("");
    server.launch(|command| {
        command.env("RUST_LOG", "trace");
    });
    let mut guest = server.bot();
    guest.ok("wasd");
    let mut player = server.telnet();
    player.press("/new 1\rasdw").wait_for("/resume ");
    player.press("/register\r").wait_for("Name:");
    player.press("ada\r").wait_for("Choose a password");
    player.press("tiny\r").wait_for("Try again");
    player.press("Hunter42").wait_for("New password: ********");
    player.press("\r").wait_for("You are ada, registered");
    player.wait_until("the dead code is gone", |it| {
        !it.text().contains("/resume ")
    });
    player
        .press("/plain\r/login ada Hunter42")
        .wait_for("/login ada ********");
    player.press("\rHunter42\r/quit\r").wait_for_the_end();
    server.stop(Signal::TERM);
    let store = String::from_utf8_lossy(&std::fs::read(server.store_path()).unwrap()).into_owned();
    assert_has(&store, "$argon2id$");
    for place in [
        store,
        server.log(),
        String::from_utf8_lossy(&player.raw).into(),
    ] {
        assert!(
            [
                "Hunter42".into(),
                guest.code(),
                guest.code().replace('-', "")
            ]
            .iter()
            .all(|secret| !place.contains(secret))
        );
    }
}

#[test]
fn forget_erases_a_player_and_all_that_is_theirs() {
    let mut server = Server::start();
    let mut ada = server.account("adaline");
    ada.play_to_the_end();
    let id = ada.ok("/replay")["id"].as_str().unwrap().to_owned();
    ada.refused("/forget", "bad_argument");
    ada.refused("/forget bob", "bad_argument");
    ada.ok("/forget adaline");
    assert_eq!(
        (
            ada.ok("/whoami")["guest"].take(),
            ada.ok("/top bots")["rows"].take()
        ),
        (json!(true), json!([]))
    );
    ada.refused(&format!("/replay {id}"), "not_found");
    ada.refused("/login adaline adaline-secret", "not_found");
    server.stop(Signal::KILL);
    for file in std::fs::read_dir(server.path("tilehall-data"))
        .unwrap()
        .filter_map(|file| std::fs::read(file.unwrap().path()).ok())
    {
        assert!(!String::from_utf8_lossy(&file).contains("adaline"));
    }
}

#[test]
fn statistics_and_replays_tell_of_finished_games() {
    let server = Server::start();
    let mut ada = server.bot_named("ada");
    ada.score_some();
    let id = ada.ok("/top bots")["you"]["id"]
        .as_str()
        .unwrap()
        .to_owned();
    until("the game in play is saved", || {
        let refusal = ada.try_ask(&format!("/replay {id}")).unwrap();
        assert_eq!(refusal["type"], "error");
        refusal["code"] == "not_allowed"
    });
    let ends = [(); 2].map(|()| (ada.play_to_the_end(), ada.ok("/new")).0);
    let [scores, moves] =
        ["score", "moves"].map(|field| ends.clone().map(|end| end[field].as_u64().unwrap()));
    let stats = server.bot().ok("/stats ~ADA")["games"][0].take();
    assert_eq!(
        [&stats["played"], &stats["best"], &stats["moves"]],
        [2, scores[0].max(scores[1]), moves[0] + moves[1]]
    );
    assert_eq!(stats["mean"], (scores[0] + scores[1]).div_ceil(2));
    assert_has(server.script("/stats ada\n"), "####");

    let replay = ada.ok(&format!("/replay {id}"));
    assert_eq!(
        [&replay["game"], &replay["size"], &replay["rules"]],
        [&json!("2048"), &json!(4), &json!(1)]
    );
    ada.ok(&format!("/new {}", replay["seed"].as_str().unwrap()));
    replay["moves"]
        .as_str()
        .unwrap()
        .as_bytes()
        .chunks(500)
        .for_each(|moves| drop(ada.ok(str::from_utf8(moves).unwrap())));
    assert_eq!(ada.ok("/board")["board"], ends[0]["board"]);

    let mut viewer = server.telnet();
    viewer
        .resize(30, 12)
        .press(format!("/replay {id}\rddda"))
        .wait_for_number("MOVES", 2);
    viewer
        .press("\r")
        .wait_until("it plays by itself", |it| it.number("MOVES") > Some(3));
    viewer
        .press("s".repeat(10))
        .wait_for_number("MOVES", moves[0]);
    viewer.press("/leave\r").wait_for("own game");
    assert_eq!(viewer.number("MOVES"), Some(0));
}

#[test]
fn every_command_works_without_a_data_folder() {
    let mut server = Server::stopped("");
    server.launch(|command| {
        command.arg("--no-data");
    });
    let mut ada = server.account("ada");
    let end = ada.play_to_the_end();
    drop(ada);
    let mut back = server.bot();
    until("ada has left", || back.ok("/who")["online"] == 1);
    back.ok("/login ada ada-secret");
    assert_eq!(
        (
            back.ok("/replay")["score"].take(),
            back.ok("/stats")["games"][0]["played"].take()
        ),
        (end["score"].clone(), json!(1))
    );
    assert!(!server.path("tilehall-data").exists());
}
