//! Contests on the real server: the protocol page's guide, a crash, the web pages and the operator.

use std::process::Command;

use rustix::process::Signal;

use crate::harness::*;

/// Follows "From a class to a finished contest" in docs/protocol.md, with the commands that it shows.
#[test]
fn the_guide_takes_a_class_from_the_example_to_a_finished_contest() {
    let Some(_) = tool("python3") else { return };
    let guide = include_str!("../../docs/protocol.md");
    let shown = |start: &str| {
        let mut lines = guide.lines().map(str::trim);
        lines
            .find(|line| line.starts_with(start))
            .unwrap_or_else(|| panic!("the guide lacks {start}"))
    };
    let server = Server::with("[limits]\ninputs_per_second = 0");
    std::fs::write(server.path("bot.py"), include_str!("../../examples/bot.py")).unwrap();
    let run = |line: &str| {
        let line = line.replace("localhost:4321", &server.address.to_string());
        let line = line.replace(
            "tilehall simulate",
            concat!(env!("CARGO_BIN_EXE_tilehall"), " simulate"),
        );
        let mut shell = Command::new("sh");
        let output = output_of(
            shell
                .args(["-c", &line])
                .env("TILEHALL_PASSWORD", "a-students-own")
                .current_dir(server.path("")),
        );
        assert!(output.status.success(), "{line}: {output:?}");
        String::from_utf8(output.stdout).unwrap()
    };
    assert_has(run(shown("tilehall simulate --bot")), "95% confidence");

    let mut teacher = server.bot();
    teacher.ok(&shown("/register").replace("PASSWORD", "the-teachers-own"));
    let code = teacher.ok(shown("/contest new"))["code"].take();
    let student =
        shown("python3 bot.py localhost:4321 --name").replace("CODE", code.as_str().unwrap());
    assert_has(run(&student), "game 10: scored");
    assert_has(run(&student.replace("ada", "bob")), "game 10: scored");
    assert!(
        run(&student).starts_with("place "),
        "a second run plays nothing more"
    );
    assert_has(run("python3 bot.py localhost:4321 --name ada"), "rank 1");
    let stubborn =
        include_str!("../../examples/bot.py").replace("return next(letter", "return 'w' #");
    let output =
        output_of(Command::new("python3").args(["-c", &stubborn, &server.address.to_string()]));
    assert_has(
        String::from_utf8_lossy(&output.stderr),
        "choose() returned 'w'",
    );
    let standings = teacher.ok(shown("/contest end"))["standings"].take();
    assert_eq!([&standings[0]["played"], &standings[1]["played"]], [10, 10]);

    let csv = server.get("/contest/cs101.csv");
    assert_eq!(csv.header("content-type"), Some("text/csv; charset=utf-8"));
    let rows: Vec<Vec<&str>> = csv
        .text()
        .split_terminator("\r\n")
        .map(|row| row.split(',').collect())
        .collect();
    assert_eq!(
        (rows.len(), &rows[0][..7]),
        (
            21,
            &["contest", "place", "name", "mean", "game", "id", "score"][..]
        )
    );
    assert!(
        rows.iter()
            .flatten()
            .all(|cell| cell.starts_with(char::is_alphanumeric))
    );
    let total: f64 = rows[1..11]
        .iter()
        .map(|row| row[6].parse::<f64>().unwrap())
        .sum();
    assert_eq!(standings[0]["mean"], total / 10.0);

    let page = server.get("/contest/cs101");
    assert_has(page.text(), "contest/cs101?player=ada");
    assert!(!page.text().contains(code.as_str().unwrap()));
    assert_has(
        server
            .get(&format!("/contest/cs101?player={}", rows[1][2]))
            .text(),
        &format!("game/{}", rows[1][5]),
    );
    assert_has(server.get("/player/ada").text(), " of 2");
}

#[test]
fn a_contest_and_its_results_outlast_kill_9_and_the_operator_can_remove_it() {
    let mut server = Server::with("[limits]\ninputs_per_second = 0");
    let mut ada = server.account("ada");
    ada.ok("/contest new cup games 2 bots");
    ada.ok("/contest play cup");
    let score = ada.play_to_the_end()["score"].take();
    server.stop(Signal::KILL);
    server.launch(|_| ());

    let mut ada = server.bot();
    ada.ok("/login ada ada-secret");
    let row = ada.ok("/contest cup")["standings"][0].take();
    assert_eq!((&row["played"], &row["best"]), (&1.into(), &score));
    assert_eq!(ada.ok("/contest play cup")["moves"], 0);
    ada.score_some();

    server.admin("remove-contest cup");
    ada.refused("/contest cup", "not_found");
    ada.refused("w", "not_allowed");
    assert_eq!(server.get("/contest/cup").status, 404);
    assert_eq!(ada.ok("/games")["games"].as_array().unwrap().len(), 2);
    assert_eq!(server.run("admin remove-contest cup").0, 1);
    ada.ok("/contest new cup games 1 bots");
    assert_eq!(ada.ok("/contest play cup")["moves"], 0);
}
