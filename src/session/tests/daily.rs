//! The daily boards, from one day to the next.

use std::time::Duration;

use super::*;

const NEVER_IDLE: &str = "[limits]\ninputs_per_second = 0\nidle_minutes = 0\n";

fn next_day(rig: &mut Rig) {
    rig.now = rig.now + Duration::from_secs(86_400);
    rig.advance(ms(10));
}

#[test]
fn a_streak_counts_days_in_a_row_with_a_move() {
    let mut rig = Rig::new(NEVER_IDLE);
    let ada = Bot::new(&mut rig, "ada");
    let days = [
        (&["/daily"][..], 0),
        (&["/daily", "wasd"], 1),
        (&["/daily threes", "wasd", "/daily", "wasd"], 2),
        (&["/daily"], 2),
        (&["/play 2048", "wasd"], 0),
        (&["/daily threes", "wasd"], 1),
    ];
    for (lines, streak) in days {
        for line in lines {
            assert_eq!(ada.ask(&mut rig, line)["type"], "state");
        }
        assert_eq!(ada.ask(&mut rig, "/stats")["streak"], streak, "{lines:?}");
        next_day(&mut rig);
    }
}

#[test]
fn each_daily_has_its_table_for_today_and_yesterday() {
    let mut rig = Rig::new(NEVER_IDLE);
    let [ada, bob] = ["ada", "bob"].map(|name| Bot::new(&mut rig, name));
    let [board, same] = [ada, bob].map(|bot| bot.ask(&mut rig, "/daily threes"));
    assert_eq!((&board, text(&board["game"])), (&same, "threes"));
    let score = ada.finish_game(&mut rig)["score"].take();
    let today = ada.ask(&mut rig, "/top daily threes bots");
    assert_eq!(column(&today["rows"], "score"), [score]);
    assert_eq!(ada.ask(&mut rig, "/top daily bots")["you"], Value::Null);
    assert_shows(
        &ada.refused(&mut rig, "/daily duo", "bad_argument"),
        "daily",
    );

    next_day(&mut rig);
    assert_eq!(ada.ask(&mut rig, "/top daily threes yesterday bots"), today);
    let next = ada.ask(&mut rig, "/top daily threes bots");
    assert_eq!(next["you"], Value::Null);
    assert_eq!(next["daily"], today["daily"].as_u64().unwrap() + 1);
}

#[test]
fn the_screen_shows_the_number_and_the_time_to_the_next() {
    let (mut rig, mut ada) = alone();
    assert_shows(&ada.press(&mut rig, "/daily\r"), "DAILY #");
    while !ada.press(&mut rig, "wasdwasdwasdwasd").contains("OVER") {}
    assert_shows(&ada.pause_and_press(&mut rig, ""), "next");
}

#[test]
fn a_daily_played_under_a_wrong_clock_blocks_no_day_and_costs_no_streak() {
    let mut rig = Rig::new(NEVER_IDLE);
    let ada = Bot::new(&mut rig, "ada");
    ada.ask(&mut rig, "/daily");
    ada.ask(&mut rig, "wasd");
    let true_time = rig.now.unix_ms;
    rig.now.unix_ms += 365 * 86_400_000;
    ada.ask(&mut rig, "/daily");
    ada.finish_game(&mut rig);

    rig.now.unix_ms = true_time;
    assert_shows(
        &ada.refused(&mut rig, "/daily", "not_allowed"),
        "had your try",
    );
    next_day(&mut rig);

    assert_eq!(ada.ask(&mut rig, "/daily")["moves"], 0);
    assert_eq!(ada.ask(&mut rig, "wasd")["moved"], true);
    assert_eq!(ada.ask(&mut rig, "/stats")["streak"], 2);
}

