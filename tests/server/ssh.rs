//! The SSH door, through a client that needs no outside program.

use std::io::{BufRead, BufReader, Read, Write};

use russh::ChannelMsg;
use russh::keys::agent::AgentIdentity;
use russh::keys::signature::Signer;
use russh::keys::ssh_encoding::Encode;
use russh::keys::ssh_key::Signature;
use russh::keys::{HashAlg, PrivateKey};
use rustix::process::Signal;

use crate::harness::ssh::{Ssh, fingerprint, key, read_to_end, wait};
use crate::harness::{Server, Terminal, assert_has, connect_to, until};

#[test]
fn a_key_brings_its_board_back_after_a_restart_with_no_code() {
    let mut server = Server::start();
    let mut player = server.ssh(1).person();
    player.wait_for(&fingerprint(1));
    player.press("/new 1\r").wait_for("seed 1");
    player.press("a").wait_for_number("MOVES", 1);
    player.press("\x1b[B").wait_for_number("MOVES", 2);
    assert_eq!(server.stop(Signal::TERM), Some(0));
    let goodbye = player.wait_for_the_end();
    assert_has(&goodbye, "shutting down. Goodbye!");
    assert!(!goodbye.contains("/resume"), "{goodbye}");

    server.launch(|_| ());
    let mut player = server.ssh(1).person();
    player.wait_for("Welcome back");
    player.wait_for_number("MOVES", 2);
    assert_eq!(server.ssh(2).person().number("MOVES"), Some(0));
}

#[test]
fn a_key_that_never_moves_leaves_nothing_and_no_user_name_is_kept() {
    let mut server = Server::stopped("");
    server.launch(|command| {
        command.env("RUST_LOG", "trace");
    });
    let as_named = |key| Ssh::over(server.connect()).with_key("zanzibar", key);
    as_named(1).run("/top");
    let (_, output) = as_named(2).pipe("wasd\n/whoami\n/who\n");
    server.stop(Signal::TERM);
    assert_eq!(server.count("players"), 1);
    let store = String::from_utf8_lossy(&std::fs::read(server.store_path()).unwrap()).into_owned();
    assert!(![output, server.log(), store].concat().contains("zanzibar"));
}

#[test]
fn with_no_key_or_as_guest_one_is_a_new_guest_with_a_code() {
    let server = Server::start();
    let owner = server.ssh(1).bot().ok("/register ada");
    assert_eq!(owner["guest"], false);
    let fresh = || Ssh::over(server.connect());
    let mut by_none = fresh();
    assert!(
        !wait(by_none.handle.authenticate_none("ada"))
            .unwrap()
            .success()
    );
    assert!(
        wait(by_none.handle.authenticate_none("guest"))
            .unwrap()
            .success()
    );
    let mut by_password = fresh();
    assert!(
        wait(by_password.handle.authenticate_password("ada", "any"))
            .unwrap()
            .success()
    );
    for client in [
        by_none,
        by_password,
        fresh().without_key(),
        fresh().with_key("guest", 1),
    ] {
        let mut bot = client.bot();
        assert_eq!(bot.hello["guest"], true);
        assert_eq!(bot.code().len(), 19);
        assert_has(bot.refused("/sshkeys add", "not_allowed"), "no key");
    }
}

/// Signs with its own key, whichever key is being offered.
struct Forger(PrivateKey);

impl russh::Signer for Forger {
    type Error = russh::AgentAuthError;

    async fn auth_sign(
        &mut self,
        _: &AgentIdentity,
        _: Option<HashAlg>,
        mut request: Vec<u8>,
    ) -> Result<Vec<u8>, Self::Error> {
        let signature: Signature = Signer::sign(&self.0, &request);
        signature
            .encode_vec()
            .unwrap()
            .encode(&mut request)
            .unwrap();
        Ok(request)
    }
}

