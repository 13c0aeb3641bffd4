//! The protocol at `/ws`.

use serde_json::{Value, json};
use tungstenite::Message;

use crate::harness::{Server, assert_has, tool, until};

/// The board that a move's motions make.
fn after(board: &Value, motions: &Value) -> Vec<i64> {
    let before: Vec<i64> = serde_json::from_value(board.clone()).unwrap();
    let mut board = before.clone();
    for motion in motions.as_array().unwrap() {
        let [from, to] = ["from", "to"].map(|end| motion[end].as_u64().unwrap() as usize);
        board[from] = 0;
        board[to] = motion["merged"].as_i64().unwrap_or(before[from]);
    }
    board
}

#[test]
fn slides_foretell_every_move_but_for_its_new_tile() {
    let server = Server::with("[limits]\ninputs_per_second = 0");
    let mut tab = server.tab();
    assert_eq!(tab.hello["type"], "hello");
    for game in ["2048", "threes", "duo", "2048 3"] {
        let mut state = tab.ok(&format!("/play {game}"));
        for key in ["w", "a", "s", "d"].iter().cycle() {
            let next = tab.ok(key);
            let motions = &state["slides"][key];
            assert_eq!(next["moved"], !motions.is_null(), "{key} in {state}");
            if !motions.is_null() {
                let mut expected = after(&state["board"], motions);
                let cell = next["spawned"]["index"].as_u64().unwrap() as usize;
                assert_eq!(expected[cell], 0);
                expected[cell] = next["spawned"]["value"].as_i64().unwrap();
                assert_eq!(next["board"], json!(expected), "{key} in {state}");
            }
            state = next;
            if state["over"] == true {
                break;
            }
        }
        assert_eq!(state["slides"], json!({}));
    }
    assert_eq!(server.bot().ok("/board").get("slides"), None);
}

#[test]
fn a_page_counts_among_people_until_it_sends_json_and_is_never_asked_or_paused() {
    let server = Server::start();
    let mut tab = server.tab();
    until("it has a score", || tab.ok("wasd")["score"] != 0);
    assert!(tab.ok("/top")["you"].is_object());
    assert_eq!(tab.ok("/new")["moves"], 0);
    tab.ok("/json");
    until("it has a score", || tab.ok("wasd")["score"] != 0);
    assert!(tab.ok("/top bots")["you"].is_object());
    tab.ok("/new 1");
    tab.ok("/setup 1024,1024,0,0/0,0,0,0/0,0,0,0/0,0,0,0");
    assert_eq!(tab.ok("a")["won"], true);
    assert!(tab.ok("s")["slides"].is_object());
    tab.refused("/screen", "not_allowed");
    assert_has(tab.ok("/stats")["words"].as_str().unwrap(), "Statistics");
}

#[test]
fn a_view_comes_when_what_is_around_the_board_changes() {
    let server = Server::with("[race]\ncountdown_seconds = 0");
    let mut tab = server.tab();
    let first = tab.event("view");
    assert_eq!(
        (&first["stage"], &first["state"]["board"]),
        (&json!("own"), &tab.ok("/board")["board"])
    );
    let mut host = server.bot_named("host");
    host.ok("/host threes");
    tab.ok("/join host");
    until("the race is shown", || {
        tab.event("view")["race"]["host"] == "host"
    });
    host.ok("/start");
    assert!(tab.event("race_start")["state"]["slides"].is_object());
    let board = host.ok("wasd")["board"].take();
    until("the rival's board is shown", || {
        tab.event("view")["race"]["rivals"][0]["board"] == board
    });
    tab.ok("/leave");
    let back = std::iter::repeat_with(|| tab.event("view")).find(|view| view["stage"] == "own");
    assert_eq!(back.unwrap()["state"]["board"], first["state"]["board"]);
}

#[test]
fn a_burst_of_moves_on_the_largest_board_is_not_slowed() {
    let server = Server::start();
    let mut tab = server.tab();
    tab.ok("/play 2048 10");
    for key in ["w", "a", "s", "d"].repeat(70) {
        tab.ok(key);
    }
    assert!(
        tab.events.iter().all(|event| event["event"] != "notice"),
        "{:?}",
        tab.events
    );
}

