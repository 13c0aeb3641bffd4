//! The practice bench, and that nothing from it reaches a table.

use serde_json::json;

use crate::harness::{Server, assert_has};

pub const COMMANDS: [&str; 7] = [
    "/undo",
    "/hint",
    "/auto",
    "/place",
    "/kill",
    "/clear",
    "/setup 2,2,0,0/0,0,0,0/0,0,0,0/0,0,0,0",
];

#[test]
fn a_ranked_game_refuses_the_bench_and_keeps_what_it_scored() {
    let mut server = Server::start();
    let mut bot = server.bot();
    let (ranked, code) = (bot.score_some(), bot.code());
    for command in COMMANDS {
        assert_has(bot.refused(command, "not_allowed"), "/practice");
    }
    assert_eq!(bot.ok("/practice")["board"], ranked["board"]);
    bot.ok("/setup 4096,4096,0,0/0,0,0,0/0,0,0,0/0,0,0,0");
    bot.play_to_the_end();
    let replay = format!(
        "/replay {}",
        bot.ok("/top bots")["you"]["id"].as_str().unwrap()
    );
    assert_has(bot.refused(&replay, "not_allowed"), "still in play");
    server.restart();
    let mut bot = server.resume(&code);
    assert_eq!(bot.ok("/board")["mode"], "practice");
    bot.ok("/new 7");
    bot.play_to_the_end();
    assert_eq!(bot.ok("/new")["ranked"], true);
    assert_eq!(bot.ok("/top bots")["rows"][0]["score"], ranked["score"]);
    assert_eq!(bot.ok("/stats")["games"][0]["best"], ranked["score"]);
    assert_eq!(bot.ok("/replay")["score"], ranked["score"]);
}

#[test]
fn undo_and_the_same_move_bring_the_same_tile_even_in_a_finished_game() {
    let server = Server::start();
    let mut bot = server.bot();
    let end = bot.play_to_the_end();
    let last = bot.ok("/replay")["moves"]
        .as_str()
        .unwrap()
        .chars()
        .last()
        .unwrap();
    bot.ok("/practice");
    assert_eq!(bot.ok("/undo")["over"], false);
    assert_eq!(bot.ok(&last.to_string())["board"], end["board"]);
    bot.ok("/new 1");
    bot.refused("/undo", "not_allowed");
}

#[test]
fn a_wrong_tile_cell_or_position_is_named_and_changes_nothing() {
    let server = Server::start();
    let mut bot = server.bot();
    bot.ok("/practice");
    let before = bot.ok("/setup 2,0,0,0/0,0,0,0/0,0,0,0/0,0,0,1073741824");
    let table = [
        ("/place 3", "\"3\""),
        ("/place -2", "\"-2\""),
        ("/place 2147483648", "2147483648"),
        ("/place 2 5 1", "row 5"),
        ("/place 2 1 0", "column 0"),
        ("/place 1 1", "holds a tile"),
        ("/kill 2 2", "is empty"),
        ("/kill 1", "Use /kill"),
        ("/setup 2,2/2,2", "4 rows"),
        ("/setup 2,0,0,0/0,0,0/0,0,0,0/0,0,0,0", "Row 2"),
        ("/setup 2,0,0,0/0,x,0,0/0,0,0,0/0,0,0,0", "\"x\""),
    ];
    for (line, named) in table {
        assert_has(bot.refused(line, "bad_argument"), named);
    }
    assert_eq!(bot.ok("/board"), before);
}

#[test]
fn full_and_empty_boards_in_every_game() {
    let server = Server::start();
    let mut bot = server.bot();
    for (game, cells) in [("2048 3", 9), ("2048", 16), ("threes", 16), ("duo", 16)] {
        bot.ok(&format!("/play {game}"));
        let next = bot.ok("/practice")["next"].take();
        assert!("wasd".contains(bot.ok("/hint")["move"].as_str().unwrap()));
        let empty = bot.ok("/clear");
        assert_eq!((&empty["over"], &empty["next"]), (&json!(false), &next));
        assert_eq!(
            (bot.ok("w")["moved"].take(), bot.ok("/hint")["move"].take()),
            (json!(false), json!(null))
        );
        bot.refused("/kill", "not_allowed");
        (0..cells).for_each(|_| drop(bot.ok("/place")));
        bot.refused("/place", "not_allowed");
        assert_eq!(bot.ok("/kill")["over"], false);
    }
    assert_eq!(
        bot.ok("/setup -2,2,0,0/0,0,0,0/0,0,0,0/0,0,0,0")["board"][0],
        -2
    );
    assert_eq!(bot.ok("a")["board"][0], 4);
    assert_has(bot.refused("/auto", "not_allowed"), "/screen");
}

#[test]
fn escape_stops_auto_even_while_the_solver_thinks() {
    let server = Server::start();
    let mut player = server.telnet();
    player.press("/play 2048 10\r/new 1\r");
    for _ in 0..3 {
        player.press("/auto\r").wait_for("Any key stops");
        player.press("\x1b").wait_for("Autoplay has stopped.");
    }
}
