//! The table `sanctions`: bans and mutes.

use rusqlite::{Connection, Result, named_params};

use super::records::Sanction;

pub fn all(sql: &Connection) -> Result<Vec<Sanction>> {
    let mut select =
        sql.prepare("SELECT kind, target, player, network, given_at, until FROM sanctions")?;
    let sanctions = select.query_map([], |row| {
        Ok(Sanction {
            kind: row.get("kind")?,
            target: row.get("target")?,
            player: row.get("player")?,
            network: row.get("network")?,
            given_at: row.get("given_at")?,
            until: row.get("until")?,
        })
    })?;
    sanctions.collect()
}

/// The list is short and only an operator changes it, so it is written whole.
pub fn replace(sql: &Connection, sanctions: &[Sanction]) -> Result<()> {
    sql.execute("DELETE FROM sanctions", [])?;
    let mut insert = sql.prepare(
        "INSERT INTO sanctions (kind, target, player, network, given_at, until)
         VALUES (:kind, :target, :player, :network, :given_at, :until)",
    )?;
    for sanction in sanctions {
        insert.execute(named_params! {
            ":kind": sanction.kind,
            ":target": sanction.target,
            ":player": sanction.player,
            ":network": sanction.network,
            ":given_at": sanction.given_at,
            ":until": sanction.until,
        })?;
    }
    Ok(())
}
