//! One table in a private file.

use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::{Duration, Instant};

use anyhow::{Context, Result, anyhow, ensure};
use rusqlite::{Connection, ErrorCode, OptionalExtension, params};
use tokio::sync::Mutex;

use crate::files::open_private;

const SCHEMA: &str = "
    PRAGMA journal_mode = WAL;
    PRAGMA secure_delete = ON;
    CREATE TABLE IF NOT EXISTS entries (key TEXT PRIMARY KEY, value TEXT NOT NULL, expires INTEGER NOT NULL);
    CREATE INDEX IF NOT EXISTS by_expiry ON entries (expires);
    PRAGMA user_version = 1;";
const SWEEP_EVERY: Duration = Duration::from_secs(60);
const LONGEST_SETUP: Duration = Duration::from_secs(5);
const SETUP_PAUSE: Duration = Duration::from_millis(5);

#[derive(Debug)]
pub struct Sqlite {
    /// None keeps it in memory.
    path: Result<Option<PathBuf>, String>,
    open: Arc<Mutex<Option<Database>>>,
    /// The latest use of it failed.
    has_failed: AtomicBool,
}

#[derive(Debug)]
struct Database {
    connection: Connection,
    swept: Option<Instant>,
}

impl Sqlite {
    pub fn new(path: Result<Option<PathBuf>, String>) -> Self {
        Self { path, open: Arc::default(), has_failed: AtomicBool::default() }
    }

    pub fn has_failed(&self) -> bool {
        self.has_failed.load(Relaxed)
    }

    /// The write-ahead log holds earlier versions of each value until it is written over.
    pub async fn empty_journal(&self) -> Result<()> {
        self.with(|connection, _| connection.query_row("PRAGMA wal_checkpoint(TRUNCATE)", [], |_| Ok(()))).await
    }

    async fn with<T: Send + 'static>(
        &self,
        work: impl FnOnce(&Connection, i64) -> rusqlite::Result<T> + Send + 'static,
    ) -> Result<T> {
        let (mut open, path) = (Arc::clone(&self.open).lock_owned().await, self.path.clone());
        let outcome = tokio::task::spawn_blocking(move || {
            let database = match &mut *open {
                Some(database) => database,
                closed => {
                    closed.insert(Database { connection: connect(path.map_err(|cause| anyhow!(cause))?)?, swept: None })
                }
            };
            let now = jiff::Timestamp::now().as_millisecond();
            if database.swept.is_none_or(|swept| swept.elapsed() > SWEEP_EVERY) {
                database.swept = Some(Instant::now());
                database.connection.execute("DELETE FROM entries WHERE expires <= ?1", [now])?;
            }
            Ok(work(&database.connection, now)?)
        })
        .await?;
        self.has_failed.store(outcome.is_err(), Relaxed);
        outcome
    }

    pub async fn get(&self, key: &str) -> Result<Option<String>> {
        let key = key.to_owned();
        self.with(move |connection, now| {
            connection
                .prepare_cached("SELECT value FROM entries WHERE key = ?1 AND expires > ?2")?
                .query_row(params![key, now], |row| row.get(0))
                .optional()
        })
        .await
    }

    pub async fn swap(&self, key: &str, old: Option<&str>, new: &str, ttl: Duration, durable: bool) -> Result<bool> {
        const SWAP: &str = "INSERT INTO entries VALUES (?1, ?3, ?5)
            ON CONFLICT DO UPDATE SET value = ?3, expires = ?5 WHERE value IS ?2 OR expires <= ?4";
        let (key, old, new) = (key.to_owned(), old.map(String::from), new.to_owned());
        self.with(move |connection, now| {
            connection.pragma_update(None, "synchronous", if durable { "FULL" } else { "NORMAL" })?;
            Ok(connection.prepare_cached(SWAP)?.execute(params![key, old, new, now, now + ttl.as_millis() as i64])?
                == 1)
        })
        .await
    }
}

fn connect(path: Option<PathBuf>) -> Result<Connection> {
    let connection = match &path {
        Some(path) => {
            open_private(path).with_context(|| format!("cannot open {}", path.display()))?;
            Connection::open(path)?
        }
        None => Connection::open_in_memory()?,
    };
    let version: u32 = connection.pragma_query_value(None, "user_version", |row| row.get(0))?;
    ensure!(version <= 1, "the database is of version {version}, which a later intentd wrote");
    // Changing the journal mode does not wait for another daemon that is doing the same.
    let is_busy = |error: &rusqlite::Error| error.sqlite_error_code() == Some(ErrorCode::DatabaseBusy);
    let started = Instant::now();
    loop {
        match connection.execute_batch(SCHEMA) {
            Err(error) if is_busy(&error) && started.elapsed() < LONGEST_SETUP => std::thread::sleep(SETUP_PAUSE),
            outcome => return Ok(outcome.map(|()| connection)?),
        }
    }
}
