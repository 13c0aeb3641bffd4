//! The tables `games` and `chunks`.

use rusqlite::{Connection, OptionalExtension, Params, Result, named_params};

use super::chores::ERASED;
use super::columns::{GameName, mode_of, selected_row, unreadable};
use super::records::{GameInfo, GameSave, SaveKind, Score, Status, StoredGame};
use crate::clock::Day;
use crate::game::{Board, RULES_VERSION, Tile, Variant};
use crate::model::ContestId;
use crate::model::{GameId, League, PlayerId, SplitTimes};

/// A game's steps are stored in chunks of this size. A full chunk is written once and only the tail
/// is rewritten, so a save costs the same however long the game is.
pub const LOG_CHUNK_BYTES: usize = 128;

/// About how much of the file a game takes whose log has this length. That counts its rows, their
/// index entries, and the room that SQLite leaves free between them.
pub fn size_of_game(log_length: u32) -> u32 {
    const GAME_BYTES: u32 = 400;
    const CHUNK_BYTES: u32 = 200;
    u32::from(log_length > 0) * GAME_BYTES + log_length / LOG_CHUNK_BYTES as u32 * CHUNK_BYTES
}

selected_row! {
    struct GameRow {
        id: GameId,
        player: PlayerId,
        game: GameName,
        size: u8,
        mode: String,
        contest: Option<ContestId>,
        number: Option<u16>,
        day: Option<Day>,
        bot: League,
        struck: bool,
        status: Status,
        origin: GameId,
        started_at: i64,
        scored_at: i64,
        played_ms: u32,
        rules: u32,
        seed: i64,
        opening: Option<Vec<u8>>,
        tail: Vec<u8>,
        splits: SplitTimes,
    }
}

selected_row! {
    struct ScoreRow {
        id: GameId,
        player: PlayerId,
        game: GameName,
        size: u8,
        day: Option<Day>,
        bot: League,
        score: u64,
        tile: u32,
        moves: u32,
        started_at: i64,
        scored_at: i64,
    }
}

/// A range of one player's games that are adjacent in the index `games_by_player`.
#[derive(Clone, Copy, Debug)]
pub struct GameRange {
    pub player: PlayerId,
    pub held: bool,
    /// The bounds of the range. `None` leaves that end open.
    pub after: Option<GameId>,
    pub last: Option<GameId>,
}

impl GameRange {
    /// The SQL condition that selects the range. Its parameters come from `values`.
    pub const CONDITION: &str = "player = ?1 AND held = ?2
        AND id > coalesce(?3, -1) AND id <= coalesce(?4, 9223372036854775807)";

    pub fn current_games_of(player: PlayerId) -> Self {
        Self {
            player,
            held: true,
            after: None,
            last: None,
        }
    }

    pub fn values(self) -> impl Params {
        (self.player, self.held, self.after, self.last)
    }
}

/// The queries on games.
pub struct Games<'a>(pub(super) &'a Connection);

