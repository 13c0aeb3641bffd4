//! A seeded simulation in which connections drop and return, the server restarts and the clock is
//! set wrong, while the players do everything that they can do.

use std::collections::{BTreeSet, HashMap};

use rand::rngs::ChaCha8Rng;
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};

use super::*;
use crate::clock::{DAY_MS, Day};

const NAMES: [&str; 5] = ["pa", "pb", "pc", "pd", "pe"];
const SETTINGS: &str = "[limits]\ninputs_per_second = 0\nidle_minutes = 0\n\
    [race]\ngoal = 64\nseconds = 6\nlobby_seconds = 2\ncountdown_seconds = 1\ngrace_seconds = 3";

#[rustfmt::skip]
const LINES: &[&str] = &[
    "wasd", "wasd", "wasd", "wasdwasd", "sdsa", "/new", "/practice", "/play 2048", "/play threes", "/daily", "/daily",
    "/race", "/race solver easy", "/race best", "/host to 64 for 4", "/join NAME", "/join NAME", "/join NAME",
    "/start", "/start", "/start", "/invite NAME", "/rematch", "/leave", "/watch NAME", "/retry ID 1", "/retry ID 2", "/retry ID 3",
];

/// One player, and what they have seen.
struct Player {
    bot: Bot,
    code: String,
    finished_game: String,
    /// The board at their last look.
    board: Value,
    /// Their race at their last look, or null.
    race: Value,
    /// The last sight of each of their ranked games, by its name.
    solo: HashMap<String, Value>,
    dailies: HashMap<Day, Value>,
    daily_day: Day,
}

/// What the simulation has come across, to show that its checks were made.
type Seen = BTreeSet<String>;

fn position(state: &Value) -> [&Value; 3] {
    ["board", "score", "moves"].map(|key| &state[key])
}

impl Player {
    fn new(rig: &mut Rig, name: &str) -> Self {
        let bot = Bot::new(rig, name);
        bot.finish_game(rig);
        Self {
            bot,
            code: text(&bot.ask(rig, "/whoami")["code"]).into(),
            finished_game: bot.last_id(rig),
            board: bot.ask(rig, "/new"),
            race: Value::Null,
            solo: HashMap::new(),
            dailies: HashMap::new(),
            daily_day: rig.now.day(),
        }
    }

    /// Checks that a ranked game is exactly as its player left it.
    fn look(&mut self, rig: &mut Rig, seen: &mut Seen) {
        let board = self.bot.ask(rig, "/board");
        let left = match text(&board["mode"]) {
            "solo" => self.solo.get(text(&board["game"])),
            "daily" => self.dailies.get(&self.daily_day),
            _ => None,
        };
        if let Some(left) = left {
            assert_eq!(position(&board), position(left));
        }
        self.note_board(board);
        let race = self.bot.ask(rig, "/standings");
        check_points(&self.race, &race, seen);
        self.race = if race["type"] == "error" {
            Value::Null
        } else {
            race
        };
    }

    fn note_board(&mut self, board: Value) {
        match text(&board["mode"]) {
            "solo" => drop(self.solo.insert(text(&board["game"]).into(), board.clone())),
            "daily" => drop(self.dailies.insert(self.daily_day, board.clone())),
            _ => {}
        }
        self.board = board;
    }

    fn send(&mut self, rig: &mut Rig, line: &str, seen: &mut Seen) {
        self.look(rig, seen);
        let reply = self.bot.ask(rig, line);
        if reply["type"] == "error" {
            let may_open = self.race.is_null()
                && self
                    .dailies
                    .get(&rig.now.day())
                    .is_none_or(|it| it["moves"] == 0);
            assert!(line != "/daily" || !may_open, "{reply}");
            return;
        }
        match line {
            "/daily" => self.daily_day = rig.now.day(),
            "/new" | "/practice" if self.board["mode"] == "solo" => {
                drop(self.solo.remove(text(&self.board["game"])))
            }
            _ if !line.starts_with('/') => self.note_board(reply),
            _ => {}
        }
        if line.starts_with('/') && line != "/start" {
            self.race = Value::Null;
        }
        self.look(rig, seen);
    }

