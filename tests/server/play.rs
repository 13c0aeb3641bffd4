//! Playing, on the screen and in plain text.

use crate::harness::{Server, assert_has};

const NEAR_WIN: &str = "/practice\r/setup 1024,1024,0,0/1024,1024,0,0/0,0,0,0/0,0,0,0\r";

#[test]
fn twenty_keys_in_one_packet_are_twenty_moves() {
    let server = Server::start();
    let mut bot = server.bot();
    bot.ok("/new 1");
    let expected = bot.ok(&"asdw".repeat(5));
    assert_eq!(expected["moves"], 20);
    let mut player = server.telnet();
    player.press("/new 1\r").wait_for("seed 1");
    player
        .press("a\x1b[B\x1bOCWhjlk".to_owned() + &"asdw".repeat(3))
        .wait_for_number("MOVES", 20);
    assert_eq!(player.number("SCORE"), expected["score"].as_u64());
}

#[test]
fn two_players_get_different_games() {
    let server = Server::start();
    let [first, second] = [server.bot(), server.bot()].map(|mut bot| {
        (0..10)
            .map(|_| bot.ok("wasd")["board"].take())
            .collect::<Vec<_>>()
    });
    assert_ne!(first, second);
}

#[test]
fn the_win_is_celebrated_once_and_pauses_a_person() {
    let server = Server::start();
    let mut player = server.telnet();
    player
        .press("/practice\r/setup 1024,1024,0,0/512,512,0,1024/0,0,0,0/0,0,0,0\ra")
        .wait_for("YOU WIN!");
    player.press("d").wait_for("You won!");
    assert_eq!(player.number("MOVES"), Some(1));
    let screen = player.press("\ra").wait_for_number("MOVES", 2);
    assert!(
        screen.contains("+2,048") && !screen.to_lowercase().contains("win"),
        "{screen}"
    );
}

#[test]
fn scripts_and_those_who_choose_so_never_pause() {
    let server = Server::start();
    let output = server.script(format!("{NEAR_WIN}aw\n"));
    assert_eq!(output.matches("You win").count(), 1, "{output}");
    assert_has(output, "moves 2");
    server
        .telnet()
        .press(format!("/set win continue\r{NEAR_WIN}aw"))
        .wait_for_number("MOVES", 2);
}

#[test]
fn the_end_screen_and_the_table_show_that_game() {
    let server = Server::start();
    let mut player = server.telnet();
    player
        .press(
            "/name ada\r/set win continue\r/play 2048 3\r".to_owned()
                + &"wasd".repeat(100)
                + "/whoami\r",
        )
        .wait_for("resume code");
    let screen = player.wait_for("GAME OVER");
    let row = server.bot().ok("/top 2048 3")["rows"][0].take();
    assert_eq!(
        (row["score"].as_u64(), row["moves"].as_u64()),
        (player.number("SCORE"), player.number("MOVES"))
    );
    assert_has(&screen, "rank 1 today");
    assert_has(&screen, &format!("/game/{}", row["id"].as_str().unwrap()));
    let tile = row["tile"].to_string();
    assert!(
        screen.split_whitespace().any(|word| word == tile),
        "{screen}"
    );
    player.press("n").wait_for_number("MOVES", 0);
}

#[test]
fn the_last_tile_is_drawn_with_the_end() {
    let server = Server::start();
    let mut player = server.telnet();
    let screen = player
        .press("/practice\r/setup 8,16,8,16/16,8,16,8/8,16,8,16/0,32,64,128\ra")
        .wait_for("GAME OVER");
    assert!(screen.lines().nth(14).unwrap().contains('*'), "{screen}");
}

#[test]
fn the_restart_key_by_accident_costs_nothing() {
    let server = Server::start();
    let mut player = server.nc();
    player
        .type_line("wasd")
        .wait_until("a move", |it| it.number("MOVES") > Some(0));
    let moves = player.number("MOVES");
    player.type_line("n").wait_for("y confirms");
    player.type_line("wasd").wait_for("Cancelled");
    assert_eq!(player.number("MOVES"), moves);
    player.type_line("/new").wait_for("y confirms");
    player.type_line("y").wait_for_number("MOVES", 0);
}

