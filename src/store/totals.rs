//! The table `totals`: finished ranked games, summed, so that statistics cost the same after a
//! million games.

use rusqlite::{Connection, Result};

use super::columns::{GameName, selected_row};
use super::games::GameRange;
use crate::model::{GameId, GameStats, PlayerId};

/// The condition for a row of `games` to count in the totals.
const COUNTED: &str = "status = 'finished' AND mode IN ('solo', 'daily') AND NOT struck";
/// Joins a row of `games` to the row of `totals` that it is in.
const SAME_ROW: &str = "(totals.player, totals.game, totals.size, totals.tile)
    = (games.player, games.game, games.size, games.tile)";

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

/// The queries on totals.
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
            stats.top_tiles.insert(row.tile, row.played);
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
        let mut upsert = self.0.prepare_cached(&format!(
            "INSERT INTO totals (player, game, size, tile, played, won, best, score, moves, played_ms)
             SELECT player, game, size, tile, 1, won, score, score, moves, played_ms FROM games
             WHERE id = ?1 AND {COUNTED}
             ON CONFLICT DO UPDATE SET played = played + 1, won = won + excluded.won,
                 best = max(best, excluded.best), score = score + excluded.score,
                 moves = moves + excluded.moves, played_ms = played_ms + excluded.played_ms"
        ))?;
        upsert.execute([game])?;
        Ok(())
    }

    /// Subtracts a game that is about to be struck, if it counts. If it was the best, the best is 0
    /// until [`raise_best`](Self::raise_best) has gone through the player's other games.
    pub(super) fn subtract(&self, player: PlayerId, game: GameId) -> Result<()> {
        let update = format!(
            "UPDATE totals SET played = played - 1, won = totals.won - games.won,
                 best = iif(best > games.score, best, 0), score = totals.score - games.score,
                 moves = totals.moves - games.moves, played_ms = totals.played_ms - games.played_ms
             FROM games WHERE games.id = ?1 AND {COUNTED} AND {SAME_ROW}"
        );
        self.0.execute(&update, [game])?;
        let delete = "DELETE FROM totals WHERE player = ?1 AND played <= 0";
        self.0.execute(delete, [player])?;
        Ok(())
    }

    /// Raises each row's best score to the highest score among its games in `range`.
    pub(super) fn raise_best(&self, range: GameRange) -> Result<()> {
        let mut update = self.0.prepare_cached(&format!(
            "UPDATE totals SET best = games.score
             FROM (SELECT player, game, size, tile, max(score) AS score FROM games
                   WHERE {} AND {COUNTED} GROUP BY game, size, tile) AS games
             WHERE {SAME_ROW} AND best < games.score",
            GameRange::CONDITION
        ))?;
        update.execute(range.values())?;
        Ok(())
    }

    pub(super) fn delete_of(&self, player: PlayerId) -> Result<()> {
        let query = "DELETE FROM totals WHERE player = ?1";
        self.0.prepare_cached(query)?.execute([player])?;
        Ok(())
    }
}
