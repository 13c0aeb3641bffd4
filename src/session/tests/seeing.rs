//! What is on the screen is true, and fits.

use super::*;

const TO_THE_END: &str = "asdwasdwasdwasdwasdwasdwasdwasdwasdwasdw";

fn play_to_the_end(rig: &mut Rig, person: &mut Person) -> String {
    std::iter::repeat_with(|| person.press(rig, TO_THE_END))
        .find(|it| it.contains("GAME OVER"))
        .unwrap()
}

#[test]
fn the_resume_code_is_whole_in_any_window_and_goes_after_a_while() {
    for size in [(80, 24), (30, 12), (200, 50)] {
        let mut rig = Rig::new("");
        let mut ada = Person::new(&mut rig, "ada", size);
        // Enter takes away the reply, if the last key has changed nothing.
        let screen = ada.press(&mut rig, "wasdwasd\r");
        let code = screen
            .split_once("/resume")
            .unwrap()
            .1
            .split_whitespace()
            .next()
            .unwrap();
        assert_eq!(code.len(), 19, "{screen}");
        rig.advance(ms(30_000));
        assert_lacks(&ada.press(&mut rig, ""), code);
    }
}

#[test]
fn notices_go_when_they_stop_being_true() {
    let mut rig = Rig::new("[race]\nseconds = 5");
    let [mut ada, mut bob] = ["ada", "bob"].map(|name| Person::new(&mut rig, name, (120, 40)));
    bob.press(&mut rig, "/shout good luck\r/invite ada\r");
    assert_shows(&ada.press(&mut rig, ""), "invites you");
    assert_lacks(&ada.press(&mut rig, "/join bob\r"), "invites you");
    rig.advance(ms(3100));
    assert_lacks(&bob.press(&mut rig, ""), "You have invited");
    rig.advance(ms(5100));
    let over = ada.press(&mut rig, "");
    assert!(
        over.contains("The race is over") && !over.contains("Go!"),
        "{over}"
    );
    let again = ada.press(&mut rig, "r");
    assert!(
        again.contains("good luck") && !again.contains("The race is over"),
        "{again}"
    );
    assert_shows(&bob.press(&mut rig, ""), "invites you");
    rig.advance(ms(60_100));
    assert_lacks(&bob.press(&mut rig, ""), "invites you");
}

#[test]
fn a_race_shows_as_many_rivals_as_fit_and_so_does_watching_a_racer() {
    let mut rig = Rig::new("");
    let rivals = ["pa", "pb", "pc", "pd", "pe", "pf", "pg"].map(|name| Bot::new(&mut rig, name));
    rivals
        .iter()
        .for_each(|bot| drop(bot.ask(&mut rig, "/race")));
    rig.advance(ms(13_100));
    let mut ada = Person::new(&mut rig, "ada", (200, 50));
    let screen = ada.press(&mut rig, "/set theme mono\r/watch pa\r");
    ["RACE", "3:00", "to 512", "WATCHING ~pa"]
        .iter()
        .for_each(|text| assert_shows(&screen, text));
    let boards = |screen: &str| {
        screen
            .lines()
            .map(|row| row.matches(" ~p").count())
            .sum::<usize>()
    };
    assert_eq!(
        boards(&screen),
        1 + 6 + 7 + 1,
        "the title, the rivals, the standings, the reply\n{screen}"
    );
    let score = rivals[6].ask(&mut rig, "wasdwasdwasd")["score"].clone();
    assert_shows(&ada.press(&mut rig, "\r"), &format!("1 ~pg {score}"));
}

#[test]
fn the_essentials_of_a_race_and_of_a_table_fit_in_30x12() {
    let mut rig = Rig::new("");
    let [mut ada, mut bob] = ["ada", "bob"].map(|name| Person::new(&mut rig, name, (30, 12)));
    play_to_the_end(&mut rig, &mut bob);
    let table = ada.press(&mut rig, "t");
    assert!(
        table.contains("~bob") && table.contains("/replay"),
        "{table}"
    );
    ada.press(&mut rig, "/invite bob\r");
    bob.press(&mut rig, "/join ada\r");
    rig.advance(ms(4100));
    let race = ada.press(&mut rig, "");
    ["2:59", "SCORE 0", "1 ~ada 0", "1 ~bob 0"]
        .iter()
        .for_each(|text| assert_shows(&race, text));
}

#[test]
fn a_table_stays_up_to_date_and_says_how_to_see_each_game() {
    let (mut rig, mut ada) = alone();
    let mut bob = Person::new(&mut rig, "bob", (80, 24));
    assert_shows(&ada.press(&mut rig, "t"), "No scores yet");
    bob.press(&mut rig, "wasdwasdwasd");
    rig.advance(ms(6000));
    assert_shows(&ada.press(&mut rig, ""), "/watch bob");
    bob.press(&mut rig, "/play threes\r");
    assert_shows(&ada.pause_and_press(&mut rig, ""), "unfinished");
    bob.press(&mut rig, "/play 2048\r");
    play_to_the_end(&mut rig, &mut bob);
    let table = ada.pause_and_press(&mut rig, "");
    let command = table[table.find("/replay").unwrap()..]
        .lines()
        .next()
        .unwrap();
    assert_shows(&ada.press(&mut rig, &format!("{command}\r")), "REPLAY ~bob");

    ada.press(&mut rig, "/who\r");
    Bot::new(&mut rig, "late");
    assert_shows(&ada.pause_and_press(&mut rig, ""), "~late");
    rig.advance(ms(30 * 60_000));
    assert!(
        rig.has_ended(ada.client),
        "an open table keeps nobody from being idle"
    );
}

