//! Finished games: the list, splits, replays, reviews, retries and shares.

use serde_json::json;

use super::*;

/// A hall in which the bot `bob` has finished one game of `game`. Returns its id too.
fn with_a_game(game: &str) -> (Rig, Bot, String) {
    let mut rig = Rig::new(NO_LIMIT);
    let bob = Bot::new(&mut rig, "bob");
    bob.ask(&mut rig, &format!("/play {game}"));
    bob.finish_game(&mut rig);
    let id = bob.last_id(&mut rig);
    (rig, bob, id)
}

#[test]
fn games_are_listed_newest_first_twenty_to_a_page_and_without_practice() {
    let mut rig = Rig::new(NO_LIMIT);
    let [ada, bob] = ["ada", "bob"].map(|name| Bot::new(&mut rig, name));
    assert_eq!(ada.ask(&mut rig, "/games")["games"], json!([]));
    let mut scores = Vec::new();
    for _ in 0..23 {
        scores.insert(0, ada.ask(&mut rig, "wasdwasd")["score"].clone());
        rig.advance(ms(10));
        ada.ask(&mut rig, "/new 1");
        ada.ask(&mut rig, "wasd");
        ada.ask(&mut rig, "/new");
    }
    let first = bob.ask(&mut rig, "/games ada");
    let second = ada.ask(&mut rig, "/games 2");
    assert_eq!(
        [&first["page"], &first["pages"], &second["page"]],
        [1, 2, 2]
    );
    assert_eq!(column(&first["games"], "score"), scores[..20]);
    assert_eq!(column(&second["games"], "score"), scores[20..]);
    assert_shows(
        &bob.refused(&mut rig, "/games ada 3", "bad_argument"),
        "page 3",
    );
    assert_shows(
        &bob.refused(&mut rig, "/games nobody", "not_found"),
        "nobody",
    );
}

#[test]
fn a_game_has_a_split_for_each_new_top_tile() {
    let mut rig = Rig::new(NO_LIMIT);
    let ada = Bot::new(&mut rig, "ada");
    let top = |state: &Value| {
        state["board"]
            .as_array()
            .unwrap()
            .iter()
            .filter_map(Value::as_u64)
            .max()
    };
    let mut best = top(&ada.ask(&mut rig, "/board"));
    let mut expected = Vec::new();
    for key in ["w", "a", "s", "d"].iter().cycle() {
        let state = ada.ask(&mut rig, key);
        if top(&state) > best {
            best = top(&state);
            let moves = state["moves"].as_u64().unwrap();
            expected.push(json!({"tile": best, "moves": moves, "ms": 250 * (moves - 1)}));
        }
        if state["over"] == true {
            break;
        }
        if state["moved"] == true {
            rig.advance(ms(250));
        }
    }
    assert_eq!(ada.ask(&mut rig, "/replay")["splits"], json!(expected));
}

#[test]
fn a_review_in_each_game_agrees_with_the_replay_and_with_hints() {
    for game in ["2048", "threes", "duo", "2048 3"] {
        let mut rig = Rig::new(NO_LIMIT);
        let bob = Bot::new(&mut rig, "bob");
        bob.ask(&mut rig, &format!("/play {game}"));
        // Now and then a game is lost with no mistake.
        let review = loop {
            bob.ask(&mut rig, "/new");
            bob.finish_game(&mut rig);
            let review = bob.ask(&mut rig, "/review");
            if review["mistakes"] != json!([]) {
                break review;
            }
        };
        assert!(
            (0.0..100.0).contains(&review["accuracy"].as_f64().unwrap()),
            "{review}"
        );
        let id = text(&review["id"]);
        let replay = bob.ask(&mut rig, &format!("/replay {id}"));
        let mut earlier = 0;
        for mistake in review["mistakes"].as_array().unwrap() {
            let number = mistake["move"].as_u64().unwrap() as usize;
            assert!(number > earlier, "{review}");
            earlier = number;
            assert_eq!(
                mistake["played"],
                text(&replay["moves"])[number - 1..number]
            );
            let risk = |which: &str| mistake["risks"][text(&mistake[which])].as_f64().unwrap();
            let kind = match risk("played") - risk("best") + 1e-9 {
                0.3.. => "blunder",
                0.1.. => "mistake",
                _ => "doubt",
            };
            assert_eq!(mistake["kind"], kind, "{mistake}");
            let retry = bob.ask(&mut rig, &format!("/retry {id} {number}"));
            assert_eq!(retry["moves"], number - 1);
            assert_eq!(
                bob.ask(&mut rig, "/hint")["risks"],
                mistake["risks"],
                "{game}"
            );
        }
    }
}

