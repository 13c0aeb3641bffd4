use super::*;

fn names(end: &Value) -> Vec<&str> {
    end["standings"]
        .as_array()
        .unwrap()
        .iter()
        .map(|it| it["name"].as_str().unwrap())
        .collect()
}

fn started<const N: usize>(rig: &mut Rig, names: [&str; N]) -> [Bot; N] {
    let bots = names.map(|name| Bot::new(rig, name));
    bots.iter()
        .for_each(|bot| assert_eq!(bot.ask(rig, "/race")["type"], "ok"));
    rig.advance(ms(13_100));
    bots
}

#[test]
fn the_lobby_and_the_countdown_take_their_time_and_no_move() {
    let mut rig = Rig::new("");
    let [ada, bob] = ["ada", "bob"].map(|name| Bot::new(&mut rig, name));
    ada.ask(&mut rig, "/race");
    rig.advance(ms(9000));
    bob.ask(&mut rig, "/race");
    assert_eq!(bob.ask(&mut rig, "/race")["code"], "not_allowed");
    rig.advance(ms(3900));
    assert_eq!(ada.ask(&mut rig, "w")["code"], "not_allowed");
    rig.advance(ms(200));
    let [start, same] = [ada, bob].map(|bot| bot.event(&mut rig, "race_start").unwrap());
    assert_eq!(
        (&start, &start["players"]),
        (&same, &serde_json::json!(["ada", "bob"]))
    );
    assert_eq!(
        ada.ask(&mut rig, "wasdwasd")["board"],
        bob.ask(&mut rig, "wasdwasd")["board"]
    );
}

#[test]
fn when_time_runs_out_the_higher_score_wins_and_leavers_come_last() {
    let mut rig = Rig::new("");
    let [ada, bob, cyd] = started(&mut rig, ["ada", "bob", "cyd"]);
    bob.ask(&mut rig, "wasdwasdwasd");
    cyd.ask(&mut rig, &"wasd".repeat(10));
    rig.disconnect(cyd.0);
    rig.advance(ms(179_000));
    assert_eq!(ada.event(&mut rig, "race_end"), None);
    rig.advance(ms(1100));
    assert_eq!(
        names(&ada.event(&mut rig, "race_end").unwrap()),
        ["bob", "ada", "cyd"]
    );
}

#[test]
fn a_race_ends_when_every_board_is_stuck() {
    let mut rig = Rig::new("[race]\ngoal = 131072");
    let [ada, bob] = started(&mut rig, ["ada", "bob"]);
    while ada.ask(&mut rig, &"wasd".repeat(50))["over"] == false {}
    assert_eq!(ada.event(&mut rig, "race_end"), None);
    while bob.ask(&mut rig, &"wdsa".repeat(50))["over"] == false {}
    assert!(ada.event(&mut rig, "race_end").is_some());
}

#[test]
fn alone_one_races_the_solver_at_a_human_pace_and_unrated() {
    let mut rig = Rig::new("[race]\nseconds = 10");
    let mut ada = Person::new(&mut rig, "ada", (80, 24));
    ada.press(&mut rig, "/race\r");
    let [bot] = started(&mut rig, ["bot"]);
    assert_shows(&ada.press(&mut rig, ""), "solver (bot)");
    rig.advance(ms(10_000));
    let end = bot.event(&mut rig, "race_end").unwrap();
    let solver = &end["standings"][0];
    assert_eq!(
        (names(&end), &solver["bot"], &end["rated"]),
        (vec!["solver", "bot"], &true.into(), &false.into())
    );
    assert!(
        (8..250).contains(&solver["score"].as_u64().unwrap()),
        "{solver}"
    );
}

#[test]
fn a_ninth_player_opens_the_next_lobby() {
    let mut rig = Rig::new("");
    let bots = started(
        &mut rig,
        ["pa", "pb", "pc", "pd", "pe", "pf", "pg", "ph", "pj"],
    );
    let sizes = bots.map(|bot| {
        bot.event(&mut rig, "race_start").unwrap()["players"]
            .as_array()
            .unwrap()
            .len()
    });
    assert_eq!(sizes, [8, 8, 8, 8, 8, 8, 8, 8, 2]);
}

#[test]
fn an_invitation_lasts_a_minute() {
    let mut rig = Rig::new("");
    let [ada, bob] = ["ada", "bob"].map(|name| Bot::new(&mut rig, name));
    ada.ask(&mut rig, "/invite bob");
    rig.advance(ms(60_100));
    assert_eq!(bob.ask(&mut rig, "/join ada")["code"], "not_found");
    assert_eq!(ada.ask(&mut rig, "wasd")["mode"], "solo");
}

#[test]
fn a_private_race_waits_for_the_rest_only_so_long() {
    let mut rig = Rig::new("");
    let [ada, bob, cyd] = ["ada", "bob", "cyd"].map(|name| Bot::new(&mut rig, name));
    ada.ask(&mut rig, "/invite bob");
    ada.ask(&mut rig, "/invite cyd");
    rig.advance(ms(30_000));
    bob.ask(&mut rig, "/join ada");
    rig.advance(ms(12_900));
    assert_eq!(ada.event(&mut rig, "race_start"), None);
    rig.advance(ms(200));
    assert_eq!(
        ada.event(&mut rig, "race_start").unwrap()["players"],
        serde_json::json!(["ada", "bob"])
    );
    assert_eq!(cyd.ask(&mut rig, "/join ada")["code"], "not_found");
}

#[test]
fn two_who_invite_each_other_meet_in_one_race() {
    let mut rig = Rig::new("");
    let [ada, bob] = ["ada", "bob"].map(|name| Bot::new(&mut rig, name));
    for (bot, line) in [
        (ada, "/invite bob"),
        (bob, "/invite ada"),
        (ada, "/join bob"),
    ] {
        assert_eq!(bot.ask(&mut rig, line)["type"], "ok");
    }
    rig.advance(ms(3100));
    assert!(bob.event(&mut rig, "race_start").is_some());
    assert_eq!(rig.hub.status().races, 1);
}

#[test]
fn a_person_is_asked_before_giving_up_a_race() {
    let mut rig = Rig::new("");
    let mut ada = Person::new(&mut rig, "ada", (80, 24));
    ada.press(&mut rig, "/race\r");
    rig.advance(ms(13_100));
    assert_shows(&ada.press(&mut rig, "wasd/leave\r"), "Give up the race?");
    rig.advance(ms(500));
    assert_shows(&ada.press(&mut rig, "y"), "MOVES         0");
}

/// The corner strategy makes 1024 in fewer than one game of a hundred.
#[test]
fn the_rival_of_a_lone_racer_is_the_real_solver() {
    let makes_1024 = |_| {
        let mut rig = Rig::new("[race]\ngoal = 1024\nseconds = 900");
        let [bot] = started(&mut rig, ["bot"]);
        rig.advance(ms(900_100));
        bot.event(&mut rig, "race_end").unwrap()["standings"][0]["tile"] == 1024
    };
    assert!((0..4).any(makes_1024));
}
