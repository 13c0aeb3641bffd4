//! Mutes, gags, chat settings and rates hold for all that one player can show another, whoever
//! that player becomes.

use std::time::Instant;

use serde_json::Value;

use crate::harness::{Bot, Server, assert_has, connect_from};

const SETTINGS: &str = "[race]\nlobby_seconds = 600\n[limits]\nexempt = []\ninputs_per_second = 0";
const PESTS: u8 = 2;
const OTHERS: u8 = 3;

/// A guest from 127.0.0.`host`.
fn guest(server: &Server, host: u8, name: &str) -> Bot {
    let mut bot = Bot::over(connect_from([127, 0, 0, host], server.address));
    bot.hello = bot.ok(&format!("/name {name}"));
    bot
}

fn account(server: &Server, host: u8, name: &str) -> Bot {
    let mut bot = guest(server, host, name);
    bot.ok(&format!("/register {name} {name}-secret"));
    bot
}

/// The events that have come since the last call, up to an announcement that follows them.
fn events(server: &Server, bot: &mut Bot) -> Vec<Value> {
    let mark = format!("mark{}", server.log().len());
    server.admin(&format!("announce {mark}"));
    while !bot.events.iter().any(|event| event["text"] == *mark) {
        bot.ok("/whoami");
    }
    let all = bot.events.drain(..);
    all.filter(|event| event["event"] != "announce").collect()
}

/// The kinds of those events that show a name, leaving out the watched game itself.
fn naming(name: &str, server: &Server, bot: &mut Bot) -> Vec<String> {
    let mut events = events(server, bot);
    events.retain(|event| event["event"] != "watch" && event.to_string().contains(name));
    let kind = |event: &Value| event["event"].as_str().unwrap().to_owned();
    events.iter().map(kind).collect()
}

/// Has `pest` try every way to `ada`'s screen but the feed. Returns the kinds that got there.
fn pester(server: &Server, pest: &mut Bot, ada: &mut Bot) -> Vec<String> {
    let name = pest.ok("/whoami")["name"].as_str().unwrap().to_owned();
    let mut send = |lines: &[&str]| {
        for line in lines {
            pest.try_ask(line).unwrap();
        }
    };
    send(&["/tell ada hi", "/invite ada", "/leave"]);
    ada.ok("/race");
    send(&["/race", "/say hi", "/leave"]);
    ada.ok("/leave");
    ada.ok(&format!("/watch {name}"));
    send(&["/new", "/daily", "/leave", "/shout hi"]);
    let mut kinds = naming(&name, server, ada);
    kinds.sort();
    kinds
}

#[test]
fn every_way_to_a_screen_obeys_mutes_gags_and_chat_settings() {
    let reached = |silence: &dyn Fn(&Server, &mut Bot)| {
        let server = Server::with(SETTINGS);
        let mut ada = account(&server, OTHERS, "ada");
        let mut pest = guest(&server, PESTS, "pest");
        silence(&server, &mut ada);
        pester(&server, &mut pest, &mut ada).join(" ")
    };
    assert_eq!(
        reached(&|_, _| ()),
        "invite notice notice notice notice say shout tell"
    );
    assert_eq!(reached(&|server, _| drop(server.admin("mute pest"))), "");
    assert_eq!(reached(&|_, ada| drop(ada.ok("/gag pest"))), "");
    assert_eq!(reached(&|_, ada| drop(ada.ok("/set chat off"))), "");
    for policy in ["off", "registered"] {
        let set_policy = |server: &Server, _: &mut Bot| {
            server.write_settings(&format!("chat = \"{policy}\"\n{SETTINGS}"));
            server.admin("reload");
        };
        assert_eq!(reached(&set_policy), "", "{policy}");
    }
}

#[test]
fn a_mute_holds_for_newcomers_from_its_address_and_for_nobody_else() {
    let mut server = Server::with(SETTINGS);
    account(&server, PESTS, "elder");
    let mut pest = guest(&server, PESTS, "pest");
    assert_has(server.admin("mute pest 1h").to_string(), "127.0.0.2/32");
    assert_has(pest.refused("/shout hi", "not_allowed"), "muted you for ");
    pest.ok("/forget pest");
    assert_has(
        pest.refused("/shout hi", "not_allowed"),
        "from your address",
    );
    pest.ok("/register angel angel-secret");
    pest.refused("/shout hi", "not_allowed");

    server.restart();
    let mut fresh = guest(&server, PESTS, "fresh");
    fresh.refused("/shout hi", "not_allowed");
    fresh.score_some();
    fresh.ok("/login angel angel-secret");
    fresh.refused("/shout hi", "not_allowed");
    guest(&server, OTHERS, "other").ok("/shout hi");
    fresh.ok("/login elder elder-secret");
    fresh.ok("/shout hi");
    server.admin("unmute pest");
    guest(&server, PESTS, "later").ok("/shout hi");
}

#[test]
fn a_mute_finds_the_address_of_one_who_has_left_and_outlasts_being_given_again() {
    let mut server = Server::with(SETTINGS);
    let mut pest = account(&server, PESTS, "pest");
    pest.ok("/shout hi");
    server.admin("kick pest");
    server.admin("mute pest 1h");
    account(&server, PESTS, "angel");
    server.restart();
    server.admin("mute pest 7d");
    let mut angel = guest(&server, PESTS, "fresh");
    angel.ok("/login angel angel-secret");
    angel.refused("/shout hi", "not_allowed");
}

