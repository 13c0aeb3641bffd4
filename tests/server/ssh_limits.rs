//! SSH clients that are refused, stall, flood or never read, beside a telnet player.

use std::io::{Read, Write};
use std::net::TcpStream;

use rand::rngs::SmallRng;
use rand::{Rng, SeedableRng};
use russh::client::Config;

use crate::harness::ssh::{Ssh, read_to_end, spawn, wait};
use crate::harness::{Bot, Server, assert_has, connect_from, connect_to, tool, until};

const UNLIMITED: &str = "[limits]\ninputs_per_second = 0";
const WITH_METRICS: &str = "metrics = \"127.0.0.1:0\"\n";

/// All that the server sends to a client that says `opening` and no more.
fn answer_to(mut stream: TcpStream, opening: &[u8]) -> String {
    let mut answer = Vec::new();
    let _ = stream.write_all(opening);
    let _ = stream.read_to_end(&mut answer);
    String::from_utf8_lossy(&answer).into()
}

fn wait_until_ssh_is_empty(server: &Server) {
    until("no SSH connection is left", || {
        server.admin("status")["ssh_connections"] == 0
    });
}

#[test]
fn limits_and_bans_hold_and_an_ssh_client_is_told_in_its_own_protocol() {
    let limits = "[limits]\nexempt = []\nssh_connections = 2\nconnections_per_address = 1";
    let server = Server::with(&format!("{WITH_METRICS}{limits}"));
    let from = |host| connect_from([127, 0, 0, host], server.address);
    let told = |host| {
        let answer = answer_to(from(host), b"SSH-2.0-client\r\n");
        answer
            .split_once("SSH-2.0-tilehall\r\n")
            .unwrap()
            .1
            .to_owned()
    };
    let mut bots = [2, 3].map(|host| Ssh::over(from(host)).with_key("a", host).bot());
    assert_has(told(2), "connections_per_address");
    assert_has(told(4), "limits.ssh_connections");
    let mut by_telnet = Bot::over(from(5));
    by_telnet.ok("/new 1");
    by_telnet.ok("a");
    bots[0].ok("/new 1");
    bots[0].ok("as");
    for line in [
        "door_connections{door=\"ssh\"} 2",
        "door_sessions_total{door=\"ssh\"} 2",
        "door_sessions_total{door=\"telnet\"} 1",
        "door_moves_total{door=\"ssh\"} 2",
        "door_moves_total{door=\"telnet\"} 1",
        "moves_total 3",
        "refusals_total{cause=\"ssh_connections\"} 1",
    ] {
        assert_has(server.metrics(), &format!("\ntilehall_{line}\n"));
    }
    server.admin("ban 127.0.0.3");
    assert_has(bots[1].event("bye")["reason"].to_string(), "banned");
    assert_has(told(3), "banned");
}

#[test]
fn a_proxy_names_its_client_on_both_ports() {
    let server = Server::with("ssh = \"127.0.0.1:0\"\ntrusted_proxies = [\"127.0.0.1\"]");
    let ports = [server.address.to_string(), server.logged_after("ssh on ")];
    for (key, port) in [1, 2].into_iter().zip(ports) {
        let mut stream = connect_to(port);
        let client = format!("127.0.0.9{key}");
        write!(stream, "PROXY TCP4 {client} 127.0.0.1 1 2\r\n").unwrap();
        let _bot = Ssh::over(stream).with_key("a", key).bot();
        assert_has(server.admin("who").to_string(), &client);
    }
}

#[test]
fn garbage_after_the_version_ends_only_that_connection() {
    let server = Server::start();
    let (mut by_telnet, mut by_ssh) = (server.bot(), server.ssh(1).bot());
    let mut rng = SmallRng::seed_from_u64(1);
    let mut openings = vec![
        [&b"SSH-2.0-"[..], &[b'x'; 100_000]].concat(),
        b"SSH-2.0-\xff\xfe\r\n\0\0\0\0\0\0\0\0".to_vec(),
        b"SSH-2.0-x\r\n\0\x03\xff\0\0\0\0\0".to_vec(),
    ];
    for length in [4, 12, 60, 1020].repeat(10) {
        let mut packet = vec![0; length];
        rng.fill_bytes(&mut packet);
        // A packet of the right length that claims to start the key exchange.
        packet[..2].copy_from_slice(&[4, 20]);
        openings.push(
            [
                &b"SSH-2.0-x\r\n"[..],
                &(length as u32).to_be_bytes(),
                &packet,
            ]
            .concat(),
        );
    }
    for opening in openings {
        answer_to(server.connect(), &opening);
    }
    by_telnet.score_some();
    by_ssh.score_some();
    assert_eq!(server.admin("status")["panics"], 0);
}

#[test]
fn a_packet_past_the_limit_is_refused_by_name() {
    let server = Server::start();
    let client = server.ssh(1);
    let _channel = client.open(None, Some(&"w".repeat(40_000)));
    until("it is cut off", || {
        client.heard.lock().unwrap().ending.is_some()
    });
    assert_has(
        client.heard.lock().unwrap().ending.as_ref().unwrap(),
        "35000 bytes",
    );
}

