//! Typing never costs a game.

use super::*;

/// On a board this large and empty, every move changes something.
fn at_a_large_board() -> (Rig, Person) {
    let (mut rig, mut ada) = alone();
    ada.press(&mut rig, "/set win continue\r/play 2048 8\r/new 1\r");
    rig.advance(ms(1000));
    (rig, ada)
}

#[test]
fn a_refused_answer_is_asked_for_again_and_never_played() {
    let (mut rig, mut ada) = alone();
    let owner = Bot::new(&mut rig, "owner");
    owner.ask(&mut rig, "/register owner wasdwasd");
    ada.press(&mut rig, "/login\r");
    assert_shows(&ada.press(&mut rig, "nobody\r"), "Password:");
    assert_shows(
        &ada.press(&mut rig, "sadsadsad\r"),
        "Nobody has registered nobody. Try again",
    );
    assert_eq!(ada.prompt(&mut rig, "owner\r"), "> Password:");
    assert_shows(
        &ada.press(&mut rig, "sadsadsad\r"),
        "Wrong password. Try again",
    );
    assert_eq!(ada.prompt(&mut rig, "wasdwasd"), "> Password: ********");
    assert_eq!(ada.moves(&mut rig), 0);
    assert_shows(&ada.press(&mut rig, "\r"), "You are owner, registered.");

    assert_shows(
        &ada.press(&mut rig, "/password\rsadsadsad\r"),
        "Wrong password. Try again",
    );
    assert_shows(
        &ada.press(&mut rig, "wasdwasd\rsad\r"),
        "6 to 128 characters",
    );
    assert_shows(&ada.escape(&mut rig), "Cancelled.");
    assert_shows(&ada.press(&mut rig, "/forget\rsad\r\r"), "Cancelled.");
    assert_eq!(ada.moves(&mut rig), 0);
}

#[test]
fn what_follows_an_enter_in_one_read_is_taken_as_a_line() {
    let (mut rig, mut ada) = at_a_large_board();
    ada.press(&mut rig, "/shout ");
    ada.press(
        &mut rig,
        "a first line\rwas a sad day, and all\rand so was this",
    );
    assert_eq!(ada.moves(&mut rig), 0);
    ada.pause_and_press(&mut rig, "/name ada\rasdwasdw");
    assert_eq!(ada.moves(&mut rig), 8);
    ada.press(&mut rig, &format!("\r{}", "asdw".repeat(300)));
    assert!(ada.moves(&mut rig) > 1100, "more than a line holds");
}

#[test]
fn a_paste_in_brackets_sends_nothing_and_moves_only_if_it_is_all_moves() {
    let (mut rig, mut ada) = at_a_large_board();
    let pasted = |text: &str| format!("\x1b[200~{text}\x1b[201~");
    ada.press(&mut rig, &pasted("was a sad day\rfor all"));
    assert_eq!(ada.moves(&mut rig), 0);
    ada.pause_and_press(&mut rig, &pasted("asdw"));
    assert_eq!(ada.moves(&mut rig), 4);
    assert_eq!(
        ada.prompt(&mut rig, &pasted("/shout one\rtwo")),
        "> /shout one two"
    );
    ada.escape(&mut rig);
    // Its end never comes.
    ada.press(&mut rig, "\x1b[200~lost");
    ada.pause_and_press(&mut rig, "a");
    assert_eq!(ada.moves(&mut rig), 5);
}

#[test]
fn escape_eats_no_key_and_a_slow_arrow_meant_for_the_line_moves_nothing() {
    let (mut rig, mut ada) = at_a_large_board();
    ada.press(&mut rig, "\x1b");
    rig.advance(ms(1500));
    ada.press(&mut rig, "a");
    assert_eq!(ada.moves(&mut rig), 1);
    ada.press(&mut rig, "/top\x1b");
    rig.advance(ms(400));
    ada.press(&mut rig, "[C");
    assert_eq!(ada.moves(&mut rig), 1);
    ada.press(&mut rig, "\x1b[C");
    assert_eq!(ada.moves(&mut rig), 2);
}

