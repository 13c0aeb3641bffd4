//! Creates, opens, checks and backs up the store's file.

use std::fs::{self, DirBuilder, File, OpenOptions, Permissions, TryLockError};
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::{DirBuilderExt, OpenOptionsExt, PermissionsExt};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicU64, Ordering};

use rand::TryRng;
use rand::rngs::{SysError, SysRng};
use rusqlite::{Connection, Error, OpenFlags};

use super::chores::ERASED;
use super::reader::Reader;
use super::schema::{self, APPLICATION_ID, MIGRATIONS};
use super::snapshot::Snapshot;
use super::wal::Wal;
use super::writer::Store;
use crate::config::STORE_FILE;

/// No valid database is smaller than this. SQLite treats some shorter files as empty databases.
const SMALLEST_DATABASE_BYTES: u64 = 512;
/// With `--no-data` saving fails at 1 GiB, as it would on a full disk.
const MAX_MEMORY_BYTES: u32 = 1 << 30;
/// SQLite's default `page_size`, the unit in which it takes that limit.
const BLOCK_BYTES: u32 = 4096;

/// Why a store cannot be used, with the file or folder that is at fault.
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
    #[error("the operating system gives no random numbers to make secrets from ({0})")]
    NoRandomness(SysError),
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

/// Runs `attempt`, and adds `path` to its error.
fn with_path<T>(path: &Path, attempt: impl FnOnce() -> Result<T, Cause>) -> Result<T, OpenError> {
    attempt().map_err(|cause| OpenError {
        path: path.into(),
        cause,
    })
}

/// A store that has been checked, migrated and loaded.
pub struct Opened<T> {
    pub store: Store,
    pub readers: Vec<Reader>,
    /// The value that `load` returned.
    pub loaded: T,
}

/// Opens the store in `folder`, or a new in-memory store if there is no folder, and passes it to
/// `load`. It also opens `readers` read-only connections. A file that is refused is left unchanged.
pub fn open<T>(
    folder: Option<&Path>,
    readers: usize,
    load: impl Fn(Snapshot) -> rusqlite::Result<T>,
) -> Result<Opened<T>, OpenError> {
    let finish = |mut store: Store, loaded: Option<T>| {
        let mut secrets = [[0; 32]; 2];
        SysRng
            .try_fill_bytes(secrets.as_flattened_mut())
            .map_err(Cause::NoRandomness)?;
        let from = schema::version(&store.sql)?;
        let loaded = match loaded {
            Some(loaded) => loaded,
            None => schema::migrate(&mut store.sql, MIGRATIONS, |migrated| {
                schema::replace_new_secrets(migrated.0, from, secrets)?;
                load(migrated)
            })?,
        };
        let readers = (0..readers).map(|_| store.reader());
        let readers = readers.collect::<rusqlite::Result<_>>()?;
        Ok(Opened {
            store,
            readers,
            loaded,
        })
    };
    let Some(folder) = folder else {
        return with_path(Path::new("the store in memory"), || {
            finish(in_memory()?, None)
        });
    };
    let lock = with_path(folder, || lock_folder(folder))?;
    let path = folder.join(STORE_FILE);
    with_path(&path, || {
        let loaded = check_and_load(&path, &load)?;
        // SQLite gives its other files the permissions of this one.
        OpenOptions::new()
            .append(true)
            .create(true)
            .mode(0o600)
            .open(&path)?;
        let real_path = fs::canonicalize(&path)?;
        let mut store = Store::connect(real_path.clone(), Some(lock))?;
        // The first read creates the write-ahead log.
        schema::version(&store.sql)?;
        let log = OpenOptions::new().append(true).open(log_of(&real_path))?;
        // Lock the log too, because two data folders can link to the same store.
        lock_against_others(&log)?;
        store.wal = Wal::new(log);
        // Schedule a sync, in case a migration follows.
        store.wal.note_commit();
        finish(store, loaded)
    })
}

/// The path of the write-ahead log. SQLite puts it beside the real file, not beside a link to it.
fn log_of(real_path: &Path) -> PathBuf {
    let mut name = real_path.as_os_str().to_owned();
    name.push("-wal");
    name.into()
}

/// The lock lasts until the file is closed.
fn lock_against_others(file: &File) -> Result<(), Cause> {
    file.try_lock().map_err(|error| match error {
        TryLockError::WouldBlock => Cause::InUse,
        TryLockError::Error(error) => error.into(),
    })
}

/// An empty store in SQLite's `memdb`, where connections that give the same name share a database.
fn in_memory() -> rusqlite::Result<Store> {
    static OPENED: AtomicU64 = AtomicU64::new(0);
    let number = OPENED.fetch_add(1, Ordering::Relaxed);
    let store = Store::connect(format!("file:/tilehall-{number}?vfs=memdb").into(), None)?;
    store
        .sql
        .pragma_update(None, "max_page_count", MAX_MEMORY_BYTES / BLOCK_BYTES)?;
    Ok(store)
}

/// Creates the folder if needed, locks it, and makes it private to its owner.
fn lock_folder(folder: &Path) -> Result<File, Cause> {
    DirBuilder::new()
        .recursive(true)
        .mode(0o700)
        .create(folder)?;
    let lock = File::open(folder)?;
    lock_against_others(&lock)?;
    let mode = lock.metadata()?.permissions().mode();
    if mode & 0o077 != 0 {
        // A sticky folder, such as /tmp, is shared on purpose.
        let is_sticky = mode & 0o1000 != 0;
        if is_sticky || lock.set_permissions(Permissions::from_mode(0o700)).is_err() {
            tracing::warn!("other users can open the data folder {}", folder.display());
        }
    }
    Ok(lock)
}