#[test]
fn a_public_key_without_its_private_half_gets_nothing_of_its_owners() {
    let server = Server::start();
    let mut ada = server.ssh(1).bot();
    ada.ok("/register ada");
    let board = ada.score_some()["board"].take();
    let offer_adas_key = |signer| {
        let mut client = Ssh::over(server.connect());
        let public = key(1).public_key().clone();
        let mut forger = Forger(key(signer));
        let answer = wait(client.handle.authenticate_publickey_with(
            "ada",
            public,
            None,
            &mut forger,
        ));
        (answer.unwrap().success(), client)
    };
    let (is_in, thief) = offer_adas_key(2);
    assert!(!is_in);
    let mut thief = thief.without_key().bot();
    assert_eq!(
        (&thief.hello["guest"].clone(), &thief.ok("/board")["moves"]),
        (&true.into(), &0.into())
    );
    assert_eq!(thief.ok("/sshkeys")["keys"], serde_json::json!([]));
    thief.refused("/sshkeys add", "not_allowed");
    assert_eq!(ada.ok("/board")["board"], board);
    // The same steps with the right half do get in.
    let (is_in, owner) = offer_adas_key(1);
    assert!(is_in);
    assert_has(owner.run("/whoami").1, "You are ada");
}

#[test]
fn a_command_is_answered_and_its_exit_status_says_how_it_went() {
    let server = Server::start();
    let empty_table = "Top of 2048, all time\nNo scores yet. Be the first!\n";
    assert_eq!(server.ssh(1).run("/top"), (0, empty_table.into()));
    assert_eq!(server.ssh(1).pipe("/top"), (0, empty_table.into()));
    assert_eq!(
        server.ssh(1).run("/top\r\n/top\n"),
        (0, empty_table.repeat(2))
    );
    for (command, named) in [
        ("/nonsense", "No command"),
        ("/stats nobody", "Nobody is called"),
        ("scp -t .", "not a move or a command"),
        (&"w".repeat(2000), "1024 bytes"),
    ] {
        let (status, output) = server.ssh(1).run(command);
        assert_has(output, named);
        assert_eq!(status, 1);
    }
    assert_eq!(server.ssh(1).pipe("/nonsense\n/top\n").0, 1);
    assert_eq!(server.ssh(1).pipe("/json\n/nonsense\n").0, 0);
}

#[test]
fn the_command_json_stays_open_as_a_bot() {
    let server = Server::start();
    let mut stream = BufReader::new(server.ssh(1).bridge(None, Some("/json")));
    let mut next = |line: &str| {
        stream.get_mut().write_all(line.as_bytes()).unwrap();
        let mut reply = String::new();
        stream.read_line(&mut reply).unwrap();
        reply
    };
    assert!(next("").starts_with("{\"type\":\"hello\""));
    assert!(next("wasd\n").ends_with("\"mode\":\"solo\"}\n"));
    assert_eq!(server.admin("who")["players"][0]["bot"], true);
    server.signal(Signal::TERM);
    assert_has(next(""), "\"event\":\"bye\"");
}

#[test]
fn a_person_has_all_three_displays_and_a_command_is_their_first_line() {
    let server = Server::start();
    let mut player = Terminal::over(server.ssh(1).bridge(Some("xterm"), Some("/play threes")));
    player.wait_for("NEXT");
    player.press("/plain\r").wait_for("Next tile:");
    player
        .press("/json\r/board\r")
        .wait_for("\"type\":\"state\"");
    player.press("/screen\r").wait_for("? help");
    let bare_lf = player
        .raw
        .windows(2)
        .any(|pair| pair[1] == b'\n' && pair[0] != b'\r');
    assert!(!bare_lf, "a raw terminal would show a staircase");
    assert_has(player.press("\x03").wait_for_the_end(), "Goodbye");
}

#[test]
fn the_screen_follows_the_terminals_type_and_size() {
    let server = Server::start();
    for (number, (name, has_blocks, has_colour)) in [("foot", true, true), ("vt100", false, false)]
        .into_iter()
        .enumerate()
    {
        let client = server.ssh(number as u8);
        let mut channel = client.open(Some(name), None);
        let mut emulator = vt100::Parser::new(48.try_into().unwrap(), 160.try_into().unwrap(), 0);
        let mut raw = Vec::new();
        let mut read_until = |channel: &mut russh::Channel<_>, row: usize| {
            while !emulator
                .screen()
                .contents()
                .lines()
                .skip(row)
                .any(|it| it.contains("? help"))
            {
                if let ChannelMsg::Data { data } = wait(channel.wait()).unwrap() {
                    emulator.process(&data);
                    raw.extend(data);
                }
            }
        };
        read_until(&mut channel, 23);
        wait(channel.window_change(160, 48, 0, 0)).unwrap();
        read_until(&mut channel, 30);
        let raw = String::from_utf8(raw).unwrap();
        assert_eq!(
            (!raw.is_ascii(), raw.contains("48;5;")),
            (has_blocks, has_colour),
            "{name}"
        );
    }
    let mut dumb = Terminal::over(server.ssh(9).bridge(Some("dumb"), None));
    dumb.wait_for("score 0  moves 0");
    assert!(!dumb.raw.contains(&0x1b));
}

