//! `tilehall admin`.

use std::fs;

use rustix::process::Signal;
use serde_json::json;

use crate::harness::{Server, assert_has, until};

const NOBODY_EXEMPT: &str = "[limits]\nexempt = []";

#[test]
fn it_shows_the_server_in_text_and_json() {
    let server = Server::start();
    let mut ada = server.bot_named("ada");
    let end = ada.play_to_the_end();
    assert_eq!(
        server.admin("top 2048 week bots --limit 1")["rows"][0]["score"],
        end["score"]
    );
    assert_eq!(server.admin("who")["players"][0]["address"], "127.0.0.1");
    assert_eq!(server.admin("status")["games"], 1);
    for (command, part) in [
        ("top bots", " 1 ~ada"),
        ("who", "127.0.0.1"),
        ("status", "online"),
        ("bans", "No bans"),
    ] {
        assert_has(server.run(&format!("admin {command}")).1, part);
    }
    server.admin("announce back in five");
    assert_eq!(ada.event("announce")["text"], "back in five");
    server.admin("kick ADA");
    assert_has(ada.event("bye")["reason"].to_string(), "kicked");
    assert_has(server.log(), "admin: kick \"ADA\"");
    assert_eq!(
        [
            "kick ada",
            "strike 999",
            "unban ada",
            "ban 1.2.3.4/33",
            "mute ada soon"
        ]
        .map(|it| server.run(&format!("admin {it}")).0),
        [1, 1, 1, 2, 2]
    );
    server.bot().refused("/ban ada", "unknown_command");
}

#[test]
fn with_no_server_it_says_so_and_a_stale_socket_or_long_path_stops_nothing() {
    let mut server = Server::stopped(&format!("data = \"{}\"", "a-long-folder-name/".repeat(12)));
    assert_has(server.run("admin status").1, "no server is running");
    server.launch(|_| ());
    server.stop(Signal::KILL);
    assert_has(server.run("admin status").1, "no server is running");
    server.launch(|_| ());
    assert_eq!(server.admin("status")["online"], 0);
}

#[test]
fn bans_and_mutes_outlast_a_restart() {
    let mut server = Server::with(NOBODY_EXEMPT);
    let (mut ada, mut bob) = (server.account("ada"), server.bot_named("bob"));
    server.admin("ban ada");
    server.admin("mute bob 1h");
    assert_has(ada.event("bye")["reason"].to_string(), "banned");
    server.admin("ban 127.0.0.0/24 7d");
    bob.event("bye");
    server.restart();

    assert_has(server.script("/top\n"), "banned");
    assert_eq!(server.admin("bans")["bans"].as_array().unwrap().len(), 2);
    server.admin("unban 127.0.0.0/24");
    let mut bob = server.resume(&bob.code());
    bob.ok("/name robert");
    assert_has(bob.refused("/shout hi", "not_allowed"), "muted");
    assert_has(
        bob.refused("/login ada ada-secret", "not_allowed"),
        "banned",
    );
    server.admin("unmute robert");
    server.admin("unban ada");
    bob.ok("/shout hi");
    bob.ok("/login ada ada-secret");
}

#[test]
fn banning_a_guest_bans_their_address_until_it_runs_out_and_spares_the_exempt() {
    let server = Server::with(NOBODY_EXEMPT);
    let mut pest = server.bot_named("pest");
    assert_has(server.admin("ban pest 1h").to_string(), "127.0.0.1/32");
    let term = "for 1 hour, until 2";
    assert_has(pest.event("bye")["reason"].to_string(), term);
    assert_has(server.log(), &format!("ban \"pest\" {term}"));
    let refusal = server.script("/top\n");
    assert_has(&refusal, "Refused: your address is banned for ");
    assert_has(refusal, ", until 2");

    server.admin("ban 127.0.0.1 1s");
    server.admin("unban pest");
    until("the ban runs out", || {
        server.script("/top\n").contains("Top of")
    });
    server.admin("ban 127.0.0.1");
    assert_has(server.script("/top\n"), "banned for good");
    server.write_settings("");
    server.admin("reload");
    server.bot().ok("/top");
}

