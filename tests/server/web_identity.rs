//! Whose a browser is.

use base64ct::{Base64UrlUnpadded, Encoding};
use rustix::process::Signal;
use serde_json::Value;

use crate::harness::web::Tab;
use crate::harness::{Bot, Server, assert_has, until};

/// A guest who has moved. Returns their board too.
fn guest(server: &Server, name: &str) -> (Tab, Value) {
    let mut tab = server.tab();
    tab.ok(&format!("/name {name}"));
    let board = tab.ok("wasd")["board"].take();
    (tab, board)
}

#[test]
fn a_cookie_brings_its_player_back_and_is_stored_only_hashed() {
    let mut server = Server::start();
    let page = server.get("/");
    let set = page.header("set-cookie").unwrap();
    assert!(
        set.contains("HttpOnly") && set.contains("SameSite") && !set.contains("Secure"),
        "{set}"
    );
    let cookie = set.split(';').next().unwrap();
    let mut tab = server.tab_with(cookie);
    let board = tab.ok("wasd")["board"].take();
    server.stop(Signal::TERM);
    assert_eq!(tab.event("bye")["cause"], "shutdown");
    let secret = cookie.split_once('=').unwrap().1;
    let store = std::fs::read(server.store_path()).unwrap();
    assert!(!String::from_utf8_lossy(&store).contains(secret) && !server.log().contains(secret));
    assert_eq!(
        server.count("ways_in WHERE kind = 'browser' AND length(secret) = 16"),
        1
    );

    server.launch(|_| ());
    let among_others = format!("other=grüß; no-value; {cookie}");
    let renewed = server.request("GET /", &[("cookie", &among_others)]);
    assert_eq!(renewed.header("set-cookie"), Some(set));
    let mut again = server.tab_with(&format!("other=1; {cookie}"));
    assert_eq!(
        (&again.hello["name"], &again.hello["code"]),
        (&tab.hello["name"], &Value::Null)
    );
    assert_eq!(again.ok("/board")["board"], board);
    let by_https = server.request("GET /", &[("x-forwarded-proto", "https")]);
    assert_has(by_https.header("set-cookie").unwrap(), "Secure");
}

#[test]
fn the_newer_tab_takes_over_and_no_other_page_does() {
    let server = Server::start();
    let (mut older, board) = guest(&server, "ada");
    let cookie = older.cookie.clone();
    let _look = server
        .open_socket("/ws?look", &[("cookie", &cookie)])
        .unwrap();
    for page in ["/top", "/player/ada", "/watch/ada", "/game/1"] {
        server.request(&format!("GET {page}"), &[("cookie", &cookie)]);
    }
    older.ok("/board");
    assert_eq!(server.tab_with(&cookie).ok("/board")["board"], board);
    assert_eq!(older.event("bye")["cause"], "taken_over");
    assert_eq!(older.closing_code(), 1000);
}

#[test]
fn signing_in_and_out_moves_the_cookie_and_leaves_nobody_without_a_credential() {
    let mut server = Server::start();
    server.account("bob");
    let (mut tab, board) = guest(&server, "ada");
    tab.refused("/login bob wrong-secret", "not_allowed");
    let code = tab.ok("/login bob bob-secret")["left_behind"].take();
    server.fetch_cookie(&mut tab);
    server.restart();
    assert_eq!(
        server.resume(code.as_str().unwrap()).ok("/board")["board"],
        board
    );

    let mut tab = server.tab_with(&tab.cookie);
    assert_eq!(tab.hello["name"], "bob");
    let out = tab.ok("/logout");
    server.fetch_cookie(&mut tab);
    assert_eq!(
        (&out["guest"], out.get("left_behind")),
        (&true.into(), None)
    );
    let board = tab.ok("wasd")["board"].take();
    server.restart();
    let mut tab = server.tab_with(&tab.cookie);
    assert_eq!(tab.hello["name"], out["name"]);
    let code = tab.ok("/logout")["left_behind"].take();
    server.fetch_cookie(&mut tab);
    assert_eq!(
        tab.ok(&format!("/resume {}", code.as_str().unwrap()))["name"],
        out["name"]
    );
    server.fetch_cookie(&mut tab);
    assert_eq!(server.tab_with(&tab.cookie).ok("/board")["board"], board);
}

