//! Input is charged by the work that it causes, and whoever is slowed is told why.

use super::*;
use crate::session::throttle::WORK_PER_INPUT;

const NO_EXEMPTIONS: &str = "[limits]\nexempt = []\n";

/// How long the session takes to read all of `input`, by the rig's clock.
fn time_to_read(rig: &mut Rig, client: usize, input: &[u8]) -> Duration {
    let start = rig.now.instant;
    rig.send(client, input);
    while rig.has_unread(client) {
        rig.advance(ms(50));
    }
    rig.now.instant - start
}

#[test]
fn a_redraw_counts_as_input_from_bare_nc_too() {
    let mut rig = Rig::new("");
    let client = rig.connect();
    rig.advance(ms(300));
    assert!(time_to_read(&mut rig, client, &b"\x0c\n".repeat(500)) >= ms(4900));
}

#[test]
fn work_beyond_what_a_turns_inputs_pay_for_counts_as_more_inputs() {
    let mut rig = Rig::new("");
    let [light, heavy, held_up] = [1, 11, 1000].map(|inputs| {
        let client = rig.connect();
        for _ in 0..60 {
            time_to_read(&mut rig, client, b"/board\n");
            rig.charge_turn(client, WORK_PER_INPUT * inputs);
        }
        time_to_read(&mut rig, client, &b"/board\n".repeat(100))
    });
    assert_eq!(light, ms(0));
    // The burst of 500 is spent, so 100 lines take a second, after what is left of the last turn.
    assert!((ms(1000)..ms(1200)).contains(&heavy), "{heavy:?}");
    assert!((ms(1100)..ms(1300)).contains(&held_up), "{held_up:?}");
}

#[test]
fn connecting_again_earns_no_fresh_burst() {
    let mut rig = Rig::new(NO_EXEMPTIONS);
    let mut visit = |address: [u8; 4]| {
        let client = rig.connect_from(address.into());
        let time = time_to_read(&mut rig, client, &b"/board\n".repeat(450));
        rig.disconnect(client);
        time
    };
    assert_eq!(visit([192, 0, 2, 1]), ms(0));
    assert_eq!(visit([192, 0, 2, 2]), ms(0));
    assert!(visit([192, 0, 2, 1]) >= ms(4000));
    assert!(visit([192, 0, 2, 1]) >= ms(4000));
}

#[test]
fn whoever_is_slowed_is_told_once() {
    let mut rig = Rig::new("");
    let bot = Bot::new(&mut rig, "bot");
    time_to_read(&mut rig, bot.0, &b"/board\n".repeat(900));
    let mut notices = bot.received(&mut rig);
    notices.retain(|message| message["event"] == "notice");
    assert_eq!(notices.len(), 1);
    assert_shows(notices[0]["text"].as_str().unwrap(), "inputs_per_second");
}

#[test]
fn starting_games_is_slowed_past_the_addresss_limit_and_nothing_is_lost() {
    let mut rig = Rig::new(&format!("{NO_EXEMPTIONS}games_per_address_per_hour = 120"));
    let [ada, bob] = ["ada", "bob"].map(|name| Bot::new(&mut rig, name));
    for _ in 0..120 {
        ada.ask(&mut rig, "/new");
        ada.ask(&mut rig, "wasd");
    }
    rig.send(bob.0, b"/new\nwasd\n");
    rig.advance(ms(29_000));
    let told = bob.received(&mut rig);
    assert_eq!(told.len(), 1, "{told:?}");
    assert_shows(
        told[0]["text"].as_str().unwrap(),
        "games_per_address_per_hour",
    );
    assert_eq!(
        ada.ask(&mut rig, "wasd")["type"],
        "state",
        "a game in play goes on"
    );
    rig.advance(ms(1100));
    let replies = bob.received(&mut rig);
    assert!(
        replies[0]["moves"] == 0 && replies[1]["moves"] != 0,
        "{replies:?}"
    );

    let elsewhere = Bot(rig.connect_from([192, 0, 2, 1].into()));
    elsewhere.ask(&mut rig, "/json");
    assert_eq!(elsewhere.ask(&mut rig, "/new")["type"], "state");
}

#[test]
fn a_long_line_and_a_long_replay_come_whole_though_they_take_many_turns() {
    let mut rig = Rig::new(NO_LIMIT);
    let bot = Bot::new(&mut rig, "bot");
    bot.ask(&mut rig, "/play 2048 10");
    let (mut moves, mut score) = (0, 0);
    for _ in 0..20 {
        let state = bot.ask(&mut rig, &"wasd".repeat(250));
        assert_eq!(state["gained"].as_u64().unwrap() + score, state["score"]);
        score = state["score"].as_u64().unwrap();
        moves = state["moves"].as_u64().unwrap();
    }
    bot.ask(&mut rig, "/new");
    let replay = bot.ask(&mut rig, "/replay");
    assert!(moves > 19_000);
    assert_eq!(replay["moves"].as_str().unwrap().len() as u64, moves);
}

#[test]
fn an_address_that_fills_the_store_is_slowed_and_told_why_and_loses_nothing() {
    let setup = format!("/setup {}\n", ["2,0,0,0,0,0,0,0,0,0"; 10].join("/"));
    let mut rig = Rig::new("[limits]\ninputs_per_second = 0\nmegabytes_per_address_per_day = 1");
    let [pest, neighbour, other] =
        [1, 1, 2].map(|host| Bot(rig.connect_from([192, 0, 2, host].into())));
    for line in ["/json", "/play 2048 10", "/practice"] {
        pest.ask(&mut rig, line);
    }
    let mut lines = 0;
    while pest
        .event(&mut rig, "notice")
        .is_none_or(|it| !text(&it["text"]).contains("megabytes_per_address_per_day"))
    {
        rig.send(pest.0, setup.as_bytes());
        lines += 1;
        assert!(lines < 10_000, "a megabyte of boards was taken");
    }
    assert!(lines > 5000, "{lines}");
    for bot in [pest, neighbour, other] {
        rig.send(bot.0, b"/json\n");
        bot.received(&mut rig);
        rig.send(bot.0, b"/whoami\n");
    }
    assert_eq!(
        [pest, neighbour, other].map(|bot| rig.has_unread(bot.0)),
        [true, true, false]
    );
    rig.advance(ms(60_000));
    assert_eq!(
        column(&pest.received(&mut rig).into(), "type"),
        ["hello", "hello"]
    );
}
