//! Many sessions doing random things. The choices and the tiles are both seeded, so a failure can be repeated.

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

/// Each line, with what its reply must be unless it is refused. `NAME`, `CODE` and `ID` are filled in.
#[rustfmt::skip]
const LINES: &[(&str, Check)] = &[
    ("wasd", is_moved_on),
    ("wasdwasdwasdwasdwasdwasdwasdwasd", is_moved_on),
    ("/new", |it, was| it["game"] == was["game"] && (was["mode"] == "practice" || (it["moves"] == 0 && it["ranked"] == true))),
    ("/new 3", |it, was| it["mode"] == "practice" && (was["mode"] == "practice" || it["moves"] == 0)),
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
    ("/replay ID", |it, _| it["type"] == "replay"),
    ("/games NAME", |it, _| column(&it["games"], "mode").iter().all(|mode| mode != "practice")),
    ("/review ID", |it, _| it["accuracy"].as_f64().is_some_and(|it| (0.0..=100.0).contains(&it))),
    ("/retry ID 1", |it, _| it["ranked"] == false && it["moves"] == 0),
    ("/share ID", |it, _| it["type"] == "share"),
    ("/hint", |it, was| it["type"] == "hint" && was["ranked"] == false),
    ("/daily threes", |it, _| it["mode"] == "daily" && it["game"] == "threes"),
    ("/race ID", is_ok),
    ("/race solver easy", is_ok),
    ("/host to 16 for 3", is_ok),
    ("/start", is_ok),
    ("/start", is_ok),
    ("/standings", |it, _| it["type"] == "standings"),
];

/// The ids of the games on some tables.
fn ids_on(rig: &mut Rig, bot: Bot, tables: &[&str]) -> Vec<Value> {
    let mut ids = Vec::new();
    for table in tables {
        ids.extend(column(
            &bot.ask(rig, &format!("/top {table} bots"))["rows"],
            "id",
        ));
    }
    ids
}

/// No seed is open that would deal a game in play, and no race is on a table.
fn assert_fair(rig: &mut Rig, online: &[Bot], highest_id: u64) {
    let auditor = Bot(rig.connect());
    auditor.ask(rig, "/json");

    let on_tables = ids_on(
        rig,
        auditor,
        &["2048", "2048 3", "threes", "daily", "daily threes"],
    );
    for bot in online {
        for game in bot.ask(rig, "/games")["games"].as_array().unwrap() {
            assert!(
                game["mode"] != "race" || !on_tables.contains(&game["id"]),
                "{game}"
            );
        }
    }
    let ranked: Vec<Value> = online
        .iter()
        .map(|bot| bot.ask(rig, "/board"))
        .filter(is_far_into_ranked_play)
        .collect();
    for id in 1..=highest_id {
        let replay = auditor.ask(rig, &format!("/replay {id}"));
        let Some(moves) = replay["moves"].as_str().filter(|it| it.len() >= FAR) else {
            continue;
        };
        auditor.ask(
            rig,
            &format!("/play {} {}", text(&replay["game"]), replay["size"]),
        );
        auditor.ask(rig, &format!("/new {}", text(&replay["seed"])));
        let end = auditor.ask(rig, moves);
        let is_same = |state: &Value| {
            ["board", "score", "moves"]
                .iter()
                .all(|key| state[key] == end[key])
        };
        assert!(
            !ranked.iter().any(is_same),
            "game {id} is open while it is in play"
        );
    }
    rig.disconnect(auditor.0);
}

/// After so many moves, two games are not alike by chance.
const FAR: usize = 15;

fn is_far_into_ranked_play(state: &Value) -> bool {
    let is_ranked = state["mode"] == "solo" || state["mode"] == "daily";
    is_ranked && state["over"] == false && state["moves"].as_u64() >= Some(FAR as u64)
}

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
fn one_seed_gives_the_same_tiles_in_every_kind_of_game() {
    let boards = |seed| {
        let mut rig = Rig::new("[race]\ncountdown_seconds = 1");
        rig.hub.make_repeatable(seed);
        let bot = Bot::new(&mut rig, "ada");
        [
            "/new",
            "/daily",
            "/play threes",
            "/retry 2 1",
            "/race solver",
        ]
        .map(|line| {
            assert_ne!(bot.ask(&mut rig, line)["type"], "error", "{line}");
            rig.advance(ms(2000));
            let state = bot.ask(&mut rig, "wasdwasdwasd");
            if line == "/new" {
                bot.ask(&mut rig, "/new");
            }
            state["board"].clone()
        })
    };
    assert_eq!(boards(1), boards(1));
    for (one, other) in boards(1).iter().zip(&boards(2)) {
        assert_ne!(one, other);
    }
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
        rig.hub.make_repeatable(seed);
        let mut bots = NAMES.map(|name| Bot::new(&mut rig, name));
        let mut codes: Vec<Value> = bots
            .iter()
            .map(|bot| bot.ask(&mut rig, "/whoami")["code"].clone())
            .collect();
        for step in 0..700 {
            let highest_id = 20 + step / 4;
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
                    let id = rng.random_range(1..highest_id).to_string();
                    let line = pattern
                        .replace("ID", &id)
                        .replace("NAME", name)
                        .replace("CODE", code);
                    if try_line(&mut rig, *bot, &line, is_right) {
                        never_done.retain(|&other| other != pattern);
                    }
                }
            }
        }

        let online: Vec<Bot> = bots
            .into_iter()
            .filter(|bot| !rig.has_ended(bot.0))
            .collect();
        assert_fair(&mut rig, &online, 300);

        // With nobody acting, every lobby, race and held place runs out, and everyone can go back to a game of their own.
        rig.advance(ms(310_000));
        assert_eq!(rig.hub.status().online, online.len(), "seed {seed}");
        for bot in &online {
            // A hosted race waits for its host for as long as anyone stays.
            if bot.ask(&mut rig, "/standings")["host"].is_string() {
                bot.ask(&mut rig, "/leave");
            }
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
