use super::*;

#[test]
fn only_a_y_that_follows_the_question_by_half_a_second_confirms() {
    let mut rig = Rig::new("");
    let mut ada = Person::new(&mut rig, "ada", (80, 24));
    ada.press(&mut rig, "wasd");
    for stray in ["anyone", "nwasd", "qy\x7f"] {
        assert!(
            !ada.press(&mut rig, stray).contains("MOVES         0") && !rig.has_ended(ada.client),
            "{stray}"
        );
        rig.advance(ms(1000));
    }
    assert_shows(&ada.press(&mut rig, "n"), "y confirms");
    rig.advance(ms(499));
    assert_shows(&ada.press(&mut rig, "y"), "y confirms");
    rig.advance(ms(1));
    assert_shows(&ada.press(&mut rig, "y"), "MOVES         0");
}

#[test]
fn an_escape_sequence_may_arrive_in_pieces() {
    let mut rig = Rig::new("");
    let mut ada = Person::new(&mut rig, "ada", (80, 24));
    ada.press(
        &mut rig,
        "/practice\r/setup 0,0,64,64/0,0,0,0/0,0,0,0/0,0,0,0\r\x1b",
    );
    rig.advance(ms(400));
    let screen = ada.press(&mut rig, "[D");
    assert!(
        screen.lines().nth(3).unwrap().starts_with("    128"),
        "{screen}"
    );
    assert_shows(&screen, "MOVES         1");
}

#[test]
fn an_idle_player_is_warned_and_then_closed_with_the_code() {
    let mut rig = Rig::new("");
    let mut ada = Person::new(&mut rig, "ada", (80, 24));
    ada.press(&mut rig, "wasd");
    rig.advance(ms(29 * 60_000 - 1));
    assert!(!ada.press(&mut rig, "").contains("idle"));
    rig.advance(ms(1));
    assert_shows(&ada.press(&mut rig, ""), "You are idle");
    ada.press(&mut rig, "w");
    rig.advance(ms(30 * 60_000 - 1));
    assert!(!rig.has_ended(ada.client));
    rig.advance(ms(1));
    assert_shows(
        &ada.press(&mut rig, ""),
        "idle for too long. Goodbye! /resume",
    );
}

#[test]
fn a_script_that_only_looked_is_closed_after_two_seconds() {
    let mut rig = Rig::new("");
    let scripts = [
        ("/top\n/tpo\n", true),
        ("/who", true),
        ("/login nobody password\n/gag nobody\n", true),
        ("wasd\n", false),
        ("/json\n", false),
        ("/name ada\n", false),
    ];
    let clients = scripts.map(|(input, _)| {
        let client = rig.connect();
        rig.send(client, input.as_bytes());
        client
    });
    rig.advance(ms(1999));
    assert!(clients.iter().all(|&client| !rig.has_ended(client)));
    rig.advance(ms(1));
    assert_eq!(
        clients.map(|client| rig.has_ended(client)),
        scripts.map(|script| script.1)
    );
    assert!(rig.receive(clients[1], |bytes| {
        String::from_utf8_lossy(bytes).contains("online")
    }));
}

#[test]
fn input_beyond_the_burst_is_slowed_and_never_dropped() {
    let mut rig = Rig::new("");
    let bot = Bot::new(&mut rig, "bot");
    rig.advance(ms(10_000));
    rig.send(bot.0, &b"w\n".repeat(900));
    let mut replies = |span| {
        rig.advance(ms(span));
        bot.received(&mut rig)
            .iter()
            .filter(|it| it["type"] == "state")
            .count()
    };
    let counts = [replies(0), replies(1000), replies(10_000)];
    assert!(
        (500..=502).contains(&counts[0]) && (99..=101).contains(&counts[1]),
        "{counts:?}"
    );
    assert_eq!(counts.iter().sum::<usize>(), 900);
}

#[test]
fn a_connection_that_is_held_back_has_no_deadline_in_the_past() {
    let mut rig = Rig::new("[limits]\ninputs_per_second = 1");
    let client = rig.connect();
    rig.send(client, &b"\xff\xfa\x1f\0\x50\0\x18\xff\xf0".repeat(65_000));
    rig.advance(ms(500));
    assert!(rig.deadline(client) > Some(rig.now.instant));
}

