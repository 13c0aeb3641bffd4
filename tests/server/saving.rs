//! Nothing holds up saving for others: not long work, a change that fails, or a damaged game.

use std::fs;

use rustix::process::Signal;
use serde_json::json;

use crate::harness::{Bot, Server, assert_has, until};

fn log_in(server: &Server, name: &str) -> Bot {
    let mut bot = server.bot();
    bot.ok(&format!("/login {name} {name}-secret"));
    bot
}

#[test]
fn a_long_erasure_holds_up_no_save_and_goes_on_after_a_restart() {
    let mut server = Server::with_veteran("", 100_000);
    let is_gone = |server: &Server| {
        let mut visitor = server.bot();
        visitor.refused("/login veteran veteran-secret", "not_found");
        visitor.refused("/replay 100100", "not_found");
        assert!(!visitor.ok("/top bots").to_string().contains("100100"));
    };
    let mut bystander = server.bot();
    log_in(&server, "veteran").ok("/forget veteran");
    is_gone(&server);
    let state = bystander.score_some();
    assert_eq!(server.stop(Signal::TERM), Some(0), "{}", server.log());
    assert!(server.count("games WHERE player = 1") > 0);
    assert_has(server.run("check").1, " 1 players, 1 games");

    server.launch(|_| ());
    is_gone(&server);
    let mut bystander = server.resume(&bystander.code());
    assert_eq!(bystander.ok("/board")["board"], state["board"]);
    until("it is finished", || server.count("chores") == 0);
    assert_eq!(server.count("games WHERE player = 1"), 0);
    assert_eq!(server.count("players WHERE id = 1"), 0);
}

#[test]
fn a_strike_is_answered_once_the_next_best_of_many_games_is_found() {
    let server = Server::with_veteran("", 10_000);
    let mut visitor = server.bot();
    server.admin("strike 10100");
    assert_eq!(visitor.ok("/top bots")["rows"][0]["score"], 10_099);
    let stats = visitor.ok("/stats veteran")["games"][0].take();
    assert_eq!([&stats["played"], &stats["best"]], [9999, 10_099]);
}

#[test]
fn a_new_game_after_a_finished_one_is_saved_before_it_has_a_move() {
    let mut server = Server::start();
    // Only a browser's states have the game's id.
    let mut tab = server.tab();
    tab.play_to_the_end();
    let state = tab.ok("/new");
    let id = state["id"].as_str().unwrap();
    until("it is saved", || {
        server.count(&format!("games WHERE id = {id} AND held AND moves = 0")) == 1
    });
    server.stop(Signal::KILL);
    server.launch(|_| ());
    let restored = server.tab_with(&tab.cookie).ok("/board");
    assert_eq!(restored["id"], id);
    assert_eq!(restored["board"], state["board"]);
    assert_eq!(
        server.count("games WHERE NOT held AND status = 'finished'"),
        1
    );
}

#[test]
fn a_chore_that_fails_holds_up_no_other() {
    let server = Server::with_veteran("", 10);
    server.reject("DELETE ON games WHEN old.player = 1");
    log_in(&server, "veteran").ok("/forget veteran");
    let mut other = server.bot_named("other");
    other.play_to_the_end();
    other.ok("/forget other");
    until("only the first is left", || server.count("players") == 1);
    let log = server.log();
    assert_eq!(
        log.matches("cannot erase the games of player 1").count(),
        1,
        "{log}"
    );
}

#[test]
fn a_game_that_the_store_rejects_harms_no_other_and_is_saved_whole_in_the_end() {
    let mut server = Server::start();
    server.reject("INSERT ON games WHEN new.size = 8");
    let mut ada = server.account("ada");
    ada.ok("/play 2048 8");
    // Each of these saves carries whole chunks that the next does not.
    for file in ["first.db", "second.db"] {
        ada.ok(&"wasd".repeat(50));
        assert_eq!(server.admin(&format!("backup {file}"))["complete"], false);
    }
    assert_has(ada.event("notice")["text"].to_string(), "cannot be saved");
    let state = ada.ok("/board");
    assert_eq!(
        server
            .log()
            .matches("of player 1 cannot be saved: a test")
            .count(),
        1
    );

    let mut bob = server.bot();
    bob.play_to_the_end();
    ada.ok("/play threes");
    ada.play_to_the_end();
    assert_eq!(server.count("games WHERE status = 'finished'"), 2);
    assert!(bob.events.is_empty(), "{:?}", bob.events);
    assert_eq!(server.admin("status")["saving"], true);

    drop(ada);
    let mut ada = log_in(&server, "ada");
    assert_has(ada.event("notice")["text"].to_string(), "cannot be saved");
    server.stop_rejecting();
    assert_has(ada.event("notice")["text"].to_string(), "saved again");
    server.stop(Signal::KILL);
    server.launch(|_| ());
    assert_eq!(
        log_in(&server, "ada").ok("/play 2048 8")["board"],
        state["board"]
    );
}