#[test]
fn a_daily_that_is_over_gives_the_result_the_rank_and_the_next() {
    let (mut rig, mut ada) = alone();
    ada.press(&mut rig, "/daily\r");
    play_to_the_end(&mut rig, &mut ada);
    let screen = ada.press(&mut rig, "/leave\r/daily\r");
    ["points, rank 1. The next opens in", "/leave"]
        .iter()
        .for_each(|text| assert_shows(&screen, text));
    ["one try", "wasd", "n new"]
        .iter()
        .for_each(|text| assert_lacks(&screen, text));
}

#[test]
fn the_card_on_the_board_gives_way_to_escape_and_threes_is_tallied() {
    let (mut rig, mut ada) = alone();
    let screen = ada.press(
        &mut rig,
        "/play threes\r/practice\r/setup 3,6,3,6/6,3,6,3/3,6,3,6/96,3,6,768\r",
    );
    ["GAME OVER", "20,496 points", "768   x1 = 19,683", "x7 = 63"]
        .iter()
        .for_each(|text| assert_shows(&screen, text));
    let board = ada.escape(&mut rig);
    assert!(
        !board.contains("GAME OVER") && board.contains("96"),
        "{board}"
    );
}

#[test]
fn numbers_are_grouped_on_the_screen_and_not_for_scripts() {
    let (mut rig, mut ada) = alone();
    ada.press(&mut rig, "/play 2048 6\r");
    ada.press(&mut rig, &TO_THE_END.repeat(15));
    let screen = ada.press(&mut rig, "");
    let score = screen
        .split_once("SCORE")
        .unwrap()
        .1
        .split_whitespace()
        .next()
        .unwrap();
    assert!(score.contains(','));
    assert_shows(&ada.press(&mut rig, "t"), score);
    assert_shows(&ada.press(&mut rig, "/who\r"), score);
    let script = rig.connect();
    rig.send(script, b"/top 2048 6\n");
    assert_shows(
        &rig.receive(script, |it| String::from_utf8_lossy(it).into_owned()),
        &score.replace(',', ""),
    );
}

#[test]
fn the_screen_fills_the_window_and_is_centred() {
    for (columns, rows) in [
        (80, 24),
        (120, 30),
        (120, 37),
        (160, 48),
        (200, 50),
        (400, 100),
    ] {
        let mut rig = Rig::new("");
        let mut ada = Person::new(&mut rig, "ada", (columns, rows));
        let screen = ada.press(&mut rig, "");
        let used: Vec<usize> = (0..rows)
            .filter(|&row| !screen.lines().nth(row).unwrap().is_empty())
            .collect();
        let title = screen.lines().nth(used[0]).unwrap();
        let (left, right) = (title.find("tilehall").unwrap() - 1, columns - title.len());
        let (top, bottom) = (used[0], rows - 1 - used.last().unwrap());
        assert!(
            left.abs_diff(right) <= 1 && top.abs_diff(bottom) <= 1,
            "{screen}"
        );
        assert!(
            columns > 200 || (left <= columns / 20 && top == 0),
            "{screen}"
        );
        assert_eq!(screen.contains('█'), rows >= 37, "{screen}");
    }
}

#[test]
fn blocks_and_coloured_erases_follow_the_terminal_and_the_setting() {
    let table = [
        ("xterm", "auto", true, true),
        ("screen-256color", "auto", true, false),
        ("xterm", "off", false, false),
        ("putty", "auto", false, false),
        ("vt100", "auto", false, false),
        ("putty", "on", true, true),
    ];
    for (kind, setting, has_blocks, erases) in table {
        let mut rig = Rig::new("");
        let mut ada = Person::new(&mut rig, "ada", (160, 48));
        rig.send(
            ada.client,
            &[b"\xff\xfa\x18\x00", kind.as_bytes(), b"\xff\xf0"].concat(),
        );
        ada.press(&mut rig, &format!("/set blocks {setting}\r"));
        for key in [b"a", b"s", b"\x0c", b"?"] {
            rig.send(ada.client, key);
        }
        let sent = rig.receive(ada.client, <[u8]>::to_vec);
        let has_erase = sent
            .windows(2)
            .any(|pair| pair[0].is_ascii_digit() && pair[1] == b'X');
        assert_eq!(
            (!sent.is_ascii(), has_erase),
            (has_blocks, erases),
            "{kind} {setting}"
        );
    }
}
