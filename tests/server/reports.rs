//! Blocking and reporting, and what the operator does about a report.

use serde_json::Value;

use crate::harness::{Server, assert_has, until};

fn lines_of(report: &Value) -> Vec<&str> {
    let lines = report["lines"].as_array().unwrap().iter();
    lines.map(|it| it["text"].as_str().unwrap()).collect()
}

#[test]
fn a_report_has_the_lines_that_the_reporter_saw_and_outlasts_a_restart() {
    let mut server = Server::start();
    let [mut ada, mut bob, mut pest] = ["ada", "bob", "pest"].map(|name| server.bot_named(name));
    pest.ok("/shout one");
    bob.ok("/shout not theirs");
    pest.ok("/tell bob not for ada");
    pest.ok("/tell ada two");
    ada.ok("/block pest");
    let blocked_at = jiff::Timestamp::now().as_millisecond();
    until("the clock has moved on", || {
        jiff::Timestamp::now().as_millisecond() > blocked_at
    });
    pest.ok("/shout unheard");
    pest.ok("/name angel");
    assert_has(ada.ok("/report pest rude\u{202e}").to_string(), "2 lines");
    ada.refused("/report ada", "bad_argument");
    ada.refused("/report nobody", "not_found");
    ada.ok("/unblock angel");
    server.restart();

    let report = server.admin("reports")["reports"][0].take();
    assert_eq!(lines_of(&report), ["one", "two"]);
    assert_eq!(
        [&report["reporter"], &report["name"], &report["text"]],
        ["ada", "pest", "rude"]
    );
    let muted = server.admin(&format!("mute {}", report["id"].as_str().unwrap()));
    assert_has(muted.to_string(), "angel");
    assert_has(server.run("admin reports --clear").1, "ada reports pest");
    assert_has(server.run("admin reports").1, "No reports.");
}

#[test]
fn a_guest_who_never_moved_and_has_left_can_be_reported() {
    let server = Server::start();
    let (mut ada, mut pest) = (server.bot_named("ada"), server.bot_named("pest"));
    pest.ok("/tell ada boo");
    pest.ok("/quit");
    until("they have left", || ada.ok("/who")["online"] == 1);
    for _ in 0..2 {
        ada.ok("/report pest");
    }
    assert_eq!(server.count("reports"), 1);
    assert_eq!(lines_of(&server.admin("reports")["reports"][0]), ["boo"]);
    ada.ok("/forget ada");
    assert_eq!(server.count("reports"), 0);
}

#[test]
fn newcomers_see_only_the_lines_of_people_who_have_played_and_are_not_muted() {
    let server = Server::start();
    let [mut ada, mut idle, mut pest] = ["ada", "idle", "pest"].map(|name| server.bot_named(name));
    for (bot, line) in [(&mut ada, "/shout welcome"), (&mut pest, "/shout spam")] {
        bot.score_some();
        bot.ok(line);
    }
    idle.ok("/shout a link");
    let shown = |messages: String| ["welcome", "spam", "a link"].map(|it| messages.contains(it));
    assert_eq!(shown(ada.ok("/messages").to_string()), [false, true, true]);
    assert_eq!(shown(server.script("/messages\n")), [true, true, false]);
    pest.ok("/name angel");
    server.admin("mute pest");
    assert_eq!(shown(server.script("/messages\n")), [true, false, false]);
}

#[test]
fn the_servers_own_names_are_refused_but_whoever_has_one_keeps_it() {
    let server = Server::start();
    let mut guest = server.bot_named("ada");
    for line in [
        "/register admin 123456",
        "/name M0derator",
        "/name tile_hall",
    ] {
        assert_has(guest.refused(line, "not_allowed"), "reserved");
    }
    guest.score_some();
    server.admin("rename ada system");
    assert_eq!(server.resume(&guest.code()).hello["name"], "system");
}