#[test]
fn a_link_moves_between_a_terminal_and_a_browser() {
    let server = Server::start();
    let mut terminal = server.account("bob");
    let code = terminal.ok("/link")["code"].take();
    let mut tab = server.tab();
    assert_eq!(
        tab.ok(&format!("/resume {}", code.as_str().unwrap()))["name"],
        "bob"
    );
    server.fetch_cookie(&mut tab);
    let mut tab = server.tab_with(&tab.cookie);
    tab.refused("/forget bob", "not_allowed");
    tab.refused("/sshkeys remove 1", "not_allowed");
    let back = tab.ok("/link")["code"].take();
    assert_eq!(server.resume(back.as_str().unwrap()).hello["name"], "bob");
    assert!(!server.log().contains(code.as_str().unwrap()));
}

#[test]
fn a_new_password_ends_every_browser_but_the_one_in_use() {
    let server = Server::start();
    let (mut first, _) = guest(&server, "ada");
    first.ok("/register ada ada-secret");
    server.fetch_cookie(&mut first);
    assert_eq!(server.tab_with(&first.cookie).hello["name"], "ada");
    let mut second = server.tab();
    second.ok("/login ada ada-secret");
    server.fetch_cookie(&mut second);
    assert_has(
        second.ok("/password ada-secret new-secret")["message"]
            .as_str()
            .unwrap(),
        "1 browser",
    );
    server.fetch_cookie(&mut second);
    assert_eq!(server.tab_with(&first.cookie).hello["guest"], true);
    assert_eq!(server.tab_with(&second.cookie).hello["name"], "ada");
    server.admin("reset-password ada");
    assert_eq!(server.tab_with(&second.cookie).hello["guest"], true);
}

#[test]
fn a_browser_that_erases_its_player_keeps_the_next() {
    let server = Server::start();
    let (mut tab, _) = guest(&server, "ada");
    tab.ok("/forget ada");
    server.fetch_cookie(&mut tab);
    let board = tab.ok("wasd")["board"].take();
    assert_eq!(server.tab_with(&tab.cookie).ok("/board")["board"], board);
    assert_eq!(server.get("/player/ada").status, 404);
}

#[test]
fn a_banned_players_browser_is_told_so() {
    let server = Server::start();
    let (mut tab, _) = guest(&server, "ada");
    server.admin("ban ada");
    assert_eq!(tab.event("bye")["cause"], "banned");
    assert_eq!(server.tab_with(&tab.cookie).hello["cause"], "banned");
}

#[test]
fn kill_9_loses_no_result_that_a_browser_or_a_key_was_shown() {
    let mut server = Server::start();
    let mut tab = server.tab();
    let in_browser = tab.play_to_the_end();
    let mut by_key = server.ssh(1).bot();
    let by_ssh = std::iter::repeat_with(|| by_key.ok(&"wasd".repeat(25)))
        .find(|state| state["over"] == true)
        .unwrap();
    server.stop(Signal::KILL);
    server.launch(|_| ());
    assert_eq!(
        server.tab_with(&tab.cookie).ok("/board")["board"],
        in_browser["board"]
    );
    assert_eq!(server.ssh(1).bot().ok("/board")["board"], by_ssh["board"]);
}

#[test]
fn a_socket_that_yields_replaces_only_a_socket_of_its_own_tab() {
    let server = Server::start();
    let cookie = guest(&server, "ada").0.cookie;
    let open = |path| server.open_socket(path, &[("cookie", &cookie)]).unwrap();
    let mut first = open("/ws?tab=one");
    let mut second = open("/ws?tab=one&yield");
    assert_eq!(second.hello["name"], "ada");
    assert_eq!(first.event("bye")["cause"], "taken_over");
    for path in ["/ws?tab=two&yield", "/ws?yield"] {
        assert_eq!(open(path).hello["cause"], "playing_elsewhere");
    }

    let mut terminal = server.resume(second.ok("/link")["code"].as_str().unwrap());
    assert_eq!(
        open("/ws?tab=one&yield").hello["cause"],
        "playing_elsewhere"
    );
    terminal.ok("/quit");
    assert_eq!(open("/ws?tab=one&yield").hello["name"], "ada");
}

