//! Each limit refuses by name, and lets go again.

use std::time::Instant;

use serde_json::Value;

use crate::harness::{Server, assert_has, until};

#[test]
fn connections_in_all_and_for_each_address() {
    for (settings, named) in [
        ("connections = 2", "limits.connections)"),
        (
            "connections_per_address = 2\nexempt = []",
            "connections_per_address",
        ),
    ] {
        let server = Server::with(&format!("[limits]\n{settings}"));
        let mut bots = vec![server.bot(), server.bot()];
        let refusal = server.script("/top\n");
        assert!(
            refusal.contains(named) && refusal.lines().count() == 1,
            "{refusal}"
        );
        bots.pop();
        until("there is room again", || {
            server.script("/top\n").contains("Top of")
        });
    }
}

#[test]
fn an_exempt_address_has_no_limit_of_its_own() {
    let server =
        Server::with("[limits]\nconnections_per_address = 1\nguests_per_address_per_hour = 1");
    [server.bot(), server.bot(), server.bot()]
        .iter_mut()
        .for_each(|bot| drop(bot.score_some()));
}

#[test]
fn new_guests_and_registrations_for_each_address() {
    let server = Server::with(
        "[limits]\nguests_per_address_per_hour = 2\nregistrations_per_address_per_hour = 1\nexempt = []",
    );
    (0..5).for_each(|_| drop(server.script("/top\n")));
    let (mut first, mut second, mut third) = (server.bot(), server.bot(), server.bot());
    first.score_some();
    second.score_some();
    // The line's first move changes nothing, and must not hide the refusal of the second.
    third.ok("/practice");
    third.ok("/setup 2,0,0,0/0,0,0,0/0,0,0,0/0,0,0,0");
    assert_has(
        third.refused("wasd", "rate_limited"),
        "guests_per_address_per_hour",
    );
    first.ok("/register ada ada-secret");
    assert_has(
        second.refused("/register bob bob-secret", "rate_limited"),
        "registrations_per_address_per_hour",
    );
    third.ok(&format!("/resume {}", second.code()));
    third.ok("wasd");
}

#[test]
fn wrong_guesses_from_one_address_are_refused_in_the_end() {
    let server = Server::with("[limits]\nexempt = []");
    let guess = "/resume aaaa-aaaa-aaaa-aaaa";
    let started = Instant::now();
    let mut replies = Vec::new();
    until("one guess is slowed and another is refused", || {
        let slowed = |reply: &Value| reply["message"].as_str().unwrap().contains("delayed");
        // A single guess is slowed but never refused, and a crowd of them is refused.
        let count = if replies.iter().any(slowed) { 40 } else { 1 };
        replies.extend(all_at_once(&server, &vec![guess.into(); count]));
        replies.iter().any(|reply| reply["code"] == "rate_limited")
    });
    // Five are checked at once and then one every 3 s, however many are sent together. A slow
    // machine only raises this bound.
    let allowed = 5 + started.elapsed().as_secs() as usize / 3;
    let checked = replies
        .iter()
        .filter(|it| it["code"] == "not_found")
        .count();
    assert!(
        (5..=allowed).contains(&checked),
        "{checked} were checked, and {allowed} may be"
    );
}

/// Sends each line on a connection of its own, all at once, and returns the replies.
fn all_at_once(server: &Server, lines: &[String]) -> Vec<Value> {
    let bots: Vec<_> = lines.iter().map(|_| server.bot()).collect();
    std::thread::scope(|scope| {
        let ask = |(mut bot, line): (crate::harness::Bot, _)| {
            scope.spawn(move || bot.try_ask(line).unwrap())
        };
        let threads: Vec<_> = bots
            .into_iter()
            .zip(lines.iter().map(String::as_str))
            .map(ask)
            .collect();
        threads.into_iter().map(|it| it.join().unwrap()).collect()
    })
}

#[test]
fn a_class_that_comes_back_together_all_gets_in() {
    let mut server = Server::with("[limits]\nexempt = []");
    let mut lines = Vec::new();
    for letter in "abcdefghjkmnpqr".chars() {
        let mut guest = server.bot();
        guest.score_some();
        lines.push(format!("/resume {}", guest.code()));
        server.account(&format!("pupil-{letter}"));
        lines.push(format!("/login pupil-{letter} pupil-{letter}-secret"));
    }
    server.restart();
    for reply in all_at_once(&server, &lines) {
        assert!(
            reply["type"] == "hello" && reply["message"].is_null(),
            "{reply}"
        );
    }
}

#[test]
fn a_job_is_dropped_when_its_client_resets_the_connection() {
    use std::io::Write;

    let server = Server::with("[limits]\nexempt = []");
    let (mut guesser, mut owner) = (server.bot(), server.bot());
    for _ in 0..5 {
        guesser.refused("/resume aaaa-aaaa-aaaa-aaaa", "not_found");
    }
    // The right code is put off for some seconds, and would then take the owner's seat.
    let lines = format!("/top\n/resume {}\n", owner.code());
    guesser
        .stream
        .get_mut()
        .write_all(lines.as_bytes())
        .unwrap();
    guesser.stream.get_ref().peek(&mut [0]).unwrap();
    // Closing with a reply unread resets the connection.
    drop(guesser);
    until("one is gone", || server.admin("status")["connections"] == 1);
    owner.score_some();
}