#[test]
fn an_open_screen_follows_midnight() {
    for (keys, title) in [(1, "CLOSED AT MIDNIGHT"), (2000, "GAME OVER")] {
        let mut rig = Rig::new(NEVER_IDLE);
        let mut ada = Person::new(&mut rig, "ada", (80, 24));
        let mut bob = Person::new(&mut rig, "bob", (80, 24));
        bob.type_slowly(&mut rig, "wasdwasd");
        ada.press(&mut rig, "/daily\r");
        for _ in 0..keys {
            if ada.press(&mut rig, "wasdwasd").contains("OVER") {
                break;
            }
        }
        rig.advance(ms(60_000));
        let mut cyd = Person::new(&mut rig, "cyd", (80, 24));
        rig.advance(ms(5000));
        assert_shows(&cyd.press(&mut rig, ""), "1 ~bob");

        rig.now.unix_ms += 86_400_000;
        rig.advance(ms(10));
        let screen = ada.press(&mut rig, "");
        assert_shows(&screen, title);
        assert_shows(&screen, "Today's board is open");
        assert_lacks(&screen, "rank 1 today");
        assert_lacks(&cyd.press(&mut rig, ""), "1 ~bob");
    }
}

#[test]
fn a_closed_daily_offers_todays_only_to_a_player_who_has_not_tried_it() {
    let mut rig = Rig::new(NEVER_IDLE);
    let mut ada = Person::new(&mut rig, "ada", (80, 24));
    ada.press(&mut rig, "/daily\r");
    ada.type_slowly(&mut rig, "wasd");
    rig.now.unix_ms += 86_400_000;
    ada.pause_and_press(&mut rig, "/daily\r");
    ada.type_slowly(&mut rig, "wasd");

    rig.now.unix_ms -= 86_400_000;
    let screen = ada.pause_and_press(&mut rig, "w");
    assert_shows(&screen, "CLOSED AT MIDNIGHT");
    assert_lacks(&screen, "Today's board is open");
}

#[test]
fn everyone_has_the_same_opening_and_tiles_of_their_own() {
    for game in ["2048", "threes"] {
        let mut rig = Rig::new(NEVER_IDLE);
        let [ada, bob] = ["ada", "bob"].map(|name| Bot::new(&mut rig, name));
        let [opening, same] = [ada, bob].map(|bot| bot.ask(&mut rig, &format!("/daily {game}")));
        assert_eq!((&opening, &opening["moves"]), (&same, &0.into()));
        let [first, second] = [ada, bob].map(|bot| bot.ask(&mut rig, "asdwasdwasdw"));
        assert_ne!(first["board"], second["board"]);
        next_day(&mut rig);
        assert_ne!(
            ada.ask(&mut rig, &format!("/daily {game}"))["board"],
            opening["board"]
        );
    }
}

#[test]
fn a_daily_can_be_watched_in_play_and_replayed_studied_and_raced_as_soon_as_it_ends() {
    let mut rig = Rig::new(&format!("{NEVER_IDLE}[race]\ngoal = 16"));
    let [ada, bob] = ["ada", "bob"].map(|name| Bot::new(&mut rig, name));
    let opening = ada.ask(&mut rig, "/daily threes");
    ada.ask(&mut rig, "wasd");
    assert_eq!(bob.ask(&mut rig, "/watch ada")["type"], "ok");
    let id = bob.ask(&mut rig, "/top daily threes bots")["rows"][0]["id"].take();
    let with_id = |line: &str| line.replace("ID", text(&id));
    assert_eq!(
        bob.ask(&mut rig, &with_id("/replay ID"))["code"],
        "not_allowed"
    );

    let end = ada.finish_game(&mut rig);
    let replay = bob.ask(&mut rig, &with_id("/replay ID"));
    assert_eq!(
        (&replay["opening"], &replay["score"]),
        (&opening["board"], &end["score"])
    );
    assert_eq!(bob.ask(&mut rig, &with_id("/review ID"))["type"], "review");
    assert_eq!(
        bob.ask(&mut rig, &with_id("/retry ID 1"))["board"],
        opening["board"]
    );

    // The race has the ghost's opening and tiles, and is stored with them.
    bob.ask(&mut rig, &with_id("/race ID"));
    rig.advance(ms(3000));
    let moves = &text(&replay["moves"])[..2];
    let raced = bob.ask(&mut rig, moves);
    assert_eq!(
        ada.ask(&mut rig, &with_id("/retry ID 3"))["board"],
        raced["board"]
    );
    bob.ask(&mut rig, "/leave");
    let race = bob.last_id(&mut rig);
    assert_eq!(
        bob.ask(&mut rig, &format!("/replay {race}"))["opening"],
        opening["board"]
    );
}