    /// Signs in on a new connection, and presses a key without looking.
    fn come_back(&mut self, rig: &mut Rig, seen: &mut Seen) {
        self.bot = Bot(rig.connect());
        self.bot.ask(rig, "/json");
        assert_eq!(
            self.bot.ask(rig, &format!("/resume {}", self.code))["type"],
            "hello"
        );
        let was = if self.race.is_null() {
            text(&self.board["mode"])
        } else {
            "race"
        };
        let reply = self.bot.ask(rig, "a");
        seen.insert(format!("{was} key: {}", text(&reply["type"])));
        if reply["type"] == "error" {
            return;
        }
        // Someone who watches a race, or retries a game between rounds, is not on a race's board.
        let was_racing = self.board["doing"] == "racing" && self.board["mode"] != "practice";
        if reply["mode"] == "race" || was_racing {
            assert!(
                reply["mode"] == "race" && !self.race.is_null(),
                "{reply} after {}",
                self.race
            );
        } else {
            let moves = self.board["moves"].as_u64().unwrap() + u64::from(reply["moved"] == true);
            assert_eq!(
                [&reply["mode"], &reply["game"], &reply["moves"]],
                [&self.board["mode"], &self.board["game"], &moves.into()]
            );
        }
        self.note_board(reply);
    }

    /// The last look before the connection ends.
    fn look_last(&mut self, rig: &mut Rig, name: &str, seen: &mut Seen) {
        self.look(rig, seen);
        let doing = self.bot.ask(rig, &format!("/whois {name}"))["playing"]["doing"].take();
        self.board["doing"] = doing;
        if self.race["status"] == "over" && self.race["host"].is_null() {
            // They have seen how it ended, and expect their own game.
            self.bot.ask(rig, "/leave");
            self.race = Value::Null;
            self.look(rig, seen);
        }
    }
}

/// Between two sights of a hosted race, points change only when a round ends, and then by its rule.
fn check_points(before: &Value, after: &Value, seen: &mut Seen) {
    let (Some(round), Some(next)) = (before["round"].as_u64(), after["round"].as_u64()) else {
        return;
    };
    let (was_over, is_over) = (before["status"] == "over", after["status"] == "over");
    let has_ended = round == next && !was_over && is_over;
    let is_unchanged = (round == next && !has_ended) || (round + 1 == next && was_over && !is_over);
    if before["host"] != after["host"] || !(has_ended || is_unchanged) {
        return;
    }
    let racers = after["standings"].as_array().unwrap();
    for racer in racers {
        let earlier = before["standings"].as_array().unwrap().iter();
        let Some(points) = earlier
            .filter(|it| it["name"] == racer["name"])
            .find_map(|it| it["points"].as_u64())
        else {
            continue;
        };
        let behind = racers
            .iter()
            .filter(|it| it["place"].as_u64() > racer["place"].as_u64());
        let gain = if has_ended && racer["left"] == false {
            1 + behind.count() as u64
        } else {
            0
        };
        assert_eq!(racer["points"], points + gain, "{before} became {after}");
        seen.insert(format!("{} points", gain.min(2)));
    }
}

fn simulate(seed: u64, seen: &mut Seen) {
    let mut rng = ChaCha8Rng::seed_from_u64(seed);
    let folder = tempfile::tempdir().unwrap();
    let mut rig = Rig::with_store(SETTINGS, Some(folder.path().into()));
    let mut players = NAMES.map(|name| Player::new(&mut rig, name));
    let mut clock_error = 0;
    for _ in 0..900 {
        let index = rng.random_range(..NAMES.len());
        let player = &mut players[index];
        match rng.random_range(0..200) {
            0 => {
                for (player, name) in players.iter_mut().zip(NAMES) {
                    if !rig.has_ended(player.bot.0) {
                        player.look_last(&mut rig, name, seen);
                    }
                }
                rig.restart();
            }
            1..3 => rig.advance(ms(310_000)),
            3..6 => {
                let error = [0, 0, 1, -1, 365].choose(&mut rng).unwrap() * DAY_MS;
                rig.now.unix_ms += error - std::mem::replace(&mut clock_error, error);
            }
            6..40 => rig.advance(ms(rng.random_range(0..2000))),
            _ if rig.has_ended(player.bot.0) => player.come_back(&mut rig, seen),
            choice @ 40..60 => {
                player.look_last(&mut rig, NAMES[index], seen);
                if choice < 56 {
                    rig.disconnect(player.bot.0);
                } else {
                    player.come_back(&mut rig, seen);
                }
            }
            _ => {
                let line = LINES
                    .choose(&mut rng)
                    .unwrap()
                    .replace("NAME", NAMES.choose(&mut rng).unwrap());
                let line = line.replace("ID", &player.finished_game);
                player.send(&mut rig, &line, seen);
            }
        }
    }
}

#[test]
fn no_key_goes_astray_and_no_game_or_point_is_lost() {
    let mut seen = Seen::new();
    for seed in 0..3 {
        println!("seed {seed}");
        simulate(seed, &mut seen);
    }
    for board in ["race", "practice", "daily"] {
        for outcome in ["state", "error"] {
            assert!(
                seen.contains(&format!("{board} key: {outcome}")),
                "{seen:?}"
            );
        }
    }
    assert!(
        seen.contains("0 points") && seen.contains("2 points"),
        "{seen:?}"
    );
}