#[test]
fn a_bots_line_of_nothing_but_control_codes_still_gets_its_reply() {
    let mut rig = Rig::new("");
    let bot = Bot::new(&mut rig, "bot");
    for line in ["\x01", "\x1b[6~", "  "] {
        assert_eq!(bot.ask(&mut rig, line)["moves"], 0);
    }
}

#[test]
fn auto_does_not_keep_a_connection_from_being_idle() {
    let mut rig = Rig::new("[limits]\nidle_minutes = 1");
    let mut ada = Person::new(&mut rig, "ada", (80, 24));
    ada.press(&mut rig, "/play 2048 10\r/new 1\r/auto\r");
    rig.advance(ms(60_100));
    assert!(rig.has_ended(ada.client));
}

#[test]
fn animation_ends_by_itself_and_a_key_cuts_it_short() {
    let mut rig = Rig::new("");
    let [mut plain, mut animated] =
        ["ada", "bob"].map(|name| Person::new(&mut rig, name, (80, 24)));
    let board = |screen: String| {
        screen
            .lines()
            .skip(1)
            .take(17)
            .collect::<Vec<_>>()
            .join("\n")
    };
    plain.press(&mut rig, "/new 5\r");
    animated.press(&mut rig, "/set animation on\r/new 5\r");
    for key in ["a", "s", "d", "w", "a", "d"] {
        plain.press(&mut rig, key);
        animated.press(&mut rig, key);
        rig.advance(ms(10));
    }
    assert_ne!(
        board(plain.press(&mut rig, "")),
        board(animated.press(&mut rig, ""))
    );
    rig.advance(ms(120));
    assert_eq!(
        board(plain.press(&mut rig, "")),
        board(animated.press(&mut rig, ""))
    );
    // The resume code goes first.
    rig.advance(ms(30_000));
    animated.press(&mut rig, "");
    rig.advance(ms(60_000));
    assert_eq!(
        rig.receive(animated.client, <[u8]>::len),
        0,
        "an idle screen sends nothing"
    );
}

#[test]
fn auto_plays_until_a_key_which_is_not_played() {
    let mut rig = Rig::new("");
    let mut ada = Person::new(&mut rig, "ada", (80, 24));
    for command in ["/new 1\r/auto\r", "/new 1\r/auto corner\r"] {
        ada.press(&mut rig, command);
        rig.advance(ms(500));
        ada.press(&mut rig, "d");
        rig.advance(ms(2000));
        assert_shows(&ada.press(&mut rig, ""), "MOVES         4");
    }
}

#[test]
fn the_daily_turns_at_midnight_and_a_clock_set_back_gives_no_second_try() {
    let mut rig = Rig::new(NO_LIMIT);
    let [ada, bob] = ["ada", "bob"].map(|name| Bot::new(&mut rig, name));
    let opening = ada.ask(&mut rig, "/daily")["board"].clone();
    assert_eq!(bob.ask(&mut rig, "/daily")["board"], opening);
    while ada.ask(&mut rig, &"wasd".repeat(50))["over"] == false {}
    assert_eq!(ada.ask(&mut rig, "/daily")["over"], true);

    rig.now.unix_ms += crate::clock::DAY_MS;
    assert_eq!(ada.ask(&mut rig, "/replay")["type"], "replay");
    assert_eq!(bob.ask(&mut rig, "wasd")["code"], "not_allowed");
    assert_eq!(
        ada.ask(&mut rig, "/top daily bots")["rows"],
        serde_json::json!([])
    );
    assert_eq!(ada.ask(&mut rig, "/daily")["moves"], 0);
    ada.ask(&mut rig, "wasd");
    rig.now.unix_ms -= crate::clock::DAY_MS;
    let refusal = ada.ask(&mut rig, "/daily");
    assert!(
        text(&refusal["message"]).contains("had your try"),
        "{refusal}"
    );
}

