//! What counts on the tables, and when.

use serde_json::json;

use crate::harness::{Server, assert_has, until};

#[test]
fn a_game_counts_while_it_is_played() {
    let server = Server::start();
    let (mut ada, mut other) = (server.bot_named("ada"), server.bot());
    assert_eq!(ada.ok("/top bots")["you"], json!(null));
    let state = ada.score_some();
    assert_eq!(ada.ok("/top bots")["you"]["score"], state["score"]);
    let state = ada.ok("wasdwasdwasdwasd");
    for period in ["today", "week", "all"] {
        until("others see it", || {
            other.ok(&format!("/top {period} bots"))["rows"][0]["score"] == state["score"]
        });
    }
    assert_eq!(other.ok("/top")["rows"], json!([]), "bots are apart");
    assert_eq!(other.ok("/top duo bots")["rows"], json!([]), "so are games");
}

#[test]
fn the_first_ten_and_then_your_row_with_its_neighbours() {
    let server = Server::start();
    for index in 0..13 {
        server.script(format!("/name p{index}x\n{}\n", "wasd".repeat(15)));
    }
    let output = server.script("/name last\nwasdwasdwasd\n/top\n");
    let table: Vec<Vec<_>> = output
        .split_once("REPLAY\n")
        .unwrap()
        .1
        .lines()
        .map(|row| row.split_whitespace().collect())
        .collect();
    assert_eq!(
        table.iter().map(|row| row[0]).collect::<Vec<_>>(),
        [
            "1", "2", "3", "4", "5", "6", "7", "8", "9", "10", "..", "13", "14"
        ]
    );
    assert_eq!(table[12][1], "~last");
    assert!(table[..10].is_sorted_by_key(|row| std::cmp::Reverse(row[2].parse::<u64>().unwrap())));
}

#[test]
fn a_player_has_one_row_with_their_best_game() {
    let server = Server::start();
    let mut ada = server.bot_named("ada");
    let best = ada.play_to_the_end()["score"].take();
    ada.ok("/new");
    ada.score_some();
    ada.ok("/name grace");
    let rows = ada.ok("/top bots")["rows"].take();
    assert_eq!(
        (
            rows.as_array().unwrap().len(),
            &rows[0]["score"],
            &rows[0]["name"]
        ),
        (1, &best, &json!("grace"))
    );
}

#[test]
fn a_game_that_goes_on_in_json_leaves_its_score_with_the_people() {
    let mut server = Server::start();
    let output = server.script(format!(
        "/name ada\n{0}\n/json\n/board\n{0}\n/plain\nwasdwasd\n/json\n/board\n",
        "wasd".repeat(6)
    ));
    let states: Vec<serde_json::Value> = output
        .lines()
        .filter(|line| line.contains("\"state\""))
        .map(|line| serde_json::from_str(line).unwrap())
        .collect();
    for _ in 0..2 {
        let mut bot = server.bot();
        let person = bot.ok("/top")["rows"][0].take();
        assert_eq!(person["score"], states[0]["score"]);
        assert_eq!(bot.ok("/top bots")["rows"][0]["score"], states[2]["score"]);
        assert_has(
            bot.refused(
                &format!("/replay {}", person["id"].as_str().unwrap()),
                "not_allowed",
            ),
            "still in play",
        );
        server.restart();
    }
}

#[test]
fn the_screen_shows_the_ranks_around_you() {
    let server = Server::start();
    server.script(format!("/name grace\n{}\n", "wasd".repeat(20)));
    let mut player = server.telnet();
    let screen = player
        .press("/name ada\rwasdwasdwasd")
        .wait_for("behind ~grace");
    assert_has(&screen, "  1 ~grace");
    assert_has(&screen, "  2 ~ada");
}
