//! The store as a file: making it, refusing a damaged one, and copying it.

use std::fs::{self, DirBuilder, File, OpenOptions, Permissions, TryLockError};
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::{DirBuilderExt, OpenOptionsExt, PermissionsExt};
use std::path::{Path, PathBuf};

use rusqlite::{Connection, OpenFlags};

use super::schema::{self, APPLICATION_ID, MIGRATIONS};
use super::{Error, Store};

const FILE_NAME: &str = "tilehall.db";
/// The smallest database is one page of this size. SQLite takes some shorter files for empty ones.
const SMALLEST_DATABASE_BYTES: u64 = 512;
/// With `--no-data` saving fails at 1 GiB, as it would on a full disk.
const MEMORY_PAGES: u32 = 262_144;

#[derive(Debug, thiserror::Error)]
#[error("{}: {cause}", .path.display())]
pub struct OpenError {
    path: PathBuf,
    cause: Cause,
}

#[derive(Debug, thiserror::Error)]
enum Cause {
    #[error(transparent)]
    Io(#[from] std::io::Error),
    #[error(transparent)]
    Sql(Error),
    #[error("this data folder is in use by another tilehall server")]
    InUse,
    #[error(
        "the store is damaged ({0}). It was left untouched: restore a backup, or move it away to start afresh"
    )]
    Damaged(String),
    #[error("this is another program's database, not a tilehall store. It was left untouched")]
    Foreign,
    #[error("the store has version {0}, from a newer release; this one reads up to {known}. It was left untouched", known = MIGRATIONS.len())]
    Newer(usize),
}

impl From<Error> for Cause {
    fn from(error: Error) -> Self {
        use rusqlite::ErrorCode::{DatabaseCorrupt, NotADatabase, Unknown};
        match error.sqlite_error_code() {
            Some(DatabaseCorrupt | NotADatabase | Unknown) | None => {
                Self::Damaged(error.to_string())
            }
            Some(_) => Self::Sql(error),
        }
    }
}

fn at<T>(path: &Path, attempt: impl FnOnce() -> Result<T, Cause>) -> Result<T, OpenError> {
    attempt().map_err(|cause| OpenError {
        path: path.into(),
        cause,
    })
}

impl Store {
    /// Opens the store in `folder`, or one in memory, and gives it to `load`. The file is checked and loaded
    /// through read-only connections, so one that is refused is exactly as it was.
    pub fn open<T>(
        folder: Option<&Path>,
        load: impl Fn(&Self) -> super::Result<T>,
    ) -> Result<(Self, T), OpenError> {
        let Some(folder) = folder else {
            return at(Path::new("the store in memory"), || {
                let store = Self::prepare(Connection::open_in_memory()?, None)?;
                store
                    .sql
                    .pragma_update(None, "max_page_count", MEMORY_PAGES)?;
                let loaded = load(&store)?;
                Ok((store, loaded))
            });
        };
        let lock = at(folder, || claim(folder))?;
        let path = folder.join(FILE_NAME);
        at(&path, || {
            let loaded = examine(&path, &load)?;
            // SQLite gives its other files the permissions of this one.
            OpenOptions::new()
                .append(true)
                .create(true)
                .mode(0o600)
                .open(&path)?;
            let store = Self::prepare(Connection::open(std::path::absolute(&path)?)?, Some(lock))?;
            let loaded = loaded.map_or_else(|| load(&store), Ok)?;
            Ok((store, loaded))
        })
    }

    fn prepare(mut sql: Connection, folder: Option<File>) -> super::Result<Self> {
        // Temporary tables stay in memory, so that saving never needs another file descriptor.
        sql.execute_batch(
            "PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL; PRAGMA wal_autocheckpoint = 8000;
             PRAGMA journal_size_limit = 40000000;
             PRAGMA foreign_keys = ON; PRAGMA temp_store = MEMORY; PRAGMA secure_delete = ON;",
        )?;
        sql.busy_timeout(std::time::Duration::from_millis(250))?;
        sql.set_prepared_statement_cache_capacity(32);
        schema::migrate(&mut sql, MIGRATIONS)?;
        Ok(Self {
            sql,
            _folder: folder,
        })
    }
}

/// Makes the folder if need be, locks it, and keeps it to its owner.
fn claim(folder: &Path) -> Result<File, Cause> {
    DirBuilder::new()
        .recursive(true)
        .mode(0o700)
        .create(folder)?;
    let lock = File::open(folder)?;
    lock.try_lock().map_err(|error| match error {
        TryLockError::WouldBlock => Cause::InUse,
        TryLockError::Error(error) => error.into(),
    })?;
    let mode = lock.metadata()?.permissions().mode();
    // A sticky folder, such as /tmp, is shared on purpose.
    if mode & 0o077 != 0
        && (mode & 0o1000 != 0 || lock.set_permissions(Permissions::from_mode(0o700)).is_err())
    {
        tracing::warn!("other users can open the data folder {}", folder.display());
    }
    Ok(lock)
}

