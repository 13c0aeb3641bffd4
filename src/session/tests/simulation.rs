//! Many sessions doing random things. The choices are seeded; the tiles, as always, are not.

use rand::rngs::ChaCha8Rng;
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};

use super::*;

const NAMES: [&str; 10] = ["pa", "pb", "pc", "pd", "pe", "pf", "pg", "ph", "pj", "pk"];
/// `NAME` and `CODE` are filled in.
#[rustfmt::skip]
const LINES: &[&str] = &[
    "wasd", "wasdwasdwasdwasdwasdwasdwasdwasd", "/new", "/new 3", "/play threes", "/play 2048 3", "/practice", "/undo", "/daily",
    "/race", "/race", "/leave", "/leave", "/invite NAME", "/invite NAME", "/join NAME", "/join NAME", "/rematch", "/watch", "/watch NAME",
    "/say hi", "/shout hi", "/tell NAME hi", "/gag NAME", "/name NAME", "/resume CODE", "/forget NAME", "/who", "/top", "/replay",
];

#[test]
fn nothing_leaks_and_every_race_ends() {
    let mut races_seen = 0;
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
                _ => drop(
                    bot.ask(
                        &mut rig,
                        &LINES
                            .choose(&mut rng)
                            .unwrap()
                            .replace("NAME", name)
                            .replace("CODE", code),
                    ),
                ),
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
}
