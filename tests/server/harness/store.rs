//! Looking into a server's store, and making it fail.

use rusqlite::Connection;
use rustix::process::{Resource, Rlimit, Signal, prlimit};

use super::server::Server;

impl Server {
    /// A server on which `veteran` has finished so many games. Game N has the id and the score N + 100.
    pub fn with_veteran(settings: &str, games: u32) -> Self {
        let mut server = Self::with(settings);
        server.account("veteran");
        server.stop(Signal::TERM);
        server.execute(&format!(
        "WITH RECURSIVE n(i) AS (SELECT 101 UNION ALL SELECT i + 1 FROM n WHERE i < 100 + {games})
         INSERT INTO games (id, player, game, size, mode, bot, struck, score, tile, moves,
                 started_at, scored_at, status, held, won, played_ms, origin, rules, seed, tail)
             SELECT i, 1, '2048', 4, 'solo', 1, 0, i, 64, 1, 0, 0, 'finished', 0, 0, 0, i, 1, 1,
                 x'00' FROM n;
         INSERT INTO totals (player, game, size, tile, played, won, best, score, moves, played_ms)
             SELECT 1, '2048', 4, 64, count(*), 0, max(score), sum(score), sum(moves), 0
             FROM games WHERE status = 'finished';
         UPDATE server SET next_game = 101 + {games};"
    ));
        server.launch(|_| ());
        server
    }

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
