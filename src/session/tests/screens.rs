use proptest::prelude::*;

use super::*;
use crate::testing::looks;

const LADDER: &str =
    "/new 1\r/setup 2,4,8,16/256,128,64,32/512,1024,2048,4096/0,0,131072,1048576\ra";

fn picture(size: (usize, usize), keys: &str) -> String {
    let mut rig = Rig::new(NO_LIMIT);
    let mut person = Person::new(&mut rig, "ada", size);
    let screen = person.press(&mut rig, keys);
    // A resume code is random.
    screen
        .lines()
        .map(|row| {
            row.split_once("/resume ")
                .map_or(row.into(), |_| "CODE".to_owned())
                + "\n"
        })
        .collect()
}

#[test]
fn snapshots() {
    let mono = "/set theme mono\r";
    let pictures = [
        ("colour", (80, 24), LADDER.to_owned()),
        ("mono", (80, 24), format!("{mono}{LADDER}")),
        ("smallest", (30, 12), format!("{mono}/new 1\rasd")),
        ("odd_size", (119, 23), format!("{mono}/new 1\ras")),
        (
            "ten_by_ten",
            (80, 24),
            format!("{mono}/play 2048 10\r/new 1\ras"),
        ),
        (
            "threes",
            (80, 24),
            format!("{mono}/play threes\r/new 1\ras"),
        ),
        ("duo", (80, 24), format!("{mono}/play duo\r/new 1\ras")),
        ("help", (80, 24), "?".into()),
        ("menu", (80, 24), format!("{mono}/menu\r")),
        ("large", (124, 39), LADDER.to_owned()),
        (
            "game_over",
            (80, 24),
            format!("{mono}/new 1\r/setup 8,16,8,16/16,8,16,8/8,16,8,16/0,32,64,128\ra"),
        ),
    ];
    for (name, size, keys) in pictures {
        insta::assert_snapshot!(name, picture(size, &keys));
    }
}

#[test]
fn every_size_shows_all_its_tiles_at_80x24_and_4x4_does_at_30x12() {
    for (size, window) in (3..=10).map(|size| (size, (80, 24))).chain([(4, (30, 12))]) {
        for theme in ["color", "mono"] {
            let position = vec![vec!["512"; size].join(","); size].join("/");
            let screen = picture(
                window,
                &format!("/set theme {theme}\r/play 2048 {size}\r/practice\r/setup {position}\r"),
            );
            assert_eq!(screen.matches("512").count(), size * size, "{screen}");
            ["SCORE", "MOVES", "PRACTICE"]
                .iter()
                .for_each(|text| assert_shows(&screen, text));
        }
    }
}

#[test]
fn a_board_that_does_not_fit_is_not_shown_in_part() {
    let screen = picture((30, 12), "/play 2048 10\r");
    assert!(
        screen.contains("too small") && !screen.contains(" . "),
        "{screen}"
    );
}

#[test]
fn every_tile_is_readable_and_unlike_the_others() {
    fn luminance(colour: vt100::Color) -> f64 {
        let vt100::Color::Idx(index @ 16..) = colour else {
            panic!("a tile must set both of its colours")
        };
        let level = |step: u8| if step == 0 { 0 } else { 55 + 40 * step };
        let rgb = match index - 16 {
            cube @ ..216 => [cube / 36, cube / 6 % 6, cube % 6].map(level),
            grey => [8 + 10 * (grey - 216); 3],
        };
        let [r, g, b] = rgb.map(|it| f64::from(it) / 255.0).map(|it| {
            ((it + 0.055) / 1.055)
                .powf(2.4)
                .min(if it <= 0.04045 { it / 12.92 } else { 1.0 })
        });
        0.2126 * r + 0.7152 * g + 0.0722 * b
    }
    let powers = (1..=17)
        .map(|power| (1 << power).to_string())
        .collect::<Vec<_>>();
    for (game, values) in [
        ("2048", powers),
        ("duo", ["-2", "2", "4", "8"].map(String::from).into()),
        ("threes", ["1", "2", "3", "6"].map(String::from).into()),
    ] {
        let mut rig = Rig::new(NO_LIMIT);
        let mut person = Person::new(&mut rig, "ada", (80, 24));
        let mut styles = Vec::new();
        for value in values {
            person.press(
                &mut rig,
                &format!("/play {game}\r/practice\r/clear\r/place {value} 1 1\r"),
            );
            let digit = person.terminal.screen().cell(3, 5).unwrap();
            let (ink, fill) = (
                luminance(digit.fgcolor()) + 0.05,
                luminance(digit.bgcolor()) + 0.05,
            );
            assert!((ink / fill).max(fill / ink) > 4.5, "{game} {value}");
            assert!(
                !styles.contains(&(digit.fgcolor(), digit.bgcolor())),
                "{game} {value}"
            );
            styles.push((digit.fgcolor(), digit.bgcolor()));
        }
    }
}