#[test]
fn a_long_replay_is_one_message() {
    let server = Server::with("[limits]\ninputs_per_second = 0");
    let mut tab = server.tab();
    tab.ok("/play 2048 10");
    until("the game is long", || {
        tab.ok(&"wasd".repeat(250))["moves"].as_u64() >= Some(20_000)
    });
    let moves = tab.ok("/board")["moves"].take();
    tab.ok("/new");
    tab.socket.write(Message::text("/replay")).unwrap();
    tab.socket.write(Message::Ping("meanwhile".into())).unwrap();
    assert_eq!(tab.ok("/whoami")["moves"].as_str().unwrap().len(), moves);
}

#[test]
fn a_socket_that_looks_takes_no_seat() {
    let server = Server::start();
    let mut ada = server.bot_named("ada");
    let mut look = server.open_socket("/ws?look", &[]).unwrap();
    assert_eq!(
        (look.cookie.as_str(), &look.hello["code"]),
        ("", &Value::Null)
    );
    assert_eq!(look.ok("/who")["online"], 1);
    for line in [
        "wasd",
        "/board",
        "/daily",
        "/name eve",
        "/shout hi",
        "/race",
        "/link",
        "/login ada x",
        "/stats",
    ] {
        look.refused(line, "not_allowed");
    }
    look.ok("/watch ada");
    let board = ada.ok("wasd")["board"].take();
    until("the board is shown", || {
        look.event("watch")["state"]["board"] == board
    });

    drop((look, ada));
    until("all have left", || {
        server.admin("status")["players_in_memory"] == 0
    });
    assert_eq!(server.count("players"), 1);
}

#[test]
fn a_terminal_shows_the_link_of_a_game_that_has_ended() {
    let server =
        Server::with("web_url = \"https://example.org/2048/\"\n[limits]\ninputs_per_second = 0");
    let mut terminal = server.telnet();
    terminal.press("wasd".repeat(2000));
    terminal.wait_for("https://example.org/2048/game/1");
    let mut bot = server.bot();
    assert_eq!(bot.ok("/share 1")["url"], "https://example.org/2048/game/1");
    let link = bot.ok("/link");
    assert_eq!(
        link["url"],
        format!(
            "https://example.org/2048/#link={}",
            link["code"].as_str().unwrap()
        )
    );
    assert_eq!(
        Server::with("web = \"off\"").bot().ok("/link")["url"],
        Value::Null
    );
}

#[test]
fn a_quiet_socket_is_pinged_and_its_pongs_do_not_keep_it_from_being_idle() {
    let mut server = Server::stopped("[limits]\nidle_minutes = 2");
    server.launch(|command| {
        // Without it this test takes two minutes.
        if let Some(library) = tool("faketime/libfaketimeMT.so.1") {
            command.env("LD_PRELOAD", library).env("FAKETIME", "+0 x10");
        }
    });
    let mut tab = server.tab();
    let mut pings = 0;
    // The library answers each ping as it reads on.
    let goodbye = loop {
        match tab.socket.read().unwrap() {
            Message::Ping(_) => pings += 1,
            Message::Text(text) if text.contains("\"bye\"") => break text,
            _ => {}
        }
        assert!(pings <= 4);
    };
    assert_has(goodbye, "\"idle\"");
    assert!(pings >= 2, "{pings}");
}

#[test]
fn a_spectator_in_an_empty_hall_gets_an_empty_list() {
    let server = Server::start();
    let mut look = server.open_socket("/ws?look", &[]).unwrap();
    assert_eq!(look.ok("/who")["players"], Value::Array(Vec::new()));
}

#[test]
fn a_state_says_how_near_the_next_larger_tile_is() {
    let server = Server::start();
    let mut tab = server.tab();
    tab.ok("/new 1");
    for (row, next, percent) in [
        ("64,32,16,16", 128, 75),
        ("64,64,0,0", 128, 100),
        ("0,0,0,0", 2, 0),
    ] {
        let state = tab.ok(&format!("/setup {row}/0,0,0,0/0,0,0,0/0,0,0,0"));
        let progress = &state["progress"];
        assert_eq!(
            (&progress["next"], &progress["percent"]),
            (&next.into(), &percent.into()),
            "{row}"
        );
    }
}
