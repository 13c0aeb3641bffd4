//! One player at several doors: `/register`, `/password`, `/sshkeys`, `/link` and `/logout`.

use std::io::Write;

use rustix::process::Signal;
use serde_json::Value;

use crate::harness::connect_from;
use crate::harness::ssh::fingerprint;
use crate::harness::{Bot, Server, assert_has, until};

fn keys(reply: &Value) -> Vec<String> {
    let keys = reply["keys"].as_array().unwrap().iter();
    keys.map(|key| key["fingerprint"].as_str().unwrap().into())
        .collect()
}

fn text(value: &Value) -> &str {
    value.as_str().unwrap()
}

/// Whom a key brings, once its connection before has gone.
fn name_of(server: &Server, key: u8) -> Value {
    server.ssh(key).bot().hello["name"].take()
}

fn with_key_added(server: &Server, key: u8, credential: &str) -> Bot {
    let mut bot = server.ssh(key).bot();
    bot.ok(credential);
    bot.ok("/sshkeys add");
    bot
}

#[test]
fn only_telnet_warns_of_clear_text_and_it_tells_of_ssh() {
    let server = Server::with("trusted_proxies = [\"127.0.0.2\"]");
    let mut far_away = connect_from([127, 0, 0, 2], server.address);
    far_away
        .write_all(b"PROXY TCP4 192.0.2.1 192.0.2.2 1 2\r\n/register ada ada-secret\n/quit\n")
        .unwrap();
    let by_telnet = std::io::read_to_string(far_away).unwrap();
    assert_has(&by_telnet, "You are ada, registered.");
    assert_has(&by_telnet, "not encrypted");
    assert_has(by_telnet, &format!("ssh -p {}", server.address.port()));

    let mut person = server.ssh(1).person();
    person
        .press("/register bob\r")
        .wait_for("You are bob, registered");
    person.press("/password\r").wait_for("New password:");
    person.press("bob-secret\r").wait_for("password is set");
    person.press("/help register\r").wait_for("Reserves a name");
    assert!(!String::from_utf8_lossy(&person.raw).contains("encrypted"));
    server.bot().ok("/login bob bob-secret");
    server.bot().refused("/register cyd", "bad_argument");
}

#[test]
fn a_key_is_added_only_when_asked_for_and_keys_keep_their_order() {
    let mut server = Server::start();
    server.account("ada");
    let mut bot = server.ssh(3).bot();
    assert_has(
        text(&bot.ok("/login ada ada-secret")["message"]),
        "/sshkeys add",
    );
    assert_eq!(keys(&bot.ok("/sshkeys")), [""; 0]);
    assert_ne!(name_of(&server, 3), "ada");
    assert_eq!(bot.ok("/sshkeys add")["keys"][0]["in_use"], true);
    assert_has(bot.refused("/sshkeys add", "not_allowed"), "already");
    with_key_added(&server, 1, "/login ada ada-secret");
    with_key_added(&server, 2, "/login ada ada-secret");

    server.stop(Signal::KILL);
    server.launch(|_| ());
    let mut bot = server.ssh(2).bot();
    assert_eq!(keys(&bot.ok("/sshkeys")), [3, 1, 2].map(fingerprint));
    assert_eq!(keys(&bot.ok("/sshkeys remove 1")), [1, 2].map(fingerprint));
    for (line, code) in [
        ("remove 0", "not_found"),
        ("remove 3", "not_found"),
        ("remove x", "bad_argument"),
        ("remove", "bad_argument"),
        ("drop 1", "bad_argument"),
    ] {
        bot.refused(&format!("/sshkeys {line}"), code);
    }
    assert_ne!(name_of(&server, 3), "ada");
    assert_eq!(name_of(&server, 1), "ada");
}

#[test]
fn a_guest_whose_last_credential_is_taken_gets_a_code_and_an_account_keeps_its_last() {
    let mut server = Server::start();
    server.account("ada");
    let board = server.ssh(1).bot().score_some()["board"].take();
    server.restart();
    let mut bot = server.ssh(1).bot();
    assert_eq!(bot.ok("/login ada ada-secret")["left_behind"], Value::Null);
    let code = bot.ok("/sshkeys add")["left_behind"].take();
    server.stop(Signal::KILL);
    server.launch(|_| ());
    assert_eq!(server.resume(text(&code)).ok("/board")["board"], board);
    assert_eq!(name_of(&server, 1), "ada");

    let mut guest = server.ssh(2).bot();
    guest.score_some();
    let code = guest.ok("/sshkeys remove 1")["left_behind"].take();
    assert_eq!(guest.ok("/whoami")["code"], code);
    assert_eq!(
        server.resume(text(&code)).hello["name"],
        guest.hello["name"]
    );

    let mut bob = server.ssh(3).bot();
    bob.ok("/register bob");
    bob.ok("/link");
    assert_has(
        bob.refused("/sshkeys remove 1", "not_allowed"),
        "only way to sign in as bob",
    );
    bob.ok("/login ada ada-secret");
    assert_has(
        bob.refused("/sshkeys add", "not_allowed"),
        "only way to sign in as bob",
    );
    assert_eq!(name_of(&server, 3), "bob");
}

#[test]
fn a_person_is_asked_before_a_guests_last_credential_is_taken() {
    let server = Server::start();
    server.account("ada");
    let mut person = server.ssh(1).person();
    person.press("/new 1\ras").wait_for_number("MOVES", 2);
    person
        .press("/login ada ada-secret\r")
        .wait_for("/sshkeys add");
    person
        .press("/sshkeys add\r")
        .wait_for("no other way to sign in");
    person.press("n").wait_for("Cancelled");
    assert_has(server.ssh(1).run("/board").1, "moves 2");
}

