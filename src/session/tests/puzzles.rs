//! Puzzles: where they come from, what an answer does, and what is kept.

use serde_json::json;

use super::*;

const DAY: Duration = Duration::from_secs(86_400);

/// Opens the puzzle on the bot's board for `friend` too, who gives up. Returns the verdict.
fn peek(rig: &mut Rig, bot: Bot, friend: Bot) -> Value {
    let share = bot.ask(rig, "/share");
    let opened = friend.ask(rig, text(&share["text"]).lines().last().unwrap());
    let own = bot.ask(rig, "/board");
    assert_eq!(
        (&opened["board"], &opened["next"]),
        (&own["board"], &own["next"])
    );
    friend.ask(rig, "/hint")["verdict"].take()
}

fn a_wrong_move(verdict: &Value) -> String {
    let mut moves = verdict["risks"].as_object().unwrap().keys();
    moves
        .find(|&letter| verdict["best"] != *letter)
        .unwrap()
        .clone()
}

/// Moves the clock a long way, without the ticks in between.
fn days_later(rig: &mut Rig, days: u32) {
    rig.now.unix_ms += (DAY * days).as_millis() as i64;
}

#[test]
fn a_new_player_gets_puzzles_in_every_game_and_the_run_counts_right_answers_in_a_row() {
    let mut rig = Rig::new(NO_LIMIT);
    let [ada, bob] = ["ada", "bob"].map(|name| Bot::new(&mut rig, name));
    let own = ada.ask(&mut rig, "/board");
    for (game, is_right, run) in [
        ("2048", true, 1),
        ("threes", true, 2),
        ("duo", false, 0),
        ("2048", true, 1),
    ] {
        let puzzle = ada.ask(&mut rig, &format!("/puzzle {game}"));
        assert_eq!(
            [&puzzle["mode"], &puzzle["game"], &puzzle["ranked"]],
            [&json!("puzzle"), &json!(game), &json!(false)]
        );
        assert_eq!(puzzle.get("verdict"), None);
        for command in ["/retry", "/auto", "/practice", "/undo", "/new"] {
            ada.refused(&mut rig, command, "not_allowed");
        }
        let known = peek(&mut rig, ada, bob);
        let answer = if is_right {
            text(&known["best"]).into()
        } else {
            a_wrong_move(&known)
        };
        let verdict = ada.ask(&mut rig, &answer)["verdict"].take();
        assert_eq!(
            [&verdict["right"], &verdict["run"], &verdict["from"]],
            [&json!(is_right), &json!(run), &Value::Null]
        );
        assert_eq!(
            (&verdict["best"], &verdict["risks"]),
            (&known["best"], &known["risks"])
        );
        assert_eq!(
            ada.ask(&mut rig, "wasd")["verdict"],
            verdict,
            "only the first answer counts"
        );
    }
    assert_eq!(
        ada.ask(&mut rig, "/stats")["puzzles"],
        json!({"tried": 4, "solved": 3, "run": 1, "best_run": 2})
    );
    assert_eq!(
        bob.ask(&mut rig, "/stats")["puzzles"]["tried"],
        0,
        "a link does not count"
    );
    ada.ask(&mut rig, "/leave");
    assert_eq!(ada.ask(&mut rig, "/board"), own);
    assert_eq!(ada.ask(&mut rig, "/games")["games"], json!([]));
}

#[test]
fn a_move_that_changes_nothing_is_no_answer_and_a_hint_gives_up() {
    let mut rig = Rig::new(NO_LIMIT);
    let [ada, bob] = ["ada", "bob"].map(|name| Bot::new(&mut rig, name));
    let (puzzle, known) = (ada.ask(&mut rig, "/puzzle"), peek(&mut rig, ada, bob));
    let blocked = ["w", "a", "s", "d"]
        .into_iter()
        .find(|&letter| known["risks"].get(letter).is_none());
    assert_eq!(ada.ask(&mut rig, blocked.unwrap()).get("verdict"), None);
    assert_eq!(ada.ask(&mut rig, "/hint")["verdict"]["right"], false);
    assert_eq!(
        ada.ask(&mut rig, text(&known["best"]))["verdict"]["right"],
        false
    );
    assert_eq!(ada.ask(&mut rig, "/stats")["puzzles"]["tried"], 1);

    let practice = ada.ask(&mut rig, "/retry");
    assert_eq!(
        (&practice["mode"], &practice["board"]),
        (&json!("practice"), &puzzle["board"])
    );
    assert_eq!(ada.ask(&mut rig, text(&known["best"]))["moved"], true);
}

#[test]
fn own_mistakes_come_first_and_return_after_three_days_until_they_are_solved() {
    let folder = tempfile::tempdir().unwrap();
    let mut rig = Rig::with_store(NO_LIMIT, Some(folder.path().into()));
    let ada = Bot::new(&mut rig, "ada");
    ada.ask(&mut rig, "/register ada a-long-password");
    for _ in 0..3 {
        ada.finish_game(&mut rig);
        ada.ask(&mut rig, "/new");
    }
    let puzzle = ada.ask(&mut rig, "/puzzle");
    let verdict = ada.ask(&mut rig, "/hint")["verdict"].take();
    let from = &verdict["from"];
    let retry = ada.ask(
        &mut rig,
        &format!("/retry {} {}", text(&from["id"]), from["move"]),
    );
    assert_eq!(retry["board"], puzzle["board"]);
    let moves = ada.ask(&mut rig, &format!("/replay {}", text(&from["id"])))["moves"].take();
    let index = from["move"].as_u64().unwrap() as usize - 1;
    assert_ne!(verdict["best"], text(&moves)[index..=index]);

    // Skips through all that are due, as far as the first that was made for the occasion.
    let is_offered = |rig: &mut Rig, ada: Bot| loop {
        let next = ada.ask(rig, "/puzzle");
        if next["board"] == puzzle["board"] || !text(&next["message"]).contains("You had") {
            return next["board"] == puzzle["board"];
        }
    };
    days_later(&mut rig, 2);
    assert!(!is_offered(&mut rig, ada));
    rig.restart();
    days_later(&mut rig, 1);
    let ada = Bot::new(&mut rig, "eve");
    ada.ask(&mut rig, "/login ada a-long-password");
    assert!(is_offered(&mut rig, ada));
    assert_eq!(
        ada.ask(&mut rig, text(&verdict["best"]))["verdict"]["right"],
        true
    );
    days_later(&mut rig, 4);
    assert!(!is_offered(&mut rig, ada));
    assert_eq!(
        ada.ask(&mut rig, "/stats")["puzzles"]["tried"],
        2,
        "skipping is not trying"
    );
}

