//! Checks reviews against a scripted player that they do not use, and times reviews and puzzles.
//!
//!     cargo bench --features internals --bench review
//!     cargo bench --features internals --bench review -- charges    # or accuracy, times, puzzles

use std::time::{Duration, Instant};

use rayon::prelude::*;
use tilehall::internals::reviews::{Charge, Reviewed, make_a_puzzle};

const GAMES: [&str; 3] = ["2048", "threes", "duo"];
const PARTS: [(&str, fn()); 4] = [
    ("charges", charges),
    ("accuracy", accuracy),
    ("times", times),
    ("puzzles", puzzles),
];

fn main() {
    let wanted = std::env::args().skip(1).find(|it| it != "--bench");
    for (name, part) in PARTS {
        if wanted.as_deref().is_none_or(|it| it == name) {
            part();
        }
    }
}

/// A charge is confirmed if the player who made the move does better after the review's move.
fn charges() {
    const GAMES_EACH: u64 = 90;
    const SLIPS_ONE_IN: usize = 50;
    const LAST_MOVES: u32 = 25;
    const PLAYOUTS: u64 = 400;
    for game in GAMES {
        let review = |seed| {
            Reviewed::scripted(game, SLIPS_ONE_IN, seed, u32::MAX).charges_before_last(LAST_MOVES)
        };
        let by_game: Vec<Vec<Charge>> = (0..GAMES_EACH).into_par_iter().map(review).collect();
        let cost = |charge: &Charge| charge.cost_to_scripted(SLIPS_ONE_IN, PLAYOUTS);
        let costs: Vec<f64> = by_game.par_iter().flatten().map(cost).collect();
        println!(
            "{game}: {} of {} charges confirmed, with a mean cost of {:.1} points; {} of {GAMES_EACH} games have one",
            costs.iter().filter(|&&cost| cost > 0.0).count(),
            costs.len(),
            mean(costs.iter().copied()),
            by_game.iter().filter(|charges| !charges.is_empty()).count(),
        );
    }
}

fn accuracy() {
    const GAMES_EACH: u64 = 40;
    for game in GAMES {
        for slips_one_in in [200, 50, 20, 1] {
            let review = |seed| Reviewed::scripted(game, slips_one_in, seed, u32::MAX);
            let games: Vec<Reviewed> = (0..GAMES_EACH).into_par_iter().map(review).collect();
            let accuracy = mean(games.iter().map(Reviewed::accuracy));
            let variance = mean(games.iter().map(|it| (it.accuracy() - accuracy).powi(2)));
            println!(
                "{game}, one move in {slips_one_in} at random: accuracy {accuracy:.1} with a standard error of {:.1}, in {:.0} moves",
                (variance / GAMES_EACH as f64).sqrt(),
                mean(games.iter().map(|it| it.moves().1.into())),
            );
        }
    }
}

fn times() {
    let long = [
        ("2048", 2000),
        ("2048", 20_000),
        ("threes", 2000),
        ("duo", 2000),
        ("2048 3", 2000),
    ];
    for (game, max_moves) in long {
        print_slowest(
            &format!("{game}, the solver"),
            (0..3).map(|seed| Reviewed::long(game, seed, max_moves)),
        );
    }
    print_slowest(
        "2048, scripted",
        (0..20).map(|seed| Reviewed::scripted("2048", 200, seed, 2000)),
    );
    print_slowest(
        "2048 10, at random",
        (0..3).map(|seed| Reviewed::scripted("2048 10", 1, seed, 100_000)),
    );
}

fn print_slowest(label: &str, games: impl Iterator<Item = Reviewed>) {
    let Some(slowest) = games.max_by_key(|game| game.reviewing) else {
        return;
    };
    let (reviewed, moves) = slowest.moves();
    println!(
        "{label}, the slowest: {reviewed} of {moves} moves in {:.2?}, the exact part in {:.2?}; longest slice {:.1?}; {} bytes stored",
        slowest.reviewing,
        slowest.exact_part,
        slowest.longest_slice,
        slowest.stored_bytes(),
    );
}

fn puzzles() {
    const EACH: u64 = 100;
    for game in GAMES {
        for run in [0, 3, 8] {
            let make = |seed| {
                let started = Instant::now();
                (make_a_puzzle(game, run, seed * 1001), started.elapsed())
            };
            let (escapes, times): (Vec<bool>, Vec<Duration>) = (0..EACH).map(make).unzip();
            println!(
                "{game}, after a run of {run}: {} of {EACH} are escapes; one takes {:.2} s, and at most {:.2?}",
                escapes.iter().filter(|&&it| it).count(),
                mean(times.iter().map(Duration::as_secs_f64)),
                times.iter().max().unwrap_or(&Duration::ZERO),
            );
        }
    }
}

fn mean(values: impl ExactSizeIterator<Item = f64>) -> f64 {
    let count = values.len().max(1) as f64;
    values.sum::<f64>() / count
}
