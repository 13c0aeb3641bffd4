//! The pages, as a client with no script reads them.

use std::net::TcpListener;

use serde_json::Value;

use crate::harness::web::Response;
use crate::harness::{Server, assert_has};

/// Each value of an attribute in a page.
fn values_of<'p>(attribute: &str, page: &'p str) -> Vec<&'p str> {
    let marker = format!(" {attribute}=\"");
    let rests = page
        .match_indices(&marker)
        .map(|(at, _)| &page[at + marker.len()..]);
    rests.map(|rest| rest.split('"').next().unwrap()).collect()
}

/// `ada` has finished game 1. Returns its last state too.
fn with_a_game() -> (Server, Value) {
    let server = Server::start();
    let mut tab = server.tab();
    tab.ok("/name ada");
    let end = tab.play_to_the_end();
    (server, end)
}

#[test]
fn every_page_has_a_preview_a_policy_and_only_relative_addresses() {
    let (server, _) = with_a_game();
    for path in [
        "/",
        "/top",
        "/top?threes&week&bots",
        "/top?ratings",
        "/player/ada",
        "/game/1",
        "/watch",
        "/watch/ada",
    ] {
        let page = server.get(path);
        assert_eq!(page.status, 200, "{path}");
        assert_has(
            page.header("content-security-policy").unwrap(),
            "script-src 'self';",
        );
        for part in [
            "<title>",
            "og:title",
            "og:description",
            "name=\"description\"",
        ] {
            assert_has(page.text(), part);
        }
        assert!(
            !page.text().contains(" style=") && !page.text().contains("<script>"),
            "{path}"
        );
        for address in [
            values_of("href", page.text()),
            values_of("src", page.text()),
        ]
        .concat()
        {
            assert!(
                !address.starts_with('/') && !address.contains("://"),
                "{address} in {path}"
            );
        }
    }
}

#[test]
fn the_first_load_is_under_60_kb() {
    let server = Server::start();
    let page = server.get("/");
    let addresses = [
        values_of("href", page.text()),
        values_of("src", page.text()),
    ]
    .concat();
    let assets = addresses
        .iter()
        .filter_map(|it| it.strip_prefix('.'))
        .filter(|it| it.starts_with("/assets"));
    let mut total = 0;
    for path in assets.chain(["/"]) {
        let file = server.request(&format!("GET {path}"), &[("accept-encoding", "gzip, br")]);
        assert_eq!(
            (file.status, file.header("content-encoding")),
            (200, Some("gzip")),
            "{path}"
        );
        total += file.head.len() + file.bytes.len();
    }
    println!("{total} bytes");
    assert!((10_000..60_000).contains(&total), "{total}");
}

#[test]
fn tables_and_a_profile_lead_to_a_game_with_its_replay_and_review() {
    let (server, end) = with_a_game();
    for path in [
        "/top",
        "/top?game=2048&period=today&fbclid=x",
        "/player/ada",
    ] {
        assert_has(server.get(path).text(), "game/1\"");
    }
    let redirect = server.request("POST /game/1", &[]);
    assert_eq!(
        (redirect.status, redirect.header("location")),
        (303, Some("1"))
    );
    let accuracy = server.bot().ok("/review 1")["accuracy"].as_f64().unwrap();
    assert_has(
        server.get("/game/1").text(),
        &format!("Accuracy {}", accuracy.floor()),
    );
    assert_has(server.get("/game/1?move=7").text(), "Move 7 of");

    let last = server.get(&format!(
        "/game/1/positions?from={}",
        end["moves"].as_u64().unwrap() - 1
    ));
    let positions: Value = serde_json::from_slice(&last.bytes).unwrap();
    assert_eq!(
        (&positions[0]["played"], &positions[1]["board"]),
        (&end["last"], &end["board"])
    );
}

#[test]
fn an_address_means_the_same_however_it_is_encoded() {
    let (server, _) = with_a_game();
    let page = |path: &str| {
        let page = server.get(path);
        assert_eq!(page.status, 200, "{path}");
        page.text().to_owned()
    };
    assert_ne!(page("/top?threes"), page("/top"));
    assert_ne!(page("/top?threes&week"), page("/top?threes"));
    for (encoded, plain) in [
        ("/top?game=Threes%21", "/top?threes"),
        ("/top?threes=&week=", "/top?threes&week"),
        ("/top?threes+week", "/top?threes&week"),
        ("/top?threes%20week&utm_term=", "/top?threes&week"),
        ("/player/%7e%61da", "/player/ada"),
    ] {
        assert_eq!(page(encoded), page(plain), "{encoded}");
    }
}

#[test]
fn a_client_that_refuses_gzip_gets_none() {
    let server = Server::start();
    let page = server.request("GET /", &[("accept-encoding", "br, gzip;q=0")]);
    assert_has(page.text(), "<title>");
}

