//! The connection that writes.

use std::fs::File;
use std::path::PathBuf;
use std::time::Instant;

use rusqlite::config::DbConfig;
use rusqlite::{Connection, Error, Result, Transaction, named_params};

use super::columns::is_data_error;
use super::contests::ContestChange;
use super::reader::Reader;
use super::records::{Chore, ChoreKind, NextIds, Sanction, SaveKind};
use super::reviews::{self, StoredReview};
use super::slices::{self, Slice};
use super::snapshot::Snapshot;
use super::update::{Batch, Subject, Update};
use super::wal::{MAX_WAIT, Wal};
use super::{reports, sanctions};
use crate::model::{AbuseReport, GameId, PlayerId};
use crate::model::{Contest, ContestId};

/// An update that the store rejected, while it accepted the rest of the batch.
#[derive(Debug)]
pub struct Rejection {
    pub subject: Subject,
    pub error: Error,
}

/// The store's one writing connection. Each method that writes is one transaction: one that
/// fails has written nothing, and can be tried again as it is.
pub struct Store {
    pub(super) sql: Connection,
    pub(super) wal: Wal,
    /// An absolute path, or the URI of a store in memory.
    location: PathBuf,
    /// The data folder, locked against a second server for as long as this is open.
    _folder_lock: Option<File>,
}

impl Store {
    pub(super) fn connect(location: PathBuf, folder_lock: Option<File>) -> Result<Self> {
        let sql = Connection::open(&location)?;
        // Temporary tables stay in memory, so that saving never needs another file descriptor. The
        // cache is small: players are written in id order, so a batch seldom needs the same part of
        // the file twice, and the operating system caches the file anyway. On macOS only a "full"
        // sync reaches the disk.
        sql.execute_batch(
            "PRAGMA journal_mode = WAL;
             PRAGMA synchronous = NORMAL;
             PRAGMA wal_autocheckpoint = 8000;
             PRAGMA journal_size_limit = 40000000;
             PRAGMA foreign_keys = ON;
             PRAGMA temp_store = MEMORY;
             PRAGMA cache_size = -400;
             PRAGMA checkpoint_fullfsync = ON;
             PRAGMA secure_delete = ON;",
        )?;
        // Without this, a statement with a `LIMIT` parameter is recompiled each time it is bound.
        sql.set_db_config(DbConfig::SQLITE_DBCONFIG_ENABLE_QPSG, true)?;
        sql.busy_timeout(MAX_WAIT)?;
        sql.set_prepared_statement_cache_capacity(48);
        Ok(Self {
            sql,
            wal: Wal::default(),
            location,
            _folder_lock: folder_lock,
        })
    }

    /// Opens another connection to the same store.
    pub fn reader(&self) -> Result<Reader> {
        Reader::open(&self.location)
    }

