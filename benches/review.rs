//! Measures the time that a review takes, and how its accuracy score varies with the level of play.
//!
//!     cargo bench --features internals --bench review
//!     cargo bench --features internals --bench review -- times    # or accuracy

use tilehall::internals::reviews::{Reviewed, review_a_game};

/// The games that are timed: the variant, the percentage of random moves, and the move limit.
const TIMED: [(&str, usize, u32); 8] = [
    ("2048", 0, 2000),
    ("2048", 0, 20_000),
    ("threes", 0, 2000),
    ("threes", 0, 20_000),
    ("duo", 0, 2000),
    ("2048 3", 0, 2000),
    ("2048 5", 100, 2000),
    ("2048 10", 100, 100_000),
];
const GAMES_EACH: u64 = 10;
const MOVES_EACH: u32 = 2000;

fn main() {
    let wanted = std::env::args().skip(1).find(|it| it != "--bench");
    let is_wanted = |part: &str| wanted.as_deref().is_none_or(|it| it == part);
    if is_wanted("times") {
        times();
    }
    if is_wanted("accuracy") {
        accuracy();
    }
}

fn times() {
    for (game, random_percent, most_moves) in TIMED {
        let games = (0..3).map(|seed| review_a_game(game, random_percent, seed, most_moves));
        let Some(slowest) = games.max_by_key(|game| game.reviewing) else {
            continue;
        };
        let Reviewed {
            moves,
            reviewed,
            playing,
            reviewing,
            longest_slice,
            ..
        } = slowest;
        println!(
            "{game}, the slowest of three: {reviewed} of {moves} moves in {reviewing:.2?}, \
             {:.2} times as long as playing them; longest slice {longest_slice:.1?}",
            reviewing.as_secs_f64() / playing.as_secs_f64()
        );
    }
}

fn accuracy() {
    for game in ["2048", "threes", "duo"] {
        for random_percent in [0, 5, 20, 100] {
            let games: Vec<Reviewed> = (0..GAMES_EACH)
                .map(|seed| review_a_game(game, random_percent, seed, MOVES_EACH))
                .collect();
            let accuracies = || games.iter().map(|game| game.accuracy);
            let mean =
                |of: fn(&Reviewed) -> f64| games.iter().map(of).sum::<f64>() / GAMES_EACH as f64;
            println!(
                "{game}, {random_percent}% at random: accuracy {:.1} ({:.1} to {:.1}); a game has \
                 {:.0} moves, {:.1} blunders or mistakes and {:.1} inaccuracies",
                mean(|game| game.accuracy),
                accuracies().fold(f64::MAX, f64::min),
                accuracies().fold(0.0, f64::max),
                mean(|game| game.moves.into()),
                mean(|game| game.charges as f64),
                mean(|game| game.doubts as f64),
            );
        }
    }
}
