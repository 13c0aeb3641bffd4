//! HTTPS from a domain: certificates from an authority on loopback, and the port in public.

use std::io::{Read, Write};
use std::os::unix::fs::PermissionsExt;

use rustix::process::Signal;
use serde_json::Value;
use tungstenite::client::IntoClientRequest;
use tungstenite::{Message, WebSocket};

use crate::harness::pebble::Pebble;
use crate::harness::tls::{self, DOMAIN, TlsStream};
use crate::harness::web::Response;
use crate::harness::{Server, assert_has, connect_from, until};

const NINETY_DAYS: u32 = 90 * 86_400;
const NEW: &str = "serving a new certificate";

fn connect(server: &Server, root: &str) -> std::io::Result<TlsStream> {
    tls::handshake(server.connect_to_web(), DOMAIN, tls::trusting(root))
}

fn get(server: &Server, root: &str, headers: &str) -> Response {
    let request = format!("GET / HTTP/1.0\r\nHost: {DOMAIN}\r\n{headers}\r\n");
    Response::to(connect(server, root).unwrap(), &request)
}

fn socket(server: &Server, root: &str) -> WebSocket<TlsStream> {
    let opened = tungstenite::client("ws://localhost/ws", connect(server, root).unwrap());
    opened.unwrap().0
}

fn read_until(socket: &mut WebSocket<TlsStream>, kind: &str) -> Value {
    let read = || serde_json::from_str(socket.read().unwrap().to_text().unwrap()).unwrap();
    std::iter::repeat_with(read)
        .find(|it: &Value| it["type"] == kind)
        .unwrap()
}

fn play(socket: &mut WebSocket<TlsStream>) -> u64 {
    socket.send(Message::text("wasd")).unwrap();
    read_until(socket, "state")["moves"].as_u64().unwrap()
}

fn wait_for_log(server: &Server, text: &str, count: usize) {
    until(text, || server.log().matches(text).count() >= count);
}

fn with_certificate(settings: &str) -> (Server, String) {
    let pem = tls::self_signed(DOMAIN);
    let mut server = Server::with_certificate(&pem, settings);
    server.launch(|_| ());
    (server, pem)
}

#[test]
fn a_domain_gets_a_certificate_and_a_restart_asks_for_no_other() {
    let Some(mut pebble) = Pebble::stopped(NINETY_DAYS) else {
        return;
    };
    pebble.start();
    let mut server = pebble.server(true);
    pebble.launch(&mut server);
    wait_for_log(&server, NEW, 1);
    let root = pebble.root();
    assert!(play(&mut socket(&server, &root)) > 0);
    assert_has(
        server.bot().ok("/link").to_string(),
        "https://hall.test/#link=",
    );

    let expires = server.admin("status")["certificate_expires"].take();
    assert_has(
        server.run("check --domain hall.test").1,
        expires.as_str().unwrap(),
    );
    let seconds = expires
        .as_str()
        .unwrap()
        .parse::<jiff::Timestamp>()
        .unwrap()
        .as_second();
    assert!((seconds - jiff::Timestamp::now().as_second()).abs_diff(NINETY_DAYS.into()) < 3600);
    assert_has(
        server.metrics(),
        &format!("certificate_expiry_timestamp_seconds {seconds}\n"),
    );
    let folder = server
        .path("tilehall-data/acme")
        .read_dir()
        .unwrap()
        .next()
        .unwrap();
    for name in ["account.key", "hall.test.pem"] {
        let file = folder.as_ref().unwrap().path().join(name);
        assert_eq!(file.metadata().unwrap().permissions().mode() & 0o777, 0o600);
    }

    server.stop(Signal::KILL);
    pebble.launch(&mut server);
    assert_eq!(get(&server, &root, "").status, 200);
    assert_eq!(server.admin("status")["certificate_expires"], expires);
    assert!(!server.log().contains("asking"), "{}", server.log());
    assert_eq!(pebble.count_orders(), 1);
}

#[test]
fn a_certificate_is_renewed_in_time_while_people_play() {
    let Some(mut pebble) = Pebble::stopped(15) else {
        return;
    };
    pebble.start();
    let mut server = pebble.server(true);
    pebble.launch(&mut server);
    wait_for_log(&server, NEW, 1);
    let root = pebble.root();
    let served = || {
        connect(&server, &root)
            .unwrap()
            .conn
            .peer_certificates()
            .unwrap()[0]
            .clone()
    };
    let (first, mut player) = (served(), socket(&server, &root));
    let moves = play(&mut player);
    // Each of these handshakes fails if the certificate has expired.
    until("another certificate is served", || served() != first);
    assert!(play(&mut player) > moves);
    assert_eq!(pebble.count_orders(), 2);
}

#[test]
fn without_the_authority_telnet_and_ssh_play_on_and_the_certificate_comes_when_it_is_back() {
    let Some(mut pebble) = Pebble::stopped(NINETY_DAYS) else {
        return;
    };
    let mut server = pebble.server(true);
    pebble.launch(&mut server);
    wait_for_log(&server, "cannot get a certificate", 1);
    assert_has(server.log(), "Connection refused");
    server.bot().score_some();
    server.ssh(1).bot().score_some();
    assert_eq!(
        server.admin("status").get("certificate_expires"),
        Some(&Value::Null)
    );

    pebble.start();
    wait_for_log(&server, NEW, 1);
    assert_eq!(get(&server, &pebble.root(), "").status, 200);
}