#[test]
fn what_is_missing_or_secret_gets_a_page_that_says_which() {
    let (server, _) = with_a_game();
    let mut tab = server.tab();
    let in_play = tab.ok("wasd")["id"].take();
    tab.ok("/daily");
    let daily = tab.play_to_the_end()["id"].take();
    let [in_play, daily] = [in_play, daily].map(|id| format!("/game/{}", id.as_str().unwrap()));
    for (path, status, words) in [
        ("/game/999", 404, "999"),
        ("/game/x", 404, "No game"),
        (&in_play, 403, "still in play"),
        (&format!("{in_play}/positions"), 403, "still in play"),
        ("/player/ada?id=999", 404, "player"),
        ("/game/1?move=99999", 400, "99999"),
        ("/player/nobody", 404, "nobody"),
        ("/player/ada?page=9", 400, "page 9"),
        ("/metrics", 404, "no such page"),
        ("/healthz", 404, "no such page"),
        ("/assets/x/../../Cargo.toml", 404, "no such page"),
    ] {
        let page = server.get(path);
        assert_eq!(page.status, status, "{path}");
        assert_has(page.text(), words);
    }
    assert_has(server.get(&daily).text(), "#race=");
}

#[test]
fn links_and_ownership_stay_with_a_guest_whose_name_is_taken_by_another() {
    let server = Server::start();
    let mut first = server.bot_named("sam");
    first.play_to_the_end();
    let id = first.ok("/games")["games"][0]["id"]
        .as_str()
        .unwrap()
        .to_owned();
    first.ok("/quit");
    let mut second = server.bot_named("sam");
    second.ok("/play threes");
    second.ok("wasd");
    for page in ["/top?bots".into(), format!("/game/{id}")] {
        let html = server.get(&page).text().to_owned();
        let link = html
            .split_once("/player/")
            .unwrap()
            .1
            .split('"')
            .next()
            .unwrap();
        assert_has(
            server.get(&format!("/player/{link}")).text(),
            &format!("game/{id}"),
        );
    }
    assert_has(server.get("/player/sam").text(), "No game has ended");
    assert_has(
        second.ok(&format!("/share {id}"))["text"].to_string(),
        "by ~sam",
    );
}

#[test]
fn what_is_in_an_address_stays_text() {
    let server = Server::with("web_url = \"https://example.org\"");
    let page = server.get("/top?x'\"y");
    assert!(
        page.status == 400 && !page.text().contains("'\"y"),
        "{}",
        page.text()
    );
}

#[test]
fn the_game_port_sends_a_browser_on_or_says_that_there_is_no_door() {
    let ask = |server: &Server| {
        Response::to(
            server.connect(),
            "GET /top?week HTTP/1.1\r\nHost: hall:4321\r\n\r\n",
        )
    };
    let server = Server::start();
    let expected = format!("http://hall:{}/top?week", server.web_address().port());
    assert_eq!(ask(&server).header("location"), Some(expected.as_str()));
    let behind_proxy = Server::with("ssh = \"off\"\nweb_url = \"https://example.org/2048\"");
    assert_eq!(
        ask(&behind_proxy).header("location"),
        Some("https://example.org/2048/top?week")
    );
    let without = Server::with("web = \"off\"");
    assert_has(ask(&without).text(), "no website");
    assert!(!without.log().contains("web on"));
}

#[test]
fn a_named_port_that_is_taken_is_an_error_and_the_usual_one_only_a_warning() {
    // An address that no other test uses, since these ports are fixed.
    let _taken = TcpListener::bind("127.0.43.80:4380").unwrap();
    let mut server = Server::stopped("");
    let (code, output) = server.run("--web 127.0.43.80:4380");
    assert_eq!(code, 1);
    assert_has(output, "127.0.43.80:4380 for web");
    let mut command = crate::harness::program();
    command.args(["--no-data", "--listen", "127.0.43.80:4321"]);
    server.spawn(command);
    assert_has(server.log(), "Browsers cannot connect");
}

#[test]
fn stepping_through_a_long_game_plays_it_back_only_once() {
    let server = Server::with("[limits]\ninputs_per_second = 0");
    let mut bot = server.bot();
    bot.ok("/play 2048 8");
    bot.repeat_until(&"wasd".repeat(250), |state| {
        state["moves"].as_u64() > Some(5000)
    });
    bot.ok("/new");
    let id = bot.ok("/games")["games"][0]["id"].take();
    let batch = |from: u32| {
        server
            .get(&format!(
                "/game/{}/positions?from={from}",
                id.as_str().unwrap()
            ))
            .status
    };
    assert_eq!(batch(0), 200);
    // Playing it back again would now fail.
    server.execute("UPDATE games SET tail = x'09'");
    assert_eq!(batch(4000), 200);
}
