//! Races and ratings. Their clocks are tested beside the session, where time is moved by hand.

use rustix::process::Signal;
use serde_json::{Value, json};

use crate::harness::{Bot, Server, assert_has, until};

const QUICK: &str = "[race]\ngoal = 16\nlobby_seconds = 2\ncountdown_seconds = 0";

fn race_in_lobby(bots: &mut [Bot]) {
    bots.iter_mut().for_each(|bot| drop(bot.ok("/race")));
    bots.iter_mut()
        .for_each(|bot| drop(bot.event("race_start")));
}

/// Plays until the race is over, and returns its end.
fn win(bot: &mut Bot) -> Value {
    until("a move is refused", || {
        bot.try_ask("wasd").unwrap()["type"] != "state"
    });
    bot.event("race_end")
}

fn ratings(server: &Server) -> Vec<(String, u64, u64)> {
    let row = |row: &Value| {
        (
            row["name"].as_str().unwrap().into(),
            row["rating"].as_u64().unwrap(),
            row["races"].as_u64().unwrap(),
        )
    };
    server.bot().ok("/top ratings bots")["rows"]
        .as_array()
        .unwrap()
        .iter()
        .map(row)
        .collect()
}

#[test]
fn the_first_to_the_goal_wins_and_ratings_follow() {
    let mut server = Server::with(QUICK);
    let mut bots = [
        server.account("ada"),
        server.account("bob"),
        server.bot_named("guest"),
    ];
    let own = bots[0].ok("wasd")["board"].take();
    race_in_lobby(&mut bots);
    let [ada, bob, _] = &mut bots;
    for line in crate::practice::COMMANDS.into_iter().chain([
        "/practice",
        "/new",
        "/play duo",
        "/daily",
        "/watch bob",
        "/plain",
        "/race",
    ]) {
        ada.refused(line, "not_allowed");
    }
    let end = win(ada);
    assert_eq!(
        (
            &end["standings"][0]["name"],
            &end["standings"][0]["bot"],
            &end["rated"]
        ),
        (&json!("ada"), &json!(true), &json!(true))
    );
    assert_eq!(bob.event("race_end"), end);
    assert_eq!(ada.ok("/replay")["score"], end["standings"][0]["score"]);
    ada.ok("/leave");
    assert_eq!(ada.ok("/board")["board"], own);
    assert_eq!(end["standings"][0]["provisional"], true);

    server.stop(Signal::KILL);
    server.launch(|_| ());
    let rated = ratings(&server);
    assert!(
        matches!(&rated[..], [(first, 1001.., 1), (second, ..1000, 1)] if first == "ada" && second == "bob"),
        "{rated:?}"
    );
    assert_eq!(server.bot().ok("/top ratings")["rows"], json!([]));
    assert_eq!(
        server
            .script("/whois ada\n/stats ada\n")
            .matches(&format!("Rating {}", rated[0].1))
            .count(),
        2
    );
}

#[test]
fn a_race_reaches_no_table_and_no_statistics() {
    let mut server = Server::with("[race]\ngoal = 32\nlobby_seconds = 0\ncountdown_seconds = 0");
    let mut ada = server.account("ada");
    ada.ok("/race");
    assert_eq!(ada.event("race_start")["state"]["mode"], "race");
    let end = win(&mut ada);
    assert_eq!(end["standings"][0]["name"], "ada");
    assert!(end["standings"][0]["score"].as_u64() > Some(0));
    // Tables are kept up to date by one path, and loaded at a start by another.
    for _ in 0..2 {
        let mut visitor = server.bot();
        assert_eq!(visitor.ok("/top bots")["rows"], json!([]));
        assert_eq!(visitor.ok("/stats ada")["games"], json!([]));
        assert_eq!(server.count("games WHERE mode = 'race' AND score > 0"), 1);
        server.restart();
    }
}

#[test]
fn a_race_in_which_no_rated_racer_moved_is_unrated() {
    let server = Server::with("[race]\ngoal = 16\nlobby_seconds = 600\ncountdown_seconds = 0");
    let mut bots = vec![server.account("ada"), server.account("bob")];
    bots.extend((0..6).map(|_| server.bot()));
    race_in_lobby(&mut bots);
    assert_eq!(win(&mut bots[7])["rated"], false);

    server.write_settings("[race]\nlobby_seconds = 600\ncountdown_seconds = 600");
    server.admin("reload");
    for bot in &mut bots {
        bot.ok("/race");
        bot.events.clear();
    }
    for bot in &mut bots[1..] {
        bot.ok("/leave");
    }
    assert_eq!(bots[0].event("race_end")["rated"], false);
    assert_eq!(ratings(&server), []);
}

