//! Contests: their terms, what counts, who may play, and their start and end.

use serde_json::json;

use super::*;

fn account(rig: &mut Rig, name: &str) -> Bot {
    let bot = Bot::new(rig, name);
    assert_eq!(
        bot.ask(rig, &format!("/register {name} {name}-password"))["guest"],
        false
    );
    bot
}

fn person(rig: &mut Rig, name: &str) -> Person {
    let mut person = Person::new(rig, name, (80, 24));
    person.press(rig, &format!("/register {name} {name}-password\r"));
    person
}

/// Each entrant's place, name, games played and mean.
fn rows(rig: &mut Rig, reader: Bot, contest: &str) -> Value {
    let reply = reader.ask(rig, &format!("/contest {contest}"));
    let rows = reply["standings"].as_array().unwrap().iter();
    rows.map(|it| json!([it["place"], it["name"], it["played"], it["mean"]]))
        .collect()
}

fn score(state: &Value) -> f64 {
    state["score"].as_f64().unwrap()
}

fn notices(rig: &mut Rig, bot: Bot) -> String {
    bot.received(rig)
        .iter()
        .filter_map(|it| it["text"].as_str())
        .collect::<Vec<_>>()
        .join("\n")
}

#[test]
fn the_best_mean_over_all_games_wins_and_a_game_given_up_counts_at_its_score() {
    let mut rig = Rig::new(NO_LIMIT);
    let [tea, ada, bob] = ["tea", "ada", "bob"].map(|name| account(&mut rig, name));
    let opened = tea.ask(&mut rig, "/contest new cs101 2048 3 games 3 for 2h bots");
    assert_eq!(
        json!([
            opened["name"],
            opened["size"],
            opened["games"],
            opened["bots"],
            opened["code"],
            opened["starts"],
            opened["ends"]
        ]),
        json!([
            "cs101",
            3,
            3,
            true,
            null,
            "2026-06-03T12:00:00Z",
            "2026-06-03T14:00:00Z"
        ])
    );
    let own = ada.ask(&mut rig, "/board");
    let first = ada.ask(&mut rig, "/contest play CS101");
    assert_eq!(
        (&first["mode"], &first["size"]),
        (&json!("contest"), &json!(3))
    );
    for command in ["/practice", "/hint", "/undo", "/new 1", "/auto"] {
        ada.refused(&mut rig, command, "not_allowed");
    }
    let finished = score(&ada.finish_game(&mut rig));
    ada.ask(&mut rig, "/contest play cs101");
    let given_up = score(&ada.ask(&mut rig, "wasdwasd"));
    assert_eq!(
        score(&ada.ask(&mut rig, "/contest play cs101")),
        given_up,
        "entering again continues"
    );
    ada.ask(&mut rig, "/new");
    // The last is given up without a move, and is not played again.
    let last = ada.ask(&mut rig, "/new");
    assert_eq!(json!([last["over"], last["legal"]]), json!([true, []]));
    for line in ["/new", "/contest play cs101", "w"] {
        ada.refused(&mut rig, line, "not_allowed");
    }
    bob.ask(&mut rig, "/contest play cs101");
    bob.ask(&mut rig, "wasdwasd");
    assert_eq!(
        rows(&mut rig, tea, "cs101"),
        json!([
            [1, "ada", 3, (finished + given_up) / 3.0],
            [2, "bob", 0, 0.0]
        ])
    );

    let games = tea.ask(&mut rig, "/contest cs101 ada")["games"].take();
    assert_eq!(
        column(&games, "score"),
        [finished as u64, given_up as u64, 0]
    );
    let replays = column(&games, "id")
        .into_iter()
        .map(|id| tea.ask(&mut rig, &format!("/replay {}", text(&id)))["seed"].take());
    let seeds: std::collections::HashSet<Value> = replays.collect();
    assert!(seeds.len() == 3 && !seeds.contains(&Value::Null));
    assert_eq!(
        tea.ask(&mut rig, &format!("/review {}", text(&games[2]["id"])))["moves"],
        0
    );
    assert_eq!(ada.ask(&mut rig, "/top 2048 3 bots")["rows"], json!([]));
    let stats = ada.ask(&mut rig, "/stats");
    assert_eq!(stats["games"], json!([]));
    assert_eq!(
        stats["contests"],
        json!([{"name": "cs101", "status": "open", "place": 1, "entrants": 2}])
    );
    ada.ask(&mut rig, "/leave");
    assert_eq!(ada.ask(&mut rig, "/board"), own);
}

