//! One port for telnet, nc and scripts.

use std::io::{Read, Write};

use crate::harness::{Server, assert_has};

const PUTTY: &[u8] =
    b"\xff\xfb\x1f\xff\xfb\x20\xff\xfb\x18\xff\xfb\x27\xff\xfd\x01\xff\xfb\x03\xff\xfd\x03";

fn count(bytes: &[u8], part: &[u8]) -> usize {
    bytes
        .windows(part.len())
        .filter(|window| *window == part)
        .count()
}

#[test]
fn a_script_gets_clean_text_even_after_puttys_opening() {
    let server = Server::start();
    for input in [&b"/top\n"[..], b"/top", &[PUTTY, b"/top\r\n"].concat()] {
        assert_eq!(
            server.script(input),
            "Top of 2048, all time\nNo scores yet. Be the first!\n"
        );
    }
    assert_eq!(server.script(""), "");
}

#[test]
fn a_script_that_never_closes_its_side_is_closed() {
    let server = Server::start();
    let (mut stream, mut output) = (server.connect(), String::new());
    stream.write_all(b"/top\n").unwrap();
    stream.read_to_string(&mut output).unwrap();
    assert_has(output, "Top of 2048");
}

#[test]
fn a_person_gets_the_offer_and_then_the_board() {
    let server = Server::start();
    assert!(
        server
            .nc()
            .raw
            .starts_with(b"\xff\xfb\x01\xff\xfb\x03\xff\xfd\x1f\xff\xfd\x18\r\x1b[K")
    );
}

#[test]
fn enter_may_be_split_between_reads() {
    let server = Server::start();
    let mut player = server.telnet();
    player.press("/new 1\r\0/top\r").wait_for("Top of 2048");
    player.press("\0a").wait_for_number("MOVES", 1);
}

#[test]
fn negotiation_never_loops_and_a_timing_mark_is_answered() {
    let server = Server::start();
    let mut player = server.telnet();
    player
        .press(b"\xff\xfe\x01".repeat(50))
        .press(b"\xff\xfd\x06")
        .wait_until("WONT TM", |it| count(&it.raw, b"\xff\xfc\x06") == 1);
    assert_eq!(count(&player.raw, b"\xff\xfc\x01"), 1);
}

#[test]
fn an_interrupt_ends_only_that_connection() {
    let server = Server::start();
    let (mut player, mut bystander) = (server.telnet(), server.bot());
    assert_has(
        player.press(b"\xff\xf4\xff\xfd\x06").wait_for_the_end(),
        "Goodbye",
    );
    bystander.score_some();
}

#[test]
fn a_broken_sequence_is_no_move() {
    let server = Server::start();
    let mut player = server.telnet();
    player.press("/new 1\r").wait_for("seed 1");
    player
        .press(b"\x1b[6~\x1b[1;2D\xff\xfa\x63wasd\xff\xf0\xffd\xff\xfba\x1bs\xc3\x28/whoami\r")
        .wait_for("resume code");
    assert_eq!(player.number("MOVES"), Some(0));
}

#[test]
fn raw_nc_gets_single_keys_and_cooked_nc_gets_its_lines_back() {
    let server = Server::start();
    let mut player = server.nc();
    player.type_line("/new 1").wait_for("stty raw -echo");
    player.press("a").wait_for_number("MOVES", 1);
    player.press("s").wait_for_number("MOVES", 2);
    player.type_line("help").wait_for("Welcome to tilehall");
    assert_has(
        player.type_line("/board").wait_for_number("MOVES", 2),
        "+ Enter moves",
    );
}

#[test]
fn terminal_types_choose_mono_or_plain() {
    let server = Server::start();
    let mut basic = server.telnet();
    basic
        .press(b"\xff\xfa\x18\x00VT100\xff\xf0")
        .wait_for("+-------+");
    let mut dumb = server.telnet();
    dumb.press(b"\xff\xfa\x18\x00dumb\xff\xf0")
        .wait_for("score 0  moves 0");
    assert_eq!(
        (
            count(&dumb.raw, b"\xff\xfc\x01"),
            count(&dumb.raw, b"\xff\xfc\x03")
        ),
        (1, 1)
    );
    let before = dumb.raw.len();
    dumb.type_line("/top").wait_for("No scores yet. Be");
    assert!(!dumb.raw[before..].contains(&0x1b));
}

#[test]
fn a_person_can_change_display_and_come_back() {
    let server = Server::start();
    let mut player = server.telnet();
    player.press("/new 1\r/plain\ra").wait_for("Moved left");
    player.press("/json\r").wait_for("{\"type\":\"hello\"");
    player
        .press("/screen\r\n")
        .press(b"\xff\xfd\x01\xff\xfd\x03s")
        .wait_for_number("MOVES", 2);
}