#[test]
fn who_is_rated_is_fixed_at_the_start() {
    let server = Server::with("[race]\ngoal = 16\nlobby_seconds = 600\ncountdown_seconds = 0");
    let mut bots = vec![server.account("ada"), server.account("bob")];
    bots.extend((0..6).map(|_| server.bot()));
    race_in_lobby(&mut bots);
    bots[2].ok("/register late late-secret");
    bots[1].ok("/leave");
    bots[1].ok("/forget bob");
    assert_eq!(win(&mut bots[0])["rated"], true);
    assert_eq!(ratings(&server), [("ada".into(), 1138, 1)]);
}

#[test]
fn a_rating_is_provisional_under_five_races() {
    let mut server = Server::start();
    for name in ["ada", "bob"] {
        server.account(name);
    }
    server.stop(Signal::TERM);
    server.execute(
        "INSERT INTO ratings (player, bot, mean, uncertainty, races, rated_at)
         VALUES (1, 1, 30, 7, 5, 0), (2, 1, 20, 7, 4, 0)",
    );
    server.launch(|_| ());
    let mut visitor = server.bot();
    let rows = visitor.ok("/top ratings bots")["rows"].take();
    for (index, (name, provisional)) in [("ada", false), ("bob", true)].into_iter().enumerate() {
        assert_eq!(rows[index]["provisional"], provisional);
        let player_info = visitor.ok(&format!("/whois {name}"));
        assert_eq!(player_info["ratings"][0]["provisional"], provisional);
    }
}

#[test]
fn staying_away_is_a_recorded_loss_and_a_server_stop_is_none() {
    let mut server =
        Server::with("[race]\nlobby_seconds = 2\ncountdown_seconds = 0\ngrace_seconds = 1");
    let mut bots = [server.account("ada"), server.account("bob")];
    race_in_lobby(&mut bots);
    let [mut ada, mut bob] = bots;
    ada.score_some();
    drop(ada);
    assert_eq!(bob.event("race_end")["standings"][1]["name"], "ada");
    let rated = ratings(&server);
    assert_eq!(rated[1].0, "ada");

    let mut bots = [bob, server.bot()];
    bots[1].ok("/login ada ada-secret");
    race_in_lobby(&mut bots);
    bots[1].score_some();
    server.restart();
    assert_eq!(ratings(&server), rated);
}

#[test]
fn a_private_race_is_unrated_and_has_an_easy_rematch() {
    let server = Server::with(QUICK);
    let (mut ada, mut bob) = (server.account("ada"), server.account("bob"));
    ada.refused("/invite ada", "bad_argument");
    ada.refused("/invite nobody", "not_found");
    bob.refused("/join ada", "not_found");
    bob.refused("/rematch", "not_allowed");
    ada.ok("/invite bob");
    ada.refused("/invite bob", "not_allowed");
    assert_eq!(bob.event("invite")["from"], "ada");
    bob.ok("/join ada");
    bob.refused("/join ada", "not_allowed");
    assert_eq!(win(&mut bob)["rated"], false);
    ada.ok("/rematch");
    bob.ok("/rematch");
    assert_eq!(bob.event("race_start")["state"]["moves"], 0);
    assert_eq!(ratings(&server), []);
}

#[test]
fn a_rival_who_left_cannot_watch_but_anyone_else_can() {
    let server = Server::with("[race]\nlobby_seconds = 2\ncountdown_seconds = 0");
    let mut bots = ["ada", "bob", "cyd"].map(|name| server.bot_named(name));
    race_in_lobby(&mut bots);
    bots[2].ok("/leave");
    assert_has(bots[2].refused("/watch ada", "not_allowed"), "rival");
    let mut fan = server.bot();
    fan.ok("/watch ada");
    assert_eq!(fan.event("watch")["state"]["mode"], "race");
}

#[test]
fn two_people_see_each_other_live_and_then_the_standings() {
    let server = Server::with(QUICK);
    let (mut ada, mut bob) = (server.telnet(), server.nc());
    ada.press("/name ada\r").wait_for("You are ~ada");
    bob.type_line("/name bob").type_line("/invite ada");
    ada.wait_for("/join bob");
    ada.press("/join bob\r").wait_for("Go!");
    ada.press("wasd".repeat(20)).wait_for("YOU WIN!");
    bob.wait_for("PLACE 2 OF 2");
    bob.type_line("r");
    ada.wait_for("invites you");
    ada.press("r").wait_for("/2  to 16");
}

#[test]
fn the_solver_really_plays() {
    let server = Server::with("[race]\ngoal = 8\nlobby_seconds = 0\ncountdown_seconds = 0");
    let mut ada = server.bot();
    ada.ok("/race");
    assert_eq!(ada.event("race_end")["standings"][0]["name"], "solver");
}
