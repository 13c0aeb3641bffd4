//! The table `totals`: finished ranked games, summed, so that statistics cost the same after a
//! million games.

use rusqlite::{Connection, Params, Result};

use super::columns::{GameName, selected_row};
use crate::model::{GameId, GameStats, PlayerId};

selected_row! {
    struct TotalRow {
        game: GameName,
        size: u8,
        tile: u64,
        played: u64,
        won: u64,
        best: u64,
        score: u64,
        moves: u64,
        played_ms: u64,
    }
}

/// The statements about totals.
pub struct Totals<'a>(pub(super) &'a Connection);

impl Totals<'_> {
    /// A player's statistics, one for each variant that they have finished a game of.
    pub fn of(&self, player: PlayerId) -> Result<Vec<GameStats>> {
        let mut select = self.0.prepare_cached(&format!(
            "SELECT {} FROM totals WHERE player = ?1 ORDER BY game, size, tile",
            TotalRow::COLUMNS
        ))?;
        let mut all: Vec<GameStats> = Vec::new();
        for row in select.query_map([player], TotalRow::read)? {
            let row = row?;
            let variant = row.game.sized(row.size)?;
            let begun = all.pop_if(|last| last.variant == variant);
            let mut stats = begun.unwrap_or(GameStats {
                variant,
                ..GameStats::default()
            });
            stats.top_tiles.push((row.tile, row.played));
            stats.played += row.played;
            stats.won += row.won;
            stats.best = stats.best.max(row.best);
            stats.total_score += row.score;
            stats.moves += row.moves;
            stats.played_ms += row.played_ms;
            all.push(stats);
        }
        all.sort_by_key(|stats| stats.variant);
        Ok(all)
    }

    /// Adds a game that has just finished, if it counts.
    pub(super) fn add(&self, game: GameId) -> Result<()> {
        self.add_where("id = ?1", [game])
    }

    /// Sums a player's games afresh.
    pub(super) fn recount(&self, player: PlayerId) -> Result<()> {
        self.0
            .execute("DELETE FROM totals WHERE player = ?1", [player])?;
        self.add_where("player = ?1", [player])
    }

    fn add_where(&self, condition: &str, values: impl Params) -> Result<()> {
        let mut upsert = self.0.prepare_cached(&format!(
            "INSERT INTO totals (player, game, size, tile, played, won, best, score, moves, played_ms)
             SELECT player, game, size, tile, 1, won, score, score, moves, played_ms FROM games
             WHERE {condition} AND status = 'finished' AND mode IN ('solo', 'daily') AND NOT struck
             ON CONFLICT DO UPDATE SET played = played + 1, won = won + excluded.won,
                 best = max(best, excluded.best), score = score + excluded.score,
                 moves = moves + excluded.moves, played_ms = played_ms + excluded.played_ms"
        ))?;
        upsert.execute(values)?;
        Ok(())
    }
}
