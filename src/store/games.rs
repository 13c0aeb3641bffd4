//! Games, their steps, their scores and their totals.

use rusqlite::{Connection, OptionalExtension, Row, params};

use super::columns::{self, unreadable};
use super::{Change, Facts, GameSave, Result, Score, Store, StoredGame};
use crate::clock::Day;
use crate::game::RULES_VERSION;
use crate::model::{GameId, GameStats, Mode, PlayerId};

/// Full chunks are written once and only the tail is rewritten, so a save costs the same at any length.
pub const LOG_CHUNK_BYTES: usize = 128;

/// Adds the games that match `{which}` to `totals`.
fn add_to_totals(which: &str) -> String {
    format!(
        "INSERT INTO totals SELECT player, game, size, tile, 1, won, score, score, moves, played_ms FROM games
         WHERE {which} AND status = 'finished' AND mode IN ('solo', 'daily') AND NOT struck
         ON CONFLICT DO UPDATE SET played = played + 1, won = won + excluded.won, best = max(best, excluded.best),
             score = score + excluded.score, moves = moves + excluded.moves, played_ms = played_ms + excluded.played_ms"
    )
}

pub(super) fn save(sql: &Connection, saves: &[GameSave]) -> Result<()> {
    // It touches no index, which makes it the cheap one.
    let mut progress = sql.prepare_cached(
        "UPDATE games SET score = ?2, tile = ?3, moves = ?4, won = ?5, started_at = ?6, scored_at = ?7,
             played_ms = ?8, tail = ?9 WHERE id = ?1",
    )?;
    let mut whole = sql.prepare_cached(
        "INSERT INTO games VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7, ?8, 0, 0, 0, 0, 0, ?9, ?10, 0, 0, ?11, ?12, ?13, x'')
         ON CONFLICT (id) DO UPDATE SET bot = ?7, struck = struck OR ?8, status = ?9, held = ?10",
    )?;
    let mut truncate =
        sql.prepare_cached("DELETE FROM chunks WHERE game = ?1 AND position >= ?2")?;
    let mut append = sql.prepare_cached("INSERT OR REPLACE INTO chunks VALUES (?1, ?2, ?3)")?;
    for save in saves {
        let StoredGame {
            player,
            facts,
            variant,
            seed,
            log,
        } = &save.game;
        let Facts {
            id,
            origin,
            mode,
            league,
            status,
            struck,
            started_at,
            scored_at,
            played_ms,
        } = *facts;
        if save.change != Change::Progress {
            let day = if let Mode::Daily(day) = mode {
                Some(day.0)
            } else {
                None
            };
            let (game, size, mode, seed) = (
                variant.name(),
                variant.size(),
                mode.word(),
                seed.cast_signed(),
            );
            whole.execute(params![
                id,
                player,
                game,
                size,
                mode,
                day,
                league,
                struck,
                status,
                save.held,
                origin,
                RULES_VERSION,
                seed
            ])?;
            truncate.execute(params![id, save.log_start])?;
        }
        let (chunks, tail) = log.as_chunks::<LOG_CHUNK_BYTES>();
        let [score, tile] =
            [save.score, save.tile].map(|number| i64::try_from(number).unwrap_or(i64::MAX));
        progress.execute(params![
            id, score, tile, save.moves, save.won, started_at, scored_at, played_ms, tail
        ])?;
        for (index, chunk) in chunks.iter().enumerate() {
            append.execute(params![id, save.log_start + index * LOG_CHUNK_BYTES, chunk])?;
        }
        if save.change == Change::Finish {
            sql.prepare_cached(&add_to_totals("id = ?1"))?
                .execute([id])?;
        }
    }
    Ok(())
}

pub(super) fn delete(sql: &Connection, games: &[GameId]) -> Result<()> {
    games.iter().try_for_each(|id| {
        sql.prepare_cached("DELETE FROM games WHERE id = ?1")?
            .execute([id])
            .map(drop)
    })
}

const GAME_COLUMNS: &str = "id, player, game, size, mode, day, bot, struck, status, origin, started_at, scored_at, \
                            played_ms, rules, seed, tail";

impl Store {
    pub fn game(&self, id: GameId) -> Result<Option<StoredGame>> {
        let mut select = self
            .sql
            .prepare_cached(&format!("SELECT {GAME_COLUMNS} FROM games WHERE id = ?1"))?;
        select.query_row([id], |row| self.read_game(row)).optional()
    }

    pub(super) fn held_games(&self, player: PlayerId) -> Result<Vec<StoredGame>> {
        let query =
            format!("SELECT {GAME_COLUMNS} FROM games WHERE player = ?1 AND held = 1 ORDER BY id");
        self.sql
            .prepare_cached(&query)?
            .query_map([player], |row| self.read_game(row))?
            .collect()
    }

