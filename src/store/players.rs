//! The table `players`.

use rusqlite::{Connection, OptionalExtension, Result, named_params};

use super::chores::ERASED;
use super::columns::{GameName, selected_row, unreadable};
use super::credentials::CredentialsTable;
use super::records::{Membership, Profile};
use crate::model::ContestId;
use crate::model::PuzzleRecord;
use crate::model::{BestSplits, DailyTries, GameId, Handle, PlayerId};
use crate::name::Name;

/// A guest with fewer moves than this is kept for a day, and any other for `GUEST_DAYS`.
pub const FEW_MOVES: u32 = 20;
const GUEST_DAYS: i64 = 90;

selected_row! {
    struct PlayerRow {
        id: PlayerId,
        name: Name,
        registered_at: Option<i64>,
        settings: String,
        gags: String,
        game: GameName,
        size: u8,
        daily: Option<GameName>,
        activity: Option<Box<str>>,
        daily_tries: DailyTries,
        best_splits: BestSplits,
        last_game: Option<GameId>,
        contest: Option<ContestId>,
        first_game: Option<GameId>,
        puzzles: Option<PuzzleRecord>,
        moves: u32,
        is_person: bool,
        seen_at: i64,
    }
}

selected_row! {
    struct NameRow {
        id: PlayerId,
        name: Name,
        registered_at: Option<i64>,
    }
}

/// A guest who has been away for longer than the retention period.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct StaleGuest {
    pub id: PlayerId,
    /// They made fewer than [`FEW_MOVES`] moves, so they are erased even if they are on a
    /// leaderboard.
    pub few_moves: bool,
}

/// The result of checking one batch of players.
#[derive(Debug, Default)]
pub struct StaleGuests {
    pub guests: Vec<StaleGuest>,
    /// The last player that was checked, stale or not. `None` once there are no more.
    pub last: Option<PlayerId>,
}

/// The queries on players.
pub struct Players<'a>(pub(super) &'a Connection);

