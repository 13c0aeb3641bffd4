//! `/learn`, and when it is offered.

use super::*;

/// Plays a whole lesson by trying every move. Returns the board after each exercise.
fn learn(game: &str) -> Vec<Vec<i64>> {
    let mut rig = Rig::new(NO_LIMIT);
    let ada = Bot::new(&mut rig, "ada");
    let own = ada.ask(&mut rig, "/board");
    let mut state = ada.ask(&mut rig, &format!("/learn {game}"));
    let mut boards = Vec::new();
    loop {
        assert_eq!([&state["mode"], &state["game"]], ["puzzle", game]);
        let task = state["message"].take();
        while state["message"].is_null() || state["message"] == task {
            let mut tries = ["w", "a", "s", "d"]
                .into_iter()
                .map(|letter| ada.ask(&mut rig, letter));
            state = tries
                .find(|it| it["moved"] == true)
                .expect("no move is accepted");
        }
        boards.push(serde_json::from_value(state["board"].clone()).unwrap());
        let next = ada.ask(&mut rig, "/continue");
        if next["board"] == state["board"] {
            ada.ask(&mut rig, "/leave");
            assert_eq!(ada.ask(&mut rig, "/board"), own);
            return boards;
        }
        state = next;
    }
}

#[test]
fn each_exercise_can_be_played_and_leaves_the_promised_tile_in_the_corner() {
    let corners = |game| {
        learn(game)
            .iter()
            .map(|board| board[12])
            .collect::<Vec<_>>()
    };
    assert_eq!(corners("2048"), [4, 64, 128, 128, 128, 256, 256]);
    assert_eq!(corners("duo")[1..], [32, 128]);
    let threes = learn("threes");
    assert_eq!(
        (threes[0][12], &threes[1][10..12], threes[2][12]),
        (3, &[1, 2][..], 96)
    );
}

#[test]
fn a_wrong_move_is_explained_and_not_made() {
    let (mut rig, mut ada) = alone();
    assert_shows(&ada.press(&mut rig, "/learn\r"), "equal tiles merge");
    assert_shows(&ada.press(&mut rig, "w"), "in one row");
    assert_shows(&ada.press(&mut rig, "s"), "Down changes nothing");

    assert_shows(&ada.press(&mut rig, "d"), "They made a 4");
    assert_shows(&ada.pause_and_press(&mut rig, "\r"), "LESSON 2 OF 7");
}

#[test]
fn a_caption_never_covers_the_board() {
    for size in [(30, 12), (40, 14), (60, 18), (80, 24)] {
        let mut rig = Rig::new(NO_LIMIT);
        let mut ada = Person::new(&mut rig, "ada", size);
        let screen = ada.press(&mut rig, &format!("/learn\r{}", "/continue\r".repeat(5)));
        assert_shows(&screen, "Keep the row in order");
        assert!(
            screen
                .lines()
                .any(|row| row.contains("128") && row.contains("64")),
            "{screen}"
        );
    }
}

#[test]
fn the_lesson_is_offered_once_after_a_first_game_that_ends_early() {
    let (mut rig, mut ada) = alone();
    assert_shows(&ada.lose(&mut rig), "/learn");
    ada.pause_and_press(&mut rig, "n");
    assert_lacks(&ada.lose(&mut rig), "/learn");
}
