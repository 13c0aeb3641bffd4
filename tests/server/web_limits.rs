//! The web door in public.

use std::io::{Read, Write};
use std::sync::atomic::{AtomicBool, Ordering};

use tungstenite::Message;
use tungstenite::protocol::frame::Frame;
use tungstenite::protocol::frame::coding::{Data, OpCode};

use crate::harness::web::Response;
use crate::harness::{Bot, Server, assert_has, connect_from, until};

#[test]
fn another_sites_origin_is_refused() {
    let server = Server::with("web_url = \"https://example.org/2048\"");
    let status = |path, origin| server.open_socket(path, &[("origin", origin)]).err();
    for path in ["/ws", "/ws?look"] {
        for origin in ["http://localhost", "https://example.org"] {
            assert_eq!(status(path, origin), None);
        }
        for origin in [
            "http://localhost.test",
            "http://localhost:81",
            "null",
            "https://example.org.test",
            "",
        ] {
            assert_eq!(status(path, origin), Some(403), "{origin}");
        }
    }
    assert_eq!(server.get("/ws").status, 400);
}

#[test]
fn huge_and_odd_requests_are_refused() {
    let server = Server::start();
    assert_eq!(
        server
            .request("GET /", &[("x", &"y".repeat(40_000))])
            .status,
        431
    );
    assert_eq!(
        server
            .request("POST /game/1", &[("content-length", "1000000000")])
            .status,
        413
    );
    assert_eq!(
        server
            .request("POST /game/1", &[("transfer-encoding", "chunked")])
            .status,
        413
    );
    assert_eq!(server.request("DELETE /", &[]).status, 405);
    assert_eq!(server.request("POST /", &[]).status, 405);
    assert_eq!(
        Response::to(server.connect_to_web(), "not http at all\r\n\r\n").status,
        400
    );
    assert!(server.request("HEAD /top", &[]).bytes.is_empty());
}

#[test]
fn silent_and_slow_clients_are_dropped() {
    let server = Server::start();
    let silent = server.connect_to_web();
    let mut slow = server.connect_to_web();
    slow.write_all(b"GET / HTTP/1.1\r\nHost:").unwrap();
    let mut kept = server.connect_to_web();
    kept.write_all(b"GET /top HTTP/1.1\r\nHost: localhost\r\n\r\n")
        .unwrap();
    // A pong that comes in two parts is no unfinished message.
    let mut quiet = server.tab();
    quiet.socket.get_mut().write_all(b"\x8a\x80ma").unwrap();
    let mut tab = server.tab();
    quiet.socket.get_mut().write_all(b"sk").unwrap();
    tab.socket.get_mut().write_all(b"\x81\x85").unwrap();
    assert_eq!(tab.closing_code(), 1008);
    quiet.ok("/board");
    drop(quiet);
    for mut stream in [silent, slow, kept] {
        let error = stream.read_to_end(&mut Vec::new()).err();
        assert!(error.is_none_or(|it| it.kind() == std::io::ErrorKind::ConnectionReset));
    }
    until("all are gone", || {
        server.admin("status")["web_connections"] == 0
    });
}

#[test]
fn a_long_line_is_an_error_and_a_huge_endless_or_binary_message_ends_the_socket() {
    let server = Server::start();
    let mut tab = server.tab();
    tab.refused(&"w".repeat(1025), "too_long");
    assert_eq!(tab.ok("/board")["moves"], 0);
    tab.socket
        .get_mut()
        .write_all(b"\x81\xff\x7f\0\0\0\0\0\0\0mask")
        .unwrap();
    assert_eq!(tab.closing_code(), 1009);

    let mut tab = server.tab();
    tab.socket.send(Message::binary(&b"w"[..])).unwrap();
    assert_eq!(tab.closing_code(), 1003);

    let mut tab = server.tab();
    for kind in [Data::Text].into_iter().chain([Data::Continue; 8000]) {
        tab.socket
            .write(Message::Frame(Frame::message(
                "",
                OpCode::Data(kind),
                false,
            )))
            .unwrap();
    }
    tab.socket.flush().unwrap();
    assert_eq!(tab.closing_code(), 1009);
}

#[test]
fn pings_are_answered_and_count_as_input() {
    let server = Server::start();
    let mut tab = server.tab();
    tab.socket.send(Message::Ping("there?".into())).unwrap();
    while tab.socket.read().unwrap() != Message::Pong("there?".into()) {}
    for _ in 0..600 {
        tab.socket.send(Message::Ping("".into())).unwrap();
    }
    assert_has(
        tab.event("notice")["text"].as_str().unwrap(),
        "inputs_per_second",
    );
}

