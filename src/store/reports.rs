//! The table `reports`: what players have reported to the operator.

use rusqlite::{Connection, Result, named_params};

use super::columns::unreadable;
use crate::model::{AbuseReport, PlayerId};

/// Beyond this many, the oldest is deleted, beginning with those that have no lines.
const MAX_REPORTS: u32 = 1000;

/// Newest first.
pub fn all(sql: &Connection) -> Result<Vec<AbuseReport>> {
    let mut select = sql.prepare("SELECT * FROM reports ORDER BY id DESC")?;
    let reports = select.query_map([], |row| {
        let lines: String = row.get("lines")?;
        Ok(AbuseReport {
            made_at: row.get("made_at")?,
            reporter: row.get("reporter")?,
            reporter_name: row.get("reporter_name")?,
            player: row.get("player")?,
            name: row.get("name")?,
            network: row.get("network")?,
            comment: row.get("comment")?,
            lines: serde_json::from_str(&lines).map_err(|_| unreadable("list of lines"))?,
        })
    })?;
    reports.collect()
}

/// It replaces an earlier report by the same player with the same lines.
pub fn add(sql: &Connection, report: &AbuseReport) -> Result<()> {
    let lines = serde_json::json!(report.lines).to_string();
    sql.execute(
        "DELETE FROM reports WHERE reporter = ?1 AND player = ?2 AND lines = ?3",
        (report.reporter, report.player, &lines),
    )?;
    sql.execute(
        "INSERT INTO reports (made_at, reporter, reporter_name, player, name, network, comment, lines)
         VALUES (:made_at, :reporter, :reporter_name, :player, :name, :network, :comment, :lines)",
        named_params! {
            ":made_at": report.made_at,
            ":reporter": report.reporter,
            ":reporter_name": report.reporter_name,
            ":player": report.player,
            ":name": report.name,
            ":network": report.network,
            ":comment": report.comment,
            ":lines": lines,
        },
    )?;
    sql.execute(
        "DELETE FROM reports WHERE id IN
             (SELECT id FROM reports ORDER BY lines != '[]' DESC, id DESC LIMIT -1 OFFSET ?1)",
        [MAX_REPORTS],
    )?;
    Ok(())
}

pub fn delete_made_by(sql: &Connection, reporter: PlayerId) -> Result<()> {
    sql.execute("DELETE FROM reports WHERE reporter = ?1", [reporter])?;
    Ok(())
}

/// Deletes every report, and returns them, newest first.
pub fn take_all(sql: &Connection) -> Result<Vec<AbuseReport>> {
    let reports = all(sql)?;
    sql.execute("DELETE FROM reports", [])?;
    Ok(reports)
}
