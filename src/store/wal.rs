//! The write-ahead log: forcing it onto the disk, and emptying it of erased rows.

use std::fs::File;
use std::time::{Duration, Instant};

use rusqlite::{Connection, Result};

/// How long a write waits for another connection to let go of the store.
pub const LONGEST_WAIT: Duration = Duration::from_millis(250);
/// The promise is 10 s. The rest is for the writer to get round to it, and for the disk.
const SYNC_AFTER: Duration = Duration::from_secs(9);
/// Emptying the log must wait for every reader, and saves wait meanwhile. So it soon gives up.
const LONGEST_WAIT_TO_EMPTY: Duration = Duration::from_millis(10);
const RETRY_AFTER: Duration = Duration::from_secs(1);

/// What is owed to the log, and by when.
#[derive(Debug, Default)]
pub struct Wal {
    /// A store in memory has none. SQLite keeps its locks on the other two files, so a descriptor
    /// of this one cannot disturb them.
    file: Option<File>,
    sync_at: Option<Instant>,
    empty_at: Option<Instant>,
}

impl Wal {
    pub fn new(file: File) -> Self {
        Self {
            file: Some(file),
            ..Self::default()
        }
    }

    /// A commit outlasts the process at once, but a power cut only after a sync.
    pub fn note_commit(&mut self) {
        self.sync_at.get_or_insert(Instant::now() + SYNC_AFTER);
    }

    /// The log still holds the rows that have just been erased.
    pub fn note_erasure(&mut self) {
        self.empty_at.get_or_insert(Instant::now());
    }

    /// Does what is due. What fails is due again in a second.
    pub fn tend(&mut self, sql: &Connection, now: Instant) -> std::io::Result<()> {
        if self.empty_at.is_some_and(|due| due <= now) {
            let is_empty = try_to_empty(sql).unwrap_or(false);
            self.empty_at = (!is_empty).then_some(now + RETRY_AFTER);
        }
        if self.sync_at.is_some_and(|due| due <= now) {
            self.sync_at = Some(now + RETRY_AFTER);
            self.sync()?;
            // This only keeps the log short. A failure shows in the next write.
            let _ = sql.execute_batch("PRAGMA wal_checkpoint(PASSIVE)");
        }
        Ok(())
    }

    /// A checkpoint would not do: it syncs the log only if it has pages to copy, and a reader of an
    /// earlier moment lets it copy none.
    pub fn sync(&mut self) -> std::io::Result<()> {
        if let Some(file) = &self.file {
            file.sync_data()?;
        }
        self.sync_at = None;
        Ok(())
    }
}

/// Copies the log into the store and cuts it to nothing. Says whether the readers allowed that.
fn try_to_empty(sql: &Connection) -> Result<bool> {
    sql.busy_timeout(LONGEST_WAIT_TO_EMPTY)?;
    let is_busy = sql.query_row("PRAGMA wal_checkpoint(TRUNCATE)", [], |row| {
        row.get::<_, bool>("busy")
    });
    sql.busy_timeout(LONGEST_WAIT)?;
    Ok(!is_busy?)
}