#[test]
fn plain_says_what_merged_what_appeared_and_the_score() {
    let output =
        Server::start().script("/new 1\n/setup 8,8,16,0/0,0,0,0/0,0,0,0/0,0,0,0\nleft\n/clear\nw");
    assert_has(&output, "Moved left: merged to 16 at row 1 column 1; new ");
    assert_has(&output, "\n  16   16 ");
    assert_has(&output, "score 16  moves 1\n");
    assert!(output.ends_with("Up changes nothing.\n   0    0    0    0\n   0    0    0    0\n   0    0    0    0\n   0    0    0    0\nscore 16  moves 1\n"));
}

#[test]
fn azerty_and_dvorak_replace_wasd_and_win_over_shortcuts() {
    let server = Server::start();
    let mut bot = server.bot();
    bot.ok("/new 2");
    let expected = bot.ok("wasdwasd");
    for (layout, keys) in [("azerty", "zqsdwZQSD"), ("dvorak", ",aoes,AOE")] {
        let mut player = server.telnet();
        player
            .press(format!("/set keys {layout}\r/new 2\r"))
            .wait_for("seed 2");
        player
            .press(format!("{keys}/whoami\r"))
            .wait_for("resume code");
        assert_eq!(
            (player.number("MOVES"), player.number("SCORE")),
            (expected["moves"].as_u64(), expected["score"].as_u64())
        );
    }
}

#[test]
fn a_move_closes_a_page_and_is_played() {
    let server = Server::start();
    let mut player = server.telnet();
    player.press("/new 1\r?").wait_for("/play threes");
    player.press("t").wait_for("Top of 2048");
    player.press("a").wait_for_number("MOVES", 1);
}

#[test]
fn a_resized_window_is_redrawn_cleanly() {
    let server = Server::start();
    let mut player = server.telnet();
    let first = player.press("/new 1\ra").wait_for_number("MOVES", 1);
    player.resize(30, 12).wait_for("SCORE 0");
    player.resize(119, 23).wait_until("a wider screen", |it| {
        it.text().starts_with("   tilehall   2048")
    });
    player
        .resize(80, 24)
        .wait_until("the first screen", |it| it.text() == first);
}

#[test]
fn a_bad_line_is_refused_once_and_costs_nothing() {
    let server = Server::start();
    let input = [
        b"/new 1\na\nwas hard\n/tpo\nwa\xc3sd\n\x1b[1;5D\x1b[\n",
        &[b'd'; 1025][..],
        b"\n/BOARD  \n",
    ]
    .concat();
    let output = server.script(input);
    for error in [
        "not a move or a command",
        "No command /tpo. Did you mean /top?",
        "not valid UTF-8",
        "too long",
    ] {
        assert_eq!(output.matches(error).count(), 1, "{error}: {output}");
    }
    assert!(output.ends_with("moves 1\n"), "{output}");
}

#[test]
fn words_work_without_their_slash_unless_they_destroy() {
    let server = Server::start();
    let mut bot = server.bot();
    assert_eq!(
        ["help", "TOP", "practice", "down", "?"].map(|line| bot.ok(line)["type"].take()),
        ["help", "top", "state", "state", "help"]
    );
    for line in ["clear", "kill", "forget", "top week"] {
        bot.refused(line, "unknown_command");
    }
    assert_eq!(bot.ok("exit")["type"], "bye");
}

#[test]
fn each_game_keeps_its_own_board_and_has_its_rules() {
    let server = Server::start();
    let mut bot = server.bot();
    let games = ["2048", "2048 3", "2048 10", "Threes!", "duo"];
    let boards = games.map(|game| {
        bot.ok(&format!("/play {game}"));
        bot.ok("wasd")["board"].take()
    });
    assert_eq!(
        games.map(|game| bot.ok(&format!("/play {game}"))["board"].take()),
        boards
    );
    assert_has(bot.ok("/rules")["text"].to_string(), "black");
    assert_has(bot.ok("/rules threes")["text"].to_string(), "bonus");
    assert_has(bot.refused("/play 2048 11", "bad_argument"), "3 to 10");
    assert_has(bot.refused("/play chess", "bad_argument"), "chess");
}

#[test]
fn the_motd_greets_people_and_not_scripts() {
    let server = Server::with("motd = \"Mind the gap\"");
    server.nc().wait_for("Mind the gap");
    assert!(!server.script("/board\n").contains("Mind"));
}
