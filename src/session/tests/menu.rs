use super::*;

#[test]
fn the_menu_shows_all_there_is_to_do_at_80x24_and_only_after_a_pause() {
    let (mut rig, mut ada) = alone();
    assert_lacks(&ada.press(&mut rig, "m"), "Threes!");
    let menu = ada.pause_and_press(&mut rig, "m");
    for item in [
        "Threes!",
        "Duo",
        "sizes",
        "Daily",
        "Race",
        "Live",
        "Tables",
        "Settings",
        "Your account",
        "Quit",
    ] {
        assert_shows(&menu, item);
    }
    assert_lacks(&menu, "more below");
    assert_shows(&ada.escape(&mut rig), "SCORE");
}

#[test]
fn an_item_is_picked_by_arrows_or_by_its_key() {
    let (mut rig, mut ada) = alone();
    assert_shows(&ada.pause_and_press(&mut rig, "m\x1b[B\r"), "NEXT");
    assert_shows(&ada.pause_and_press(&mut rig, "mb5"), "2048 5x5");
    let menu = ada.pause_and_press(&mut rig, "me1");
    assert!(
        menu.contains("mono") && menu.contains("Screen reader"),
        "{menu}"
    );
    ada.escape(&mut rig);
    assert_shows(&ada.pause_and_press(&mut rig, "my"), "Sign in");
    assert_eq!(ada.prompt(&mut rig, "i"), "> Name:");
}

#[test]
fn no_move_key_picks_and_quitting_is_asked_first() {
    let (mut rig, mut ada) = alone();
    for (keys, letters) in [("azerty", "sdqz"), ("dvorak", "oea,"), ("wasd", "sdaw")] {
        ada.press(&mut rig, &format!("/set keys {keys}\r/menu\r"));
        assert_shows(&ada.press(&mut rig, letters), "Your account");
    }
    assert_shows(&ada.press(&mut rig, "q"), "Quit? y confirms.");
}

#[test]
fn in_line_mode_an_item_is_picked_by_its_number() {
    let mut rig = Rig::new("");
    let client = rig.connect();
    rig.advance(ms(250));
    let mut nc = Person {
        client,
        terminal: crate::testing::terminal(80, 24),
    };
    assert_shows(&nc.press(&mut rig, "/menu\n"), " 2  Threes!");
    assert_shows(&nc.press(&mut rig, "99\n"), "The numbers go from 1 to");
    assert_shows(&nc.press(&mut rig, "2\n"), "NEXT");
}

#[test]
fn every_item_has_a_key_of_its_own_and_a_command_that_runs() {
    for word in ["", "games", "races", "tables", "account", "settings"] {
        let (mut rig, mut ada) = alone();
        ada.press(&mut rig, "/plain\r");
        rig.send(ada.client, format!("/menu {word}\r").as_bytes());
        let spoken = rig.receive(ada.client, |bytes| {
            String::from_utf8_lossy(bytes).into_owned()
        });
        let words: Vec<&str> = spoken.split_whitespace().collect();
        let mut keys: Vec<&str> = words
            .windows(2)
            .filter(|it| it[1] == "for")
            .map(|it| it[0])
            .collect();
        let count = keys.len();
        keys.sort();
        keys.dedup();
        assert!(
            keys.len() == count && !keys.iter().any(|key| "wasdm-".contains(key)),
            "{spoken}"
        );

        let reply = Bot::new(&mut rig, "lister").ask(&mut rig, &format!("/menu {word}"));
        let lines = reply["text"].as_str().unwrap().lines();
        let commands: Vec<&str> = lines.filter(|it| it.starts_with('/')).collect();
        assert_eq!(commands.len(), count);
        for line in commands.iter().filter(|it| !it.starts_with("/plain")) {
            let bot = Bot(rig.connect());
            bot.ask(&mut rig, "/json");
            let reply = bot.ask(&mut rig, line.split("  ").next().unwrap());
            let needs_more = reply["message"]
                .as_str()
                .is_some_and(|it| it.starts_with("Use /"));
            assert!(
                needs_more
                    || !["unknown_command", "bad_argument"]
                        .iter()
                        .any(|&it| reply["code"] == it),
                "{line}: {reply}"
            );
        }
    }
}

#[test]
fn what_was_meant_is_done_or_offered() {
    let (mut rig, mut ada) = alone();
    assert_shows(&ada.press(&mut rig, "/threes\r"), "NEXT");
    assert_shows(&ada.press(&mut rig, "/help set\r"), "wasd|azerty|dvorak");
    assert_shows(&ada.press(&mut rig, "/play\r"), "2048 10x10");
    assert_lacks(&ada.press(&mut rig, "/xyzzy\r"), "Did you mean");
    let bot = Bot::new(&mut rig, "bot");
    assert_shows(
        bot.ask(&mut rig, "/threes")["message"].as_str().unwrap(),
        "/play threes?",
    );
}

#[test]
fn a_new_game_gives_its_own_rule() {
    let (mut rig, mut ada) = alone();
    assert_shows(
        &ada.pause_and_press(&mut rig, "/threes\r"),
        "1 and 2 make 3",
    );
    assert_shows(
        &ada.pause_and_press(&mut rig, "/duo\r"),
        "A black 2 and a white 2",
    );
}

#[test]
fn an_unknown_table_is_refused_with_the_words_that_are_known() {
    let mut rig = Rig::new("");
    let message = Bot::new(&mut rig, "ada").refused(&mut rig, "/top month", "bad_argument");
    for word in ["No table month", "week", "threes"] {
        assert_shows(&message, word);
    }
}