#[test]
fn a_renewal_that_fails_leaves_the_old_certificate_in_use() {
    let Some(mut pebble) = Pebble::stopped(24) else {
        return;
    };
    pebble.start();
    let mut server = pebble.server(true);
    pebble.launch(&mut server);
    wait_for_log(&server, NEW, 1);
    let root = pebble.root();
    pebble.stop();
    wait_for_log(&server, "cannot get a certificate", 1);
    assert_eq!(get(&server, &root, "").status, 200);
}

#[test]
fn a_failed_challenge_is_explained_and_restarts_stay_within_the_rate_limit() {
    let Some(mut pebble) = Pebble::stopped(NINETY_DAYS) else {
        return;
    };
    pebble.start();
    let mut server = pebble.server(false);
    for _ in 0..4 {
        pebble.launch(&mut server);
        wait_for_log(&server, "cannot get a certificate", 1);
        assert_has(server.log(), "Failed to connect");
        assert_has(server.log(), "its port 443 is open");
        assert_eq!(server.stop(Signal::TERM), Some(0));
    }
    pebble.launch(&mut server);
    wait_for_log(&server, "rate limit", 1);
    assert_eq!(pebble.count_orders(), 4);
}

#[test]
fn a_damaged_certificate_is_named_and_the_server_starts() {
    let mut server = Server::with_certificate("rubbish", "");
    server.launch(|_| ());
    assert_has(server.log(), "hall.test.pem, so it will be replaced");
    server.bot().score_some();
}

#[test]
fn plain_http_only_redirects() {
    let (server, _) = with_certificate("");
    for stream in [server.connect_to_web(), server.connect()] {
        let response = Response::to(stream, "GET /top?week HTTP/1.1\r\nHost: other\r\n\r\n");
        assert_eq!(
            response.header("location"),
            Some("https://hall.test/top?week")
        );
        assert_eq!(response.header("set-cookie"), None);
    }
}

#[test]
fn the_cookie_is_bound_to_the_host() {
    let (server, root) = with_certificate("");
    let page = get(&server, &root, "");
    let cookie = page.header("set-cookie").unwrap();
    assert!(
        cookie.starts_with("__Host-tilehall=") && cookie.contains("; Secure; Path=/;"),
        "{cookie}"
    );
    let cookie = page.cookie();
    let mut request = "ws://localhost/ws".into_client_request().unwrap();
    request
        .headers_mut()
        .insert("cookie", cookie.parse().unwrap());
    let mut owner = tungstenite::client(request, connect(&server, &root).unwrap())
        .unwrap()
        .0;
    play(&mut owner);
    let renewed = |sent: &str| get(&server, &root, &format!("Cookie: {sent}\r\n")).cookie();
    assert_eq!(renewed(&cookie), cookie);
    // Another host of the domain could set these.
    for prefix in ["", "__Secure-"] {
        assert_ne!(renewed(&cookie.replace("__Host-", prefix)), cookie);
    }
}

#[test]
fn stalled_handshakes_are_bounded_and_dropped_and_a_refused_browser_is_told_why() {
    let settings = "metrics = \"127.0.0.1:0\"\nweb_proxies = []\n[limits]\nexempt = [\"127.0.0.1\"]\nconnections_per_address = 1";
    let (server, root) = with_certificate(settings);
    let from_afar = || connect_from([127, 0, 0, 2], server.web_address());
    let stalled = [(); 6].map(|()| {
        let mut stream = from_afar();
        stream.write_all(b"\x16\x03\x01").unwrap();
        stream
    });
    let refused = tls::handshake(from_afar(), DOMAIN, tls::trusting(&root)).unwrap();
    assert_has(
        Response::to(refused, "GET / HTTP/1.0\r\n\r\n").text(),
        "connections_per_address",
    );
    assert!(play(&mut socket(&server, &root)) > 0);
    for mut stream in stalled {
        assert_eq!(stream.read(&mut [0]).unwrap(), 0);
    }
    until("all are counted", || server.refusals("tls_timeout") == 6);
}

#[test]
fn a_client_that_reads_late_gets_every_reply() {
    const LINES: usize = 300;
    let (server, root) = with_certificate("[limits]\ninputs_per_second = 0");
    let mut player = socket(&server, &root);
    // The replies are far more than the buffers hold.
    for _ in 0..LINES {
        player.write(Message::text("/help")).unwrap();
    }
    player.flush().unwrap();
    for _ in 0..LINES {
        read_until(&mut player, "help");
    }
}

#[test]
fn check_and_the_log_say_when_the_browser_door_is_public_and_not_encrypted() {
    let public = Server::stopped("web = \"192.0.2.1:4380\"");
    let (code, output) = public.run("check");
    assert!(code == 0 && !output.contains("all is well"), "{output}");
    assert_has(&output, "not encrypted. For HTTPS, add --domain");
    let with_domain = public.run("check --domain hall.test").1;
    assert_has(&with_domain, "hall.test has no certificate yet");
    assert_has(&with_domain, "all is well");
    assert_eq!(public.run("check --domain hall.test --no-data").0, 2);
    assert!(!Server::start().log().contains("not encrypted"));
}
