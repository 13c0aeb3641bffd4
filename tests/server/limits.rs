//! Each limit refuses by name, and lets go again.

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
    let guessers: Vec<_> = (0..12).map(|_| server.bot()).collect();
    let codes: Vec<_> = std::thread::scope(|scope| {
        let guess = |mut bot: crate::harness::Bot| {
            scope.spawn(move || bot.try_ask("/resume aaaa-aaaa-aaaa-aaaa").unwrap()["code"].take())
        };
        guessers
            .into_iter()
            .map(guess)
            .collect::<Vec<_>>()
            .into_iter()
            .map(|thread| thread.join().unwrap())
            .collect()
    });
    assert!(
        codes.iter().any(|code| code == "rate_limited")
            && codes.iter().filter(|&code| code == "not_found").count() >= 5,
        "{codes:?}"
    );
}