#[test]
fn each_stage_before_the_session_has_a_deadline() {
    let mut server = Server::stopped(&format!("ssh = \"127.0.0.1:0\"\n{WITH_METRICS}"));
    server.launch(|command| {
        // Without it this test takes two minutes.
        if let Some(library) = tool("faketime/libfaketimeMT.so.1") {
            command.env("LD_PRELOAD", library).env("FAKETIME", "+0 x5");
        }
    });
    // On the shared port, the fast clock would leave a client only 50 ms to show that it speaks SSH.
    let ssh_port = server.logged_after("ssh on ");
    let connect = || connect_to(&ssh_port);
    let log_in = |key| Ssh::over(connect()).with_key("anyone", key);
    let mut silent = [&b"SSH-2.0-"[..], b"SSH-2.0-x\r\n"].map(|opening| {
        let mut stream = connect();
        stream.write_all(opening).unwrap();
        stream
    });
    let (no_login, no_session) = (Ssh::over(connect()), log_in(1));
    let mut player = log_in(2).bot();
    for (client, reason) in [
        (no_session, "No session within"),
        (no_login, "No login within 120 s"),
    ] {
        until(reason, || client.heard.lock().unwrap().ending.is_some());
        assert_has(
            client.heard.lock().unwrap().ending.as_ref().unwrap(),
            reason,
        );
    }
    for stream in &mut silent {
        stream.read_to_end(&mut Vec::new()).unwrap();
    }
    assert_has(server.metrics(), "{cause=\"ssh_timeout\"} 4\n");
    player.score_some();
}

#[test]
fn handshakes_from_one_address_are_slowed_and_a_telnet_player_plays_on() {
    let server = Server::with(&format!("{WITH_METRICS}[limits]\nexempt = [\"127.0.0.1\"]"));
    let mut bystander = server.bot();
    until("the flood is slowed", || {
        for _ in 0..30 {
            let mut stream = connect_from([127, 0, 0, 2], server.address);
            stream.write_all(b"SSH-2.0-x\r\n").unwrap();
            stream.read_exact(&mut [0; 100]).unwrap();
            bystander.ok("/board");
        }
        server.refusals("ssh_handshakes") > 0
    });
    let slowed = Ssh::over(connect_from([127, 0, 0, 2], server.address));
    assert_eq!(slowed.with_key("a", 1).run("/top").0, 0);
    wait_until_ssh_is_empty(&server);
}

/// The client's leave to send more output comes behind its input, so a server that simply stopped
/// reading would wait for ever.
#[test]
fn much_piped_input_is_all_answered_through_a_small_window() {
    let server = Server::with(UNLIMITED);
    let padded = format!("/whoami{}\n", " ".repeat(1000));
    for (line, count, answer) in [("/help\n", 8000, "Welcome to"), (&padded, 2000, "You are")] {
        let config = Config {
            window_size: 24 << 10,
            ..Config::default()
        };
        let client = Ssh::configured(server.connect(), config).without_key();
        let (status, output) = client.pipe(line.repeat(count));
        assert_eq!((status, output.matches(answer).count()), (0, count));
    }
}

#[test]
fn a_flood_from_a_client_that_never_reads_takes_little_memory_and_is_dropped() {
    let server = Server::with(&format!("{WITH_METRICS}{UNLIMITED}"));
    server.ssh(1).pipe("/name ada\nwasd\n/help\n");
    let mut bystander = server.bot();
    let before = server.resident_kib();
    let config = Config {
        channel_buffer_size: 1,
        ..Config::default()
    };
    let client = Ssh::configured(server.connect(), config).with_key("a", 1);
    let (_unread, input) = client.open(None, None).split();
    spawn(async move {
        let flood = "/help\n".repeat(10_000_000);
        let _ = input.data(flood.as_bytes()).await;
    });
    let mut most = before;
    until("it is dropped for not reading", || {
        bystander.ok("/board");
        most = most.max(server.resident_kib());
        server.refusals("slow_reader") > 0
    });
    assert!(most < before + 4096, "from {before} KiB to {most}");
    wait_until_ssh_is_empty(&server);
    assert_has(server.ssh(1).run("/whoami").1, "ada");
}

#[test]
fn a_connection_has_one_session_at_a_time_and_a_limited_number_in_all() {
    let server = Server::start();
    let client = server.ssh(1);
    // The client closes this one. The server closes the others.
    let first = client.open(None, Some("/json"));
    until("it has begun", || server.admin("status")["online"] == 1);
    assert!(wait(client.handle.channel_open_session()).is_err());
    wait(first.close()).unwrap();
    for _ in 1..64 {
        let channel = client.open(None, Some("/top"));
        assert_eq!(wait(read_to_end(channel.split().0)).0, 0);
    }
    assert!(wait(client.handle.channel_open_session()).is_err());
}

#[test]
fn a_connection_that_was_kept_open_gets_no_new_session_after_a_ban() {
    let server = Server::with("[limits]\nexempt = []");
    let client = server.ssh(1);
    wait(read_to_end(client.open(None, Some("/top")).split().0));
    server.admin("ban 127.0.0.1");
    assert!(wait(client.handle.channel_open_session()).is_err());
    let ending = || client.heard.lock().unwrap().ending.clone();
    until("it is cut off", || ending().is_some());
    assert_has(ending().unwrap(), "banned");
}