#[test]
fn a_crowd_hears_a_shout_a_few_at_a_time_and_all_of_it_in_the_end() {
    let mut rig = Rig::new("");
    let crowd: Vec<Bot> = (0..100)
        .map(|index| Bot::new(&mut rig, &format!("p{index}x")))
        .collect();
    crowd[0].ask(&mut rig, "/shout hello");
    let mut hearers = |span| {
        rig.advance(ms(span));
        crowd
            .iter()
            .filter(|bot| bot.event(&mut rig, "shout").is_some())
            .count()
    };
    let (first, rest) = (hearers(1), hearers(100));
    assert!(first < 50 && first + rest == 99, "{first}, then {rest}");
}

/// Each read arrives at its millisecond. The verdict is what the client has been sent a second
/// after the last.
fn taken_for(reads: &[(u64, &str)]) -> &'static str {
    let mut rig = Rig::new("");
    let client = rig.connect();
    let mut elapsed = 0;
    for &(at, text) in reads {
        rig.advance(ms(at - elapsed));
        elapsed = at;
        rig.send(client, text.as_bytes());
    }
    rig.advance(ms(1000));
    let mut terminal = crate::testing::terminal(80, 24);
    let was_offered_echo = rig.receive(client, |bytes| {
        terminal.process(bytes);
        bytes.contains(&0xff)
    });
    if !was_offered_echo {
        "script"
    } else if terminal.screen().contents().contains("+ Enter moves") {
        "lines"
    } else {
        "raw"
    }
}

#[test]
fn timing_tells_scripts_lines_and_raw_keys_apart() {
    let table: &[(&[(u64, &str)], &str)] = &[
        (&[(200, "w\n")], "script"),
        (&[(10, "w"), (240, "a")], "script"),
        (&[], "lines"),
        (&[(10, "\n")], "lines"),
        (&[(300, "/board\n")], "lines"),
        (&[(300, "w"), (340, "\n")], "lines"),
        (&[(10, "w")], "raw"),
        (&[(300, "w"), (400, "/board\r")], "raw"),
        (&[(300, "w"), (400, "\n")], "raw"),
        (&[(300, "w"), (400, "board\n")], "lines"),
        (&[(300, "w"), (400, "a"), (420, "\n")], "lines"),
    ];
    for &(reads, expected) in table {
        assert_eq!(taken_for(reads), expected, "{reads:?}");
    }
}

#[test]
fn a_session_needs_no_telnet() {
    use crate::door_kind::DoorKind;
    use crate::hub::{Entrance, Seat, SignIn};
    use crate::session::{Client, Session, Turn};

    let rig = Rig::new("");
    let address = [192, 0, 2, 1].into();
    let seat = Seat::take(
        rig.hub.clone(),
        Entrance::new(DoorKind::Ssh, address),
        SignIn::Anonymous,
        rig.now,
    );
    let turn = &mut Turn {
        now: rig.now,
        out: &mut Vec::new(),
    };
    let mut session = Session::new(seat.unwrap(), Client::Script, turn);
    session.line(Ok("/new 1"), turn);
    session.line(Ok("as"), turn);
    session.end_input();
    session.finish_turn(turn);
    assert!(session.has_ended());
    assert!(String::from_utf8_lossy(turn.out).ends_with("moves 2\n"));
}

#[test]
fn a_goodbye_in_a_narrow_window_breaks_between_words_and_keeps_the_resume_command_whole() {
    let mut rig = Rig::new("");
    let mut ada = Person::new(&mut rig, "ada", (40, 20));
    ada.press(&mut rig, "wasd");
    rig.advance(ms(30 * 60_000));
    let screen = ada.press(&mut rig, "");
    let (_, goodbye) = screen.split_once("idle for too long").unwrap();
    let command = goodbye.lines().find_map(|row| row.split_once("/resume "));
    let code = command.unwrap().1.split(' ').next().unwrap();
    assert_eq!(code.len(), "abcd-abcd-abcd-abcd".len(), "{screen}");
    for word in ["brings", "games", "secret"] {
        assert_shows(goodbye, word);
    }
}