#[test]
fn entrants_are_told_of_the_start_and_the_end_and_a_game_in_play_counts_as_it_stands() {
    let mut rig = Rig::new(NO_LIMIT);
    let [tea, ada, bob, eve] = ["tea", "ada", "bob", "eve"].map(|name| account(&mut rig, name));
    tea.ask(&mut rig, "/contest new cup games 2 in 10s for 20s bots");
    assert_shows(
        &bob.refused(&mut rig, "/contest play cup", "not_allowed"),
        "cup has not begun",
    );
    for bot in [ada, eve] {
        bot.ask(&mut rig, "/contest join cup");
    }
    assert_eq!(
        column(&tea.ask(&mut rig, "/contest cup")["standings"], "name"),
        ["ada", "eve"]
    );
    rig.advance(ms(9_990));
    assert_eq!(notices(&mut rig, ada), "");
    rig.advance(ms(20));
    for bot in [tea, ada, bob] {
        assert_shows(&notices(&mut rig, bot), "cup has started");
    }
    eve.ask(&mut rig, "/contest play cup");
    ada.ask(&mut rig, "/contest play cup");
    rig.advance(ms(19_900));
    let points = score(&ada.ask(&mut rig, &"wasd".repeat(5)));
    rig.advance(ms(100));
    assert_shows(&notices(&mut rig, ada), "cup has ended");
    let results = json!([[1, "ada", 1, points / 2.0], [2, "eve", 0, 0.0]]);
    assert_eq!(rows(&mut rig, tea, "cup"), results);
    for line in ["w", "/new", "/contest play cup", "/contest join cup"] {
        assert_shows(&ada.refused(&mut rig, line, "not_allowed"), "cup has ended");
    }
    for bot in [ada, eve] {
        bot.ask(&mut rig, "/leave");
    }
    rig.save_all();
    assert_eq!(rows(&mut rig, tea, "cup"), results);
    assert_eq!(
        column(&ada.ask(&mut rig, "/games")["games"], "mode"),
        ["contest"]
    );
}

#[test]
fn a_contest_outlasts_a_restart_and_ends_while_the_server_is_down() {
    let folder = tempfile::tempdir().unwrap();
    let mut rig = Rig::with_store(NO_LIMIT, Some(folder.path().into()));
    let ada = account(&mut rig, "ada");
    ada.ask(&mut rig, "/contest new cup threes games 2 for 1h bots");
    ada.ask(&mut rig, "/contest play cup");
    ada.ask(&mut rig, "wasd");
    let in_play = ada.ask(&mut rig, "/board");
    rig.restart();
    let ada = Bot::new(&mut rig, "eve");
    ada.ask(&mut rig, "/login ada ada-password");
    assert_eq!(ada.ask(&mut rig, "/board"), in_play);
    let id = ada.ask(&mut rig, "/contest cup ada");
    assert_eq!(id["games"], json!([]));
    rig.disconnect(ada.0);

    rig.now.unix_ms += 7_200_000;
    rig.restart();
    let eve = Bot::new(&mut rig, "eve");
    let results = json!([[1, "ada", 1, score(&in_play) / 2.0]]);
    assert_eq!(rows(&mut rig, eve, "cup"), results);
    let id = eve.ask(&mut rig, "/contest cup ada")["games"][0]["id"].take();
    assert_eq!(
        eve.ask(&mut rig, &format!("/replay {}", text(&id)))["score"],
        in_play["score"]
    );
    rig.send(eve.0, b"/login ada ada-password\n");
    assert_shows(&notices(&mut rig, eve), "cup has ended");
    assert_eq!(rows(&mut rig, eve, "cup"), results);
}