impl Games<'_> {
    pub fn get(&self, id: GameId) -> Result<Option<StoredGame>> {
        let row = self.row(id)?;
        row.map(|row| self.game_from(row)).transpose()
    }

    /// A player's current games, which are loaded with the player, oldest first.
    pub(super) fn current_games_of(&self, player: PlayerId) -> Result<Vec<GameId>> {
        let query = "SELECT id FROM games WHERE player = ?1 AND held = 1 ORDER BY id";
        let mut select = self.0.prepare_cached(query)?;
        select.query_map([player], |row| row.get("id"))?.collect()
    }

    /// The range of a player's next `count` past games after `after`, in id order. Past games are
    /// those that are no longer current. The range is open-ended if fewer are left.
    pub(super) fn next_past_games(
        &self,
        player: PlayerId,
        after: Option<GameId>,
        count: usize,
    ) -> Result<GameRange> {
        let mut select = self.0.prepare_cached(
            "SELECT id FROM games WHERE player = :player AND held = 0 AND id > coalesce(:after, -1)
             ORDER BY id LIMIT 1 OFFSET :count - 1",
        )?;
        let values = named_params! { ":player": player, ":after": after, ":count": count };
        Ok(GameRange {
            player,
            held: false,
            after,
            last: select.query_row(values, |row| row.get("id")).optional()?,
        })
    }

    /// A game's player and details, without reading its steps.
    pub fn info(&self, id: GameId) -> Result<Option<(PlayerId, GameInfo)>> {
        let row = self.row(id)?;
        row.map(|row| Ok((row.player, info_of(&row)?))).transpose()
    }

    /// Whether the player is still playing a game with the seed of `origin`.
    pub fn is_in_play(&self, player: PlayerId, origin: GameId) -> Result<bool> {
        let mut select = self.0.prepare_cached(
            "SELECT 1 FROM games
             WHERE player = :player AND held = 1 AND status = 'playing' AND origin = :origin",
        )?;
        select.exists(named_params! { ":player": player, ":origin": origin })
    }

    /// Visits every score that counts.
    pub fn each_score(&self, visit: impl FnMut(Score)) -> Result<()> {
        self.each_score_where(&format!("player NOT IN {ERASED}"), [], visit)
    }

    /// Visits the scores that count among some of a player's games.
    pub(super) fn each_score_in(&self, range: GameRange, visit: impl FnMut(Score)) -> Result<()> {
        self.each_score_where(GameRange::CONDITION, range.values(), visit)
    }

    pub(super) fn save(&self, save: &GameSave) -> Result<()> {
        let (chunks, tail) = save.game.log.as_chunks::<LOG_CHUNK_BYTES>();
        match save.kind {
            SaveKind::Progress => self.save_progress(save, tail)?,
            _ => self.save_row(save, tail)?,
        }
        for (index, chunk) in chunks.iter().enumerate() {
            let mut append = self.0.prepare_cached(
                "INSERT OR REPLACE INTO chunks (game, position, steps)
                 VALUES (:game, :position, :steps)",
            )?;
            append.execute(named_params! {
                ":game": save.game.info.id, ":position": save.log_start + index * LOG_CHUNK_BYTES,
                ":steps": chunk,
            })?;
        }
        Ok(())
    }

    /// Deletes a game and its chunks.
    pub(super) fn delete(&self, id: GameId) -> Result<()> {
        let mut delete = self.0.prepare_cached("DELETE FROM games WHERE id = ?1")?;
        delete.execute([id])?;
        Ok(())
    }

    /// Deletes one of a player's games, with its chunks. Returns false if they have none.
    pub(super) fn delete_one_of(&self, player: PlayerId) -> Result<bool> {
        let mut delete = self.0.prepare_cached(
            "DELETE FROM games WHERE id = (SELECT id FROM games WHERE player = ?1 LIMIT 1)",
        )?;
        Ok(delete.execute([player])? > 0)
    }

    pub(super) fn set_aside(&self, id: GameId) -> Result<()> {
        let update =
            "UPDATE games SET held = 0, status = iif(status = 'playing', 'damaged', status)
                      WHERE id = ?1";
        self.0.execute(update, [id])?;
        Ok(())
    }

    /// The player of a ranked game.
    pub(super) fn ranked_player(&self, id: GameId) -> Result<Option<PlayerId>> {
        let query = format!(
            "SELECT player FROM games
             WHERE id = ?1 AND mode IN ('solo', 'daily') AND player NOT IN {ERASED}"
        );
        let player = self.0.query_row(&query, [id], |row| row.get("player"));
        player.optional()
    }

    pub(super) fn mark_struck(&self, id: GameId) -> Result<()> {
        let update = "UPDATE games SET struck = 1 WHERE id = ?1";
        self.0.execute(update, [id])?;
        Ok(())
    }

    /// Writes the columns that moves change. This is the most common save, so it binds its values by
    /// position: binding them by name would take a tenth of its time.
    fn save_progress(&self, save: &GameSave, tail: &[u8]) -> Result<()> {
        let info = &save.game.info;
        let mut update = self.0.prepare_cached(
            "UPDATE games SET score = ?2, tile = ?3, moves = ?4, won = ?5, started_at = ?6,
                 scored_at = ?7, played_ms = ?8, tail = ?9, splits = ?10
             WHERE id = ?1",
        )?;
        update.execute((
            info.id,
            capped(save.score),
            capped(save.tile),
            save.moves,
            save.won,
            info.started_at,
            info.scored_at,
            info.played_ms,
            tail,
            &save.game.splits,
        ))?;
        Ok(())
    }

    /// Writes the whole row, and deletes the chunks that an undo may have invalidated.
    fn save_row(&self, save: &GameSave, tail: &[u8]) -> Result<()> {
        let game = &save.game;
        let mut upsert = self.0.prepare_cached(
            "INSERT INTO games (id, player, game, size, mode, day, bot, struck, status, held, origin,
                 contest, number, rules, seed, opening, score, tile, moves, won, started_at, scored_at, played_ms, tail, splits)
             VALUES (:id, :player, :game, :size, :mode, :day, :bot, :struck, :status, :held, :origin,
                 :contest, :number, :rules, :seed, :opening, :score, :tile, :moves, :won, :started_at, :scored_at,
                 :played_ms, :tail, :splits)
             ON CONFLICT (id) DO UPDATE SET bot = :bot, status = :status, held = :held, score = :score, tile = :tile,
                 moves = :moves, won = :won, started_at = :started_at, scored_at = :scored_at, played_ms = :played_ms,
                 tail = :tail, splits = :splits",
        )?;
        upsert.execute(named_params! {
            ":id": game.info.id,
            ":player": game.player,
            ":game": game.variant.name(),
            ":size": game.variant.size(),
            ":mode": game.info.mode.word(),
            ":day": game.info.mode.day(),
            ":contest": game.info.mode.contest(),
            ":number": game.info.mode.number_in_contest(),
            ":bot": game.info.league,
            ":struck": game.info.struck,
            ":status": game.info.status,
            ":held": save.held,
            ":origin": game.info.origin,
            ":rules": RULES_VERSION,
            ":seed": game.seed.cast_signed(),
            ":opening": game.opening.as_ref().map(Board::tiles),
            ":score": capped(save.score),
            ":tile": capped(save.tile),
            ":moves": save.moves,
            ":won": save.won,
            ":started_at": game.info.started_at,
            ":scored_at": game.info.scored_at,
            ":played_ms": game.info.played_ms,
            ":tail": tail,
            ":splits": game.splits,
        })?;
        let query = "DELETE FROM chunks WHERE game = :game AND position >= :start";
        let mut truncate = self.0.prepare_cached(query)?;
        truncate.execute(named_params! { ":game": game.info.id, ":start": save.log_start })?;
        Ok(())
    }

    fn row(&self, id: GameId) -> Result<Option<GameRow>> {
        let query = format!(
            "SELECT {} FROM games WHERE id = ?1 AND player NOT IN {ERASED}",
            GameRow::COLUMNS
        );
        let mut select = self.0.prepare_cached(&query)?;
        select.query_row([id], GameRow::read).optional()
    }

    fn game_from(&self, row: GameRow) -> Result<StoredGame> {
        if row.rules != RULES_VERSION {
            return Err(unreadable("version of the rules"));
        }
        let info = info_of(&row)?;
        let mut log = self.chunks_of(row.id)?;
        log.extend(row.tail);
        let variant = row.game.sized(row.size)?;
        let opening = row.opening.map(|tiles| opening_of(variant, &tiles));
        Ok(StoredGame {
            player: row.player,
            info,
            variant,
            opening: opening.transpose()?,
            seed: row.seed.cast_unsigned(),
            log,
            splits: row.splits,
        })
    }

    /// A game's chunks, joined.
    fn chunks_of(&self, game: GameId) -> Result<Vec<u8>> {
        let query = "SELECT steps FROM chunks WHERE game = ?1 ORDER BY position";
        let mut select = self.0.prepare_cached(query)?;
        let mut rows = select.query([game])?;
        let mut steps = Vec::new();
        while let Some(row) = rows.next()? {
            steps.extend(row.get_ref("steps")?.as_blob()?);
        }
        Ok(steps)
    }

    fn each_score_where(
        &self,
        condition: &str,
        values: impl Params,
        mut visit: impl FnMut(Score),
    ) -> Result<()> {
        let mut select = self.0.prepare_cached(&format!(
            "SELECT {} FROM games
             WHERE {condition} AND mode IN ('solo', 'daily') AND NOT struck
                 AND score > 0 AND moves > 0",
            ScoreRow::COLUMNS
        ))?;
        for row in select.query_map(values, ScoreRow::read)? {
            let row = row?;
            visit(Score {
                game: row.id,
                player: row.player,
                variant: row.game.sized(row.size)?,
                daily: row.day.is_some(),
                day: row.day.unwrap_or(Day::of(row.started_at)),
                league: row.bot,
                points: row.score,
                tile: row.tile,
                moves: row.moves,
                scored_at: row.scored_at,
            });
        }
        Ok(())
    }
}

/// SQLite's integers are signed, and an edited board can score more than they hold.
fn capped(number: u64) -> i64 {
    i64::try_from(number).unwrap_or(i64::MAX)
}

fn opening_of(variant: Variant, tiles: &[Tile]) -> Result<Board> {
    let mut board = Board::empty(variant.size());
    if tiles.len() != board.tiles().len() || tiles.iter().any(|&it| it > variant.about().largest) {
        return Err(unreadable("opening"));
    }
    board.tiles_mut().copy_from_slice(tiles);
    Ok(board)
}

fn info_of(row: &GameRow) -> Result<GameInfo> {
    Ok(GameInfo {
        id: row.id,
        origin: row.origin,
        mode: mode_of(&row.mode, row.day, row.contest, row.number)?,
        league: row.bot,
        status: row.status,
        struck: row.struck,
        started_at: row.started_at,
        scored_at: row.scored_at,
        played_ms: row.played_ms,
    })
}
