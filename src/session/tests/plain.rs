//! What a person hears in `/plain`.

use super::*;

fn hear(rig: &mut Rig, person: &Person, keys: &str) -> String {
    rig.send(person.client, keys.as_bytes());
    rig.receive(person.client, |bytes| {
        String::from_utf8_lossy(bytes).replace("\r\n    ", " ")
    })
}

#[test]
fn the_first_screen_says_how_to_get_plain_at_any_size() {
    let mut rig = Rig::new("motd = \"Hello\"");
    Bot::new(&mut rig, "bob").ask(&mut rig, "/shout hi");
    for (name, size) in [("ada", (30, 12)), ("cyd", (80, 24)), ("dan", (120, 30))] {
        assert_shows(
            &Person::new(&mut rig, name, size).press(&mut rig, ""),
            "Type /plain",
        );
    }
}

#[test]
fn the_brief_form_reads_out_the_board_only_when_asked() {
    let (mut rig, ada) = alone();
    hear(&mut rig, &ada, "/plain\r/new 1\r");
    assert_eq!(hear(&mut rig, &ada, "a").lines().count(), 6);
    hear(&mut rig, &ada, "/set speech brief\r");
    assert_eq!(
        hear(&mut rig, &ada, "s"),
        "Moved down: new 2 at row 2 column 1.\r\nScore 0.\r\n"
    );
    assert_shows(&hear(&mut rig, &ada, "/board\r"), "score 0  moves 2");
}

#[test]
fn a_race_a_replay_and_the_statistics_are_sentences() {
    let (mut rig, ada) = alone();
    hear(&mut rig, &ada, "/plain\r/set speech brief\r");
    while !hear(&mut rig, &ada, "asdwasdwasdwasdw").contains("Game over") {}
    let stats = hear(&mut rig, &ada, "/stats\r");
    assert!(
        stats.contains("2048.\r\nplayed 1, won 0, best ") && !stats.contains('#'),
        "{stats}"
    );
    let top = hear(&mut rig, &ada, "/top\r");
    assert_shows(&top, "Rank 1, ~ada, score ");
    assert_shows(&top, "That is you.");
    hear(&mut rig, &ada, "/replay\r");
    let step = hear(&mut rig, &ada, "d");
    assert!(
        step.starts_with("Move 1 of ") && step.contains("\r\nMoved "),
        "{step}"
    );

    hear(&mut rig, &ada, "/race\r");
    rig.advance(ms(13_050));
    assert_shows(&hear(&mut rig, &ada, ""), "Racing: ~ada, solver.");
    assert_shows(
        &hear(&mut rig, &ada, "/board\r"),
        "Place 1 of 2, level with solver. 3 minutes left.",
    );
    rig.advance(ms(180_000));
    assert_shows(&hear(&mut rig, &ada, ""), "Rank 2, ~ada, score 0.");
}

#[test]
fn the_menu_is_read_out_and_so_is_each_choice() {
    let (mut rig, ada) = alone();
    hear(&mut rig, &ada, "/plain\r");
    assert_shows(
        &hear(&mut rig, &ada, "/menu\r"),
        "2 for Threes!. 3 for Duo.",
    );
    assert_eq!(hear(&mut rig, &ada, "\x1b[B"), "Threes!\r\n");
    assert_shows(&hear(&mut rig, &ada, "\r"), "Next tile:");
}
