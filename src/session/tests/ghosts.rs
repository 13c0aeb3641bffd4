//! Racing alone: against a finished game, and against the solver.

use serde_json::json;

use super::*;

/// Plays a whole game at four moves a second. Returns its score after each number of moves.
fn play_evenly(rig: &mut Rig, bot: Bot) -> Vec<Value> {
    let mut scores = vec![json!(0)];
    for key in ["w", "a", "s", "d"].iter().cycle() {
        let state = bot.ask(rig, key);
        if state["moved"] == true {
            scores.push(state["score"].clone());
            rig.advance(ms(250));
        }
        if state["over"] == true {
            break;
        }
    }
    scores
}

#[test]
fn a_ghost_plays_its_game_on_its_seed_and_at_its_pace() {
    let mut rig = Rig::new("[limits]\ninputs_per_second = 0\n[race]\nseconds = 10");
    let [ada, bob] = ["ada", "bob"].map(|name| Bot::new(&mut rig, name));
    let opening = bob.ask(&mut rig, "/board");
    let scores = play_evenly(&mut rig, bob);
    let id = bob.last_id(&mut rig);
    assert_eq!(ada.ask(&mut rig, &format!("/race {id}"))["type"], "ok");
    rig.advance(ms(3010));
    assert_eq!(
        ada.event(&mut rig, "race_start").unwrap()["state"]["board"],
        opening["board"]
    );
    rig.advance(ms(5150));
    let standings = ada.ask(&mut rig, "/standings")["standings"].take();
    assert_eq!(standings[0]["score"], scores[21]);
    ada.ask(&mut rig, "wa");
    rig.advance(ms(5000));
    let end = ada.event(&mut rig, "race_end").unwrap();
    assert_eq!(end["rated"], false);
    assert_eq!(column(&end["standings"], "name"), ["bob", "ada"]);
    assert_eq!(column(&end["standings"], "ghost"), [true, false]);
    assert_eq!(ada.ask(&mut rig, "/top bots")["you"], Value::Null);
}

#[test]
fn the_menu_races_your_best_and_the_best_of_the_day() {
    let (mut rig, mut ada) = alone();
    assert_shows(&ada.pause_and_press(&mut rig, "mry"), "not finished a game");
    let bob = Bot::new(&mut rig, "bob");
    let mut games = Vec::new();
    for _ in 0..3 {
        bob.ask(&mut rig, "/new");
        let score = bob.finish_game(&mut rig)["score"].as_u64();
        games.push((score, bob.last_id(&mut rig)));
        rig.advance(ms(10));
    }
    let best = games.iter().map(|game| game.0).max().unwrap();
    let message = bob.ask(&mut rig, "/race best")["message"].take();
    let is_named = |id: &str| text(&message).contains(&format!("game {id}:"));
    assert!(
        games
            .iter()
            .any(|(score, id)| *score == best && is_named(id)),
        "{message}"
    );
    assert_shows(&ada.pause_and_press(&mut rig, "mrt"), "ghost");
}

#[test]
fn the_solver_races_at_once_in_every_game_and_better_at_each_level() {
    for (game, goal) in [
        ("2048", 512),
        ("threes", 384),
        ("duo", 512),
        ("2048 5", 512),
    ] {
        let scores = ["easy", "normal", "hard"].map(|level| {
            let mut rig = Rig::new("[race]\nseconds = 12");
            let ada = Bot::new(&mut rig, "ada");
            let own = ada.ask(&mut rig, &format!("/play {game}"));
            ada.ask(&mut rig, &format!("/race solver {level}"));
            rig.advance(ms(3010));
            let start = ada.event(&mut rig, "race_start").unwrap();
            assert_eq!(
                (&start["state"]["game"], &start["goal"]),
                (&own["game"], &json!(goal))
            );
            rig.advance(ms(12_000));
            let end = ada.event(&mut rig, "race_end").unwrap();
            assert_eq!(
                (&end["rated"], text(&end["standings"][0]["name"])),
                (&json!(false), "solver")
            );
            end["standings"][0]["score"].as_u64().unwrap()
        });
        assert!(scores.is_sorted_by(|a, b| a < b), "{game}: {scores:?}");
    }
    let mut rig = Rig::new("");
    let refusal = Bot::new(&mut rig, "ada").refused(&mut rig, "/race solver cruel", "bad_argument");
    assert_shows(&refusal, "cruel");
}

#[test]
fn an_open_lobby_is_announced_but_not_each_time() {
    let mut rig = Rig::new("");
    let [ada, bob] = ["ada", "bob"].map(|name| Bot::new(&mut rig, name));
    let mut announcements = 0;
    for _ in 0..5 {
        ada.ask(&mut rig, "/race");
        rig.advance(ms(1000));
        announcements += usize::from(bob.event(&mut rig, "feed").is_some());
        ada.ask(&mut rig, "/leave");
    }
    assert_eq!(announcements, 1);
}