#[test]
fn missed_puzzles_of_the_servers_neither_go_before_own_mistakes_nor_push_them_out() {
    use crate::game::{Position, Variant};
    use crate::model::{GameId, PuzzleRecord, PuzzleSource};
    let position = |tile: u8| {
        let mut it = Position::opening(Variant::default(), 0);
        it.board.tiles_mut()[..2].copy_from_slice(&[tile / 10, tile % 10]);
        it
    };
    let source = Some(PuzzleSource {
        id: GameId(1),
        number: 7,
    });
    let mut record = PuzzleRecord::default();
    record.save(&position(0), source, 0);
    for tile in 1..100 {
        record.save(&position(tile), None, 0);
    }
    assert_eq!(record.saved.len(), 50);
    assert_eq!(
        record.take_due(Variant::default(), true, 0).map(|it| it.1),
        Some(source)
    );
    assert_eq!(record.take_due(Variant::default(), true, 0), None);
}

#[test]
fn no_puzzle_comes_from_a_game_in_play() {
    let mut rig = Rig::new(NO_LIMIT);
    let ada = Bot::new(&mut rig, "ada");
    // The game goes on as practice, with the same tiles to come.
    ada.ask(&mut rig, &"wasd".repeat(15));
    ada.ask(&mut rig, "/practice");
    ada.ask(&mut rig, "/puzzle");
    assert_eq!(ada.ask(&mut rig, "/hint")["verdict"]["from"], Value::Null);

    // Nor can a link be made for a position of one's own choice.
    let share = ada.ask(&mut rig, "/share");
    let command = text(&share["text"]).lines().last().unwrap();
    let mut forged = command.to_owned();
    let first_tile = "/puzzle 2048-".len();
    forged.replace_range(first_tile..=first_tile, "e");
    for line in [
        &forged,
        &command[..command.len() - 1],
        "/puzzle 2048-",
        "/puzzle é-é-é",
    ] {
        assert_shows(&ada.refused(&mut rig, line, "not_found"), "whole link");
    }
    assert_shows(
        &ada.refused(&mut rig, "/puzzle chess", "bad_argument"),
        "chess",
    );
}

#[test]
fn on_the_screen_one_key_answers_and_one_brings_the_next_or_plays_on() {
    let (mut rig, mut ada) = alone();
    // Keys that are typed before the puzzle is shown do not answer it.
    assert_shows(
        &ada.press(&mut rig, "/puzzle\rwasd"),
        "Looking for a puzzle",
    );
    assert_lacks(&ada.pause_and_press(&mut rig, ""), "is best");
    ada.pause_and_press(&mut rig, "\r");
    assert_shows(
        &ada.pause_and_press(&mut rig, ""),
        "One move is clearly best",
    );
    let verdict = ada.press(&mut rig, "wasd");
    for shown in [": best", "Your run is", "next puzzle", "play on"] {
        assert_shows(&verdict, shown);
    }
    assert!(
        verdict.contains(": played") != verdict.contains("Solved"),
        "{verdict}"
    );
    assert_lacks(&verdict, "shows more");
    ada.pause_and_press(&mut rig, "\r");
    assert_shows(
        &ada.pause_and_press(&mut rig, ""),
        "One move is clearly best",
    );
    ada.press(&mut rig, "/hint\r");
    assert_shows(&ada.pause_and_press(&mut rig, "p"), "PRACTICE");
}

#[test]
fn a_puzzle_is_refused_in_a_race() {
    let mut rig = Rig::new(NO_LIMIT);
    let ada = Bot::new(&mut rig, "ada");
    ada.ask(&mut rig, "/race solver");
    for command in ["/puzzle", "/learn"] {
        assert_eq!(ada.ask(&mut rig, command)["code"], "not_allowed");
    }
}

#[test]
fn a_hint_gives_its_reason() {
    let mut rig = Rig::new(NO_LIMIT);
    let ada = Bot::new(&mut rig, "ada");
    ada.ask(&mut rig, "/practice");
    ada.ask(&mut rig, "/setup 0,0,0,0/4,2,0,0/16,8,4,0/1024,512,256,64");
    let hint = ada.ask(&mut rig, "/hint");
    assert_eq!(
        [&hint["move"], &hint["reason"]],
        ["d", "It keeps your 1024 in its corner."]
    );
}

#[test]
fn a_bots_empty_line_gets_no_reply_and_does_not_press_enter() {
    let mut rig = Rig::new(NO_LIMIT);
    let ada = Bot::new(&mut rig, "ada");
    ada.ask(&mut rig, "/puzzle");
    let verdict = ada.ask(&mut rig, "/hint")["verdict"].take();
    assert_eq!(ada.ask(&mut rig, "\n/board")["verdict"], verdict);
}
