//! The table `chores`: long work that has been promised and is not finished.

use rusqlite::{Connection, OptionalExtension, Result, named_params};

use super::records::{Chore, ChoreKind};
use crate::model::{GameId, PlayerId};

/// The ids of those who are erased but still have rows, for use after `NOT IN`.
pub const ERASED: &str = "(SELECT player FROM chores WHERE kind = 'erase')";

/// The statements about chores.
pub struct Chores<'a>(pub(super) &'a Connection);

impl Chores<'_> {
    /// Up to `limit` of them.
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

    /// `None` if there is no such chore, and else the last game that it has read, if any.
    pub(super) fn progress(&self, chore: Chore) -> Result<Option<Option<GameId>>> {
        let query = "SELECT after FROM chores WHERE player = :player AND kind = :kind";
        let values = named_params! { ":player": chore.player, ":kind": chore.kind };
        let mut select = self.0.prepare_cached(query)?;
        select.query_row(values, |row| row.get("after")).optional()
    }

    /// Has a chore done from after this game, or from the beginning. A player who has no row needs
    /// none.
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
