//! Lists of finished games. Each query reads a bounded number of rows of `games`.

use rusqlite::{Connection, Params, Result};

use super::chores::ERASED;
use super::columns::{GameName, mode_of, selected_row};
use crate::clock::Day;
use crate::model::{ContestGame, ContestId};
use crate::model::{GameId, GameSummary, League, Mode, PlayerId};

/// The condition of the partial index `games_listed`. SQLite uses the index only for a query that
/// repeats it exactly.
const LISTED: &str = "status IN ('finished', 'handed') AND mode != 'practice' AND NOT struck";
/// The search for the day's best games covers only this many of the newest game ids.
const LATEST_IDS: u32 = 5000;

selected_row! {
    struct SummaryRow {
        id: GameId,
        game: GameName,
        size: u8,
        mode: String,
        contest: Option<ContestId>,
        number: Option<u16>,
        day: Option<Day>,
        score: u64,
        tile: u64,
        moves: u32,
        started_at: i64,
        scored_at: i64,
        played_ms: u64,
    }
}

/// The queries that list finished games.
pub struct Finished<'a>(pub(super) &'a Connection);

impl Finished<'_> {
    pub fn count_of(&self, player: PlayerId) -> Result<usize> {
        let query = format!("SELECT count(*) FROM games WHERE player = ?1 AND {LISTED}");
        let mut select = self.0.prepare_cached(&query)?;
        select.query_row([player], |row| row.get(0))
    }

    /// A player's games, newest first, after the first `skip`.
    pub fn of(&self, player: PlayerId, skip: usize, count: usize) -> Result<Vec<GameSummary>> {
        let rest = format!(
            "player = ?1 AND {LISTED} ORDER BY started_at DESC, id DESC LIMIT ?3 OFFSET ?2"
        );
        self.select(&rest, (player, skip, count))
    }

    /// The best few recent games of each variant that were started on `day` in `league`.
    pub fn best_of(&self, day: Day, league: League) -> Result<Vec<GameSummary>> {
        let rest = format!(
            "id IN (SELECT id FROM (
                 SELECT id, row_number() OVER (PARTITION BY game, size ORDER BY score DESC) AS place
                 FROM games
                 WHERE id > (SELECT max(id) FROM games) - {LATEST_IDS} AND status = 'finished'
                     AND mode = 'solo' AND NOT struck AND started_at >= ?1 AND bot = ?2
                     AND player NOT IN {ERASED}
             ) WHERE place <= 3)"
        );
        self.select(&rest, (day.start_ms(), league))
    }

    /// An entrant's games that count, in their order. Once the contest `has_ended`, one that is still
    /// in play counts too.
    pub fn in_contest(
        &self,
        contest: ContestId,
        player: PlayerId,
        has_ended: bool,
    ) -> Result<Vec<ContestGame>> {
        let rest = "contest = ?1 AND player = ?2 AND (status = 'finished' OR (?3 AND status = 'playing' AND moves > 0))
                    ORDER BY number";
        let games = self.select(rest, (contest, player, has_ended))?.into_iter();
        Ok(games
            .filter_map(|game| {
                Some(ContestGame {
                    number: game.mode.number_in_contest()?,
                    game,
                })
            })
            .collect())
    }

    /// Selects game summaries. `rest` is the SQL that follows `WHERE`.
    fn select(&self, rest: &str, values: impl Params) -> Result<Vec<GameSummary>> {
        let query = format!("SELECT {} FROM games WHERE {rest}", SummaryRow::COLUMNS);
        let mut select = self.0.prepare_cached(&query)?;
        let rows = select.query_map(values, SummaryRow::read)?;
        rows.map(|row| summary_of(row?)).collect()
    }
}

fn summary_of(row: SummaryRow) -> Result<GameSummary> {
    let mode = mode_of(&row.mode, row.day, row.contest, row.number)?;
    let played_ms = match mode {
        // Before version 5, a race game stored no playing time, only the race's start and end.
        Mode::Race if row.played_ms == 0 => row.scored_at.abs_diff(row.started_at),
        _ => row.played_ms,
    };
    Ok(GameSummary {
        id: row.id,
        variant: row.game.sized(row.size)?,
        mode,
        score: row.score,
        tile: row.tile,
        moves: row.moves,
        played_ms,
        started_at: row.started_at,
    })
}
