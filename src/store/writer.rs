//! The connection that writes.

use std::fs::File;
use std::path::PathBuf;
use std::time::Duration;

use rusqlite::{Connection, Result, named_params};

use super::reader::Reader;
use super::records::{Batch, Sanction, SaveKind};
use super::sanctions;
use super::snapshot::Snapshot;
use crate::model::{GameId, PlayerId};

/// How long a write waits for another connection to let go of the store.
const LONGEST_WAIT: Duration = Duration::from_millis(250);

/// The store's one writing connection. Each method that writes is one transaction: all of it is
/// written or none, so one that has failed can be tried again as it is.
pub struct Store {
    pub(super) sql: Connection,
    /// An absolute path, or the URI of a store in memory.
    location: PathBuf,
    /// The data folder, locked against a second server for as long as this is open.
    _folder_lock: Option<File>,
}

impl Store {
    pub(super) fn connect(location: PathBuf, folder_lock: Option<File>) -> Result<Self> {
        let sql = Connection::open(&location)?;
        // Temporary tables stay in memory, so that saving never needs another file descriptor.
        sql.execute_batch(
            "PRAGMA journal_mode = WAL;
             PRAGMA synchronous = NORMAL;
             PRAGMA wal_autocheckpoint = 8000;
             PRAGMA journal_size_limit = 40000000;
             PRAGMA foreign_keys = ON;
             PRAGMA temp_store = MEMORY;
             PRAGMA secure_delete = ON;",
        )?;
        sql.busy_timeout(LONGEST_WAIT)?;
        sql.set_prepared_statement_cache_capacity(32);
        Ok(Self {
            sql,
            location,
            _folder_lock: folder_lock,
        })
    }

    /// Opens another connection to the same store.
    pub fn reader(&self) -> Result<Reader> {
        Reader::open(&self.location)
    }

    /// For the writer's own questions. Nobody else writes, so it needs no transaction.
    pub fn snapshot(&self) -> Snapshot<'_> {
        Snapshot(&self.sql)
    }

    pub fn write(&mut self, batch: &Batch) -> Result<()> {
        self.in_transaction(|tables| write_batch(tables, batch))?;
        if !batch.erased.is_empty() {
            // The log still holds the erased rows. If a reader is in the way, they are overwritten
            // in time.
            let _ = self.sql.execute_batch("PRAGMA wal_checkpoint(TRUNCATE)");
        }
        Ok(())
    }

    /// Takes a ranked game out of the tables and the statistics. Returns its player.
    pub fn strike(&mut self, game: GameId) -> Result<Option<PlayerId>> {
        self.in_transaction(|tables| {
            let player = tables.games().strike(game)?;
            if let Some(player) = player {
                tables.totals().recount(player)?;
            }
            Ok(player)
        })
    }

    pub fn replace_sanctions(&mut self, all: &[Sanction]) -> Result<()> {
        self.in_transaction(|tables| sanctions::replace(tables.0, all))
    }

    /// Forces what is committed onto the disk. A commit alone outlasts the process, but not a
    /// power cut.
    pub fn sync(&self) -> Result<()> {
        self.sql.execute_batch("PRAGMA wal_checkpoint(PASSIVE)")
    }

    fn in_transaction<T>(&mut self, work: impl FnOnce(Snapshot) -> Result<T>) -> Result<T> {
        // It takes the lock at once: SQLite does not wait for one that is asked for after a read.
        let transaction = self
            .sql
            .transaction_with_behavior(rusqlite::TransactionBehavior::Immediate)?;
        let result = work(Snapshot(&transaction))?;
        transaction.commit()?;
        Ok(result)
    }
}

fn write_batch(tables: Snapshot, batch: &Batch) -> Result<()> {
    for profile in &batch.profiles {
        tables.players().save(profile)?;
    }
    for save in &batch.games {
        tables.games().save(save)?;
        if save.kind == SaveKind::Finish {
            tables.totals().add(save.game.info.id)?;
        }
    }
    for &game in &batch.discarded {
        tables.games().delete(game)?;
    }
    for race in &batch.races {
        tables.races().save(race)?;
    }
    for &player in &batch.erased {
        tables.players().delete(player)?;
    }
    let mut save_ids = tables.0.prepare_cached(
        "UPDATE server SET next_player = max(next_player, :player),
             next_game = max(next_game, :game), next_race = max(next_race, :race)",
    )?;
    save_ids.execute(named_params! {
        ":player": batch.next_ids.player,
        ":game": batch.next_ids.game,
        ":race": batch.next_ids.race,
    })?;
    Ok(())
}