impl Players<'_> {
    pub fn profile(&self, id: PlayerId) -> Result<Option<Profile>> {
        let query = format!(
            "SELECT {} FROM players WHERE id = ?1 AND id NOT IN {ERASED}",
            PlayerRow::COLUMNS
        );
        let mut select = self.0.prepare_cached(&query)?;
        let row = select.query_row([id], PlayerRow::read).optional()?;
        row.map(|row| self.profile_from(row)).transpose()
    }

    /// The player who has registered a name, or else the most recently seen guest with that name.
    pub fn find_by_name(&self, name: Name) -> Result<Option<Profile>> {
        let mut select = self.0.prepare_cached(&format!(
            "SELECT {} FROM players WHERE name_key = ?1
             ORDER BY registered_at IS NULL, seen_at DESC LIMIT 1",
            PlayerRow::COLUMNS
        ))?;
        let row = select.query_row([name.key().as_str()], PlayerRow::read);
        row.optional()?
            .map(|row| self.profile_from(row))
            .transpose()
    }

    /// Up to `limit` players who have this name or a look-alike, in id order, starting after
    /// `after`.
    pub fn with_name(
        &self,
        name: Name,
        after: Option<PlayerId>,
        limit: usize,
    ) -> Result<Vec<PlayerId>> {
        let mut select = self.0.prepare_cached(
            "SELECT id FROM players WHERE name_key = :key AND id > coalesce(:after, -1)
             ORDER BY id LIMIT :limit",
        )?;
        let key = name.key();
        let values = named_params! { ":key": key.as_str(), ":after": after, ":limit": limit };
        select.query_map(values, |row| row.get("id"))?.collect()
    }

    /// Visits every player.
    pub fn each(&self, mut visit: impl FnMut(PlayerId, Handle)) -> Result<()> {
        let query = format!(
            "SELECT {} FROM players WHERE id NOT IN {ERASED}",
            NameRow::COLUMNS
        );
        for row in self.0.prepare(&query)?.query_map([], NameRow::read)? {
            let row = row?;
            let guest = row.registered_at.is_none();
            visit(
                row.id,
                Handle {
                    name: row.name,
                    guest,
                },
            );
        }
        Ok(())
    }

    /// Finds the stale guests among the next `limit` players after `after`, in id order. A guest
    /// who has an SSH key never becomes stale. Absence is counted in the hours for which the server
    /// has run, so that a wrong clock erases nobody.
    pub fn stale_guests(&self, after: Option<PlayerId>, limit: usize) -> Result<StaleGuests> {
        let mut select = self.0.prepare_cached(&format!(
            "SELECT id, moves < :few AS few_moves,
                 registered_at IS NULL AND (SELECT hours_run FROM server) - seen_in_hour > 24 * iif(moves < :few, 1, :days)
                 AND NOT EXISTS (SELECT 1 FROM ways_in WHERE player = id AND kind = 'key') AS stale
             FROM players WHERE id > coalesce(:after, -1) AND id NOT IN {ERASED}
             ORDER BY id LIMIT :limit"
        ))?;
        let values = named_params! {
            ":few": FEW_MOVES,
            ":after": after,
            ":days": GUEST_DAYS,
            ":limit": limit,
        };
        let mut found = StaleGuests::default();
        let mut rows = select.query(values)?;
        while let Some(row) = rows.next()? {
            let id = row.get("id")?;
            found.last = Some(id);
            if row.get("stale")? {
                let few_moves = row.get("few_moves")?;
                found.guests.push(StaleGuest { id, few_moves });
            }
        }
        Ok(found)
    }

    pub(super) fn save(&self, profile: &Profile) -> Result<()> {
        // The name is updated by a separate statement, because setting an indexed column rewrites
        // part of its index even when the value is the same.
        if !self.save_unless_renamed(profile)? {
            self.rename(profile.id, profile.name)?;
            self.save_unless_renamed(profile)?;
        }
        CredentialsTable(self.0).save(profile.id, &profile.credentials)
    }

    /// Writes a player's row, unless the stored row has a different name. Returns whether it wrote.
    fn save_unless_renamed(&self, profile: &Profile) -> Result<bool> {
        let mut upsert = self.0.prepare_cached(
            "INSERT INTO players (id, name, name_key, registered_at, settings, gags, game, size,
                 daily, activity, daily_tries, best_splits, last_game, moves, is_person, seen_at,
                 contest, first_game, puzzles, seen_in_hour)
             VALUES (:id, :name, :name_key, :registered_at, :settings, :gags, :game, :size,
                 :daily, :activity, :daily_tries, :best_splits, :last_game, :moves, :is_person, :seen_at,
                 :contest, :first_game, :puzzles, (SELECT hours_run FROM server))
             ON CONFLICT (id) DO UPDATE SET registered_at = :registered_at, settings = :settings,
                 gags = :gags, game = :game, size = :size, daily = :daily, activity = :activity,
                 daily_tries = :daily_tries, best_splits = :best_splits,
                 last_game = :last_game, moves = :moves, is_person = :is_person, seen_at = :seen_at,
                 contest = :contest, first_game = :first_game, puzzles = :puzzles, seen_in_hour = excluded.seen_in_hour
             WHERE name = :name",
        )?;
        let key = profile.name.key();
        let registered_at = match profile.membership {
            Membership::Guest => None,
            Membership::Registered { at } => Some(at),
        };
        let rows = upsert.execute(named_params! {
            ":id": profile.id,
            ":name": profile.name,
            ":name_key": key.as_str(),
            ":registered_at": registered_at,
            ":settings": serde_json::json!(profile.settings).to_string(),
            ":gags": serde_json::json!(profile.gags).to_string(),
            ":game": profile.variant.name(),
            ":size": profile.variant.size(),
            ":daily": profile.daily.map(|game| game.name()),
            ":activity": profile.activity,
            ":daily_tries": profile.daily_tries,
            ":best_splits": profile.best_splits,
            ":last_game": profile.last_game,
            ":contest": profile.contest,
            ":first_game": profile.first_game,
            ":puzzles": profile.puzzles.as_deref(),
            ":moves": profile.moves,
            ":is_person": profile.is_person,
            ":seen_at": profile.seen_at,
        })?;
        Ok(rows > 0)
    }

    fn rename(&self, id: PlayerId, name: Name) -> Result<()> {
        let query = "UPDATE players SET name = :name, name_key = :name_key WHERE id = :id";
        let key = name.key();
        let values = named_params! { ":id": id, ":name": name, ":name_key": key.as_str() };
        self.0.prepare_cached(query)?.execute(values)?;
        Ok(())
    }

    /// Overwrites a player's personal data, and deletes their credentials. The row stays for as
    /// long as their games refer to it.
    pub(super) fn erase_personal_data(&self, id: PlayerId) -> Result<()> {
        let mut update = self.0.prepare_cached(
            "UPDATE players SET name = '', name_key = '', registered_at = NULL, settings = '{}',
                 gags = '[]', last_game = NULL, moves = 0, seen_at = 0, daily_tries = '[]',
                 best_splits = '[]', activity = NULL, is_person = 0, contest = NULL, first_game = NULL, puzzles = NULL
             WHERE id = ?1",
        )?;
        update.execute([id])?;
        CredentialsTable(self.0).delete(id)
    }

    /// Deletes a player, and every row that still refers to them.
    pub(super) fn delete(&self, id: PlayerId) -> Result<()> {
        let mut delete = self.0.prepare_cached("DELETE FROM players WHERE id = ?1")?;
        delete.execute([id])?;
        Ok(())
    }

    fn profile_from(&self, row: PlayerRow) -> Result<Profile> {
        Ok(Profile {
            id: row.id,
            name: row.name,
            membership: row
                .registered_at
                .map_or(Membership::Guest, |at| Membership::Registered { at }),
            credentials: CredentialsTable(self.0).of(row.id)?,
            settings: serde_json::from_str(&row.settings).map_err(|_| unreadable("setting"))?,
            gags: serde_json::from_str(&row.gags).map_err(|_| unreadable("list of gags"))?,
            variant: row.game.sized(row.size)?,
            daily: row.daily.map(|game| game.at_default_size()),
            activity: row.activity,
            daily_tries: row.daily_tries,
            best_splits: row.best_splits,
            last_game: row.last_game,
            contest: row.contest,
            first_game: row.first_game,
            puzzles: row.puzzles.map(Box::new),
            moves: row.moves,
            is_person: row.is_person,
            seen_at: row.seen_at,
        })
    }
}