#[test]
fn a_script_only_looks_while_its_player_is_here_and_a_person_takes_over() {
    let server = Server::start();
    let mut person = server.ssh(1).person();
    person.press("/register ada\r").wait_for("You are ada");
    person.press("/new 1\ras").wait_for_number("MOVES", 2);
    assert_has(server.ssh(1).run("/stats").1, "Statistics of ada");
    assert_has(server.ssh(1).run("/board").1, "moves 2");
    let mut bot = server.ssh(1).bot();
    for line in [
        "d",
        "/new",
        "/link",
        "/forget ada",
        "/logout",
        "/set keys azerty",
        "/race",
        "/shout hi",
        "/sshkeys remove 1",
        "/password abcdefg",
        "/login ada x",
    ] {
        assert_has(bot.refused(line, "not_allowed"), "a key of its own");
    }
    assert_eq!(bot.ok("/top")["type"], "top");
    assert_eq!(server.admin("who")["players"][0]["bot"], false);
    person.press("d").wait_for_number("MOVES", 3);

    person.press("/quit\r").wait_for_the_end();
    bot.refused("w", "not_allowed");
    assert_has(server.ssh(1).run("w").1, "moves 4");
    server.ssh(1).person().wait_for_number("MOVES", 4);
}

#[test]
fn json_with_a_persons_key_may_only_look_even_while_they_are_away() {
    let mut server = Server::start();
    let mut person = server.ssh(1).person();
    person.wait_for("IdentitiesOnly=yes");
    person.press("/name ada\rasdw").wait_for("SCORE");
    person.press("/quit\r").wait_for_the_end();
    server.restart();

    let mut bot = server.ssh(1).bot();
    assert_has(bot.hello["message"].to_string(), "-o IdentitiesOnly=yes");
    for line in ["wasd", "/new", "/daily", "/race"] {
        bot.refused(line, "not_allowed");
    }
    assert_eq!(bot.ok("/stats")["name"], "ada");
    assert_eq!(bot.ok("/who")["online"], 0);
    assert_eq!(server.count("games WHERE bot"), 0);

    let moves = server.ssh(2).bot().score_some()["moves"].take();
    assert_eq!(server.ssh(2).bot().ok("/board")["moves"], moves);
    server.ssh(2).bot().ok("/new");
}

