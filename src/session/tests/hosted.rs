//! Hosted races.

use serde_json::json;

use super::*;

/// `ada` hosts rounds of ten seconds, and `bob` has joined.
fn hosted() -> (Rig, Bot, Bot) {
    let mut rig = Rig::new(NO_LIMIT);
    let [ada, bob] = ["ada", "bob"].map(|name| Bot::new(&mut rig, name));
    assert_eq!(
        ada.ask(&mut rig, "/host 2048 5 to 1024 for 10")["type"],
        "ok"
    );
    assert_eq!(bob.ask(&mut rig, "/join ada")["type"], "ok");
    (rig, ada, bob)
}

/// Returns the round's `race_start`.
fn start(rig: &mut Rig, host: Bot) -> Value {
    assert_eq!(host.ask(rig, "/start")["type"], "ok");
    rig.advance(ms(3100));
    host.event(rig, "race_start").unwrap()
}

/// Lets `winner` alone score, and returns the standings when time is up.
fn win(rig: &mut Rig, winner: Bot) -> Value {
    winner.ask(rig, &"wasd".repeat(8));
    rig.advance(ms(10_000));
    let mut end = winner.event(rig, "race_end").unwrap();
    assert_eq!(end["rated"], false);
    end["standings"].take()
}

#[test]
fn the_host_starts_each_round_and_points_add_up() {
    let (mut rig, ada, bob) = hosted();
    rig.advance(ms(120_000));
    assert_shows(&bob.refused(&mut rig, "/start", "not_allowed"), "ada");
    let first = start(&mut rig, ada);
    assert_eq!(
        [&first["goal"], &first["seconds"], &first["state"]["size"]],
        [1024, 10, 5]
    );
    ada.refused(&mut rig, "/start", "not_allowed");
    let standings = win(&mut rig, bob);
    assert_eq!(column(&standings, "name"), ["bob", "ada"]);
    let points = standings[0]["points"].as_u64().unwrap();
    assert!(
        Some(points) > standings[1]["points"].as_u64(),
        "{standings}"
    );
    let first_seed = bob.ask(&mut rig, "/replay")["seed"].take();

    start(&mut rig, ada);
    assert_eq!(win(&mut rig, bob)[0]["points"], 2 * points);
    assert_ne!(bob.ask(&mut rig, "/replay")["seed"], first_seed);
    assert_eq!(bob.ask(&mut rig, "/top 2048 5 bots")["rows"], json!([]));
}

#[test]
fn a_late_comer_sits_out_the_round_and_is_in_the_next() {
    let (mut rig, ada, bob) = hosted();
    start(&mut rig, ada);
    let cyd = Bot::new(&mut rig, "cyd");
    assert_shows(
        text(&cyd.ask(&mut rig, "/join ada")["message"]),
        "next round",
    );
    assert_eq!(cyd.ask(&mut rig, "w")["code"], "not_allowed");
    assert_eq!(column(&win(&mut rig, bob), "name"), ["bob", "ada"]);
    assert_eq!(
        start(&mut rig, ada)["players"],
        json!(["ada", "bob", "cyd"])
    );
    assert_eq!(cyd.ask(&mut rig, "wasd")["mode"], "race");
}

#[test]
fn when_the_host_leaves_another_takes_over() {
    let (mut rig, ada, bob) = hosted();
    let cyd = Bot::new(&mut rig, "cyd");
    cyd.ask(&mut rig, "/join ada");
    ada.ask(&mut rig, "/quit");
    assert_eq!(cyd.ask(&mut rig, "/standings")["host"], "bob");
    assert_eq!(start(&mut rig, bob)["players"], json!(["bob", "cyd"]));
    for bot in [bob, cyd] {
        bot.ask(&mut rig, "/leave");
    }
    assert_eq!(rig.hub.status().races, 0);
}

#[test]
fn it_holds_32() {
    let (mut rig, ada, _) = hosted();
    for number in 0..30 {
        let reply = Bot::new(&mut rig, &format!("p{number}")).ask(&mut rig, "/join ada");
        assert_eq!(reply["type"], "ok");
    }
    let refusal = Bot::new(&mut rig, "late").refused(&mut rig, "/join ada", "not_allowed");
    assert_shows(&refusal, "full");
    assert_eq!(
        start(&mut rig, ada)["players"].as_array().unwrap().len(),
        32
    );
}

#[test]
fn racers_and_watchers_hear_the_clock_at_most_once_a_second() {
    let (mut rig, ada, bob) = hosted();
    let watcher = Bot::new(&mut rig, "cyd");
    watcher.ask(&mut rig, "/watch bob");
    start(&mut rig, ada);
    rig.advance(ms(10_000));
    for bot in [bob, watcher] {
        let events = bot.received(&mut rig);
        let clocks = events.iter().filter(|it| it["event"] == "race");
        let seconds: Vec<u64> = clocks.map(|it| it["seconds"].as_u64().unwrap()).collect();
        assert!(
            seconds.len() >= 8 && seconds.is_sorted_by(|a, b| a > b),
            "{seconds:?}"
        );
        assert!(
            events.iter().any(|it| it["event"] == "race_end"),
            "{events:?}"
        );
    }
}

