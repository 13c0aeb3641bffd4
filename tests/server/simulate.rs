//! `tilehall simulate --bot`, with real programs.

use std::process::{Output, Stdio};

use rustix::process::{Pid, Signal, kill_process};
use serde_json::Value;

use crate::harness::*;

/// Answers the first legal move.
const FIRST_LEGAL: &str = r#"sed -un 's/.*"legal":\["\(.\).*"over":false.*/\1/p'"#;

fn simulate(bot: &str, flags: &str, cores: usize) -> Output {
    let mut command = program();
    command
        .args(["simulate", "--bot", bot])
        .args(flags.split(' '));
    output_of(command.env("RAYON_NUM_THREADS", cores.to_string()))
}

/// Whether the process has gone, or is a zombie.
fn is_dead(pid: &str) -> bool {
    std::fs::read_to_string(format!("/proc/{}/stat", pid.trim()))
        .map_or(true, |stat| stat.contains(") Z "))
}

#[test]
fn one_seed_gives_one_result_on_any_number_of_cores() {
    let report = |seed: u32, cores| {
        let output = simulate(
            FIRST_LEGAL,
            &format!("--games 12 --seed {seed} --json"),
            cores,
        );
        let mut report: Value =
            serde_json::from_slice(&output.stdout).unwrap_or_else(|_| panic!("{output:?}"));
        assert!(report["cpu_ms_per_move"].take().is_number());
        report
    };
    let alone = report(1, 1);
    assert_eq!(
        [&alone["strategy"], &alone["games"], &alone["unfinished"]],
        [&Value::from("bot"), &12.into(), &0.into()]
    );
    assert!(alone["mean_score_ci95"].as_f64() > Some(0.0));
    assert_eq!(report(1, 3), alone);
    assert_ne!(report(2, 3)["mean_score"], alone["mean_score"]);
}

#[test]
fn the_bot_is_sent_each_state_and_the_last_but_no_seed_and_its_errors_are_passed_on() {
    let output = simulate(
        &format!("tee /dev/stderr | {FIRST_LEGAL}"),
        "--games 2 --max-moves 3 --game threes",
        1,
    );
    let sent = String::from_utf8(output.stderr).unwrap();
    let states: Vec<Value> = sent
        .lines()
        .map(|line| serde_json::from_str(line).unwrap())
        .collect();
    let progress: Vec<_> = states
        .iter()
        .map(|it| (it["moves"].as_u64().unwrap(), it["over"] == true))
        .collect();
    assert_eq!(
        progress,
        [(0, false), (1, false), (2, false), (3, true)].repeat(2)
    );
    assert!(states[0]["next"].is_array() && !sent.contains("seed"));
}

#[test]
fn a_bot_that_fails_is_named_with_its_game_move_and_cause_and_leaves_no_process() {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("pid");
    let answer_once = r#"read state; echo "$state" | FIRST"#.replace("FIRST", FIRST_LEGAL);
    for (bot, cause) in [
        ("exit 3".into(), "at move 1, the bot exited with code 3"),
        ("kill -9 $$".into(), "was killed by signal 9"),
        ("no-such-program".into(), "exited with code 127"),
        (
            "echo hello; sleep 600".into(),
            "answered \"hello\", which is not w, a, s or d",
        ),
        ("cat /dev/zero".into(), "which is not w, a, s or d"),
        ("yes w".into(), "answered \"w\", which is illegal"),
        (
            format!("{answer_once}; sleep 600"),
            "at move 2, the bot gave no answer within 300 ms",
        ),
    ] {
        let with_child = format!(
            "setsid sleep 600 >/dev/null 2>&1 </dev/null & echo $! > {}; {bot}",
            file.display()
        );
        let output = simulate(&with_child, "--games 1 --seed 1 --move-ms 300", 1);
        assert_eq!(
            (output.status.code(), &output.stdout[..]),
            (Some(1), &b""[..]),
            "{bot}"
        );
        let message = String::from_utf8_lossy(&output.stderr).into_owned();
        assert_has(&message, "In game 1, at move");
        assert_has(&message, cause);
        let child = std::fs::read_to_string(&file).unwrap();
        until("the bot's child has gone", || is_dead(&child));
    }
}

#[test]
fn an_interrupt_kills_the_bots() {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("pid");
    let bot = format!("trap '' INT TERM; echo $$ > {}; sleep 600", file.display());
    let mut command = program();
    let mut running = command
        .args(["simulate", "--games", "1", "--bot", &bot])
        .stderr(Stdio::null())
        .spawn()
        .unwrap();
    let pid = || std::fs::read_to_string(&file).unwrap_or_default();
    until("the bot runs", || pid().ends_with('\n'));
    kill_process(Pid::from_child(&running), Signal::INT).unwrap();
    assert_eq!(running.wait().unwrap().code(), Some(1));
    until("the bot has gone", || is_dead(&pid()));
}
