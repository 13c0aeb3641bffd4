//! Dropped connections: places that are held, and keys that were meant for another board.

use super::*;

/// A bot that can be dropped and brought back.
struct Racer {
    bot: Bot,
    code: String,
}

impl Racer {
    fn new(rig: &mut Rig, name: &str) -> Self {
        let bot = Bot::new(rig, name);
        bot.ask(rig, "wasd");
        let code = text(&bot.ask(rig, "/whoami")["code"]).into();
        Self { bot, code }
    }

    fn ask(&self, rig: &mut Rig, line: &str) -> Value {
        self.bot.ask(rig, line)
    }

    fn drop_out(&self, rig: &mut Rig) {
        rig.disconnect(self.bot.0);
    }

    /// Returns all that the new connection is sent.
    fn come_back(&mut self, rig: &mut Rig) -> String {
        self.bot = Bot(rig.connect());
        self.ask(rig, "/json");
        rig.send(self.bot.0, format!("/resume {}\n", self.code).as_bytes());
        heard(rig, self.bot)
    }

    /// One field of each racer, best first.
    fn standings(&self, rig: &mut Rig, key: &str) -> Vec<Value> {
        column(&self.ask(rig, "/standings")["standings"], key)
    }
}

fn heard(rig: &mut Rig, bot: Bot) -> String {
    Value::from(bot.received(rig)).to_string()
}

/// A race of so many seconds that has just begun, and that `ada` leads.
fn race(seconds: u32) -> (Rig, Racer, Racer) {
    let mut rig = Rig::new(&format!("{NO_LIMIT}[race]\nseconds = {seconds}"));
    let [ada, bob] = ["ada", "bob"].map(|name| Racer::new(&mut rig, name));
    ada.ask(&mut rig, "/race");
    bob.ask(&mut rig, "/race");
    rig.advance(ms(13_200));
    assert!(ada.ask(&mut rig, "wasdwasdwasd")["score"].as_u64() > Some(0));
    (rig, ada, bob)
}

#[test]
fn a_racer_comes_back_to_the_race_and_the_others_see_it() {
    let (mut rig, mut ada, bob) = race(60);
    let board = ada.ask(&mut rig, "/board");
    ada.drop_out(&mut rig);
    assert_shows(&heard(&mut rig, bob.bot), "ada has lost their connection");
    assert_eq!(bob.standings(&mut rig, "away"), [true, false]);

    rig.advance(ms(29_000));
    assert_lacks(&ada.come_back(&mut rig), "while you were away");
    assert_shows(&heard(&mut rig, bob.bot), "ada is back");
    assert_eq!(ada.ask(&mut rig, "/board"), board);
    assert_eq!(ada.ask(&mut rig, "wasd")["mode"], "race");

    // The clock has run on, and signing in elsewhere is not leaving either.
    let older = ada.bot;
    ada.come_back(&mut rig);
    assert!(older.event(&mut rig, "bye").is_some());
    rig.advance(ms(31_000));
    let end = bob.bot.event(&mut rig, "race_end").unwrap();
    assert_eq!(column(&end["standings"], "name"), ["ada", "bob"]);
    assert_eq!(column(&end["standings"], "left"), [false, false]);
}

#[test]
fn whoever_is_away_when_the_grace_or_the_race_ends_has_left() {
    for (seconds, wait) in [(180, 30_100), (10, 10_000)] {
        let (mut rig, mut ada, bob) = race(seconds);
        ada.drop_out(&mut rig);
        rig.advance(ms(wait));
        let end = bob.bot.event(&mut rig, "race_end").unwrap();
        assert_eq!(column(&end["standings"], "name"), ["bob", "ada"]);
        assert_eq!(column(&end["standings"], "left"), [false, true]);

        assert_shows(
            &ada.come_back(&mut rig),
            "Your race ended while you were away",
        );
        assert_eq!(ada.ask(&mut rig, "wasd")["code"], "not_allowed");
        assert_eq!(ada.ask(&mut rig, "/board")["mode"], "solo");
        assert_eq!(ada.ask(&mut rig, "wasd")["moved"], true);
    }
}

#[test]
fn quitting_leaves_at_once() {
    let (mut rig, mut ada, bob) = race(60);
    ada.ask(&mut rig, "/quit");
    assert!(bob.bot.event(&mut rig, "race_end").is_some());
    assert_lacks(&ada.come_back(&mut rig), "while you were away");
    assert_eq!(ada.ask(&mut rig, "wasd")["mode"], "solo");
}