#[test]
fn a_script_that_only_looks_leaves_a_held_place_alone() {
    let server = Server::with("[race]\ngrace_seconds = 600");
    let mut host = server.bot_named("bob");
    let mut ada = server.ssh(1).bot();
    ada.score_some();
    host.ok("/host");
    ada.ok("/join bob");
    drop(ada);
    host.repeat_until("/standings", |it| {
        it["standings"].to_string().contains(r#""away":true"#)
    });
    assert_has(server.ssh(1).run("/stats").1, "Statistics of");
    assert_eq!(
        host.ok("/standings")["standings"].as_array().unwrap().len(),
        2
    );
    assert_eq!(server.ssh(1).bot().ok("/leave")["type"], "ok");
    assert_eq!(
        host.ok("/standings")["standings"].as_array().unwrap().len(),
        1
    );
}

#[test]
fn an_onlooker_goes_with_its_key_a_kick_a_ban_and_the_server() {
    let mut server = Server::start();
    let mut owner = server.account("ada");
    for (ending, reason) in [
        (
            "/password ada-secret ada-secret",
            "was removed from this player",
        ),
        ("kick ada", "kicked"),
        ("ban ada", "banned"),
        ("", "shutting down"),
    ] {
        let mut adder = server.ssh(1).bot();
        adder.ok("/login ada ada-secret");
        let _ = adder.try_ask("/sshkeys add");
        owner = server.bot();
        owner.ok("/login ada ada-secret");
        let mut onlooker = server.ssh(1).bot();
        assert_eq!(onlooker.hello["name"], "ada");
        match ending {
            "" => assert_eq!(server.stop(Signal::TERM), Some(0)),
            command if command.starts_with('/') => drop(owner.ok(command)),
            request => drop(server.admin(request)),
        }
        assert_has(onlooker.event("bye")["reason"].to_string(), reason);
        if ending == "ban ada" {
            assert_eq!(
                server.ssh(1).run("/top"),
                (1, "Refused: That player is banned for good.\n".into())
            );
            server.admin("unban ada");
            until("nobody is left in memory", || {
                server.admin("status")["players_in_memory"] == 0
            });
        }
    }
    drop(owner);
}

#[test]
fn nothing_but_one_session_can_be_had() {
    let server = Server::start();
    let client = server.ssh(1);
    let port = server.address.port().into();
    assert!(
        wait(
            client
                .handle
                .channel_open_direct_tcpip("127.0.0.1", port, "127.0.0.1", 1)
        )
        .is_err()
    );
    assert!(wait(client.handle.tcpip_forward("127.0.0.1", 0)).is_err());
    let mut channel = wait(client.handle.channel_open_session()).unwrap();
    assert!(wait(client.handle.channel_open_session()).is_err());
    wait(channel.request_subsystem(true, "sftp")).unwrap();
    wait(channel.agent_forward(true)).unwrap();
    wait(channel.request_x11(true, false, "MIT-MAGIC-COOKIE-1", "00", 0)).unwrap();
    wait(channel.set_env(true, "LANG", "C")).unwrap();
    for _ in 0..4 {
        assert!(matches!(wait(channel.wait()), Some(ChannelMsg::Failure)));
    }
    wait(channel.exec(true, "/top")).unwrap();
    assert_eq!(wait(read_to_end(channel.split().0)).0, 0);
}

fn host_key(server: &Server) -> String {
    server.ssh(1).heard.lock().unwrap().host_key.clone()
}

#[test]
fn the_host_key_is_made_once_and_a_backup_restores_it() {
    let mut server = Server::start();
    let first = host_key(&server);
    assert_eq!(server.logged_after("host key is ED25519 "), first);
    assert_eq!(server.admin("status")["ssh_host_key"], first);
    server.admin("backup copy.db");
    server.restart();
    assert_eq!(host_key(&server), first);

    let mut other = Server::start();
    assert_ne!(host_key(&other), first);
    other.stop(Signal::TERM);
    std::fs::copy(server.path("copy.db"), other.store_path()).unwrap();
    other.launch(|_| ());
    assert_eq!(host_key(&other), first);
}

#[test]
fn ssh_can_have_a_port_of_its_own_as_well_or_be_off() {
    let server = Server::with("ssh = \"127.0.0.1:0\"");
    let own_port = server.logged_after("ssh on ");
    assert_ne!(own_port, server.address.to_string());
    let mut version = [0; 18];
    connect_to(&own_port).read_exact(&mut version).unwrap();
    assert_eq!(&version, b"SSH-2.0-tilehall\r\n");
    Ssh::over(connect_to(&own_port))
        .with_key("a", 1)
        .run("/register ada");
    assert_has(server.ssh(1).run("/whoami").1, "You are ada");
    let taken = server.run(&format!("--no-data --ssh {own_port}"));
    assert_eq!(taken.0, 1);
    assert_has(taken.1, "for ssh");
    assert_has(server.run("--ssh sometimes").1, "not \"on\" or \"off\"");

    let mut off = Server::stopped("");
    off.launch(|command| {
        command.env("TILEHALL_SSH", "off");
    });
    assert!(!off.log().contains("ssh"));
    assert_has(off.script("SSH-2.0-client\r\n"), "not a move or a command");
    assert!(!off.script("/register ada ada-secret\n").contains("SSH"));
}

#[test]
fn what_only_starts_like_ssh_is_for_the_telnet_door() {
    let server = Server::start();
    assert_has(server.script("S"), "moves");
    assert_has(server.script("SS\n"), "moves");
    assert_has(server.script("SSH-1.5-old\n"), "not a move or a command");
    let mut impatient = Terminal::over(server.connect());
    impatient.press("S").wait_for("SCORE");
}
