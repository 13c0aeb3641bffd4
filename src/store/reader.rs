//! A connection that only reads.

use std::path::Path;
use std::time::Duration;

use rusqlite::{Connection, OpenFlags, Result};

use super::snapshot::Snapshot;

/// Readers of a file never wait for the writer. An in-memory store has no write-ahead log, so its
/// readers wait for the current transaction, for at most this long.
const MAX_WAIT: Duration = Duration::from_secs(5);
/// The cache is small, because a read touches little data and the next write clears the cache
/// anyway.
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
        sql.busy_timeout(MAX_WAIT)?;
        sql.pragma_update(None, "cache_size", -CACHE_KIB)?;
        // Sorting then needs no file descriptor, of which a full server has none to spare.
        sql.pragma_update(None, "temp_store", "MEMORY")?;
        let mut reader = Self { sql };
        // The first read opens the write-ahead log, so do one now, while descriptors are available.
        reader.read(|store| store.next_ids())?;
        Ok(reader)
    }

    /// Runs `query` in one transaction, so that it sees a consistent snapshot.
    pub fn read<T>(&mut self, query: impl FnOnce(Snapshot) -> Result<T>) -> Result<T> {
        let transaction = self.sql.transaction()?;
        query(Snapshot(&transaction))
    }
}
