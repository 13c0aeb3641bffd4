//! A connection that only reads.

use std::path::Path;
use std::time::Duration;

use rusqlite::{Connection, OpenFlags, Result};

use super::snapshot::Snapshot;

/// A file's readers never wait for its writer. A store in memory has no write-ahead log, so there
/// a read waits for the transaction in progress, and no longer than this.
const LONGEST_WAIT: Duration = Duration::from_secs(5);
/// A read touches a few pages, and the next write drops them from this cache anyway.
const CACHE_KIB: i32 = 256;

/// Reads what has been committed, on any thread, while the [`Store`](super::Store) writes.
pub struct Reader {
    sql: Connection,
}

impl Reader {
    /// `location` is an absolute path, or the URI of a store in memory.
    pub(super) fn open(location: &Path) -> Result<Self> {
        let flags = OpenFlags::SQLITE_OPEN_READ_ONLY
            | OpenFlags::SQLITE_OPEN_URI
            | OpenFlags::SQLITE_OPEN_NO_MUTEX;
        let sql = Connection::open_with_flags(location, flags)?;
        sql.busy_timeout(LONGEST_WAIT)?;
        sql.pragma_update(None, "cache_size", -CACHE_KIB)?;
        // Sorting then needs no file descriptor, of which a full server has none to spare.
        sql.pragma_update(None, "temp_store", "MEMORY")?;
        let mut reader = Self { sql };
        // The first read opens the log's file, so that is done now too.
        reader.read(|store| store.next_ids())?;
        Ok(reader)
    }

    /// Runs `query` in one transaction, so that all that it reads is of the same moment.
    pub fn read<T>(&mut self, query: impl FnOnce(Snapshot) -> Result<T>) -> Result<T> {
        let transaction = self.sql.transaction()?;
        query(Snapshot(&transaction))
    }
}
