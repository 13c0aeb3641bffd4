//! Players: saving, finding, loading and erasing them.

use rusqlite::{Connection, OptionalExtension, Row, params};

use super::columns::{self, unreadable};
use super::{Profile, Result, Store, StoredPlayer};
use crate::clock::DAY_MS;
use crate::model::{Handle, PlayerId};
use crate::name::Name;
use crate::secret::{CodeHash, Credential};

/// A guest with fewer moves than this is kept for a day, and any other for `GUEST_DAYS`.
pub const FEW_MOVES: u32 = 20;
const GUEST_DAYS: i64 = 90;

pub(super) fn save(sql: &Connection, profiles: &[Profile]) -> Result<()> {
    let mut upsert = sql.prepare_cached(
        "INSERT INTO players VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7, ?8, ?9, ?10, ?11, ?12, ?13)
         ON CONFLICT (id) DO UPDATE SET password = ?5, settings = ?6, gags = ?7, game = ?8, size = ?9,
             in_daily = ?10, last_game = ?11, moves = ?12, seen_at = ?13",
    )?;
    // Apart, because setting an indexed column rewrites its index's page even when the value is the same.
    let mut rekey = sql.prepare_cached(
        "UPDATE players SET name = ?2, name_key = ?3, code_hash = ?4 WHERE id = ?1 AND (name, code_hash) IS NOT (?2, ?4)",
    )?;
    for profile in profiles {
        let (code_hash, password) = match &profile.credential {
            Credential::Guest(hash) => (Some(hash), None),
            Credential::Registered(phc) => (None, Some(&**phc)),
        };
        let gags: Vec<u64> = profile.gags.iter().map(|id| id.0).collect();
        upsert.execute(params![
            profile.id,
            profile.name,
            profile.name.key().as_str(),
            code_hash,
            password,
            serde_json::json!(profile.settings).to_string(),
            serde_json::json!(gags).to_string(),
            profile.variant.name(),
            profile.variant.size(),
            profile.in_daily,
            profile.last_game,
            profile.moves,
            profile.seen_at,
        ])?;
        rekey.execute(params![
            profile.id,
            profile.name,
            profile.name.key().as_str(),
            code_hash
        ])?;
    }
    Ok(())
}

/// Their games, statistics and ratings go with them.
pub(super) fn delete(sql: &Connection, players: &[PlayerId]) -> Result<()> {
    players.iter().try_for_each(|id| {
        sql.prepare_cached("DELETE FROM players WHERE id = ?1")?
            .execute([id])
            .map(drop)
    })
}

fn read_profile(row: &Row) -> Result<Profile> {
    let credential = match row.get::<_, Option<Box<str>>>(4)? {
        Some(phc) => Credential::Registered(phc),
        None => Credential::Guest(row.get(3)?),
    };
    let gags: Vec<u64> =
        serde_json::from_str(row.get_ref(6)?.as_str()?).map_err(|_| unreadable("list of gags"))?;
    Ok(Profile {
        id: row.get(0)?,
        name: row.get(1)?,
        credential,
        settings: serde_json::from_str(row.get_ref(5)?.as_str()?)
            .map_err(|_| unreadable("setting"))?,
        gags: gags.into_iter().map(PlayerId).collect(),
        variant: columns::variant(row, 7)?,
        in_daily: row.get(9)?,
        last_game: row.get(10)?,
        moves: row.get(11)?,
        seen_at: row.get(12)?,
    })
}

impl Store {
    pub fn profile(&self, id: PlayerId) -> Result<Option<Profile>> {
        self.sql
            .prepare_cached("SELECT * FROM players WHERE id = ?1")?
            .query_row([id], read_profile)
            .optional()
    }

    pub fn player(&self, id: PlayerId) -> Result<Option<StoredPlayer>> {
        let Some(profile) = self.profile(id)? else {
            return Ok(None);
        };
        Ok(Some(StoredPlayer {
            profile,
            ratings: self.ratings_of(id)?,
            games: self.held_games(id)?,
        }))
    }

    pub fn guest_with_code(&self, hash: CodeHash) -> Result<Option<PlayerId>> {
        let mut select = self
            .sql
            .prepare_cached("SELECT id FROM players WHERE code_hash = ?1")?;
        select.query_row([hash], |row| row.get(0)).optional()
    }

    /// Up to `limit` of those who bear a name: its owner first, then the guests, last seen first.
    pub fn bearers(&self, name: Name, limit: usize) -> Result<Vec<Profile>> {
        let mut select = self.sql.prepare_cached(
            "SELECT * FROM players WHERE name_key = ?1 ORDER BY password IS NULL, seen_at DESC LIMIT ?2",
        )?;
        select
            .query_map(params![name.key().as_str(), limit], read_profile)?
            .collect()
    }

    pub fn each_player(&self, mut visit: impl FnMut(PlayerId, Handle)) -> Result<()> {
        let mut select = self
            .sql
            .prepare("SELECT id, name, password IS NULL FROM players")?;
        let mut rows = select.query([])?;
        while let Some(row) = rows.next()? {
            visit(
                row.get(0)?,
                Handle {
                    name: row.get(1)?,
                    guest: row.get(2)?,
                },
            );
        }
        Ok(())
    }

    /// Up to `limit` guests with ids above `after` whose time is up, and whether each made only a few moves.
    pub fn stale_guests(
        &self,
        now_ms: i64,
        after: PlayerId,
        limit: usize,
    ) -> Result<Vec<(PlayerId, bool)>> {
        let mut select = self.sql.prepare_cached(
            "SELECT id, moves < ?1 FROM players
             WHERE id > ?2 AND password IS NULL AND seen_at < iif(moves < ?1, ?3, ?4) ORDER BY id LIMIT ?5",
        )?;
        let values = params![
            FEW_MOVES,
            after,
            now_ms - DAY_MS,
            now_ms - GUEST_DAYS * DAY_MS,
            limit
        ];
        select
            .query_map(values, |row| Ok((row.get(0)?, row.get(1)?)))?
            .collect()
    }
}
