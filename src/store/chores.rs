//! The table `chores`. A chore is a long background job on one player's rows, which is done in
//! slices and survives a restart.

use rusqlite::{Connection, OptionalExtension, Result, named_params};

use super::records::{Chore, ChoreKind};
use crate::model::{GameId, PlayerId};

/// A subquery for use after `NOT IN`: the ids of erased players whose rows are not all deleted yet.
pub const ERASED: &str = "(SELECT player FROM chores WHERE kind = 'erase')";

/// The queries on chores.
pub struct Chores<'a>(pub(super) &'a Connection);

impl Chores<'_> {
    /// Returns up to `limit` chores.
    pub fn list(&self, limit: usize) -> Result<Vec<Chore>> {
        let query = "SELECT kind, player FROM chores LIMIT ?1";
        let mut select = self.0.prepare_cached(query)?;
        let chores = select.query_map([limit], |row| {
            Ok(Chore {
                kind: row.get("kind")?,
                player: row.get("player")?,
            })
        })?;
        chores.collect()
    }

    pub fn contains(&self, chore: Chore) -> Result<bool> {
        Ok(self.progress(chore)?.is_some())
    }

    /// Returns `None` if there is no such chore. Otherwise the inner value is the last game that it
    /// has read, if any.
    pub(super) fn progress(&self, chore: Chore) -> Result<Option<Option<GameId>>> {
        let query = "SELECT after FROM chores WHERE player = :player AND kind = :kind";
        let values = named_params! { ":player": chore.player, ":kind": chore.kind };
        let mut select = self.0.prepare_cached(query)?;
        select.query_row(values, |row| row.get("after")).optional()
    }

    /// Schedules a chore to continue after the game `after`, or to start from the beginning. It
    /// does nothing for a player who has no row.
    pub(super) fn set(
        &self,
        kind: ChoreKind,
        player: PlayerId,
        after: Option<GameId>,
    ) -> Result<()> {
        let mut insert = self.0.prepare_cached(
            "INSERT OR REPLACE INTO chores (kind, player, after)
             SELECT :kind, id, :after FROM players WHERE id = :player",
        )?;
        insert.execute(named_params! { ":kind": kind, ":player": player, ":after": after })?;
        Ok(())
    }

    pub(super) fn remove(&self, kind: ChoreKind, player: PlayerId) -> Result<()> {
        let query = "DELETE FROM chores WHERE player = :player AND kind = :kind";
        let mut delete = self.0.prepare_cached(query)?;
        delete.execute(named_params! { ":player": player, ":kind": kind })?;
        Ok(())
    }
}
