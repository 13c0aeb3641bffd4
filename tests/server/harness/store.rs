//! Looking into a server's store, and making it fail.

use rusqlite::Connection;
use rustix::process::{Resource, Rlimit, prlimit};

use super::server::Server;

impl Server {
    pub fn sql(&self) -> Connection {
        let sql = Connection::open(self.store_path()).unwrap();
        // Waiting for the disk with the write lock held could make the server's own saving fail.
        sql.pragma_update(None, "synchronous", "OFF").unwrap();
        sql
    }

    pub fn execute(&self, statements: &str) {
        self.sql().execute_batch(statements).unwrap();
    }

    /// `rows` is what follows `FROM`.
    pub fn count(&self, rows: &str) -> u64 {
        let query = format!("SELECT count(*) FROM {rows}");
        self.sql().query_row(&query, [], |row| row.get(0)).unwrap()
    }

    /// Has the store reject some statements, such as `INSERT ON games WHEN new.size = 5`.
    pub fn reject(&self, statements: &str) {
        self.execute(&format!(
            "CREATE TRIGGER fault BEFORE {statements} BEGIN SELECT raise(ABORT, 'a test'); END"
        ));
    }

    pub fn stop_rejecting(&self) {
        self.execute("DROP TRIGGER fault");
    }

    /// From now on every write to the store fails, as on a full disk. The server's log is a file
    /// too, and has room for some thirty lines.
    pub fn fill_disk(&self) {
        self.limit_files(Some(4096));
    }

    pub fn free_disk(&self) {
        self.limit_files(None);
    }

    fn limit_files(&self, bytes: Option<u64>) {
        let limit = Rlimit {
            current: bytes,
            maximum: None,
        };
        prlimit(Some(self.pid()), Resource::Fsize, limit).unwrap();
    }
}