#[test]
fn the_solver_races_on_while_its_rival_is_away() {
    let mut rig = Rig::new(NO_LIMIT);
    let mut ada = Racer::new(&mut rig, "ada");
    ada.ask(&mut rig, "/race solver easy");
    ada.drop_out(&mut rig);
    rig.advance(ms(20_000));
    ada.come_back(&mut rig);
    assert_eq!(ada.standings(&mut rig, "name"), ["solver", "ada"]);
    assert!(ada.standings(&mut rig, "score")[0].as_u64() > Some(0));
}

#[test]
fn a_host_keeps_the_lobby_and_the_points_for_five_minutes() {
    let mut rig = Rig::new(NO_LIMIT);
    let [mut ada, mut bob] = ["ada", "bob"].map(|name| Racer::new(&mut rig, name));
    ada.ask(&mut rig, "/host for 10");
    ada.drop_out(&mut rig);
    rig.advance(ms(290_000));
    assert_eq!(bob.ask(&mut rig, "/join ada")["type"], "ok");
    ada.come_back(&mut rig);

    // A member who has been away for longer than the grace sits the round out.
    bob.drop_out(&mut rig);
    rig.advance(ms(31_000));
    assert_eq!(ada.ask(&mut rig, "/start")["type"], "ok");
    assert_eq!(ada.standings(&mut rig, "name"), ["ada"]);
    rig.advance(ms(14_000));
    bob.come_back(&mut rig);

    // One who is away at the end of a round has left that round only.
    ada.ask(&mut rig, "/start");
    ada.drop_out(&mut rig);
    rig.advance(ms(14_000));
    assert_eq!(bob.standings(&mut rig, "name"), ["bob", "ada"]);
    assert_eq!(bob.standings(&mut rig, "points"), [2, 1]);
    assert_eq!(bob.ask(&mut rig, "/standings")["host"], "ada");

    rig.advance(ms(300_000));
    assert_eq!(bob.ask(&mut rig, "/standings")["host"], "bob");
    assert_shows(&ada.come_back(&mut rig), "Your race ended");
}

#[test]
fn a_retry_is_held_and_its_end_is_told_after_the_player_has_left_memory() {
    let mut rig = Rig::new(NO_LIMIT);
    let mut ada = Racer::new(&mut rig, "ada");
    ada.bot.finish_game(&mut rig);
    let id = ada.bot.last_id(&mut rig);
    let own = ada.ask(&mut rig, "/new");
    ada.ask(&mut rig, &format!("/retry {id} 5"));
    let retry = ada.ask(&mut rig, "/board");
    ada.drop_out(&mut rig);
    rig.advance(ms(299_000));
    ada.come_back(&mut rig);
    ada.ask(&mut rig, "/json");
    assert_eq!(ada.ask(&mut rig, "/board"), retry);

    ada.drop_out(&mut rig);
    rig.advance(ms(301_000));
    rig.save_all();
    assert_eq!(rig.hub.status().players_in_memory, 0);
    assert_shows(&ada.come_back(&mut rig), "Your retry ended");
    assert_eq!(ada.ask(&mut rig, "wasd")["code"], "not_allowed");
    assert_eq!(ada.ask(&mut rig, "/board")["board"], own["board"]);
    assert_lacks(&ada.come_back(&mut rig), "Your retry ended");
}

#[test]
fn a_persons_keys_wait_for_a_pause_when_the_board_changes_under_them() {
    let (mut rig, mut ada) = alone();
    let bob = Racer::new(&mut rig, "bob");
    ada.press(&mut rig, "/watch bob\r");
    bob.ask(&mut rig, "/quit");
    assert_shows(
        &ada.type_slowly(&mut rig, &"wasd".repeat(5)),
        "The game that you were watching closed. This is your own game. Wait a second",
    );
    assert_eq!(ada.moves(&mut rig), 0);
    rig.advance(ms(1000));
    ada.type_slowly(&mut rig, "wasd");
    assert!(ada.moves(&mut rig) > 0);
}

#[test]
fn a_bot_cannot_take_over_a_persons_race() {
    let (mut rig, mut ada) = alone();
    let screen = ada.type_slowly(&mut rig, "wasdwasd");
    let code = screen
        .split_once("/resume ")
        .unwrap()
        .1
        .split_whitespace()
        .next()
        .unwrap();
    let code = code.trim_end_matches('.').into();
    ada.pause_and_press(&mut rig, "/race solver easy\r");
    rig.advance(ms(3500));
    let mut bot = Racer {
        bot: Bot(ada.client),
        code,
    };
    bot.come_back(&mut rig);
    assert_eq!(bot.ask(&mut rig, "/board")["mode"], "race");
    assert_shows(
        &bot.bot.refused(&mut rig, "wasd", "not_allowed"),
        "as a person",
    );
}