#[test]
fn a_retry_touches_no_game_in_play_and_reaches_no_table() {
    let (mut rig, bob, id) = with_a_game("2048");
    let ada = Bot::new(&mut rig, "ada");
    ada.ask(&mut rig, "wasd");
    let own = ada.ask(&mut rig, "/board");
    let table = ada.ask(&mut rig, "/top bots");
    let retry = ada.ask(&mut rig, &format!("/retry {id} 30"));
    assert_eq!(
        (&retry["mode"], &retry["ranked"]),
        (&json!("practice"), &json!(false))
    );

    let replay = bob.ask(&mut rig, "/replay");
    bob.ask(&mut rig, &format!("/new {}", text(&replay["seed"])));
    assert_eq!(
        bob.ask(&mut rig, &text(&replay["moves"])[..29])["board"],
        retry["board"]
    );
    let later = &text(&replay["moves"])[29..];
    assert_ne!(
        ada.ask(&mut rig, later)["board"],
        bob.ask(&mut rig, later)["board"]
    );

    ada.finish_game(&mut rig);
    assert_eq!(ada.ask(&mut rig, "/new")["board"], retry["board"]);
    ada.ask(&mut rig, "/leave");
    assert_eq!(ada.ask(&mut rig, "/board"), own);
    assert_eq!(ada.ask(&mut rig, "/top bots"), table);
    assert_eq!(ada.ask(&mut rig, "/games")["games"], json!([]));
    ada.refused(&mut rig, "/hint", "not_allowed");
}

#[test]
fn what_is_unknown_out_of_range_or_in_play_is_refused_by_name() {
    let (mut rig, bob, id) = with_a_game("2048");
    bob.ask(&mut rig, "/play duo");
    while bob.ask(&mut rig, "wasd")["score"] == 0 {}
    let in_play = bob.ask(&mut rig, "/top duo bots")["you"]["id"].take();
    rig.save_all();
    for pattern in [
        "/review ID",
        "/retry ID 1",
        "/share ID",
        "/race ID",
        "/replay ID 1",
    ] {
        let unknown = bob.refused(&mut rig, &pattern.replace("ID", "987654"), "not_found");
        assert_shows(&unknown, "987654");
        let secret = bob.refused(
            &mut rig,
            &pattern.replace("ID", text(&in_play)),
            "not_allowed",
        );
        assert_shows(&secret, "still in play");
        assert_shows(
            &bob.refused(&mut rig, &pattern.replace("ID", "x1"), "bad_argument"),
            "x1",
        );
    }
    for command in ["retry", "replay"] {
        for number in ["0", "99999", "-1"] {
            let refusal = bob.refused(
                &mut rig,
                &format!("/{command} {id} {number}"),
                "bad_argument",
            );
            assert_shows(&refusal, number);
        }
    }
}

#[test]
fn one_key_reviews_a_lost_game_and_one_tries_the_position_again() {
    let (mut rig, mut ada) = alone();
    ada.lose(&mut rig);
    ada.pause_and_press(&mut rig, "n");
    assert_shows(&ada.lose(&mut rig), "review");
    let length = ada.moves(&mut rig);
    let at_once = ada.press(&mut rig, "v");
    for shown in ["REVIEWING", "LOST BY"] {
        assert_shows(&at_once, shown);
    }
    let review = ada.wait_for(&mut rig, "ACCURACY");
    for shown in ["cost you most", ": best", ": played", "^"] {
        assert_shows(&review, shown);
    }
    let report = ada.pause_and_press(&mut rig, "v");
    for shown in [
        "cost you most",
        "The game ended by",
        "Accuracy",
        "chance of making 1024",
    ] {
        assert_shows(&report, shown);
    }
    ada.escape(&mut rig);
    ada.press(&mut rig, "/goto 20\r");
    assert_shows(&ada.pause_and_press(&mut rig, "r"), "Move 20 of game");
    assert_eq!(ada.moves(&mut rig), 19);
    ada.press(&mut rig, "/leave\r");
    assert_eq!(ada.moves(&mut rig), length);
}