/// Checks the file and, if it is of the current version, loads it meanwhile.
fn examine<T>(path: &Path, load: impl Fn(&Store) -> super::Result<T>) -> Result<Option<T>, Cause> {
    let Some((store, version)) = read_only(path)? else {
        return Ok(None);
    };
    std::thread::scope(|scope| {
        let check = scope.spawn(|| {
            read_only(path)?.map_or(Ok(()), |(store, _)| verify(&store.sql, "quick_check"))
        });
        let loaded = (version == MIGRATIONS.len())
            .then(|| load(&store))
            .transpose();
        check
            .join()
            .unwrap_or_else(|_| Err(Cause::Damaged("it could not be checked".into())))?;
        Ok(loaded?)
    })
}

/// The store and its version, or `None` if there is none yet.
fn read_only(path: &Path) -> Result<Option<(Store, usize)>, Cause> {
    match fs::metadata(path).map(|file| file.len()) {
        Err(error) if error.kind() == std::io::ErrorKind::NotFound => return Ok(None),
        Err(error) => return Err(error.into()),
        Ok(0) => return Ok(None),
        Ok(..SMALLEST_DATABASE_BYTES) => {
            return Err(Cause::Damaged("it is too short to be a database".into()));
        }
        Ok(_) => {}
    }
    // Even a read-only connection makes a log and its index beside the file, unless told that it cannot change.
    let has_log = path.with_extension("db-wal").exists();
    let escaped: String = fs::canonicalize(path)?
        .as_os_str()
        .as_bytes()
        .iter()
        .map(|byte| format!("%{byte:02x}"))
        .collect();
    let uri = format!("file:{escaped}?immutable={}", u8::from(!has_log));
    let sql = Connection::open_with_flags(
        uri,
        OpenFlags::SQLITE_OPEN_READ_ONLY
            | OpenFlags::SQLITE_OPEN_URI
            | OpenFlags::SQLITE_OPEN_NO_MUTEX,
    )?;
    let owner: i64 = sql.pragma_query_value(None, "application_id", |row| row.get(0))?;
    let tables: usize =
        sql.query_row("SELECT count(*) FROM sqlite_schema", [], |row| row.get(0))?;
    match schema::version(&sql)? {
        0 if tables == 0 => Ok(None),
        _ if owner != i64::from(APPLICATION_ID) => Err(Cause::Foreign),
        version if version > MIGRATIONS.len() => Err(Cause::Newer(version)),
        version => Ok(Some((Store { sql, _folder: None }, version))),
    }
}

/// Runs one of SQLite's checks, which do not notice a table that is missing altogether.
fn verify(sql: &Connection, check: &str) -> Result<(), Cause> {
    let verdict: String = sql.query_row(&format!("PRAGMA {check}(1)"), [], |row| row.get(0))?;
    if verdict != "ok" {
        return Err(Cause::Damaged(verdict.replace('\n', " ")));
    }
    schema::missing(sql)?.map_or(Ok(()), |name| {
        Err(Cause::Damaged(format!("{name} is missing")))
    })
}

/// Checks the store in full, beside a running server or without one, and says what it holds.
pub fn inspect(folder: &Path) -> Result<String, OpenError> {
    let path = folder.join(FILE_NAME);
    let summary = at(&path, || {
        let Some((store, version)) = read_only(&path)? else {
            return Ok("not made yet; the first start makes it".into());
        };
        verify(&store.sql, "integrity_check")?;
        if version < MIGRATIONS.len() {
            return Ok(format!("ok, version {version}; the next start upgrades it"));
        }
        let mut players = 0;
        store.server()?;
        store.sanctions()?;
        store.each_player(|_, _| players += 1)?;
        store.each_score(None, |_| ())?;
        let games: u64 = store
            .sql
            .query_row("SELECT count(*) FROM games", [], |row| row.get(0))?;
        Ok(format!(
            "ok, version {version}, {players} players, {games} games"
        ))
    })?;
    Ok(format!("{}: {summary}", path.display()))
}

/// Copies one consistent moment of the store to a new file, while the server goes on writing.
pub fn backup(folder: &Path, target: &Path) -> Result<(), OpenError> {
    let path = folder.join(FILE_NAME);
    let (store, _) = at(&path, || {
        read_only(&path)?.ok_or(std::io::Error::from(std::io::ErrorKind::NotFound).into())
    })?;
    at(target, || {
        let copy = OpenOptions::new()
            .write(true)
            .create_new(true)
            .mode(0o600)
            .open(target)?;
        let name = fs::canonicalize(target)?.into_os_string();
        store
            .sql
            .execute("VACUUM INTO CAST(?1 AS TEXT)", [name.as_bytes()])
            .inspect_err(|_| drop(fs::remove_file(target)))?;
        Ok(copy.sync_all()?)
    })
}
