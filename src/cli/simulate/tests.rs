use std::collections::BTreeMap;
use std::time::Duration;

use clap::Parser;
use serde_json::{Value, json};

use super::Args;
use super::command::format_report;
use super::play::{Plan, Tally};
use super::report::Report;
use crate::cli::failure::Failure;

#[derive(Parser)]
struct Command {
    #[command(flatten)]
    args: Args,
}

fn parse(flags: &str) -> Result<Args, clap::Error> {
    Command::try_parse_from(["simulate"].into_iter().chain(flags.split_whitespace()))
        .map(|command| command.args)
}

fn plan(flags: &str) -> Plan {
    parse(flags).unwrap().plan().ok().unwrap()
}

fn play_on(threads: usize, flags: &str) -> Tally {
    rayon::ThreadPoolBuilder::new()
        .num_threads(threads)
        .build()
        .unwrap()
        .install(|| plan(flags).play(|| ()))
}

fn four_games() -> Report {
    let top_tiles = BTreeMap::from([(64, 3), (128, 1)]);
    let tally = Tally {
        scores: vec![500, 600, 700, 1402],
        moves: 402,
        unfinished: 1,
        top_tiles,
    };
    Report::new(
        &plan("--strategy corner --games 4 --seed 7"),
        tally,
        Duration::from_millis(201),
    )
}

fn printed(as_json: bool) -> String {
    format_report(&four_games(), as_json).unwrap() + "\n"
}

#[test]
fn a_seed_gives_one_result_on_any_number_of_threads() {
    for flags in [
        "--strategy random --games 30",
        "--strategy corner --games 20 --game duo",
        "--games 3 --max-moves 4",
        "--games 3 --max-moves 4 --game threes",
    ] {
        let alone = play_on(1, &format!("{flags} --seed 1"));
        assert_eq!(alone, play_on(4, &format!("{flags} --seed 1")), "{flags}");
        assert_ne!(alone, play_on(4, &format!("{flags} --seed 2")), "{flags}");
    }
}

#[test]
fn simple_strategies_score_their_known_means() {
    // The margins are four standard errors of 400 games.
    for (flags, mean, margin) in [
        ("--strategy random", 1095, 106),
        ("--strategy corner", 2784, 262),
        ("--strategy random --game threes", 286, 43),
    ] {
        let tally = play_on(2, &format!("{flags} --games 400 --seed 1"));
        let measured = tally.scores.iter().sum::<u64>() / 400;
        assert!(measured.abs_diff(mean) <= margin, "{flags}: {measured}");
        assert_eq!(tally.unfinished, 0);
    }
}

#[test]
fn a_game_stops_unfinished_at_the_move_limit() {
    let tally = play_on(
        1,
        "--strategy random --size 8 --games 3 --max-moves 50 --seed 1",
    );
    assert_eq!((tally.unfinished, tally.moves), (3, 150));
}

#[test]
fn wrong_flags_are_refused() {
    for flags in [
        "--games 0",
        "--games 2000001",
        "--max-moves 0",
        "--strategy best",
        "--seed x",
    ] {
        assert!(parse(flags).is_err(), "{flags}");
    }
    for flags in ["--game chess", "--size 11", "--game threes --size 5"] {
        assert!(
            matches!(parse(flags).unwrap().plan(), Err(Failure::Usage(_))),
            "{flags}"
        );
    }
}

#[test]
fn json_is_one_line_with_every_field() {
    let line = printed(true);
    assert_eq!(line.find('\n'), Some(line.len() - 1));
    let expected = json!({
        "game": "2048", "size": 4, "strategy": "corner", "seed": 7, "games": 4, "unfinished": 1,
        "mean_score": 800.5, "mean_score_ci95": 651.1, "median_score": 650, "best_score": 1402, "mean_moves": 100.5,
        "top_tiles": {"64": 3, "128": 1}, "cpu_ms_per_move": 0.5, "effort": null,
    });
    assert_eq!(serde_json::from_str::<Value>(&line).unwrap(), expected);
}

#[test]
fn text_is_a_table_and_a_chart() {
    let expected = "\
Game          2048, 4x4
Strategy      corner
Seed          7
Games         4
Unfinished    1
Mean score    800.5 +/- 651.1 (95% confidence)
Median score  650
Best score    1402
Mean moves    100.5
CPU a move    0.5000 ms

Top tile    Games   Share  Reached
      64        3   75.0%   100.0%  ########################################
     128        1   25.0%    25.0%  ##############
";
    assert_eq!(printed(false), expected);
}

#[test]
fn the_confidence_interval_follows_the_published_values_of_t() {
    // Half of the scores are 0 and half are 2,000, so the standard error is 1,000 over the root of the freedom.
    for (games, t) in [
        (2, 12.706),
        (6, 2.571),
        (10, 2.262),
        (30, 2.045),
        (1000, 1.962),
    ] {
        let mut scores = [0, 2000].repeat(games / 2);
        scores.sort();
        let report = Report::new(
            &plan(&format!("--games {games}")),
            Tally {
                scores,
                ..Tally::default()
            },
            Duration::ZERO,
        );
        let expected = t * 1000.0 / (games as f64 - 1.0).sqrt();
        assert!(
            (json!(report)["mean_score_ci95"].as_f64().unwrap() - expected).abs() < 0.3,
            "{games}"
        );
    }
    let one = Report::new(
        &plan("--games 1"),
        Tally {
            scores: vec![5],
            ..Tally::default()
        },
        Duration::ZERO,
    );
    assert_eq!(json!(one)["mean_score_ci95"], Value::Null);
}
