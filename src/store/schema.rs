//! The schema's version, and the migrations from each version to the next.

use rusqlite::{Connection, Result};

use super::snapshot::Snapshot;

/// Entry N takes the store from version N to N + 1. A released entry never changes.
pub const MIGRATIONS: &[&str] = &[
    include_str!("migrations/1.sql"),
    include_str!("migrations/2.sql"),
    include_str!("migrations/3.sql"),
    include_str!("migrations/4.sql"),
    include_str!("migrations/5.sql"),
    include_str!("migrations/6.sql"),
    include_str!("migrations/7.sql"),
    include_str!("migrations/8.sql"),
];
/// `tile` in ASCII. It tells a tilehall store from any other SQLite file.
pub const APPLICATION_ID: u32 = 0x7469_6c65;

pub fn version(sql: &Connection) -> Result<usize> {
    sql.pragma_query_value(None, "user_version", |row| row.get("user_version"))
}

/// The name of a table or index that the store should have at its version but lacks, if there is
/// one.
pub fn missing(sql: &Connection) -> Result<Option<String>> {
    let applied = MIGRATIONS.get(..version(sql)?).unwrap_or(MIGRATIONS);
    let mut model = Connection::open_in_memory()?;
    migrate(&mut model, applied, |_| Ok(()))?;
    let present = names(sql)?;
    let mut expected = names(&model)?.into_iter();
    Ok(expected.find(|name| !present.contains(name)))
}

/// The names of all tables and indexes.
pub fn names(sql: &Connection) -> Result<Vec<String>> {
    let mut select = sql.prepare("SELECT name FROM sqlite_schema")?;
    select.query_map([], |row| row.get("name"))?.collect()
}

/// Replaces the secrets that the migrations from version `from` have made. SQLite makes them from
/// the time if it cannot open `/dev/urandom`.
pub fn replace_new_secrets(sql: &Connection, from: usize, secrets: [[u8; 32]; 2]) -> Result<()> {
    for ((column, first_version), secret) in
        [("daily_key", 1), ("host_key", 4)].into_iter().zip(secrets)
    {
        if from < first_version {
            sql.execute(&format!("UPDATE server SET {column} = ?1"), [secret])?;
        }
    }
    Ok(())
}

/// Runs the pending migrations and then `load`, all in one transaction. A store that fails to
/// migrate, or to load afterwards, stays intact at its old version.
pub fn migrate<T>(
    sql: &mut Connection,
    migrations: &[&str],
    load: impl FnOnce(Snapshot) -> Result<T>,
) -> Result<T> {
    let from = version(sql)?;
    let pending = migrations.get(from..).unwrap_or_default();
    let transaction = sql.transaction()?;
    // Creating a new store takes only a moment, so it is not logged as an upgrade.
    let is_upgrade = from > 0 && !pending.is_empty();
    for (step, next) in pending.iter().zip(from + 1..) {
        if is_upgrade {
            tracing::info!(
                "upgrading the store from version {from}: making version {next} of {}",
                migrations.len()
            );
        }
        transaction.execute_batch(step)?;
    }
    if !pending.is_empty() {
        transaction.pragma_update(None, "application_id", APPLICATION_ID)?;
        transaction.pragma_update(None, "user_version", migrations.len())?;
    }
    let loaded = load(Snapshot(&transaction))?;
    transaction.commit()?;
    if is_upgrade {
        tracing::info!("the store is upgraded");
    }
    Ok(loaded)
}