#[test]
fn wrong_terms_are_refused_by_name_and_open_nothing() {
    let mut rig = Rig::new(NO_LIMIT);
    let (ada, guest) = (account(&mut rig, "ada"), Bot::new(&mut rig, "guest"));
    ada.ask(&mut rig, "/contest new cup");
    for (line, code, named) in [
        ("new CUP", "name_taken", "cup"),
        ("new x1 for soon", "bad_argument", "soon"),
        ("new x1 in 0s", "bad_argument", "0s"),
        ("new x1 for 9999d", "bad_argument", "9999d"),
        ("new x1 for", "bad_argument", "DURATION"),
        ("new x1 games 0", "bad_argument", "0 games"),
        ("new x1 games 1001", "bad_argument", "1001"),
        ("new x1 chess", "bad_argument", "chess"),
        ("new x1 threes 5", "bad_argument", "5"),
        ("new =sum(1)", "bad_argument", "name"),
        ("new play", "not_allowed", "play"),
        ("new private", "not_allowed", "private"),
        ("play x1", "not_found", "x1"),
        ("play cup", "not_allowed", "for people"),
        ("cup bob", "not_found", "bob"),
    ] {
        assert_shows(
            &ada.refused(&mut rig, &format!("/contest {line}"), code),
            named,
        );
    }
    for line in ["/contest new x1", "/contest play cup"] {
        assert_shows(&guest.refused(&mut rig, line, "not_allowed"), "registered");
    }
    let listed = guest.ask(&mut rig, "/contests")["contests"].take();
    assert_eq!(
        json!([
            column(&listed, "name"),
            listed[0]["games"],
            listed[0]["ends"]
        ]),
        json!([["cup"], 5, "2026-06-10T12:00:00Z"])
    );
    assert_eq!(rows(&mut rig, guest, "cup"), json!([]));
}

#[test]
fn one_player_may_have_five_contests_at_once_and_open_ten_a_day() {
    let mut rig = Rig::new(NO_LIMIT);
    let ada = account(&mut rig, "ada");
    for round in 0..2 {
        for number in 0..5 {
            assert_eq!(
                ada.ask(&mut rig, &format!("/contest new c{round}{number} for 1s"))["type"],
                "contest"
            );
        }
        ada.refused(&mut rig, "/contest new more", "rate_limited");
        rig.advance(ms(1000));
    }
    assert_shows(
        &ada.refused(&mut rig, "/contest new more", "rate_limited"),
        "in a day",
    );
}

#[test]
fn a_private_contest_needs_its_code_and_only_its_organiser_runs_it() {
    let mut rig = Rig::new(NO_LIMIT);
    let [tea, ada, bob] = ["tea", "ada", "bob"].map(|name| account(&mut rig, name));
    let code = tea.ask(&mut rig, "/contest new club private bots")["code"].take();
    assert!(
        !ada.ask(&mut rig, "/contest club")
            .to_string()
            .contains(text(&code))
    );
    assert_eq!(ada.ask(&mut rig, "/contests")["contests"], json!([]));
    assert_shows(
        &ada.refused(&mut rig, "/contest play club", "not_allowed"),
        "private",
    );
    for wrong in ["aaaa-aaaa-aaaa-aaaa", "x"] {
        assert_shows(
            &ada.refused(
                &mut rig,
                &format!("/contest play club {wrong}"),
                "not_allowed",
            ),
            "wrong code",
        );
    }
    for bot in [ada, bob] {
        bot.ask(&mut rig, &format!("/contest play club {}", text(&code)));
        bot.ask(&mut rig, "wasdwasd");
    }
    assert_eq!(ada.ask(&mut rig, "/contest play club")["mode"], "contest");
    assert_eq!(
        column(&ada.ask(&mut rig, "/contests")["contests"], "name"),
        ["club"]
    );
    for line in ["/contest end club", "/contest remove club bob"] {
        assert_shows(&ada.refused(&mut rig, line, "not_allowed"), "organiser");
    }
    assert_eq!(
        column(
            &tea.ask(&mut rig, "/contest remove club bob")["standings"],
            "name"
        ),
        ["ada"]
    );
    for line in ["w".into(), format!("/contest play club {}", text(&code))] {
        assert_shows(&bob.refused(&mut rig, &line, "not_allowed"), "removed");
    }
    let ended = tea.ask(&mut rig, "/contest end club");
    assert_eq!(
        [&ended["status"], &ended["standings"][0]["played"]],
        [&json!("ended"), &json!(1)]
    );
    tea.refused(&mut rig, "/contest end club", "not_allowed");
    tea.ask(&mut rig, "/forget tea");
    assert_eq!(
        column(&ada.ask(&mut rig, "/contest club")["standings"], "name"),
        ["ada"]
    );
}