/// Checks the file without writing to it. A store of the current version is loaded in parallel,
/// since checking and loading take about equally long.
fn check_and_load<T>(
    path: &Path,
    load: impl Fn(Snapshot) -> rusqlite::Result<T>,
) -> Result<Option<T>, Cause> {
    let Some(sql) = open_read_only(path)? else {
        return Ok(None);
    };
    let is_current = schema::version(&sql)? == MIGRATIONS.len();
    std::thread::scope(|scope| {
        let check = scope.spawn(|| match open_read_only(path)? {
            Some(sql) => verify(&sql, "quick_check"),
            None => Ok(()),
        });
        let loaded = is_current.then(|| load(Snapshot(&sql)));
        // Report the check's error first, because it describes the damage better than a failed load
        // does.
        let panicked = |_| Cause::Damaged("it could not be checked".into());
        check.join().map_err(panicked)??;
        Ok(loaded.transpose()?)
    })
}

/// Opens a store of this release or an earlier one, or returns `None` if there is none yet.
fn open_read_only(path: &Path) -> Result<Option<Connection>, Cause> {
    match fs::metadata(path).map(|file| file.len()) {
        Err(error) if error.kind() == std::io::ErrorKind::NotFound => return Ok(None),
        Err(error) => return Err(error.into()),
        Ok(0) => return Ok(None),
        Ok(..SMALLEST_DATABASE_BYTES) => {
            return Err(Cause::Damaged("it is too short to be a database".into()));
        }
        Ok(_) => {}
    }
    // Even a read-only connection creates a log and an index beside the file, unless it is told
    // that the file is immutable.
    let real_path = fs::canonicalize(path)?;
    let has_log = log_of(&real_path).exists();
    let bytes = real_path.as_os_str().as_bytes();
    let escaped: String = bytes.iter().map(|byte| format!("%{byte:02x}")).collect();
    let uri = format!("file:{escaped}?immutable={}", u8::from(!has_log));
    let flags = OpenFlags::SQLITE_OPEN_READ_ONLY
        | OpenFlags::SQLITE_OPEN_URI
        | OpenFlags::SQLITE_OPEN_NO_MUTEX;
    let sql = Connection::open_with_flags(uri, flags)?;
    let owner: i64 =
        sql.pragma_query_value(None, "application_id", |row| row.get("application_id"))?;
    let is_empty = schema::names(&sql)?.is_empty();
    match schema::version(&sql)? {
        0 if is_empty => Ok(None),
        _ if owner != i64::from(APPLICATION_ID) => Err(Cause::Foreign),
        version if version > MIGRATIONS.len() => Err(Cause::Newer(version)),
        _ => Ok(Some(sql)),
    }
}

/// Runs one of SQLite's integrity checks. It also looks for missing tables and indexes, which those
/// checks do not notice.
fn verify(sql: &Connection, check: &str) -> Result<(), Cause> {
    let verdict: String = sql.query_row(&format!("PRAGMA {check}(1)"), [], |row| row.get(check))?;
    if verdict != "ok" {
        return Err(Cause::Damaged(verdict.replace('\n', " ")));
    }
    match schema::missing(sql)? {
        Some(name) => Err(Cause::Damaged(format!("{name} is missing"))),
        None => Ok(()),
    }
}

/// Checks the whole store, whether or not a server is running, and summarises its contents.
pub fn inspect(folder: &Path) -> Result<String, OpenError> {
    let path = folder.join(STORE_FILE);
    let summary = with_path(&path, || {
        let Some(sql) = open_read_only(&path)? else {
            return Ok("not made yet; the first start makes it".into());
        };
        verify(&sql, "integrity_check")?;
        let version = schema::version(&sql)?;
        if version < MIGRATIONS.len() {
            return Ok(format!("ok, version {version}; the next start upgrades it"));
        }
        // Read everything that startup reads, to find any row that would stop the server from
        // starting.
        let store = Snapshot(&sql);
        store.daily_key()?;
        store.next_ids()?;
        store.sanctions()?;
        store.games().each_score(|_| ())?;
        let mut players = 0;
        store.players().each(|_, _| players += 1)?;
        let count = format!("SELECT count(*) AS games FROM games WHERE player NOT IN {ERASED}");
        let games: u64 = sql.query_row(&count, [], |row| row.get("games"))?;
        Ok(format!(
            "ok, version {version}, {players} players, {games} games"
        ))
    })?;
    Ok(format!("{}: {summary}", path.display()))
}

/// Copies a consistent snapshot of the store to a new file, while the server keeps writing.
pub fn backup(folder: &Path, target: &Path) -> Result<(), OpenError> {
    let path = folder.join(STORE_FILE);
    let sql = with_path(&path, || {
        let not_found = std::io::Error::from(std::io::ErrorKind::NotFound);
        open_read_only(&path)?.ok_or(not_found.into())
    })?;
    with_path(target, || {
        let copy = OpenOptions::new()
            .write(true)
            .create_new(true)
            .mode(0o600)
            .open(target)?;
        let name = fs::canonicalize(target)?.into_os_string();
        if let Err(error) = sql.execute("VACUUM INTO CAST(?1 AS TEXT)", [name.as_bytes()]) {
            // Remove the partial copy, so that nobody mistakes it for a backup.
            let _ = fs::remove_file(target);
            return Err(error.into());
        }
        Ok(copy.sync_all()?)
    })
}
