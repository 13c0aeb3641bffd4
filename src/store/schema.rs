//! The schema's version, and the steps from each version to the next.

use rusqlite::Connection;

use super::Result;

/// Entry N takes the store from version N to N + 1. A released entry never changes.
pub const MIGRATIONS: &[&str] = &[include_str!("migrations/1.sql")];
/// `tile` in ASCII. It tells a tilehall store from any other SQLite file.
pub const APPLICATION_ID: u32 = 0x7469_6c65;

pub fn version(sql: &Connection) -> Result<usize> {
    sql.pragma_query_value(None, "user_version", |row| row.get(0))
}

/// A table or index that the store's version should have, and it lacks.
pub fn missing(sql: &Connection) -> Result<Option<String>> {
    let names = |sql: &Connection| -> Result<Vec<String>> {
        sql.prepare("SELECT name FROM sqlite_schema")?
            .query_map([], |row| row.get(0))?
            .collect()
    };
    let (present, mut model) = (names(sql)?, Connection::open_in_memory()?);
    migrate(
        &mut model,
        MIGRATIONS.get(..version(sql)?).unwrap_or(MIGRATIONS),
    )?;
    Ok(names(&model)?
        .into_iter()
        .find(|name| !present.contains(name)))
}

/// All steps run in one transaction, so a failure leaves the old version whole.
pub fn migrate(sql: &mut Connection, migrations: &[&str]) -> Result<()> {
    let pending = migrations.get(version(sql)?..).unwrap_or_default();
    if pending.is_empty() {
        return Ok(());
    }
    let sql = sql.transaction()?;
    pending
        .iter()
        .try_for_each(|step| sql.execute_batch(step))?;
    sql.pragma_update(None, "application_id", APPLICATION_ID)?;
    sql.pragma_update(None, "user_version", migrations.len())?;
    sql.commit()
}