#[test]
fn a_person_plays_on_the_screen_and_no_bot_can_take_their_game_over() {
    let mut rig = Rig::new(NO_LIMIT);
    let mut ada = person(&mut rig, "ada");
    assert_shows(
        &ada.press(&mut rig, "/contest new office games 2\r"),
        "/contest play office",
    );
    let board = ada.press(&mut rig, "/contest play office\r");
    for shown in ["CONTEST office", "game 1 of 2", "standings"] {
        assert_shows(&board, shown);
    }
    assert_shows(&ada.press(&mut rig, "wasd/json\r"), "a bot cannot play it");
    assert_shows(
        &ada.pause_and_press(&mut rig, "n"),
        "It counts at its score",
    );
    ada.pause_and_press(&mut rig, "x");
    assert_shows(&ada.lose(&mut rig), "next game");
    assert_shows(&ada.pause_and_press(&mut rig, "t"), "1/2");
    ada.escape(&mut rig);
    assert_shows(&ada.pause_and_press(&mut rig, "n"), "game 2 of 2");

    let bot = Bot::new(&mut rig, "bot");
    bot.ask(&mut rig, "/login ada ada-password");
    for line in ["wasd", "/new"] {
        assert_shows(&bot.refused(&mut rig, line, "not_allowed"), "for people");
    }
}

#[test]
fn an_erased_entrant_keeps_their_row_without_a_name() {
    let mut rig = Rig::new(NO_LIMIT);
    let [tea, eve, ned] = ["tea", "eve", "ned"].map(|name| account(&mut rig, name));
    tea.ask(&mut rig, "/contest new cup 2048 3 games 2 bots");
    ned.ask(&mut rig, "/contest join cup");
    eve.ask(&mut rig, "/contest play cup");
    let finished = score(&eve.finish_game(&mut rig));
    eve.ask(&mut rig, "/new");
    let in_play = score(&eve.ask(&mut rig, "wasdwasd"));
    rig.save_all();
    eve.ask(&mut rig, "/forget eve");
    ned.ask(&mut rig, "/forget ned");

    eve.ask(&mut rig, "/register eve eve-password");
    eve.ask(&mut rig, "/contest play cup");
    let expected = json!([
        [1, "(erased)", 2, (finished + in_play) / 2.0],
        [2, "eve", 0, 0.0]
    ]);
    assert_eq!(rows(&mut rig, tea, "cup"), expected);
    tea.ask(&mut rig, "/contest end cup");
    assert_eq!(rows(&mut rig, tea, "cup"), expected);
}

#[test]
fn an_entrant_has_live_standings_and_returns_from_a_race_to_the_contest() {
    let mut rig = Rig::new(NO_LIMIT);
    let (tea, mut ada) = (account(&mut rig, "tea"), person(&mut rig, "ada"));
    tea.ask(&mut rig, "/contest new office games 2 for 1h");
    ada.press(&mut rig, "/contest play office\r");
    ada.press(&mut rig, "/host\r");
    assert_shows(&ada.press(&mut rig, "/sit\r"), "1 IN THE LOBBY");
    assert_shows(
        &ada.press(&mut rig, "/leave\r"),
        "Back at your game in the contest",
    );
    ada.pause_and_press(&mut rig, "wasd");
    assert_shows(&ada.press(&mut rig, "/standings\r"), "0/2");
    tea.ask(&mut rig, "/contest end office");
    assert_shows(&ada.wait_for(&mut rig, "It ended"), "1/2");
}

#[test]
fn the_invitation_to_a_contest_for_bots_gives_a_bots_command() {
    let mut rig = Rig::new(NO_LIMIT);
    let screen =
        person(&mut rig, "tea").press(&mut rig, "/contest new cs101 games 2 for 1h bots private\r");
    assert_shows(&screen, "--contest cs101 --code");
    assert_lacks(&screen, "/contest play");
}