    /// A snapshot for the writer's own queries. No other connection writes, so it needs no
    /// transaction.
    pub fn snapshot(&self) -> Snapshot<'_> {
        Snapshot(&self.sql)
    }

    /// Writes every update that can be written, and returns those that cannot. It fails as a whole
    /// only when the store does, as on a full disk.
    pub fn write(&mut self, batch: &Batch) -> Result<Vec<Rejection>> {
        // A savepoint copies all the data that changes under it, so try the batch without
        // savepoints first.
        let rejections = match self.in_transaction(|sql| write_together(sql, batch)) {
            Ok(()) => Vec::new(),
            Err(error) if is_data_error(&error) => {
                self.in_transaction(|sql| write_one_by_one(sql, batch))?
            }
            Err(error) => return Err(error),
        };
        let is_erasure = |update: &Update| matches!(update, Update::Erase(_));
        if batch.updates.iter().any(is_erasure) {
            self.wal.note_erasure();
        }
        Ok(rejections)
    }

    /// Takes a ranked game out of the statistics, and starts a recount. Returns its player.
    pub fn strike(&mut self, game: GameId) -> Result<Option<PlayerId>> {
        self.in_transaction(|sql| slices::begin_striking(Snapshot(sql), game))
    }

    /// Does one short slice of a chore.
    pub fn work_on(&mut self, chore: Chore) -> Result<Slice> {
        let slice = self.in_transaction(|sql| slices::work_on(Snapshot(sql), chore))?;
        if slice.is_last && chore.kind == ChoreKind::Erase {
            self.wal.note_erasure();
        }
        Ok(slice)
    }

    pub fn replace_sanctions(&mut self, all: &[Sanction]) -> Result<()> {
        self.in_transaction(|sql| sanctions::replace(sql, all))
    }

    pub fn add_report(&mut self, report: &AbuseReport) -> Result<()> {
        self.in_transaction(|sql| reports::add(sql, report))
    }

    pub fn add_contest(&mut self, contest: &Contest, opened_at: i64) -> Result<ContestId> {
        self.in_transaction(|sql| Snapshot(sql).contests().add(contest, opened_at))
    }

    pub fn change_contest(&mut self, id: ContestId, change: ContestChange) -> Result<()> {
        self.in_transaction(|sql| Snapshot(sql).contests().apply(id, change))
    }

    pub fn save_review(&mut self, game: GameId, review: &StoredReview) -> Result<()> {
        self.in_transaction(|sql| reviews::save(sql, game, review))
    }

    /// Deletes every report, and returns them, newest first.
    pub fn take_reports(&mut self) -> Result<Vec<AbuseReport>> {
        self.in_transaction(|sql| reports::take_all(sql))
    }

    /// Records that the server has run for another hour.
    pub fn count_hour(&mut self) -> Result<()> {
        self.in_transaction(|sql| sql.execute_batch("UPDATE server SET hours_run = hours_run + 1"))
    }

    /// Syncs commits to disk and clears erased rows from the write-ahead log, when each is due.
    /// Call it a few times a second.
    pub fn maintain_log(&mut self, now: Instant) -> std::io::Result<()> {
        self.wal.maintain(&self.sql, now)
    }

    /// Syncs every commit to disk now. Closing the store does so only if nobody is reading.
    pub fn sync(&mut self) -> std::io::Result<()> {
        self.wal.sync()
    }

    /// Runs `work` in a transaction. Every write goes through this function.
    fn in_transaction<T>(&mut self, work: impl FnOnce(&mut Transaction) -> Result<T>) -> Result<T> {
        // Take the write lock at once, because SQLite does not wait for a lock that is requested
        // after a read.
        let mut transaction = self
            .sql
            .transaction_with_behavior(rusqlite::TransactionBehavior::Immediate)?;
        let result = work(&mut transaction)?;
        transaction.commit()?;
        self.wal.note_commit();
        Ok(result)
    }
}

fn write_together(sql: &Connection, batch: &Batch) -> Result<()> {
    for update in &batch.updates {
        apply(Snapshot(sql), update)?;
    }
    save_next_ids(sql, batch.next_ids)
}

fn write_one_by_one(sql: &mut Transaction, batch: &Batch) -> Result<Vec<Rejection>> {
    let mut rejections = Vec::new();
    for update in &batch.updates {
        let savepoint = sql.savepoint()?;
        match apply(Snapshot(&savepoint), update) {
            Ok(()) => savepoint.commit()?,
            Err(error) if is_data_error(&error) => {
                // This rolls back. If the error has ended the whole transaction, it fails too.
                savepoint.finish()?;
                let subject = update.subject();
                rejections.push(Rejection { subject, error });
            }
            Err(error) => return Err(error),
        }
    }
    save_next_ids(sql, batch.next_ids)?;
    Ok(rejections)
}

fn apply(tables: Snapshot, update: &Update) -> Result<()> {
    match update {
        Update::Profile(profile) => tables.players().save(profile),
        Update::Game(save) => {
            tables.games().save(save)?;
            let info = &save.game.info;
            match (save.kind, info.mode.contest()) {
                (SaveKind::Finish, None) => tables.totals().add(info.id),
                (SaveKind::Finish, Some(_)) => tables.contests().count_game(info.id),
                _ => Ok(()),
            }
        }
        Update::Discard { game, .. } => tables.games().delete(*game),
        Update::SetAside { game, .. } => tables.games().set_aside(*game),
        Update::Race(race) => tables.races().save(race),
        Update::Erase(player) => slices::begin_erasing(tables, *player),
    }
}

fn save_next_ids(sql: &Connection, ids: NextIds) -> Result<()> {
    let mut update = sql.prepare_cached(
        "UPDATE server SET next_player = max(next_player, :player),
             next_game = max(next_game, :game), next_race = max(next_race, :race)",
    )?;
    update
        .execute(named_params! { ":player": ids.player, ":game": ids.game, ":race": ids.race })?;
    Ok(())
}