#[test]
fn plain_text_tells_the_clock_and_the_points() {
    let (mut rig, ada, _) = hosted();
    let mut cyd = Person::new(&mut rig, "cyd", (100, 60));
    cyd.press(&mut rig, "/plain\r/join ada\r");
    start(&mut rig, ada);
    assert_shows(&cyd.press(&mut rig, "wasd"), "left");
    win(&mut rig, ada);
    assert_shows(&cyd.press(&mut rig, ""), "points");
}

#[test]
fn a_goal_or_a_length_that_cannot_be_is_refused_by_name() {
    let mut rig = Rig::new("");
    let ada = Bot::new(&mut rig, "ada");
    for (words, named) in [
        ("threes to 512", "512"),
        ("to 384", "384"),
        ("for 0", "0"),
        ("chess", "chess"),
        ("to", "/host"),
    ] {
        assert_shows(
            &ada.refused(&mut rig, &format!("/host {words}"), "bad_argument"),
            named,
        );
    }
    assert_eq!(rig.hub.status().races, 0);
}

#[test]
fn a_host_who_sits_out_runs_a_round_that_ends_when_its_racers_are_done() {
    let mut rig = Rig::new("[limits]\ninputs_per_second = 0\n[race]\ncountdown_seconds = 0");
    let [tea, ada, bob] = ["tea", "ada", "bob"].map(|name| Bot::new(&mut rig, name));
    tea.refused(&mut rig, "/sit", "not_allowed");
    tea.ask(&mut rig, "/host");
    assert_eq!(tea.ask(&mut rig, "/sit")["type"], "ok");
    assert_shows(
        &tea.refused(&mut rig, "/start", "not_allowed"),
        "Everyone is sitting out",
    );
    for bot in [ada, bob] {
        bot.ask(&mut rig, "/join tea");
    }
    tea.ask(&mut rig, "/start");
    assert_shows(
        text(&tea.ask(&mut rig, "w")["message"]),
        "You are sitting out",
    );
    assert_eq!(
        ada.ask(&mut rig, "/whois tea")["playing"]["doing"],
        "watching"
    );
    for bot in [ada, bob] {
        bot.finish_game(&mut rig);
    }
    let end = tea.event(&mut rig, "race_end").unwrap();
    assert_eq!(end["standings"].as_array().unwrap().len(), 2);

    tea.ask(&mut rig, "/sit");
    bob.ask(&mut rig, "/sit");
    tea.ask(&mut rig, "/start");
    let standings = tea.ask(&mut rig, "/standings");
    let mut names = column(&standings["standings"], "name");
    names.sort_by_key(Value::to_string);
    assert_eq!(
        json!([standings["host"], names]),
        json!(["tea", ["ada", "tea"]])
    );
}

#[test]
fn only_the_host_kicks_and_the_kicked_player_cannot_return() {
    let mut rig = Rig::new("[race]\ncountdown_seconds = 0");
    let [tea, ada, bob] = ["tea", "ada", "bob"].map(|name| Bot::new(&mut rig, name));
    let own = bob.ask(&mut rig, "/board");
    tea.ask(&mut rig, "/host");
    for bot in [ada, bob] {
        bot.ask(&mut rig, "/join tea");
    }
    tea.ask(&mut rig, "/start");
    assert_shows(
        &ada.refused(&mut rig, "/kick bob", "not_allowed"),
        "tea is the host",
    );
    tea.refused(&mut rig, "/kick nobody", "not_found");
    tea.refused(&mut rig, "/kick tea", "bad_argument");
    assert_eq!(tea.ask(&mut rig, "/kick bob")["type"], "ok");
    assert!(
        bob.received(&mut rig)
            .iter()
            .any(|it| it["text"] == "The host has removed you from the race.")
    );
    assert_eq!(bob.ask(&mut rig, "/board"), own);
    bob.ask(&mut rig, "/name robert");
    assert_shows(
        &bob.refused(&mut rig, "/join tea", "not_allowed"),
        "removed",
    );
    assert_eq!(tea.ask(&mut rig, "/standings")["status"], "running");
}

#[test]
fn an_invitation_by_name_does_not_take_a_host_out_of_their_race() {
    let (mut rig, host, guest) = hosted();
    Bot::new(&mut rig, "cyd");
    start(&mut rig, host);
    win(&mut rig, guest);
    assert_shows(
        &host.refused(&mut rig, "/invite cyd", "not_allowed"),
        "/join",
    );
}
