//! Opens the file for one transaction, and says what is wrong with it.

use std::fs::{File, TryLockError};
use std::io::{ErrorKind, Read, Seek, Write};
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};
use std::time::{Duration, Instant};

use anyhow::{Context, Error, Result, anyhow, bail, ensure};
use redb::backends::FileBackend;
use redb::{DatabaseError, ReadTransaction, ReadableDatabase, ReadableTable, StorageError, WriteTransaction};
use same_file::Handle;
use tempfile::TempPath;

use super::migration;
use super::pages::{Damage, MAGIC, Pages};
use super::tables::*;
use crate::system::new_file::NewFile;

const VERSION: u64 = 2;
/// The most bytes of the file that are held in memory.
const CACHE: usize = 256 << 20;
const RETRY: Duration = Duration::from_millis(10);

#[derive(Debug, thiserror::Error)]
#[error("{} is damaged: {cause}", path.display())]
pub(crate) struct Damaged {
    path: PathBuf,
    cause: String,
}

/// Names a database. Errors name its file.
#[derive(Clone, Debug)]
pub(crate) struct Database {
    path: PathBuf,
    /// How long to wait while another program writes.
    pub patience: Duration,
    /// Whether a file of an older version must stay as it is.
    pub is_read_only: bool,
    /// The migrated copy of such a file, or of one that cannot be replaced.
    stand_in: Arc<OnceLock<TempPath>>,
}

/// What the first bytes say of a file.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Kind {
    /// As `mktemp` leaves it. It is no database yet.
    Empty,
    Old,
    Current,
    Other,
}

impl Kind {
    fn of(file: &File) -> Result<Kind> {
        let mut start = Vec::new();
        file.take(MAGIC.len() as u64).read_to_end(&mut start)?;
        Ok(match &start[..] {
            [] if file.metadata()?.is_file() => Kind::Empty,
            start if start == MAGIC => Kind::Current,
            start if start.starts_with(migration::MAGIC) => Kind::Old,
            _ => Kind::Other,
        })
    }
}

