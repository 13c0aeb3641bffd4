//! Many sessions doing random things. The choices are seeded; the tiles, as always, are not.

use rand::rngs::ChaCha8Rng;
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};

use super::*;

const NAMES: [&str; 10] = ["pa", "pb", "pc", "pd", "pe", "pf", "pg", "ph", "pj", "pk"];
/// Whether a reply is right, given the player's game as it was before.
type Check = fn(reply: &Value, before: &Value) -> bool;

fn is_ok(reply: &Value, _: &Value) -> bool {
    reply["type"] == "ok"
}

fn is_moved_on(reply: &Value, before: &Value) -> bool {
    let number = |state: &Value, key| state[key].as_u64().unwrap();
    let has_more_moves = number(reply, "moves") > number(before, "moves");
    reply["moved"] == has_more_moves
        && number(reply, "score") == number(before, "score") + number(reply, "gained")
        && reply["mode"] == before["mode"]
        && (has_more_moves || reply["board"] == before["board"])
}

/// Each line, with what its reply must be unless it is refused. `NAME` and `CODE` are filled in.
#[rustfmt::skip]
const LINES: &[(&str, Check)] = &[
    ("wasd", is_moved_on),
    ("wasdwasdwasdwasdwasdwasdwasdwasd", is_moved_on),
    ("/new", |it, was| it["moves"] == 0 && it["ranked"] == true && it["game"] == was["game"]),
    ("/new 3", |it, _| it["moves"] == 0 && it["mode"] == "practice"),
    ("/play threes", |it, _| it["game"] == "threes"),
    ("/play 2048 3", |it, _| it["game"] == "2048" && it["size"] == 3),
    ("/practice", |it, was| it["ranked"] == false && it["board"] == was["board"]),
    ("/undo", |it, was| was["mode"] == "practice" && it["moves"].as_u64() < was["moves"].as_u64()),
    ("/daily", |it, _| it["mode"] == "daily"),
    ("/race", is_ok), ("/race", is_ok), ("/leave", is_ok), ("/leave", is_ok), ("/rematch", is_ok),
    ("/invite NAME", is_ok), ("/invite NAME", is_ok), ("/join NAME", is_ok), ("/join NAME", is_ok),
    ("/watch", is_ok), ("/watch NAME", is_ok), ("/gag NAME", is_ok), ("/forget NAME", is_ok),
    ("/say hi", is_ok), ("/shout hi", is_ok), ("/tell NAME hi", is_ok),
    ("/name NAME", |it, _| NAMES.iter().any(|&name| it["name"] == name)),
    ("/resume CODE", |it, _| it["type"] == "hello"),
    ("/who", |it, _| it["online"] == it["players"].as_array().unwrap().len()),
    ("/top", |it, _| it["type"] == "top"),
    ("/replay", |it, _| it["moves"].as_str().is_some_and(|moves| !moves.is_empty())),
];

/// Sends a line, and checks its reply. Returns whether it was carried out.
fn try_line(rig: &mut Rig, bot: Bot, line: &str, is_right: Check) -> bool {
    let before = bot.ask(rig, "/board");
    let reply = bot.ask(rig, line);
    if reply["type"] != "error" {
        assert!(is_right(&reply, &before), "{line}: {before} became {reply}");
        return true;
    }
    let causes = [
        "not_allowed",
        "not_found",
        "name_taken",
        "bad_argument",
        "rate_limited",
    ];
    assert!(
        causes.iter().any(|&cause| reply["code"] == cause),
        "{line}: {reply}"
    );
    assert_eq!(
        bot.ask(rig, "/board"),
        before,
        "{line} was refused: {reply}"
    );
    false
}

#[test]
fn replies_are_right_and_nothing_leaks_and_every_race_ends() {
    let mut races_seen = 0;
    let mut never_done: Vec<&str> = LINES.iter().map(|line| line.0).collect();
    for seed in 0..12 {
        let mut rng = ChaCha8Rng::seed_from_u64(seed);
        let mut rig = Rig::new(
            "[limits]\ninputs_per_second = 0\n[race]\ngoal = 32\nseconds = 5\nlobby_seconds = 2\ncountdown_seconds = 1",
        );
        let mut bots = NAMES.map(|name| Bot::new(&mut rig, name));
        let mut codes: Vec<Value> = bots
            .iter()
            .map(|bot| bot.ask(&mut rig, "/whoami")["code"].clone())
            .collect();
        for _ in 0..600 {
            let (bot, name) = (
                &mut bots[rng.random_range(..NAMES.len())],
                NAMES.choose(&mut rng).unwrap(),
            );
            if rig.has_ended(bot.0) {
                *bot = Bot(rig.connect());
                codes.push(bot.ask(&mut rig, "/json")["code"].clone());
                bot.ask(&mut rig, &format!("/name {name}"));
            }
            races_seen += usize::from(bot.event(&mut rig, "race_end").is_some());
            let code = codes.choose(&mut rng).unwrap().as_str().unwrap();
            match rng.random_range(0..20) {
                0 => rig.disconnect(bot.0),
                1..4 => rig.advance(ms(rng.random_range(0..1500))),
                _ => {
                    let &(pattern, is_right) = LINES.choose(&mut rng).unwrap();
                    let line = pattern.replace("NAME", name).replace("CODE", code);
                    if try_line(&mut rig, *bot, &line, is_right) {
                        never_done.retain(|&other| other != pattern);
                    }
                }
            }
        }

        // With nobody acting, every lobby and race runs out, and everyone can go back to a game of their own.
        rig.advance(ms(70_000));
        let online: Vec<Bot> = bots
            .into_iter()
            .filter(|bot| !rig.has_ended(bot.0))
            .collect();
        assert_eq!(rig.hub.status().online, online.len(), "seed {seed}");
        for bot in &online {
            assert_eq!(
                bot.ask(&mut rig, "/play duo")["mode"],
                "solo",
                "seed {seed}"
            );
        }
        assert_eq!(rig.hub.status().races, 0, "seed {seed}");
        online.iter().for_each(|bot| rig.disconnect(bot.0));
        rig.save_all();
        assert_eq!(
            {
                let it = rig.hub.status();
                (it.players_in_memory, it.races, it.unsaved, it.saving)
            },
            (0, 0, 0, true),
            "seed {seed}"
        );
        // Every name is free again.
        let _newcomers = NAMES.map(|name| Bot::new(&mut rig, name));
    }
    assert!(races_seen > 30, "{races_seen}");
    assert_eq!(never_done, [""; 0]);
}