#[test]
fn a_review_that_finishes_leaves_the_board_where_the_player_has_put_it() {
    let (mut rig, _, id) = with_a_game("2048");
    let mut ada = Person::new(&mut rig, "ada", (80, 24));
    ada.press(&mut rig, &format!("/review {id}\r"));
    let stepped = ada.press(&mut rig, "aa");
    let title = |screen: &str| {
        screen
            .split_once("move ")
            .unwrap()
            .1
            .split(' ')
            .next()
            .unwrap()
            .to_owned()
    };
    assert_eq!(title(&ada.wait_for(&mut rig, "ACCURACY")), title(&stepped));
}

#[test]
fn a_review_names_its_turning_point_and_is_read_from_the_store_after_a_restart() {
    let folder = tempfile::tempdir().unwrap();
    let mut rig = Rig::with_store(NO_LIMIT, Some(folder.path().into()));
    let bob = Bot::new(&mut rig, "bob");
    bob.finish_game(&mut rig);
    let mut review = bob.ask(&mut rig, "/review");
    assert!(
        column(&review["mistakes"], "move").contains(&review["turning_point"]),
        "{review}"
    );
    assert!(["mistake", "luck"].contains(&text(&review["ending"])));
    let chances = column(&review["chances"], "chance");
    assert!(chances[0].as_f64() > Some(0.5), "{chances:?}");
    assert_eq!(
        [
            &review["chances"][0]["tile"],
            &review["mistakes"][0]["chances"]["tile"]
        ],
        [1024, 1024]
    );

    // Only a review that is read, and not made again, can have this accuracy.
    rig.restart();
    let store = rusqlite::Connection::open(folder.path().join("tilehall.db")).unwrap();
    let change = "UPDATE reviews SET findings = json_set(findings, '$.accuracy', 12.5)";
    assert_eq!(store.execute(change, []), Ok(1));
    let eve = Bot::new(&mut rig, "eve");
    review["accuracy"] = json!(12.5);
    assert_eq!(
        eve.ask(&mut rig, &format!("/review {}", text(&review["id"]))),
        review
    );
}

#[test]
fn a_finished_practice_game_is_reviewed_for_its_player_alone_and_from_its_last_edit() {
    let mut rig = Rig::new(NO_LIMIT);
    let [ada, bob] = ["ada", "bob"].map(|name| Bot::new(&mut rig, name));
    ada.ask(&mut rig, "/new 1");
    ada.ask(&mut rig, "/setup 2,0,0,0/4,8,16,32/8,16,32,64/16,32,64,128");
    let end = ada.finish_game(&mut rig);
    let review = ada.ask(&mut rig, "/review");
    assert_eq!(
        [&review["from"], &review["moves"]],
        [2, end["moves"].as_u64().unwrap() + 1]
    );
    let id = text(&review["id"]);
    assert_eq!(ada.ask(&mut rig, &format!("/retry {id} 2"))["board"][0], 2);
    ada.refused(&mut rig, &format!("/share {id}"), "not_allowed");
    bob.refused(&mut rig, &format!("/review {id}"), "not_found");
    ada.ask(&mut rig, "/leave");
    ada.ask(&mut rig, "/new");
    ada.refused(&mut rig, &format!("/review {id}"), "not_found");
}

#[test]
fn a_retry_that_has_ended_is_reviewed_from_where_it_began() {
    let (mut rig, bob, id) = with_a_game("2048");
    bob.ask(&mut rig, &format!("/retry {id} 30"));
    let end = bob.finish_game(&mut rig);
    let review = bob.ask(&mut rig, "/review");
    assert_eq!(
        [&review["from"], &review["moves"]],
        [&json!(30), &end["moves"]]
    );
    assert_eq!(bob.ask(&mut rig, &format!("/review {id}"))["from"], 1);
}

#[test]
fn a_review_of_a_large_board_says_what_it_cannot_give() {
    let (mut rig, bob, _) = with_a_game("2048 5");
    let review = bob.ask(&mut rig, "/review");
    assert_shows(text(&review["message"]), "too large to play out");
    assert_eq!(review["chances"], json!([]));
    assert!(review["ending"].is_string());
}