#[test]
fn one_rename_clears_a_name_from_every_list() {
    let mut server = Server::start();
    for name in ["Rude", "rude"] {
        server.script(format!("/name {name}\n{}\n", "wasd".repeat(8)));
    }
    let (mut online, _other) = (server.account("RUDE"), server.bot_named("taken"));
    online.score_some();
    assert_has(server.run("admin rename rude taken").1, "taken");
    assert_eq!(server.admin("rename rude polite")["renamed"], 3);
    assert_eq!(online.ok("/whoami")["name"], "polite");
    for _ in 0..2 {
        let lists = server
            .script("/top\n/top bots\n/who\n/whois polite\n")
            .to_lowercase();
        assert!(
            !lists.contains("rude") && lists.matches("polite").count() >= 4,
            "{lists}"
        );
        server.restart();
    }
    server.bot().ok("/login polite RUDE-secret");
}

#[test]
fn a_rename_to_a_look_alike_reaches_every_bearer() {
    let mut server = Server::start();
    server.script("/name rude\nwasdwasd\n");
    server.stop(Signal::TERM);
    server.execute(
        "WITH RECURSIVE n(i) AS (SELECT 2 UNION ALL SELECT i + 1 FROM n WHERE i < 250)
         INSERT INTO players (id, name, name_key, settings, gags, game, size, moves, seen_at)
             SELECT i, name, name_key, settings, gags, game, size, moves, seen_at
             FROM n, players WHERE id = 1;
         UPDATE server SET next_player = 251",
    );
    server.launch(|_| ());
    assert_eq!(server.admin("rename rude RUDE")["renamed"], 250);
    assert_eq!(server.count("players WHERE name = 'RUDE'"), 250);
}

#[test]
fn an_action_that_is_not_saved_says_so_and_exits_1() {
    let actions = [
        "reset-password ada",
        "strike 1",
        "ban ada",
        "ban 192.0.2.1",
        "mute ada",
        "unban 192.0.2.9",
        "unmute bob",
        "rename ada eve",
    ];
    let mut server = Server::start();
    let score = server.account("ada").score_some()["score"].take();
    server.account("bob");
    server.admin("ban 192.0.2.9");
    server.admin("mute bob");
    let bans = server.admin("bans");
    for action in actions {
        // So that the action is the first to meet the full disk.
        until("all is saved", || {
            server.admin("status")["players_in_memory"] == 0
        });
        server.fill_disk();
        let (code, output) = server.run(&format!("admin {action}"));
        assert!(
            code == 1 && output.contains("not saved"),
            "{action}: {output}"
        );
        let word = action.split(' ').next().unwrap();
        let is_failure =
            |line: &str| line.contains(&format!("admin: {word} ")) && line.contains(" failed: ");
        assert!(server.log().lines().any(is_failure), "{}", server.log());

        server.free_disk();
        until("saving works", || server.run("admin status").0 == 0);
        server.restart();
        assert_eq!(server.admin("bans"), bans, "{action}");
        assert_eq!(server.admin("top bots")["rows"][0]["score"], score);
        server.bot().ok("/login ada ada-secret");
    }
}

#[test]
fn a_password_that_the_store_rejects_is_not_handed_out() {
    let mut server = Server::start();
    let _ada = server.account("ada");
    server.reject("DELETE ON ways_in");
    assert_has(server.run("admin reset-password ada").1, "old one stays");
    server.restart();
    server.bot().ok("/login ada ada-secret");
}