#[test]
fn an_absent_guest_keeps_their_name_only_in_a_race() {
    let mut rig = Rig::new(NO_LIMIT);
    let mut ada = Racer::new(&mut rig, "ada");
    let bob = Racer::new(&mut rig, "bob");
    ada.ask(&mut rig, "/host");
    ada.drop_out(&mut rig);
    bob.bot.refused(&mut rig, "/name ada", "name_taken");
    bob.bot
        .refused(&mut rig, "/register ada ada-secret", "name_taken");
    assert_lacks(&ada.come_back(&mut rig), "is taken now");

    ada.ask(&mut rig, "/leave");
    ada.bot.finish_game(&mut rig);
    let id = ada.bot.last_id(&mut rig);
    ada.ask(&mut rig, &format!("/retry {id} 5"));
    ada.drop_out(&mut rig);
    assert_eq!(bob.ask(&mut rig, "/name ada")["name"], "ada");
    assert_shows(&ada.come_back(&mut rig), "is taken now");
    assert_eq!(rig.hub.status().online, 2);
}

#[test]
fn a_racer_who_has_been_away_since_the_lobby_is_not_rated() {
    for (comes_back, is_rated) in [(false, false), (true, true)] {
        let mut rig = Rig::new(&format!("{NO_LIMIT}[race]\nseconds = 10"));
        let [ada, bob] = ["ada", "bob"].map(|name| Racer::new(&mut rig, name));
        ada.ask(&mut rig, "/register ada ada-secret");
        bob.ask(&mut rig, "/register bob bob-secret");
        ada.ask(&mut rig, "/race");
        bob.ask(&mut rig, "/race");
        ada.drop_out(&mut rig);
        rig.advance(ms(13_200));
        if comes_back {
            let again = Bot::new(&mut rig, "again");
            again.ask(&mut rig, "/login ada ada-secret");
            rig.disconnect(again.0);
        }
        bob.ask(&mut rig, "wasdwasd");
        rig.advance(ms(10_000));
        assert_eq!(
            bob.bot.event(&mut rig, "race_end").unwrap()["rated"],
            is_rated
        );
    }
}

#[test]
fn an_invitation_outlasts_a_drop() {
    let mut rig = Rig::new(NO_LIMIT);
    let [ada, mut bob] = ["ada", "bob"].map(|name| Racer::new(&mut rig, name));
    ada.ask(&mut rig, "/invite bob");
    bob.drop_out(&mut rig);
    rig.advance(ms(20_000));
    bob.come_back(&mut rig);
    assert_eq!(bob.ask(&mut rig, "/join ada")["type"], "ok");
}

#[test]
fn a_member_who_returns_too_late_for_a_round_is_told_so() {
    let mut rig = Rig::new(NO_LIMIT);
    let [ada, mut bob, cyd] = ["ada", "bob", "cyd"].map(|name| Racer::new(&mut rig, name));
    ada.ask(&mut rig, "/host");
    bob.ask(&mut rig, "/join ada");
    cyd.ask(&mut rig, "/join ada");
    ada.ask(&mut rig, "/start");
    bob.drop_out(&mut rig);
    rig.advance(ms(35_000));
    assert_shows(
        &bob.come_back(&mut rig),
        "This round is going on without you",
    );
    assert_eq!(bob.ask(&mut rig, "wasd")["code"], "not_allowed");
}

#[test]
fn held_places_fill_no_lobby() {
    let mut rig = Rig::new(NO_LIMIT);
    for number in 10..30 {
        let racer = Racer::new(&mut rig, &format!("gone{number}"));
        racer.ask(&mut rig, "/race");
        racer.drop_out(&mut rig);
    }
    let ada = Racer::new(&mut rig, "ada");
    ada.ask(&mut rig, "/race");
    assert_eq!(ada.ask(&mut rig, "/standings")["status"], "lobby");
    assert_eq!(ada.standings(&mut rig, "name").len(), 8);
    assert_eq!(rig.hub.status().races, 1);
}