#[test]
fn a_review_shows_its_progress_and_can_be_left() {
    let (mut rig, _, id) = with_a_game("2048");
    let mut ada = Person::new(&mut rig, "ada", (80, 24));
    assert_shows(&ada.press(&mut rig, &format!("/review {id}\r")), "%");
    assert_shows(&ada.press(&mut rig, "/leave\r"), "Back at your own game");
    assert_lacks(&ada.pause_and_press(&mut rig, ""), "ACCURACY");
}

#[test]
fn a_game_is_opened_from_the_list_and_played_at_a_chosen_speed() {
    let (mut rig, bob, id) = with_a_game("2048");
    let length = text(&bob.ask(&mut rig, "/replay")["moves"]).len() as u32;
    let mut ada = Person::new(&mut rig, "ada", (80, 24));
    assert_shows(&ada.press(&mut rig, "/games bob\r"), "2048");
    assert_shows(&ada.press(&mut rig, "\r"), "REPLAY");
    for (keys, moves) in [("\x1b[F", length), ("\x1b[H", 0), ("g17\r", 17), ("a", 16)] {
        ada.pause_and_press(&mut rig, keys);
        assert_eq!(ada.moves(&mut rig), moves, "{keys:?}");
    }
    ada.press(&mut rig, &format!("/replay {id} 5\r/speed 10\r/continue\r"));
    rig.advance(ms(1050));
    assert_eq!(ada.moves(&mut rig), 15);
}

#[test]
fn with_nobody_to_watch_the_screen_plays_the_best_game_of_the_day() {
    let (mut rig, bob, _) = with_a_game("2048");
    bob.refused(&mut rig, "/watch", "not_found");
    rig.disconnect(bob.0);
    let mut ada = Person::new(&mut rig, "ada", (80, 24));
    assert_shows(&ada.press(&mut rig, "/watch\r"), "~bob");
    rig.advance(ms(2000));
    assert!(ada.moves(&mut rig) > 5);
}

#[test]
fn a_share_names_the_game_and_how_to_race_it() {
    let (mut rig, bob, id) = with_a_game("threes");
    let share = bob.ask(&mut rig, "/share");
    let lines: Vec<&str> = text(&share["text"]).lines().collect();
    assert_shows(lines[0], "Threes!");
    assert!(
        lines[2].chars().count() == 10 && lines[2].ends_with('🟥'),
        "{share}"
    );
    assert_shows(lines[3], &format!("/race {id}"));
}

#[test]
fn someone_elses_score_is_not_shown_as_the_players_best() {
    let (mut rig, _, id) = with_a_game("2048");
    let mut ada = Person::new(&mut rig, "ada", (80, 24));
    for command in [format!("/retry {id} 5\r"), format!("/replay {id}\r")] {
        let screen = ada.pause_and_press(&mut rig, &command);
        assert_shows(&screen.to_lowercase(), &command[1..6]);
        assert_shows(&screen, "BEST          -");
    }
}

#[test]
fn a_review_in_a_narrow_window_shows_the_way_back() {
    let mut rig = Rig::new("");
    let mut ada = Person::new(&mut rig, "ada", (80, 24));
    ada.lose(&mut rig);
    ada.pause_and_press(&mut rig, "v");
    ada.wait_for(&mut rig, "ACCURACY");
    ada.resize(&mut rig, (40, 20));
    assert_shows(ada.press(&mut rig, "").lines().last().unwrap(), "Esc");
}

#[test]
fn a_finished_games_link_is_offered_only_where_it_fits() {
    let mut rig = Rig::new("web_url = \"https://tiles.example\"");
    rig.hub.web.set(([127, 0, 0, 1], 4322).into()).unwrap();
    for (name, columns, is_offered) in [("ada", 80, true), ("bob", 40, false)] {
        let mut person = Person::new(&mut rig, name, (columns, 24));
        person.lose(&mut rig);
        let messages = person.pause_and_press(&mut rig, "/messages\r");
        assert_eq!(
            messages.contains("This game is at"),
            is_offered,
            "{messages}"
        );
    }
}