#[test]
fn the_keys_in_the_place_of_wasd_move_on_layouts_that_are_not_latin() {
    let (mut rig, mut ada) = at_a_large_board();
    let layouts = [
        "фывц",
        "ФІВЦ",
        "ασδς",
        "שדג'",
        "شسيص",
        "ฟหกไ",
        "ㅁㄴㅇㅈ",
        "ａｓｄｗ",
    ];
    for (index, keys) in layouts.into_iter().enumerate() {
        ada.press(&mut rig, keys);
        assert_eq!(ada.moves(&mut rig) as usize, 4 * (index + 1), "{keys}");
    }
}

#[test]
fn words_on_the_board_stop_moving_and_one_stray_key_loses_no_move() {
    let (mut rig, mut ada) = at_a_large_board();
    assert_shows(
        &ada.type_slowly(&mut rig, "hello bob, wanna race?\r"),
        "press c",
    );
    let after_words = ada.moves(&mut rig);
    assert!(after_words <= 3, "{after_words}");
    rig.advance(ms(1000));
    ada.type_slowly(&mut rig, "asedwasdwxasdw");
    assert_eq!(ada.moves(&mut rig), after_words + 12);
}

#[test]
fn a_password_on_the_board_is_not_shouted() {
    let (mut rig, mut ada) = alone();
    let bob = Bot::new(&mut rig, "bob");
    rig.advance(ms(1000));
    ada.type_slowly(&mut rig, "secret-12\r");
    rig.advance(ms(1000));
    assert_shows(
        &ada.type_slowly(&mut rig, "cabbage12\r"),
        "may be a password",
    );
    ada.escape(&mut rig);
    assert_shows(&ada.press(&mut rig, "correcthorse\r"), "may be a password");
    ada.escape(&mut rig);
    assert_eq!(bob.event(&mut rig, "shout"), None);
    assert_shows(
        &ada.type_slowly(&mut rig, "correcthorse\r"),
        "may be a password",
    );
    ada.escape(&mut rig);
    ada.press(&mut rig, "c");
    ada.press(&mut rig, "thanks\r");
    assert_eq!(bob.event(&mut rig, "shout").unwrap()["text"], "thanks");
}

#[test]
fn the_line_edits_and_the_cursor_follows() {
    let (mut rig, mut ada) = alone();
    assert_eq!(ada.prompt(&mut rig, "/shout helo\x1b[Dl"), "> /shout hello");
    assert_eq!(
        ada.prompt(&mut rig, "\x05 界e\u{301}x\x1b[D\x1b[D"),
        "> /shout hello 界e\u{301}x"
    );
    assert_eq!(
        ada.terminal.screen().cursor_position().1,
        "> /shout hello ".len() as u16 + 2
    );
    assert_eq!(ada.prompt(&mut rig, "\x1b[3~\x05\x17"), "> /shout hello");
    assert_eq!(ada.prompt(&mut rig, &"x".repeat(100)).len(), 78);
    assert!(ada.prompt(&mut rig, "\x01").starts_with("> /shout hello x"));
    assert_eq!(ada.prompt(&mut rig, "\x0b"), ">");
    assert_eq!(ada.moves(&mut rig), 0);
}

#[test]
fn history_recalls_lines_but_no_password_or_code() {
    let (mut rig, mut ada) = alone();
    ada.press(
        &mut rig,
        "/top week\r/resume abcd-abcd-abcd-abcd\r/login bob hunter22\r",
    );
    assert_eq!(
        ada.prompt(&mut rig, "/logni bob hunter22"),
        "> /logni *** ********"
    );
    assert_lacks(&ada.press(&mut rig, "\r/wh"), "hunter22");
    let recalled = ["\x1b[A"; 5].map(|up| ada.prompt(&mut rig, up));
    assert_eq!(
        recalled,
        [
            "> /logni",
            "> /login bob",
            "> /resume",
            "> /top week",
            "> /name ada"
        ]
    );
    assert_eq!(ada.prompt(&mut rig, &"\x1b[B".repeat(5)), "> /wh");
}

