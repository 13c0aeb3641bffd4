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
fn a_daily_opens_at_once_to_its_player_without_the_seed_and_to_others_the_next_day() {
    let mut rig = Rig::new(NEVER_IDLE);
    let [ada, bob] = ["ada", "bob"].map(|name| Bot::new(&mut rig, name));
    ada.ask(&mut rig, "/daily");
    ada.finish_game(&mut rig);
    let id = ada.last_id(&mut rig);
    let studies = ["/review ID", "/share ID", "/retry ID 1"].map(|it| it.replace("ID", &id));
    let seeded = ["/replay ID", "/race ID"].map(|it| it.replace("ID", &id));
    for line in &seeded {
        ada.refused(&mut rig, line, "not_allowed");
    }
    for line in studies.iter().chain(&seeded) {
        bob.refused(&mut rig, line, "not_allowed");
    }
    let replies = studies.clone().map(|line| ada.ask(&mut rig, &line));
    assert_eq!(
        replies.each_ref().map(|it| text(&it["type"])),
        ["review", "share", "state"]
    );
    assert_shows(text(&replies[1]["text"]), "daily #");
    assert_lacks(text(&replies[1]["text"]), "top tile");

    next_day(&mut rig);
    let replay = bob.ask(&mut rig, &seeded[0]);
    for reply in replies {
        assert_lacks(&reply.to_string(), text(&replay["seed"]));
    }
    assert_eq!(bob.ask(&mut rig, &seeded[1])["type"], "ok");
}

#[test]
fn finishing_one_daily_does_not_open_the_other_to_watch() {
    let mut rig = Rig::new(NEVER_IDLE);
    let [ada, bob] = ["ada", "bob"].map(|name| Bot::new(&mut rig, name));
    ada.ask(&mut rig, "/daily");
    ada.finish_game(&mut rig);
    bob.ask(&mut rig, "/daily threes");
    bob.ask(&mut rig, "wasd");
    ada.refused(&mut rig, "/watch bob", "not_allowed");
    bob.ask(&mut rig, "/daily");
    assert_eq!(ada.ask(&mut rig, "/watch bob")["type"], "ok");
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
    let [ada, bob] = ["ada", "bob"].map(|name| Bot::new(&mut rig, name));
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
    bob.ask(&mut rig, "/daily");
    ada.refused(&mut rig, "/watch bob", "not_allowed");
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