#[test]
fn a_request_that_is_too_long_gets_a_short_answer_that_says_so() {
    let server = Server::start();
    let table = [
        (
            "announce",
            20_000,
            2,
            "at most 200 characters. This one has 20000",
        ),
        ("unban", 20_000, 2, "too long"),
        ("unban", 10_000, 1, "is not banned"),
    ];
    for (action, length, wanted_code, cause) in table {
        let (code, output) = server.run(&format!("admin {action} {}", "x".repeat(length)));
        assert!(code == wanted_code && output.len() < 700, "{output}");
        assert_has(output, cause);
    }
    assert!(server.log().len() < 2000);
}

#[test]
fn a_struck_score_gives_way_to_the_next_best_and_stays_away() {
    let mut server = Server::start();
    let mut ada = server.bot();
    let honest = ada.score_some();
    ada.ok("/new");
    ada.ok(&"wasd".repeat(15));
    server.admin(&format!(
        "strike {}",
        ada.ok("/top bots")["you"]["id"].as_str().unwrap()
    ));
    ada.play_to_the_end();
    for _ in 0..2 {
        assert_eq!(
            server.admin("top bots")["rows"][0]["score"],
            honest["score"]
        );
        server.restart();
    }
}

#[test]
fn a_reset_password_is_told_to_the_operator_and_not_the_log() {
    let mut server = Server::start();
    server.account("ada");
    server.restart();
    let password = server.admin("reset-password ada")["password"]
        .as_str()
        .unwrap()
        .to_owned();
    let mut ada = server.bot();
    ada.refused("/login ada ada-secret", "not_allowed");
    ada.ok(&format!("/login ada {password}"));
    assert!(server.log().contains("admin: reset-password") && !server.log().contains(&password));
}

#[test]
fn a_backup_made_while_people_play_restores() {
    let mut server = Server::with("[limits]\ninputs_per_second = 0");
    let (mut ada, mut busy) = (server.bot(), server.bot());
    let state = ada.score_some();
    std::thread::scope(|scope| {
        scope.spawn(move || {
            while busy
                .try_ask(&"wasd".repeat(50))
                .and(busy.try_ask("/new"))
                .is_some()
            {}
        });
        until("games are being saved", || {
            server.admin("status")["games"] != 0
        });
        server.admin("backup copy.db");
        assert_has(server.run("admin backup copy.db").1, "exists");
        let log = server.log();
        for ending in ["\n", " failed: "] {
            let line = format!("admin: backup \"copy.db\"{ending}");
            assert_eq!(log.matches(&line).count(), 1, "{log}");
        }
        ada.ok("wasdwasd");
        server.stop(Signal::TERM);
    });
    fs::remove_file(server.store_path()).unwrap();
    fs::copy(server.path("copy.db"), server.store_path()).unwrap();
    assert_has(server.run("check").1, "all is well");
    server.launch(|_| ());
    assert_eq!(
        server.resume(&ada.code()).ok("/board")["board"],
        state["board"]
    );
}

#[test]
fn a_reload_is_whole_or_nothing_and_drops_nobody() {
    let server = Server::start();
    let mut ada = server.bot();
    server.write_settings("chat = \"off\"\n[race]\ngoal = 3");
    assert_has(server.run("admin status").1, "race.goal");
    // With --data the admin command does not read the file, so it reaches the server.
    assert_has(
        server.run("--data tilehall-data admin reload").1,
        "race.goal",
    );
    assert_eq!(server.admin("--data tilehall-data status")["online"], 1);
    server.signal(Signal::HUP);
    until("the log has both refusals", || {
        server.log().matches("the old settings stay: ").count() == 2
    });
    ada.ok("/shout still on");

    server.write_settings("chat = \"off\"\nmetrics = \"127.0.0.1:0\"");
    server.signal(Signal::HUP);
    until("it is reloaded", || {
        server.log().contains("need a restart: metrics")
    });
    ada.refused("/shout off now", "not_allowed");
    assert_eq!(server.admin("reload")["needs_restart"], json!(["metrics"]));
}