#[test]
fn no_frame_leaves_the_terminal_changed() {
    let server = Server::start();
    let mut player = server.telnet();
    player
        .press("/new 1\r/set animation on\rasdw")
        .wait_for("/resume");
    player.press("?").wait_for("Welcome");
    player.press("\r/race\r").wait_for("LOBBY");
    player.press("\x03\x03").wait_for_the_end();
    let text = String::from_utf8_lossy(&player.raw).into_owned();
    for sequence in text.split('\x1b').skip(1) {
        let verb = sequence
            .trim_start_matches(|it: char| it == '[' || it == ';' || it.is_ascii_digit())
            .chars()
            .next();
        assert!(
            sequence.starts_with(['7', '8']) || "mHKJABCD".contains(verb.unwrap()),
            "{sequence:?}"
        );
    }
    assert_eq!(count(&player.raw, b"\n"), count(&player.raw, b"\r\n"));
    assert_eq!(player.emulator.screen().attributes_formatted(), "\x1b[m");
    assert_eq!(player.emulator.screen().cursor_position().1, 0);
}

#[test]
fn a_timing_mark_is_answered_before_the_goodbye_and_in_json() {
    let server = Server::start();
    for reads in [
        &[&b"\xff\xf4\xff\xfd\x06"[..]][..],
        &[b"\xff\xf4\xff\xf2", b"\xff\xfd\x06"],
    ] {
        let mut player = server.nc();
        player.type_line("/new 1").wait_for("seed 1");
        player.type_line("as").wait_for_number("MOVES", 2);
        for read in reads {
            player.press(read);
        }
        player.wait_for_the_end();
        let answer = player.raw.windows(3).position(|it| it == b"\xff\xfc\x06");
        assert_has(
            String::from_utf8_lossy(&player.raw[answer.unwrap()..]),
            "Goodbye! /resume",
        );
    }

    let mut suspended = server.telnet();
    suspended.press("/json\r").wait_for("hello");
    suspended
        .press(b"\xff\xed\xff\xfd\x06")
        .wait_until("WONT TM", |it| count(&it.raw, b"\xff\xfc\x06") == 1);
}

#[test]
fn json_and_screen_in_one_packet_leave_the_echo_with_the_server() {
    let server = Server::start();
    let mut player = server.telnet();
    player.press("/json\r/screen\r").wait_for("+ Enter moves");
    assert_eq!(
        count(&player.raw, b"\xff\xfb\x01"),
        1,
        "it waits for the client's answer"
    );
    player
        .press(b"\xff\xfe\x01\xff\xfe\x03")
        .wait_until("WILL ECHO", |it| count(&it.raw, b"\xff\xfb\x01") == 2);
    player
        .press(b"\xff\xfd\x01\xff\xfd\x03/login ada secret")
        .wait_for("/login ada ******");
    assert_eq!(count(&player.raw, b"\xff\xfc\x01"), 1);
}

#[test]
fn a_mud_client_gets_plain_text_and_a_client_that_refuses_everything_gets_the_screen() {
    let server = Server::start();
    let mut mud = server.nc();
    mud.press(b"\xff\xfd\x01\xff\xfe\x03\xff\xfb\x1f\xff\xfb\x18\xff\xfa\x18\x00TinyFugue\xff\xf0")
        .wait_for("score 0  moves 0");

    let mut refuser = server.nc();
    refuser.press(b"\xff\xfe\x01\xff\xfe\x03\xff\xfc\x1f\xff\xfc\x18");
    refuser
        .type_line("/new 1")
        .type_line("a")
        .wait_for_number("MOVES", 1);
}

#[test]
fn a_synch_eats_no_key() {
    let server = Server::start();
    // The last byte that is sent out of band is the urgent one. Clients differ in which that is.
    for (urgent, after) in [(&b"\xff\xf2"[..], &b""[..]), (b"\xff", b"\xf2")] {
        let mut bot = server.bot();
        bot.ok("/new 1");
        // So that all of it has come before the server reads any.
        server.signal(rustix::process::Signal::STOP);
        let stream = bot.stream.get_mut();
        socket2::SockRef::from(&*stream)
            .send_out_of_band(urgent)
            .unwrap();
        stream.write_all(&[after, b"as\n"].concat()).unwrap();
        server.signal(rustix::process::Signal::CONT);
        let mut reply = String::new();
        std::io::BufRead::read_line(&mut bot.stream, &mut reply).unwrap();
        assert_has(reply, "\"moves\":2");
    }
}

#[test]
fn a_proxys_own_connection_is_taken_whatever_family_it_names() {
    let server = Server::with("trusted_proxies = [\"127.0.0.1\"]");
    for rest in [&b"\x11\0\0"[..], b"\x00\0\0", b"\x21\0\x03abc"] {
        let input = [b"\r\n\r\n\0\r\nQUIT\n\x20", rest, b"/top\n"].concat();
        assert_has(server.script(input), "Top of 2048");
    }
}