#[test]
fn what_is_still_rejected_is_not_reported_as_saved() {
    let mut server = Server::start();
    let mut ada = server.account("ada");
    server.reject("DELETE ON ways_in");
    ada.ok("/forget ada");
    assert_has(ada.event("notice")["text"].to_string(), "will be undone");
    assert_eq!(server.stop(Signal::TERM), Some(1));
    assert_has(server.log(), "the store rejects the erasure of player 1");
}

#[test]
fn a_game_that_cannot_be_read_is_set_aside_and_the_account_opens() {
    let mut server = Server::start();
    for (name, damage) in [("ada", "tail = x'ff'"), ("bob", "rules = 99")] {
        let mut player = server.account(name);
        player.ok("/play threes");
        let sound = player.score_some();
        player.ok("/play 2048");
        player.score_some();
        let id = player.ok("/top 2048 bots")["you"]["id"].take();
        let id = id.as_str().unwrap();
        server.stop(Signal::TERM);
        server.execute(&format!("UPDATE games SET {damage} WHERE id = {id}"));

        server.launch(|_| ());
        let mut player = log_in(&server, name);
        let told = format!("game {id} cannot be read");
        assert_has(player.event("notice")["text"].to_string(), &told);
        assert_has(server.log(), &format!("game {id} of player"));
        assert_eq!(player.ok("/board")["moves"], 0);
        assert_eq!(player.ok("/play threes")["board"], sound["board"]);

        server.restart();
        log_in(&server, name);
        assert!(!server.log().contains("set aside"));
        assert_eq!(
            server.count(&format!("games WHERE id = {id} AND {damage}")),
            1
        );
    }
}

#[test]
fn a_linked_store_behaves_as_a_plain_file() {
    let mut server = Server::stopped("");
    for folder in ["tilehall-data", "second"] {
        fs::create_dir(server.path(folder)).unwrap();
        let link = server.path(folder).join("tilehall.db");
        std::os::unix::fs::symlink(server.path("elsewhere.sqlite"), link).unwrap();
    }
    server.launch(|_| ());
    server.account("ada");
    server.admin("backup copy.db");
    let copy = rusqlite::Connection::open(server.path("copy.db")).unwrap();
    let name = copy.query_row("SELECT name FROM players", [], |row| row.get(0));
    assert_eq!(name, Ok(String::from("ada")));
    assert_has(server.run("--data second serve").1, "in use by another");

    server.stop(Signal::KILL);
    server.launch(|_| ());
    server.account("bob");
    server.restart();
    for name in ["ada", "bob"] {
        assert_eq!(log_in(&server, name).ok("/whoami")["name"], json!(name));
    }
}

#[test]
fn practice_shows_no_tile_until_the_store_knows_that_the_game_is_unranked() {
    let mut server = Server::start();
    let mut ada = server.account("ada");
    let ranked = ada.score_some();
    server.restart();
    let mut ada = log_in(&server, "ada");
    server.admin("status");
    server.fill_disk();
    // This may be the first write to fail, and then it cannot be refused beforehand.
    ada.try_ask("/practice");
    if ada.ok("/board")["mode"] == "practice" {
        for line in ["w", "a", "/hint", "/place", "/undo"] {
            ada.refused(line, "unavailable");
        }
    }
    server.stop(Signal::KILL);
    server.launch(|_| ());

    let mut ada = log_in(&server, "ada");
    assert_eq!(ada.ok("/board")["board"], ranked["board"]);
    server.reject("UPDATE ON games");
    assert_eq!(ada.ok("/practice")["mode"], "practice");
    for line in ["w", "a", "/hint", "/place", "/undo"] {
        ada.refused(line, "unavailable");
    }
    ada.ok("/play threes");
    assert_has(ada.refused("/practice", "unavailable"), "stays ranked");
    ada.ok("/play 2048");
    server.stop_rejecting();
    until("practice begins", || {
        ada.try_ask("wasd").unwrap()["moved"] == true
    });
}

#[test]
fn a_daily_that_cannot_be_read_gives_no_second_try() {
    let mut server = Server::start();
    let mut ada = server.account("ada");
    ada.ok("/daily");
    ada.score_some();
    server.stop(Signal::TERM);
    server.execute("UPDATE games SET tail = x'09' WHERE mode = 'daily'");
    server.launch(|_| ());
    let mut ada = log_in(&server, "ada");
    assert_has(ada.refused("/daily", "not_allowed"), "had your try");
    assert_eq!(ada.ok("/daily threes")["mode"], "daily");
}

#[test]
fn a_rename_that_is_not_saved_does_not_happen() {
    let server = Server::start();
    let mut ada = server.account("ada");
    ada.score_some();
    server.reject("UPDATE OF name ON players");
    let (code, output) = server.run("admin rename ada eve");
    assert_eq!(code, 1, "{output}");
    assert_eq!(ada.ok("/whoami")["name"], "ada");
    assert_eq!(ada.ok("/top bots")["you"]["name"], "ada");
    assert!(!format!("{:?}", ada.events).contains("renamed"));
    server.stop_rejecting();
    assert_eq!(server.admin("rename ada bob")["renamed"], 1);
    assert_eq!(ada.ok("/whoami")["name"], "bob");
}
