//! The file, its tables, and transactions on it.

use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use anyhow::{Context, Result, bail, ensure};
use redb::{DatabaseError, ReadTransaction, ReadableDatabase, TableDefinition, WriteTransaction};

use crate::rules::{Outcome, Side};

const VERSION: u64 = 1;
const VERSION_KEY: &str = "pentad-database";
/// How every file of the store begins.
const MAGIC: &[u8] = b"redb\x1a";
/// The most bytes of the file that are held in memory.
const CACHE: usize = 256 << 20;
const RETRY: Duration = Duration::from_millis(10);

const META: TableDefinition<&str, u64> = TableDefinition::new("meta");
/// Each game as SGF, by its number from 1.
pub(super) const GAMES: TableDefinition<u32, &str> = TableDefinition::new("games");
/// A hash of each game's contents, by which it is known again.
pub(super) const GAME_IDS: TableDefinition<u128, ()> = TableDefinition::new("game_ids");
/// A [`Tally`] for each position that a game reaches, by its `PositionKey`.
pub(super) const TALLIES: TableDefinition<u128, [u32; 7]> = TableDefinition::new("tallies");
/// An `Entry` as JSON for each position that has been studied, by the same key.
pub(super) const ENTRIES: TableDefinition<u128, &str> = TableDefinition::new("entries");

/// The games that reach one position.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Tally {
    /// Black's wins, white's wins, draws, and games with no result.
    pub results: [u32; 4],
    /// The numbers of the last games to be imported, newest first. 0 is no game.
    pub(super) newest: [u32; 3],
}

impl Tally {
    pub fn games(&self) -> u32 {
        self.results.iter().sum()
    }

    pub(super) fn add(&mut self, game: u32, outcome: Option<Outcome>) {
        self.results[result_index(outcome)] += 1;
        self.newest.rotate_right(1);
        self.newest[0] = game;
    }

    /// The share of the points that `side` took, in the games that have a result.
    pub fn share(&self, side: Side) -> Option<f64> {
        let decided = self.games() - self.results[3];
        let points = f64::from(self.results[side.index()]) + f64::from(self.results[2]) / 2.0;
        (decided > 0).then(|| points / f64::from(decided))
    }
}

/// An outcome's place in [`Tally::results`].
pub(super) fn result_index(outcome: Option<Outcome>) -> usize {
    match outcome {
        Some(Outcome::Win(side)) => side.index(),
        Some(Outcome::Draw) => 2,
        None => 3,
    }
}

impl From<[u32; 7]> for Tally {
    fn from([black, white, draws, unknown, newest @ ..]: [u32; 7]) -> Tally {
        Tally { results: [black, white, draws, unknown], newest }
    }
}

impl From<Tally> for [u32; 7] {
    fn from(Tally { results: [black, white, draws, unknown], newest: [a, b, c] }: Tally) -> [u32; 7] {
        [black, white, draws, unknown, a, b, c]
    }
}

/// Names a database. Errors name its file.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Database {
    path: PathBuf,
    /// How long to wait while another program writes.
    patience: Duration,
}

impl Database {
    /// The file is made by the first write.
    pub fn at(path: &Path, patience: Duration) -> Database {
        Database { path: path.into(), patience }
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    /// An empty file, as `mktemp` leaves, is no database yet.
    pub fn exists(&self) -> bool {
        self.path.metadata().is_ok_and(|metadata| metadata.len() > 0 || !metadata.is_file())
    }

    /// Refuses a file that is something else, before any work is done for it.
    pub fn check(&self) -> Result<()> {
        if self.exists() { self.read(|_| Ok(())) } else { Ok(()) }
    }

    /// Whether the file is of the store's kind.
    pub fn is_one(path: &Path) -> bool {
        let mut start = [0; MAGIC.len()];
        File::open(path).and_then(|mut file| file.read_exact(&mut start)).is_ok() && start == MAGIC
    }

    pub(super) fn read<T>(&self, job: impl FnOnce(&ReadTransaction) -> Result<T>) -> Result<T> {
        let file = || -> Result<Box<dyn ReadableDatabase>> {
            ensure!(self.exists(), "there is no such database");
            Ok(match self.open(|builder| builder.open_read_only(&self.path)) {
                // After a kill, only a writer can put the file in order.
                Err(why) if matches!(why.downcast_ref(), Some(DatabaseError::RepairAborted)) => {
                    Box::new(self.open(|builder| builder.open(&self.path))?)
                }
                opened => Box::new(opened?),
            })
        };
        let file = file().with_context(|| self.name())?;
        job(&checked(&*file).with_context(|| self.name())?)
    }

    /// Commits all that `job` does, or nothing.
    pub(super) fn write<T>(&self, job: impl FnOnce(&WriteTransaction) -> Result<T>) -> Result<T> {
        let write = || {
            if !self.exists() {
                self.create()?;
            }
            let file = self.open(|builder| builder.open(&self.path))?;
            checked(&file)?;
            let mut transaction = file.begin_write()?;
            // Opening after a kill then takes no pass over the whole file.
            transaction.set_quick_repair(true);
            let done = job(&transaction)?;
            transaction.commit()?;
            anyhow::Ok(done)
        };
        write().with_context(|| self.name())
    }

    /// Makes the file aside, so that a kill cannot leave half of one.
    fn create(&self) -> Result<()> {
        let path = std::path::absolute(&self.path)?;
        let folder = path.parent().unwrap_or(&path);
        let draft = tempfile::Builder::new().make_in(folder, |path| File::create_new(path))?.into_temp_path();
        let file = redb::Database::create(&draft)?;
        let transaction = file.begin_write()?;
        transaction.open_table(META)?.insert(VERSION_KEY, VERSION)?;
        transaction.open_table(GAMES)?;
        transaction.open_table(GAME_IDS)?;
        transaction.open_table(TALLIES)?;
        transaction.open_table(ENTRIES)?;
        transaction.commit()?;
        drop(file);
        let placed = if path.exists() && !self.exists() {
            draft.persist(&path)
        } else {
            draft.persist_noclobber(&path)
        };
        // Another program may have made it meanwhile.
        placed.or_else(|why| if self.exists() { Ok(()) } else { Err(why.error.into()) })
    }

    fn open<T>(&self, open: impl Fn(&redb::Builder) -> Result<T, DatabaseError>) -> Result<T> {
        File::open(&self.path)?;
        let started = Instant::now();
        loop {
            match open(redb::Builder::new().set_cache_size(CACHE)) {
                Err(DatabaseError::DatabaseAlreadyOpen) if started.elapsed() < self.patience => {
                    std::thread::sleep(RETRY)
                }
                Err(DatabaseError::DatabaseAlreadyOpen) => bail!("another program is using it"),
                Err(_) if !Database::is_one(&self.path) => bail!("it is not a Pentad database"),
                opened => return Ok(opened?),
            }
        }
    }

    fn name(&self) -> String {
        self.path.display().to_string()
    }
}

fn checked(file: &dyn ReadableDatabase) -> Result<ReadTransaction> {
    let transaction = file.begin_read()?;
    let version =
        transaction.open_table(META).ok().and_then(|meta| Some(meta.get(VERSION_KEY).ok()??.value()));
    let version = version.context("it is not a Pentad database")?;
    ensure!(version == VERSION, "it is of version {version}, and this Pentad reads version {VERSION}");
    Ok(transaction)
}
