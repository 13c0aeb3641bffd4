//! The result of a simulation.

use std::collections::BTreeMap;
use std::fmt;
use std::time::Duration;

use super::play::{Plan, Strategy, Tally};
use crate::solver::Effort;

const MAX_BAR_WIDTH: u32 = 40;

/// The statistics of a simulation. Its fields are those of `--json`, and it displays as a table and
/// a chart.
#[derive(Debug, serde::Serialize)]
pub struct Report {
    game: &'static str,
    size: usize,
    strategy: Strategy,
    /// Null unless the strategy is the search.
    effort: Option<Effort>,
    seed: u64,
    games: u32,
    unfinished: u32,
    mean_score: f64,
    /// The half-width of the mean's 95% confidence interval. One game gives none.
    mean_score_ci95: Option<f64>,
    median_score: u64,
    best_score: u64,
    mean_moves: f64,
    /// How many games ended with each top tile.
    top_tiles: BTreeMap<u64, u32>,
    cpu_ms_per_move: f64,
}

impl Report {
    pub fn new(plan: &Plan, tally: Tally, cpu_time: Duration) -> Self {
        let Tally {
            mut scores,
            moves,
            unfinished,
            top_tiles,
        } = tally;
        scores.sort_unstable();
        let total_score: u128 = scores.iter().copied().map(u128::from).sum();
        let mean_score = total_score as f64 / f64::from(plan.games);
        let score_at = |rank: usize| scores.get(rank).copied().unwrap_or(0);
        let last = scores.len().saturating_sub(1);
        Self {
            game: plan.variant.name(),
            size: plan.variant.size(),
            strategy: plan.strategy,
            effort: (plan.strategy == Strategy::Search).then_some(plan.effort),
            seed: plan.seed,
            games: plan.games,
            unfinished,
            mean_score,
            mean_score_ci95: half_width(&scores, mean_score),
            median_score: score_at(last / 2).midpoint(score_at(last.div_ceil(2))),
            best_score: score_at(last),
            mean_moves: moves as f64 / f64::from(plan.games),
            top_tiles,
            cpu_ms_per_move: (cpu_time.as_nanos() / u128::from(moves.max(1))) as f64 / 1e6,
        }
    }

    fn write_table(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let strategy = match self.effort {
            None | Some(Effort::Full) => format!("{:?}", self.strategy),
            Some(effort) => format!("{:?}, {effort:?} effort", self.strategy),
        };
        let interval = self
            .mean_score_ci95
            .map(|half_width| format!(" +/- {half_width:.1} (95% confidence)"));
        let time_label = if self.strategy == Strategy::Bot {
            "Time a move"
        } else {
            "CPU a move"
        };
        let rows = [
            ("Game", format!("{0}, {1}x{1}", self.game, self.size)),
            ("Strategy", strategy.to_lowercase()),
            ("Seed", self.seed.to_string()),
            ("Games", self.games.to_string()),
            ("Unfinished", self.unfinished.to_string()),
            (
                "Mean score",
                format!("{:.1}{}", self.mean_score, interval.unwrap_or_default()),
            ),
            ("Median score", self.median_score.to_string()),
            ("Best score", self.best_score.to_string()),
            ("Mean moves", format!("{:.1}", self.mean_moves)),
            (time_label, format!("{:.4} ms", self.cpu_ms_per_move)),
        ];
        for (label, value) in rows {
            writeln!(f, "{label:<14}{value}")?;
        }
        Ok(())
    }

    fn write_chart(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let percent = |games: u32| 100.0 * f64::from(games) / f64::from(self.games);
        let commonest = self.top_tiles.values().copied().max().unwrap_or(1);
        let mut reached = self.games;
        writeln!(f, "Top tile    Games   Share  Reached")?;
        for (tile, &games) in &self.top_tiles {
            let bar = "#".repeat((games * MAX_BAR_WIDTH).div_ceil(commonest) as usize);
            writeln!(
                f,
                "{tile:>8} {games:>8} {:>6.1}% {:>7.1}%  {bar}",
                percent(games),
                percent(reached)
            )?;
            reached -= games;
        }
        Ok(())
    }
}

/// The half-width of the 95% confidence interval of a mean, by Student's t distribution.
fn half_width(scores: &[u64], mean: f64) -> Option<f64> {
    /// The distribution's 97.5th percentile for 1 to 4 degrees of freedom.
    const FEW: [f64; 4] = [12.706, 4.303, 3.182, 2.776];
    /// For more, these are its terms in rising powers of one over the degrees of freedom.
    const SERIES: [f64; 5] = [1.959_964, 2.372_272, 2.822_499, 2.555_850, 1.589_534];
    let freedom = scores.len().checked_sub(1)?;
    let by_series = || {
        SERIES
            .iter()
            .rev()
            .fold(0.0, |sum, term| sum / freedom as f64 + term)
    };
    let t = FEW
        .get(freedom.checked_sub(1)?)
        .copied()
        .unwrap_or_else(by_series);
    let variance = scores
        .iter()
        .map(|&score| (score as f64 - mean).powi(2))
        .sum::<f64>()
        / freedom as f64;
    Some((10.0 * t * (variance / scores.len() as f64).sqrt()).round() / 10.0)
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.write_table(f)?;
        writeln!(f)?;
        self.write_chart(f)
    }
}