#[test]
fn an_address_holds_no_more_places_than_it_may_have_connections() {
    let mut rig = Rig::new("[limits]\nconnections_per_address = 3\nexempt = []");
    for name in ["pa", "pb", "pc", "pd", "pe"] {
        let racer = Racer::new(&mut rig, name);
        racer.ask(&mut rig, "/host");
        racer.drop_out(&mut rig);
    }
    assert_eq!(rig.hub.status().races, 3);
    rig.advance(ms(301_000));
    rig.save_all();
    let status = rig.hub.status();
    assert_eq!((status.races, status.players_in_memory), (0, 0));
}

#[test]
fn a_person_is_told_what_has_ended_and_their_keys_move_nothing_else() {
    let activities = [
        ("/race", "Your race ended"),
        ("/race solver easy", "Your race ended"),
        ("/race ID", "Your race ended"),
        ("/host", "Your race ended"),
        ("/retry ID 3", "Your retry ended"),
        ("/replay ID", "Your replay ended"),
        ("/watch bob", "you were watching closed"),
    ];
    for restarts in [false, true] {
        for (command, ending) in activities {
            let folder = tempfile::tempdir().unwrap();
            let mut rig = Rig::with_store(NO_LIMIT, Some(folder.path().into()));
            let bob = Racer::new(&mut rig, "bob");
            bob.bot.finish_game(&mut rig);
            let command = command.replace("ID", &bob.bot.last_id(&mut rig));
            let mut ada = Person::new(&mut rig, "ada", (80, 24));
            ada.type_slowly(&mut rig, "wasd");
            ada.pause_and_press(&mut rig, "/register ada ada-secret\r");
            let moves = ada.moves(&mut rig);
            ada.pause_and_press(&mut rig, &format!("{command}\r"));
            if restarts {
                rig.restart();
            } else {
                rig.disconnect(ada.client);
                rig.advance(ms(301_000));
            }

            let mut ada = Person::new(&mut rig, "stranger", (80, 24));
            let screen = ada.press(&mut rig, "/login ada ada-secret\r");
            assert_shows(&screen, &format!("{ending} while you were away"));
            ada.type_slowly(&mut rig, &"wasd".repeat(4));
            assert_eq!(ada.moves(&mut rig), moves, "{command}");
        }
    }
}

#[test]
fn a_shutdown_tells_the_racers_and_keeps_their_games() {
    let folder = tempfile::tempdir().unwrap();
    let mut rig = Rig::with_store(NO_LIMIT, Some(folder.path().into()));
    let mut ada = Racer::new(&mut rig, "ada");
    let mut bob = Person::new(&mut rig, "bob", (80, 24));
    ada.ask(&mut rig, "/host");
    bob.press(&mut rig, "/join ada\r");
    ada.ask(&mut rig, "/start");
    rig.advance(ms(3100));
    let state = ada.ask(&mut rig, "wasdwasd");
    rig.restart();
    assert_shows(&heard(&mut rig, ada.bot), "called off");
    assert_shows(&bob.press(&mut rig, ""), "called off");
    ada.come_back(&mut rig);
    let game = ada.ask(&mut rig, "/games")["games"][0].take();
    assert_eq!(
        [&game["mode"], &game["score"]],
        [&state["mode"], &state["score"]]
    );
}

#[test]
fn watchers_wait_for_a_racer_for_as_long_as_the_race_does() {
    let (mut rig, mut ada, _bob) = race(180);
    let cyd = Bot::new(&mut rig, "cyd");
    cyd.ask(&mut rig, "/watch ada");
    ada.drop_out(&mut rig);
    rig.advance(ms(20_000));
    assert_eq!(
        column(&cyd.ask(&mut rig, "/standings")["standings"], "away"),
        [true, false]
    );
    ada.come_back(&mut rig);
    ada.ask(&mut rig, "wasd");
    assert!(cyd.event(&mut rig, "watch").is_some());
    ada.drop_out(&mut rig);
    rig.advance(ms(31_000));
    assert_shows(&heard(&mut rig, cyd), "You are back at your own game");
}

#[test]
fn held_places_give_an_address_no_more_racers_than_connections() {
    let mut rig = Rig::new("[limits]\nconnections_per_address = 3\nexempt = []");
    for name in ["pa", "pb", "pc"] {
        let racer = Racer::new(&mut rig, name);
        racer.ask(&mut rig, "/race");
        racer.drop_out(&mut rig);
    }
    let [ada, bob] = ["ada", "bob"].map(|name| Racer::new(&mut rig, name));
    ada.ask(&mut rig, "/race");
    bob.ask(&mut rig, "/race");
    assert_eq!(bob.standings(&mut rig, "name"), ["pc", "ada", "bob"]);
}