#[test]
fn what_a_new_visitor_chose_is_there_after_a_reload() {
    let server = Server::start();
    let mut pest = server.bot_named("pest");
    pest.score_some();
    let reload_after = |choice: &str, pest: &mut Bot| {
        let mut tab = server.tab();
        let (reply, cookie) = (tab.ok(choice), tab.cookie.clone());
        drop(tab);
        until("the tab has gone", || pest.ok("/who")["online"] == 1);
        (reply, server.tab_with(&cookie))
    };
    for (choice, question, key) in [
        ("/daily threes", "/board", "mode"),
        ("/daily threes", "/board", "board"),
        ("/play threes", "/board", "board"),
        ("/name ada", "/whoami", "name"),
        ("/set chat off", "/set", "chat"),
    ] {
        let (reply, mut tab) = reload_after(choice, &mut pest);
        assert!(!reply[key].is_null(), "{reply}");
        assert_eq!(tab.ok(question)[key], reply[key], "{choice}");
    }
    let (_, mut tab) = reload_after("/gag pest", &mut pest);
    pest.ok("/shout hello");
    server.admin("announce done");
    let mut events = std::iter::repeat_with(|| tab.read().unwrap());
    let heard = events.find(|it| it["event"] == "shout" || it["event"] == "announce");
    assert_eq!(heard.unwrap()["event"], "announce");
}

#[test]
fn a_made_up_cookie_is_replaced() {
    let server = Server::start();
    let made_up = format!("tilehall={}", "A".repeat(43));
    assert_ne!(
        server.request("GET /", &[("cookie", &made_up)]).cookie(),
        made_up
    );
    let mut tab = server.tab_with(&made_up);
    tab.ok("/name ada");
    tab.ok("wasd");
    assert_ne!(server.tab_with(&made_up).hello["name"], "ada");
    assert_eq!(server.tab_with(&tab.cookie).hello["name"], "ada");
}

#[test]
fn no_cookie_outlives_a_registration_a_sign_in_a_new_password_or_a_sign_out() {
    let server = Server::start();
    server.account("bob");
    let (mut tab, _) = guest(&server, "ada");
    for line in [
        "/register ada ada-secret",
        "/login bob bob-secret",
        "/password bob-secret new-secret",
        "/logout",
    ] {
        let noted = tab.cookie.clone();
        tab.ok(line);
        let name = tab.ok("/whoami")["name"].take();
        tab.ok("wasd");
        let sent = format!("{:?}", tab.events);
        server.fetch_cookie(&mut tab);
        assert!(!sent.contains(tab.cookie.split_once('=').unwrap().1));
        assert_ne!(server.tab_with(&noted).hello["name"], name, "{line}");
        tab = server.tab_with(&tab.cookie);
        assert_eq!(tab.hello["name"], name, "{line}");
    }
}

#[test]
fn only_a_ticket_that_the_server_has_sent_replaces_a_cookie_even_at_the_limit() {
    let server = Server::with("[limits]\nexempt = []\nconnections_per_address = 2");
    let (mut ada, _) = guest(&server, "ada");
    let made_up = [
        &jiff::Timestamp::now().as_millisecond().to_le_bytes()[..],
        &[0; 16],
    ]
    .concat();
    let made_up = Base64UrlUnpadded::encode_string(&made_up);
    let headers = [("tilehall-ticket", &*made_up), ("cookie", &ada.cookie)];
    assert_eq!(
        server.request("POST /cookie", &headers).cookie(),
        ada.cookie
    );

    ada.ok("/register ada ada-secret");
    let stranger = server.tab_with(&ada.cookie);
    server.fetch_cookie(&mut ada);
    assert_ne!(ada.cookie, stranger.cookie);
    drop((ada, stranger));
    until("they have left", || {
        server.admin("status")["web_connections"] == 0
    });
    assert_eq!(
        server
            .request("POST /cookie", &[("origin", "http://other.test")])
            .status,
        403
    );
}

#[test]
fn a_cookie_from_an_older_release_opens_its_player_and_moves_to_the_secure_name() {
    let mut server = Server::start();
    guest(&server, "ada");
    server.stop(Signal::TERM);
    // This is the hash of 32 zero bytes, which the server did not make.
    server.execute("UPDATE ways_in SET secret = x'66687aadf862bd776c8fc18b8e9f8e20'");
    server.launch(|_| ());
    let old = format!("tilehall={}", "A".repeat(43));
    assert_eq!(server.tab_with(&old).hello["name"], "ada");

    let https = ("x-forwarded-proto", "https");
    let page = server.request("GET /", &[https, ("cookie", &old)]);
    assert_eq!(page.cookie(), format!("__Secure-{old}"));
    assert_has(
        &page.head,
        "tilehall=; HttpOnly; SameSite=Lax; Secure; Max-Age=0",
    );
    let tab = server
        .open_socket("/ws", &[https, ("cookie", &page.cookie())])
        .unwrap();
    assert_eq!(tab.hello["name"], "ada");
    assert!(server.get("/").cookie().starts_with("tilehall="));
}