impl Database {
    /// The file is made by the first write.
    pub fn at(path: &Path, patience: Duration) -> Database {
        Database { path: path.into(), patience, is_read_only: false, stand_in: Arc::default() }
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    pub fn exists(&self) -> bool {
        self.path.metadata().is_ok_and(|metadata| metadata.len() > 0 || !metadata.is_file())
    }

    /// Refuses a file that is something else, before any work is done for it.
    pub fn check(&self) -> Result<()> {
        if self.exists() { self.read(|_| Ok(())) } else { Ok(()) }
    }

    /// Whether the file begins as a database of any version does.
    pub fn is_one(path: &Path) -> bool {
        File::open(path).is_ok_and(|file| matches!(Kind::of(&file), Ok(Kind::Old | Kind::Current)))
    }

    /// A number that a front end keeps with the database.
    pub fn property(&self, name: &str) -> Result<Option<u64>> {
        self.read(|transaction| Ok(transaction.open_table(META)?.get(name)?.map(|value| value.value())))
    }

    pub fn set_property(&self, name: &str, value: u64) -> Result<()> {
        self.write(|transaction| set_counter(transaction, name, value))
    }

    /// `job` must not wait for anything, since nobody can write meanwhile.
    pub(in crate::database) fn read<T>(&self, job: impl FnOnce(&ReadTransaction) -> Result<T>) -> Result<T> {
        self.explained(|damage| {
            ensure!(self.exists(), "there is no such database");
            let pages = |writes| anyhow::Ok(Pages::new(self.open(writes, damage)?, damage));
            let store: Box<dyn ReadableDatabase> = match builder().open_read_only_with_backend(pages(false)?)
            {
                // After a kill, only a writer can put the file in order.
                Err(DatabaseError::RepairAborted) => {
                    Box::new(opened(builder().create_with_backend(pages(true)?), damage)?)
                }
                store => Box::new(opened(store, damage)?),
            };
            job(&with_version(&*store, VERSION)?)
        })
    }

    /// Commits all that `job` does, or nothing.
    pub(in crate::database) fn write<T>(
        &self,
        job: impl FnOnce(&WriteTransaction) -> Result<T>,
    ) -> Result<T> {
        self.explained(|damage| {
            let store =
                opened(builder().create_with_backend(Pages::new(self.open(true, damage)?, damage)), damage)?;
            with_version(&store, VERSION)?;
            commit(&store, job)
        })
    }

    fn explained<T>(&self, job: impl FnOnce(&Damage) -> Result<T>) -> Result<T> {
        let damage = Damage::default();
        job(&damage).map_err(|why| match damage.get() {
            Some(cause) => Damaged { path: self.path.clone(), cause: cause.clone() }.into(),
            None => why.context(self.path.display().to_string()),
        })
    }

    /// The locked file, once it is of the current version.
    fn open(&self, writes: bool, damage: &Damage) -> Result<File> {
        loop {
            let file = self.lock(writes)?;
            match (Kind::of(&file)?, self.stand_in.get()) {
                (Kind::Current, _) => {
                    // redb would take a file that has lost all its pages for a new one.
                    if file.metadata()?.len() == MAGIC.len() as u64 {
                        bail!("{}", damage.get_or_init(|| "it is cut short".into()));
                    }
                    return Ok(file);
                }
                (Kind::Other, _) => bail!("it is not a Pentad database, or its first bytes are damaged"),
                (Kind::Empty, _) if !writes => bail!("there is no such database"),
                (Kind::Empty | Kind::Old, _) if writes => self.replace(file, damage)?,
                (_, Some(stand_in)) => return Ok(File::open(stand_in)?),
                (_, None) if !self.is_read_only && self.can_be_replaced() => {
                    drop(file);
                    self.open(true, damage)?;
                }
                (_, None) => {
                    let (copy, path) = tempfile::NamedTempFile::new()?.into_parts();
                    build(copy, Some(&file), &std::env::temp_dir(), damage)?;
                    self.stand_in.get_or_init(|| path);
                }
            }
        }
    }

    fn can_be_replaced(&self) -> bool {
        self.path.metadata().is_ok_and(|metadata| !metadata.permissions().readonly())
            && File::options().write(true).open(&self.path).is_ok()
            && NewFile::create(&self.path, true).is_ok()
    }

    /// Makes the new file aside, so that a kill leaves the `old` one whole. Its lock keeps others out meanwhile.
    fn replace(&self, old: File, damage: &Damage) -> Result<()> {
        let mut new = NewFile::create(&self.path, true)?;
        let path = self.path.canonicalize()?;
        build(new.file()?, Some(&old).filter(|_| self.exists()), path.parent().unwrap_or(&path), damage)?;
        new.sync()?;
        // Windows cannot replace a file that is open, and so keeps others out by itself.
        let _lock = (!cfg!(windows)).then_some(old);
        new.commit()
    }

    fn lock(&self, writes: bool) -> Result<File> {
        let started = Instant::now();
        loop {
            let file =
                File::options().read(true).write(writes).create(writes).truncate(false).open(&self.path)?;
            match if writes { file.try_lock() } else { file.try_lock_shared() } {
                Err(TryLockError::WouldBlock) => {
                    ensure!(started.elapsed() < self.patience, "another program is using it");
                    std::thread::sleep(RETRY);
                }
                Err(TryLockError::Error(why)) if why.kind() != ErrorKind::Unsupported => {
                    return Err(why.into());
                }
                // Another program may have replaced the file before the lock was ours.
                _ if Handle::from_file(file.try_clone()?)? != Handle::from_path(&self.path)? => {}
                _ => return Ok(file),
            }
        }
    }
}

fn builder() -> redb::Builder {
    let mut builder = redb::Builder::new();
    builder.set_cache_size(CACHE);
    builder
}

/// Whatever keeps redb from opening a file is damage, unless the system has failed.
fn opened<T>(store: Result<T, DatabaseError>, damage: &Damage) -> Result<T> {
    store.map_err(|why| match why {
        DatabaseError::Storage(StorageError::Io(why)) if why.raw_os_error().is_some() => Error::from(why),
        why => anyhow!("{}", damage.get_or_init(|| why.to_string())),
    })
}

fn commit<T>(store: &redb::Database, job: impl FnOnce(&WriteTransaction) -> Result<T>) -> Result<T> {
    let mut transaction = store.begin_write()?;
    // Opening after a kill then takes no pass over the whole file, and never reads a page that is half written.
    transaction.set_quick_repair(true);
    let done = job(&transaction)?;
    transaction.commit()?;
    Ok(done)
}

/// Writes a database into the empty `file`, with all that is in the `old` one. `folder` has room for a copy of that.
fn build(mut file: File, old: Option<&File>, folder: &Path, damage: &Damage) -> Result<()> {
    file.write_all(MAGIC)?;
    commit(&builder().create_with_backend(Pages::new(file, damage))?, |transaction| {
        set_counter(transaction, VERSION_KEY, VERSION)?;
        transaction.open_table(GAMES)?;
        transaction.open_table(GAME_IDS)?;
        transaction.open_table(TALLIES)?;
        transaction.open_table(IMPORTS)?;
        with_entries(transaction, |_| Ok(()))?;
        let Some(mut old) = old else { return Ok(()) };
        // redb may have to repair the old file, so it gets a copy.
        let mut copy = tempfile::tempfile_in(folder)?;
        old.rewind()?;
        std::io::copy(&mut old, &mut copy)?;
        let old = opened(
            builder().set_check_integrity_on_open(true).create_with_backend(FileBackend::new(copy)),
            damage,
        )?;
        migration::migrate(&with_version(&old, migration::VERSION)?, transaction)
    })
}

fn with_version(store: &dyn ReadableDatabase, wanted: u64) -> Result<ReadTransaction> {
    let transaction = store.begin_read()?;
    let version =
        transaction.open_table(META).ok().and_then(|meta| Some(meta.get(VERSION_KEY).ok()??.value()));
    let version = version.context("it is not a Pentad database")?;
    ensure!(version == wanted, "it is of version {version}, and this Pentad reads up to version {VERSION}");
    Ok(transaction)
}