#[test]
fn tab_completes_commands_their_words_and_names() {
    let (mut rig, mut ada) = alone();
    Bot::new(&mut rig, "Grace");
    for (typed, completed) in [
        ("/pla\t", "> /pla"),
        ("/play th\t", "> /play threes"),
        ("/se\t", "> /set"),
        ("/set th\tm\t", "> /set theme mono"),
        ("/tel\tg\thi", "> /tell Grace hi"),
        ("/top rat\t", "> /top ratings"),
        ("/auto \t", "> /auto corner"),
    ] {
        assert_eq!(ada.prompt(&mut rig, typed), completed);
        ada.press(&mut rig, "\x15");
    }
    assert_shows(&ada.press(&mut rig, "/pla\t"), "/place  /plain  /play");
}

#[test]
fn ctrl_c_clears_a_line_and_asks_before_it_gives_up_a_race() {
    let (mut rig, mut ada) = alone();
    ada.press(&mut rig, "/race\r");
    rig.advance(ms(13_100));
    assert_eq!(ada.prompt(&mut rig, "/say oops\x03"), ">");
    assert_shows(&ada.press(&mut rig, "\x03"), "give up the race?");
    assert_shows(&ada.press(&mut rig, "x\x04"), "give up the race?");
    assert!(!rig.has_ended(ada.client));
    ada.press(&mut rig, "\x03");
    assert!(rig.has_ended(ada.client));
}

#[test]
fn a_slash_cancels_a_question_and_opens_the_command_line() {
    let (mut rig, mut ada) = alone();
    ada.press(&mut rig, "wasd");
    let moves = ada.moves(&mut rig);
    assert_shows(&ada.press(&mut rig, "n/whoami\r"), "You are ~ada");
    assert_eq!(ada.moves(&mut rig), moves);
}

#[test]
fn arrows_scroll_a_long_page_and_play_nothing() {
    let (mut rig, mut ada) = at_a_large_board();
    assert_lacks(&ada.press(&mut rig, "?"), "/json");
    assert_shows(&ada.press(&mut rig, &"\x1b[B".repeat(20)), "/json");
    ada.escape(&mut rig);
    assert_eq!(ada.moves(&mut rig), 0);
}

#[test]
fn a_password_stays_masked_while_the_name_before_it_is_corrected() {
    let (mut rig, mut ada) = alone();
    assert_eq!(
        ada.prompt(&mut rig, "/login adda hunter22\x1bb\x1b[D\x17"),
        "> /login  ********"
    );
    assert_eq!(ada.prompt(&mut rig, "bob"), "> /login bob ********");
    assert_eq!(ada.prompt(&mut rig, "\x17\x05\r\r/\x1b[A"), "> /login");
    ada.escape(&mut rig);
    assert_lacks(
        &ada.press(&mut rig, "/login bob\r/hunter22 x\r"),
        "hunter22",
    );
    ada.press(&mut rig, "/forget ada\r");
    ada.pause_and_press(&mut rig, "y");
    assert_eq!(ada.prompt(&mut rig, "/\x1b[A"), "> /");
}

#[test]
fn no_ordinary_sentence_makes_more_than_its_first_few_moves() {
    for sentence in [
        "what was that",
        "that was sad",
        "help",
        "anyone there?",
        "all done",
        "my way",
        "maybe later",
    ] {
        let (mut rig, mut ada) = at_a_large_board();
        ada.type_slowly(&mut rig, sentence);
        assert_lacks(&ada.escape(&mut rig), "DAILY");
        assert!(ada.moves(&mut rig) <= 3, "{sentence}");
    }
}

#[test]
fn the_menu_opens_after_escape_has_closed_a_page() {
    let (mut rig, mut ada) = alone();
    ada.press(&mut rig, "t\x1b");
    rig.advance(ms(1000));
    assert_shows(&ada.press(&mut rig, "m"), "Your account");
}

#[test]
fn arrows_move_even_after_words() {
    let (mut rig, mut ada) = alone();
    assert_shows(&ada.type_slowly(&mut rig, "eaf"), "looks like words");
    let before = ada.moves(&mut rig);
    for arrow in ["\x1b[A", "\x1b[D", "\x1b[B", "\x1b[C"] {
        ada.press(&mut rig, arrow);
        rig.advance(ms(120));
    }
    assert!(ada.moves(&mut rig) > before);
}