#[test]
fn a_link_works_once_at_any_door_and_for_ten_minutes() {
    let mut server = Server::start();
    let mut ada = server.account("ada");
    let replaced = ada.ok("/link")["code"].take();
    let link = ada.ok("/link");
    assert_eq!(
        link["url"],
        format!(
            "http://{}/#link={}",
            server.web_address(),
            text(&link["code"])
        )
    );
    server.restart();
    let resume = |code: &Value| format!("/resume {}", text(code));
    server.bot().refused(&resume(&replaced), "not_found");
    let mut linked = server.ssh(1).bot();
    let hello = linked.ok(&resume(&link["code"]));
    assert_eq!(
        (&hello["name"], &hello["code"]),
        (&"ada".into(), &Value::Null)
    );
    server.bot().refused(&resume(&link["code"]), "not_found");

    let late = linked.ok("/link")["code"].take();
    server.stop(Signal::TERM);
    server.execute("UPDATE ways_in SET expires_at = expires_at - 600000");
    server.launch(|_| ());
    assert_has(server.bot().refused(&resume(&late), "not_found"), "expired");
    assert!(!server.log().contains(text(&late)));
}

#[test]
fn a_guest_who_comes_by_a_link_gets_a_code_and_keeps_their_key() {
    let server = Server::start();
    let mut by_key = server.ssh(1).bot();
    let name = by_key.hello["name"].take();
    let by_link = server.resume(text(&by_key.ok("/link")["code"]));
    assert_eq!(server.resume(&by_link.code()).hello["name"], name);
    assert_eq!(name_of(&server, 1), name);
}

#[test]
fn a_link_is_not_enough_to_change_an_accounts_keys_or_set_its_first_password() {
    let server = Server::start();
    let mut ada = server.ssh(1).bot();
    ada.ok("/register ada");
    let mut linked = server.ssh(2).bot();
    linked.ok(&format!("/resume {}", text(&ada.ok("/link")["code"])));
    for line in ["/sshkeys add", "/sshkeys remove 1", "/password taken-over"] {
        assert_has(linked.refused(line, "not_allowed"), "not enough");
    }
    linked.ok("/quit");

    let mut ada = server.ssh(1).bot();
    assert_has(
        ada.refused("/password old-one new-one", "bad_argument"),
        "no password yet",
    );
    ada.ok("/password ada-secret");
    ada.refused("/password another", "not_allowed");
    with_key_added(&server, 2, "/login ada ada-secret");
    assert_eq!(name_of(&server, 2), "ada");
}

#[test]
fn registering_and_new_passwords_end_every_other_credential_and_say_so() {
    let server = Server::start();
    let mut guest = server.bot();
    guest.score_some();
    let resume = format!("/resume {}", guest.code());
    with_key_added(&server, 1, &resume);
    let mut bot = with_key_added(&server, 2, &resume);
    let link = bot.ok("/link")["code"].take();
    let said = bot.ok("/register ada ada-secret")["message"].take();
    assert_has(text(&said), "resume code no longer works");
    assert_has(text(&said), "1 SSH key and a link code");
    server.bot().refused(&resume, "not_found");
    server
        .bot()
        .refused(&format!("/resume {}", text(&link)), "not_found");
    assert_ne!(name_of(&server, 1), "ada");

    let mut bot = with_key_added(&server, 3, "/login ada ada-secret");
    assert_has(
        text(&bot.ok("/password ada-secret new-secret")["message"]),
        "1 SSH key",
    );
    assert_eq!(keys(&bot.ok("/sshkeys")), [fingerprint(3)]);
    assert_has(server.run("admin reset-password ada").1, "1 SSH key");
    assert_ne!(name_of(&server, 3), "ada");
}

#[test]
fn logging_out_leaves_the_player_as_they_were() {
    let server = Server::start();
    let mut guest = server.bot();
    guest.score_some();
    guest.refused("logout", "unknown_command");
    let hello = guest.ok("/logout");
    assert_eq!(hello["left_behind"], guest.hello["code"]);
    assert_ne!(hello["code"], guest.hello["code"]);
    assert_eq!(guest.ok("/board")["moves"], 0);

    let mut ada = server.ssh(1).bot();
    ada.ok("/register ada");
    let hello = ada.ok("/logout");
    assert_eq!(
        (&hello["guest"], hello["code"].is_string()),
        (&true.into(), true)
    );
    assert_eq!(name_of(&server, 1), "ada");
}

#[test]
fn forgetting_erases_the_key_which_then_keeps_the_new_guests_games() {
    let server = Server::start();
    let mut bot = server.ssh(1).bot();
    bot.ok("/register ada");
    bot.ok("/forget ada");
    assert_eq!(server.count("ways_in"), 0);
    let name = bot.ok("/whoami")["name"].take();
    bot.score_some();
    bot.ok("/quit");
    assert_eq!(name_of(&server, 1), name);
}

#[test]
fn a_player_who_has_a_key_is_never_pruned() {
    let mut server = Server::start();
    server.ssh(1).run("/register ada");
    server.ssh(2).pipe("/name bob\nwasd\n");
    server.script("/name passer\nwasd\n");
    server.stop(Signal::TERM);
    server.execute("UPDATE server SET hours_run = 100000");
    server.launch(|_| ());
    until("the guest with only a code is pruned", || {
        server.count("players WHERE name = 'passer'") == 0
    });
    assert_eq!([1, 2].map(|key| name_of(&server, key)), ["ada", "bob"]);
}