    fn read_game(&self, row: &Row) -> Result<StoredGame> {
        if row.get::<_, u32>(13)? != RULES_VERSION {
            return Err(unreadable("version of the rules"));
        }
        let facts = Facts {
            id: row.get(0)?,
            mode: columns::mode(row, 4)?,
            league: row.get(6)?,
            struck: row.get(7)?,
            status: row.get(8)?,
            origin: row.get(9)?,
            started_at: row.get(10)?,
            scored_at: row.get(11)?,
            played_ms: row.get(12)?,
        };
        let mut log = Vec::new();
        let mut select = self
            .sql
            .prepare_cached("SELECT steps FROM chunks WHERE game = ?1 ORDER BY position")?;
        let mut chunks = select.query([facts.id])?;
        while let Some(chunk) = chunks.next()? {
            log.extend(chunk.get_ref(0)?.as_blob()?);
        }
        log.extend(row.get_ref(15)?.as_blob()?);
        let seed = row.get::<_, i64>(14)?.cast_unsigned();
        Ok(StoredGame {
            player: row.get(1)?,
            facts,
            variant: columns::variant(row, 2)?,
            seed,
            log,
        })
    }

    /// Whether this game, or one that continues it with the same seed, is still being played.
    pub fn is_in_play(&self, game: &StoredGame) -> Result<bool> {
        let query = "SELECT 1 FROM games WHERE player = ?1 AND held = 1 AND status = 'playing' AND origin = ?2";
        self.sql
            .prepare_cached(query)?
            .exists(params![game.player, game.facts.origin])
    }

    /// Every score that counts, of one player or of all.
    pub fn each_score(&self, player: Option<PlayerId>, mut visit: impl FnMut(Score)) -> Result<()> {
        let mut select = self.sql.prepare(&format!(
            "SELECT id, player, game, size, day, bot, score, tile, moves, started_at, scored_at FROM games
             WHERE mode IN ('solo', 'daily') AND NOT struck AND score > 0 AND moves > 0 {}",
            if player.is_some() { "AND player = ?1" } else { "" }
        ))?;
        let mut rows = select.query(rusqlite::params_from_iter(player))?;
        while let Some(row) = rows.next()? {
            let daily = row.get::<_, Option<i32>>(4)?.map(Day);
            visit(Score {
                game: row.get(0)?,
                player: row.get(1)?,
                variant: columns::variant(row, 2)?,
                daily: daily.is_some(),
                day: daily.unwrap_or(Day::of(row.get(9)?)),
                league: row.get(5)?,
                points: row.get(6)?,
                tile: row.get(7)?,
                moves: row.get(8)?,
                scored_at: row.get(10)?,
            });
        }
        Ok(())
    }

    /// Takes a ranked game out of the tables and the statistics. Returns its player.
    pub fn strike(&mut self, id: GameId) -> Result<Option<PlayerId>> {
        let sql = self.sql.transaction()?;
        let update = "UPDATE games SET struck = 1 WHERE id = ?1 AND mode IN ('solo', 'daily') RETURNING player";
        let player = sql.query_row(update, [id], |row| row.get(0)).optional()?;
        sql.execute("DELETE FROM totals WHERE player = ?1", [player])?;
        sql.execute(&add_to_totals("player = ?1"), [player])?;
        sql.commit()?;
        Ok(player)
    }

    pub fn stats(&self, player: PlayerId) -> Result<Vec<GameStats>> {
        let mut select = self
            .sql
            .prepare_cached("SELECT * FROM totals WHERE player = ?1 ORDER BY game, size, tile")?;
        let mut rows = select.query([player])?;
        let mut all: Vec<GameStats> = Vec::new();
        while let Some(row) = rows.next()? {
            let variant = columns::variant(row, 1)?;
            let mut stats = all
                .pop_if(|last| last.variant == variant)
                .unwrap_or(GameStats {
                    variant,
                    ..Default::default()
                });
            stats.top_tiles.push((row.get(3)?, row.get(4)?));
            stats.played += row.get::<_, u64>(4)?;
            stats.won += row.get::<_, u64>(5)?;
            stats.best = stats.best.max(row.get(6)?);
            stats.total_score += row.get::<_, u64>(7)?;
            stats.moves += row.get::<_, u64>(8)?;
            stats.played_ms += row.get::<_, u64>(9)?;
            all.push(stats);
        }
        all.sort_by_key(|stats| stats.variant);
        Ok(all)
    }
}