#[test]
fn a_race_shows_two_boards_the_clock_and_the_standings() {
    let mut rig = Rig::new(NO_LIMIT);
    let [mut ada, mut bob] = ["ada", "bob"].map(|name| Person::new(&mut rig, name, (80, 24)));
    ada.press(&mut rig, "/set theme mono\r/invite bob\r");
    bob.press(&mut rig, "/join ada\r");
    assert_shows(&ada.press(&mut rig, ""), "GET READY");
    rig.advance(ms(4100));
    let screen = ada.press(&mut rig, "");
    assert_eq!(
        screen.matches("+-------+-------+-------+-------+").count(),
        10,
        "{screen}"
    );
    ["2:59", "1 ~ada 0", "1 ~bob 0"]
        .iter()
        .for_each(|text| assert_shows(&screen, text));
}

#[test]
fn the_clock_and_the_gap_to_the_next_player_are_as_after_a_redraw() {
    let mut rig = Rig::new("[limits]\ninputs_per_second = 0");
    let [mut ada, mut bob] = ["ada", "bob"].map(|name| Person::new(&mut rig, name, (80, 24)));
    bob.lose(&mut rig);
    let mut gaps_seen = 0;
    for key in ["w", "a", "s", "d"].repeat(15) {
        rig.advance(ms(11_000));
        let built = ada.press(&mut rig, key);
        let cells = looks(&ada.terminal);
        assert_eq!(built, ada.press(&mut rig, "\x0c"));
        assert!(cells == looks(&ada.terminal), "colours differ in\n{built}");
        gaps_seen += usize::from(built.contains("points behind ~bob"));
    }
    assert!(gaps_seen > 10);
}

const RESIZE: &str = "the next size";

fn any_size() -> impl Strategy<Value = (usize, usize)> {
    let usual = vec![
        (80, 24),
        (30, 12),
        (120, 30),
        (124, 39),
        (160, 48),
        (200, 50),
    ];
    prop_oneof![prop::sample::select(usual), (2..250usize, 1..70usize)]
}

fn any_action() -> impl Strategy<Value = (usize, &'static str, u64)> {
    #[rustfmt::skip]
    let keys = vec![
        "w", "a", "s", "d", "wasdwasdwasdwasdwasdwasdwasdwasd", "?", "t", "n", "y", "u", "r", "\r", "/sh", "/login ada hid", "\x15",
        "/play threes\r", "/play duo\r", "/play 2048 3\r", "/play 2048 7\r", "/play 2048\r", "/practice\r", "/auto corner\r",
        "/set animation on\r", "/set theme mono\r", "/watch\r", "/leave\r", "/race\r", "/invite bob\r", "/join ada\r", "/daily\r",
        "/replay\r", "/stats\r", "/menu\r", "\x1b[B", "\x1b[D", "\x1b[5~", "\x1b", "c", "/who\r", "/set blocks off\r", "/set\r",
        "/new 1\r/setup 1024,1024,8,16/16,8,16,8/8,16,8,16/2,32,64,128\ra", RESIZE, RESIZE, "/whoami\r", "/play\r",
        "/games\r", "/review\r", "v", "x", "g", "+", "\t", "\x1b[F", "/share\r", "/daily threes\r", "/host\r", "/start\r",
        "/standings\r", "/race solver hard\r", "/race best\r", "/hint\r", "wasdwasd/new\r",
        "/place 1073741824\r", "/new 1\r/setup 1073741824,1073741824,0,0/0,0,0,0/0,0,0,0/0,0,0,0\ra", "/shout 界界 e\u{301} and a line that is long enough to wrap in a narrow window\r",
    ];
    (
        0..2usize,
        prop::sample::select(keys),
        prop::sample::select(vec![0, 0, 40, 700]),
    )
}

proptest! {
    #![proptest_config(crate::testing::seeded(60))]

    /// Frames leave out the parts that did not change. This holds that nothing else is left out.
    #[test]
    fn a_screen_built_from_changes_equals_a_redrawn_one(
        sizes in prop::collection::vec(any_size(), 3),
        actions in prop::collection::vec(any_action(), 1..40),
    ) {
        let mut rig = Rig::new("[limits]\ninputs_per_second = 0\n[race]\ngoal = 32\nlobby_seconds = 1\ncountdown_seconds = 1");
        let mut people = ["ada", "bob"].map(|name| Person::new(&mut rig, name, sizes[0]));
        let mut next_sizes = sizes.iter().copied().cycle().skip(1);
        for (who, keys, pause) in actions {
            match keys {
                RESIZE => people[who].resize(&mut rig, next_sizes.next().unwrap()),
                _ => drop(people[who].press(&mut rig, keys)),
            }
            // So that an Escape has taken effect before the screens are compared.
            rig.advance(ms(if keys == "\x1b" { 50 } else { 0 }));
            rig.advance(ms(pause));
            for person in &mut people {
                let built = person.press(&mut rig, "");
                let columns = usize::from(person.terminal.screen().size().1.get());
                let (cells, cursor) = (looks(&person.terminal), person.terminal.screen().cursor_position());
                prop_assert!(cells.chunks(columns).all(|row| row[columns - 1] == Default::default()), "the last column is written");
                prop_assert_eq!(&built, &person.press(&mut rig, "\x0c"));
                prop_assert!(cells == looks(&person.terminal), "colours differ in\n{}", built);
                prop_assert_eq!(cursor, person.terminal.screen().cursor_position());
            }
        }
    }
}
