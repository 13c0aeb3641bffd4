//! Bans and mutes.

use rusqlite::params;

use super::{Result, Sanction, Store};

impl Store {
    pub fn sanctions(&self) -> Result<Vec<Sanction>> {
        let mut select = self
            .sql
            .prepare("SELECT kind, target, player, network, until FROM sanctions")?;
        let read = |row: &rusqlite::Row| {
            Ok(Sanction {
                kind: row.get(0)?,
                target: row.get(1)?,
                player: row.get(2)?,
                network: row.get(3)?,
                until: row.get(4)?,
            })
        };
        select.query_map([], read)?.collect()
    }

    /// The list is short and only an operator changes it, so it is written whole.
    pub fn replace_sanctions(&mut self, sanctions: &[Sanction]) -> Result<()> {
        let sql = self.sql.transaction()?;
        sql.execute("DELETE FROM sanctions", [])?;
        for Sanction {
            kind,
            target,
            player,
            network,
            until,
        } in sanctions
        {
            sql.prepare_cached("INSERT INTO sanctions VALUES (?1, ?2, ?3, ?4, ?5)")?
                .execute(params![kind, target, player, network, until])?;
        }
        sql.commit()
    }
}
