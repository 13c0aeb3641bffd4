//! The write-ahead log: syncing it to disk, and truncating it to remove erased rows.

use std::fs::File;
use std::time::{Duration, Instant};

use rusqlite::{Connection, Result};

/// How long a write waits for another connection to release its lock.
pub const MAX_WAIT: Duration = Duration::from_millis(250);
/// The docs promise a sync within 10 s. The last second allows for a busy writer and a slow disk.
const SYNC_AFTER: Duration = Duration::from_secs(9);
/// Truncating the log must wait for every reader, and blocks saves meanwhile, so it gives up
/// quickly.
const MAX_TRUNCATE_WAIT: Duration = Duration::from_millis(10);
const RETRY_AFTER: Duration = Duration::from_secs(1);

/// Tracks when the write-ahead log must next be synced and truncated.
#[derive(Debug, Default)]
pub struct Wal {
    /// The log file, or `None` for an in-memory store. SQLite keeps its locks on the other two
    /// files, so opening this one cannot disturb them.
    file: Option<File>,
    sync_at: Option<Instant>,
    truncate_at: Option<Instant>,
}

impl Wal {
    pub fn new(file: File) -> Self {
        Self {
            file: Some(file),
            ..Self::default()
        }
    }

    /// Schedules a sync. A commit survives a crash of the process at once, but survives a power cut
    /// only after a sync.
    pub fn note_commit(&mut self) {
        self.sync_at.get_or_insert(Instant::now() + SYNC_AFTER);
    }

    /// Schedules a truncation, because the log still holds the rows that have just been erased.
    pub fn note_erasure(&mut self) {
        self.truncate_at.get_or_insert(Instant::now());
    }

    /// Truncates and syncs the log if either is due. A step that fails is retried after a second.
    pub fn maintain(&mut self, sql: &Connection, now: Instant) -> std::io::Result<()> {
        if self.truncate_at.is_some_and(|due| due <= now) {
            let is_empty = try_to_truncate(sql).unwrap_or(false);
            self.truncate_at = (!is_empty).then_some(now + RETRY_AFTER);
        }
        if self.sync_at.is_some_and(|due| due <= now) {
            self.sync_at = Some(now + RETRY_AFTER);
            self.sync()?;
            // This only keeps the log short. A failure shows in the next write.
            let _ = sql.execute_batch("PRAGMA wal_checkpoint(PASSIVE)");
        }
        Ok(())
    }

    /// Syncs the log file directly. A checkpoint is not enough: it syncs the log only if it has
    /// data to copy, and a reader of an older snapshot can prevent it from copying any.
    pub fn sync(&mut self) -> std::io::Result<()> {
        if let Some(file) = &self.file {
            file.sync_data()?;
        }
        self.sync_at = None;
        Ok(())
    }
}

/// Copies the log into the store and truncates it. Returns false if a reader prevented that.
fn try_to_truncate(sql: &Connection) -> Result<bool> {
    sql.busy_timeout(MAX_TRUNCATE_WAIT)?;
    let is_busy = sql.query_row("PRAGMA wal_checkpoint(TRUNCATE)", [], |row| {
        row.get::<_, bool>("busy")
    });
    sql.busy_timeout(MAX_WAIT)?;
    Ok(!is_busy?)
}