#[test]
fn bans_and_limits_follow_the_address_that_a_trusted_proxy_names() {
    let server = Server::with(
        "web_proxies = [\"127.0.0.1\", \"10.0.0.0/8\"]\n[limits]\nconnections_per_address = 2",
    );
    let from = |hops| [("x-forwarded-for", hops)];
    let mut tab = server
        .open_socket("/ws", &from("192.0.2.9, 192.0.2.1, 10.0.0.1"))
        .unwrap();
    assert_has(server.run("admin who").1, "192.0.2.1");
    let mut look = server.open_socket("/ws?look", &from("192.0.2.1")).unwrap();
    assert_eq!(
        server.open_socket("/ws", &from("192.0.2.1")).err(),
        Some(429)
    );
    server.admin("ban 192.0.2.1");
    for socket in [&mut tab, &mut look] {
        assert_eq!(socket.event("bye")["cause"], "banned");
    }
    assert_eq!(
        server
            .request("GET /top", &from("192.0.2.2, 192.0.2.1"))
            .status,
        403
    );
    assert_eq!(
        server
            .request("GET /top", &from("192.0.2.1, 192.0.2.2"))
            .status,
        200
    );
}

#[test]
fn anyone_elses_forwarded_address_is_not_believed() {
    let server = Server::with("web_proxies = []");
    server.admin("ban 0.0.0.0");
    let page = server.request("GET /top", &[("x-forwarded-for", "192.0.2.1")]);
    assert_eq!(page.status, 403);
    assert_has(page.text(), "banned");
}

#[test]
fn an_address_that_asks_for_too_many_pages_is_told_so() {
    let server = Server::with("metrics = \"127.0.0.1:0\"\n[limits]\nexempt = []");
    until("a request is refused", || {
        let request = "GET /robots.txt HTTP/1.1\r\nHost: localhost\r\n\r\n".repeat(300)
            + "GET / HTTP/1.0\r\n\r\n";
        Response::to(server.connect_to_web(), &request)
            .text()
            .contains("429 Too Many")
    });
    assert!(server.refusals("web_requests") > 0);
    assert_has(server.metrics(), "door_connections{door=\"web\"}");
}

/// Finishes a game of at most so many moves, and returns its id.
fn finish_game(bot: &mut Bot, moves: usize) -> String {
    for _ in 0..moves / 20 {
        bot.ok(&"wasd".repeat(5));
    }
    bot.ok("/new");
    bot.ok("/games")["games"][0]["id"].as_str().unwrap().into()
}

#[test]
fn a_crawler_gets_pages_with_a_button_while_another_address_gets_its_review() {
    let server = Server::with("[limits]\ninputs_per_second = 0");
    let mut player = server.bot();
    player.ok("/play 2048 10");
    // Together these take far longer to review than a page waits.
    let long_games: Vec<_> = (0..12).map(|_| finish_game(&mut player, 2000)).collect();
    let short_game = finish_game(&mut player, 20);

    let has_seen_button = AtomicBool::new(false);
    let is_done = AtomicBool::new(false);
    let crawl = |id: &str| {
        let stream = connect_from([127, 0, 0, 2], server.web_address());
        let page = Response::to(stream, &format!("GET /game/{id} HTTP/1.0\r\n\r\n"));
        if page.status == 200 && page.text().contains("Finish the review") {
            has_seen_button.store(true, Ordering::Relaxed);
        }
        is_done.load(Ordering::Relaxed)
    };
    std::thread::scope(|scope| {
        for id in &long_games {
            scope.spawn(|| until("the crawl is stopped", || crawl(id)));
        }
        until("a page has stopped waiting for its review", || {
            has_seen_button.load(Ordering::Relaxed)
        });
        until("opening a page has made its review", || {
            let page = server.get(&format!("/game/{short_game}"));
            page.text().contains("Accuracy")
        });
        player.score_some();
        is_done.store(true, Ordering::Relaxed);
    });
}

#[test]
fn behind_a_local_proxy_limits_hold_with_no_setting_and_the_log_gives_the_cure_once() {
    let server = Server::with("[limits]\nconnections_per_address = 1");
    for header in [
        ("x-forwarded-for", "[2001:db8::1]"),
        ("host", "example.org"),
    ] {
        let _first = server.open_socket("/ws", &[header]).unwrap();
        assert_eq!(server.open_socket("/ws", &[header]).err(), Some(429));
    }
    let far_away = [
        ("x-forwarded-for", "192.0.2.1"),
        ("origin", "https://example.org"),
    ];
    for _ in 0..3 {
        assert_has(
            server.request("POST /cookie", &far_away).text(),
            "set web_url",
        );
    }
    for cure in [
        "add X-Forwarded-For",
        "pass the Host header",
        "raise limits.connections_per_address",
    ] {
        assert_eq!(server.log().matches(cure).count(), 1, "{cure}");
    }
    let _local = [server.tab(), server.tab()];
}

#[test]
fn a_class_of_thirty_behind_one_address_all_get_in() {
    let server = Server::with("[limits]\nexempt = []");
    let pupils: Vec<_> = (0..30)
        .map(|_| {
            (
                [(); 6].map(|()| {
                    let mut stream = server.connect_to_web();
                    stream
                        .write_all(b"GET /assets/x/play.js HTTP/1.1\r\n\r\n")
                        .unwrap();
                    stream
                }),
                server.tab(),
            )
        })
        .collect();
    for (pages, mut tab) in pupils {
        tab.ok("wasd");
        for mut stream in pages {
            let mut status = [0; 12];
            stream.read_exact(&mut status).unwrap();
            assert_eq!(&status, b"HTTP/1.1 200");
        }
    }
}
