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
            scores,
            moves,
            unfinished,
            top_tiles,
        } = tally;
        let total_score: u128 = scores.iter().copied().map(u128::from).sum();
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
            mean_score: total_score as f64 / f64::from(plan.games),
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
        let rows = [
            ("Game", format!("{0}, {1}x{1}", self.game, self.size)),
            ("Strategy", strategy.to_lowercase()),
            ("Seed", self.seed.to_string()),
            ("Games", self.games.to_string()),
            ("Unfinished", self.unfinished.to_string()),
            ("Mean score", format!("{:.1}", self.mean_score)),
            ("Median score", self.median_score.to_string()),
            ("Best score", self.best_score.to_string()),
            ("Mean moves", format!("{:.1}", self.mean_moves)),
            ("CPU a move", format!("{:.4} ms", self.cpu_ms_per_move)),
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

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.write_table(f)?;
        writeln!(f)?;
        self.write_chart(f)
    }
}