#[test]
fn a_gag_holds_for_newcomers_from_its_address_until_it_is_lifted() {
    let server = Server::with(SETTINGS);
    let mut ada = guest(&server, OTHERS, "ada");
    let mut elder = account(&server, PESTS, "elder");
    let mut pest = guest(&server, PESTS, "pest");
    ada.ok("/gag pest");
    pest.ok("/forget pest");
    pest.ok("/name heir");
    pest.ok("/tell ada gagged");
    account(&server, PESTS, "angel").ok("/tell ada gagged");
    elder.ok("/tell ada one");
    ada.refused("/ungag elder", "not_found");
    let mut told = events(&server, &mut ada);
    ada.ok("/ungag heir");
    pest.ok("/tell ada two");
    told.extend(events(&server, &mut ada));
    let texts: Vec<&Value> = told.iter().map(|event| &event["text"]).collect();
    assert_eq!(texts, ["one", "two"]);
}

#[test]
fn at_an_exempt_address_a_mute_follows_only_its_connection() {
    let server = Server::start();
    let mut pest = server.bot_named("pest");
    server.admin("mute pest");
    pest.ok("/forget pest");
    pest.refused("/shout hi", "not_allowed");
    server.bot().ok("/shout hi");
}

#[test]
fn a_new_name_earns_no_more_talk_and_takes_none_from_an_older_account() {
    let mut server = Server::with(SETTINGS);
    account(&server, PESTS, "elder");
    server.stop(rustix::process::Signal::TERM);
    server.execute("UPDATE players SET registered_at = registered_at - 3600001");
    server.launch(|_| ());
    let mut ada = guest(&server, OTHERS, "ada");
    let mut elder = guest(&server, PESTS, "early");
    elder.ok("/login elder elder-secret");

    let started = Instant::now();
    let mut refusal = Value::Null;
    for round in 0..6 {
        let mut pest = account(&server, PESTS, &format!("pest{round}"));
        for _ in 0..2 {
            for _ in 0..11 {
                refusal = pest.try_ask("/tell ada hi").unwrap();
            }
            let name = pest.ok("/whoami")["name"].take();
            pest.ok(&format!("/forget {}", name.as_str().unwrap()));
        }
    }
    assert_has(refusal.to_string(), "Too many messages from your address");
    elder.ok("/tell ada hello");
    let heard = naming("\"hi\"", &server, &mut ada).len() as u64;
    assert!(
        (10..=11 + started.elapsed().as_secs()).contains(&heard),
        "{heard}"
    );
}

#[test]
fn notices_have_a_rate_of_their_own_and_their_sender_is_told_of_it() {
    let server = Server::with(SETTINGS);
    let mut ada = guest(&server, OTHERS, "ada");
    let mut pest = guest(&server, PESTS, "pest");
    ada.ok("/race");
    let started = Instant::now();
    for round in 0..100 {
        pest.ok(&format!("/name words{round}"));
        pest.ok("/race");
        pest.ok("/leave");
    }
    let seen = naming("words", &server, &mut ada).len() as u64;
    assert!(
        (10..=11 + started.elapsed().as_secs()).contains(&seen),
        "{seen}"
    );
    assert_has(pest.event("notice")["text"].to_string(), "Too many notices");
    pest.ok("/tell ada hi");
}

#[test]
fn with_chat_off_an_invitation_stands_and_a_watcher_still_learns_that_the_game_is_gone() {
    let server = Server::with(SETTINGS);
    let mut ada = guest(&server, OTHERS, "ada");
    let mut bob = guest(&server, PESTS, "bob");
    ada.ok("/set chat off");
    ada.ok("/watch bob");
    bob.ok("/quit");
    assert_has(
        ada.event("notice")["text"].to_string(),
        "The player has left",
    );
    let mut bob = guest(&server, PESTS, "bob");
    bob.ok("/invite ada");
    let told = bob.event("notice")["text"].to_string();
    assert_has(
        told,
        "~ada has chat turned off. Your invitation is not announced",
    );
    ada.ok("/join bob");
}

#[test]
fn the_feed_leaves_out_the_muted_and_the_gagged() {
    let server = Server::with(SETTINGS);
    let mut ada = guest(&server, OTHERS, "ada");
    for (host, name) in [(4, "muted"), (5, "gagged"), (6, "heard")] {
        let mut player = guest(&server, host, name);
        match name {
            "muted" => drop(server.admin("mute muted")),
            "gagged" => drop(ada.ok("/gag gagged")),
            _ => {}
        }
        player.ok("/play 2048 8");
        player.repeat_until(&"wasd".repeat(100), |state| state["won"] == true);
        let lines = naming(name, &server, &mut ada);
        assert_eq!(lines.is_empty(), name != "heard", "{name}: {lines:?}");
    }
}

#[test]
fn a_gag_still_holds_for_its_address_after_a_restart() {
    let mut server = Server::with(SETTINGS);
    let mut ada = account(&server, OTHERS, "ada");
    account(&server, PESTS, "elder");
    let _pest = guest(&server, PESTS, "pest");
    ada.ok("/gag pest");
    server.restart();
    assert_eq!(server.count("players WHERE gags LIKE '%127.0%'"), 0);
    let [mut ada, mut elder] = [(OTHERS, "ada"), (PESTS, "elder")].map(|(host, name)| {
        let mut bot = guest(&server, host, "visitor");
        bot.ok(&format!("/login {name} {name}-secret"));
        bot
    });
    guest(&server, PESTS, "heir").ok("/tell ada gagged");
    elder.ok("/tell ada heard");
    assert_eq!(ada.event("tell")["text"], "heard");
}
