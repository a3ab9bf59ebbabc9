//! The files of a run.
//!
//! ```text
//! learn.json                    the state
//! best.nn                       a copy of the best network
//! curves.svg                    losses and gains
//! games/0003-2-1.games          generation 3, shard 2, part 1
//! networks/0003.nn              generation 3's candidate; 0000.nn is the first network
//! networks/0003-*.checkpoint    its training, while that is unfinished
//! locks/2.lock                  held by shard 2
//! ```

use std::fs::{self, File, TryLockError};
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};

use super::state::State;
use crate::learn::replace_file;

pub(crate) struct Folder(pub PathBuf);

impl Folder {
    pub fn best(&self) -> PathBuf {
        self.0.join("best.nn")
    }

    pub fn curves(&self) -> PathBuf {
        self.0.join("curves.svg")
    }

    pub(super) fn network(&self, generation: usize) -> PathBuf {
        self.0.join("networks").join(format!("{generation:04}.nn"))
    }

    pub(super) fn checkpoint(&self, generation: usize, fingerprint: u32) -> PathBuf {
        self.0.join("networks").join(format!("{generation:04}-{fingerprint:08x}.checkpoint"))
    }

    pub(super) fn remove_checkpoints(&self, generation: usize) -> Result<()> {
        let remove = |path: &PathBuf| fs::remove_file(path).with_context(|| cannot("remove", path));
        self.list("networks", generation, ".checkpoint")?.iter().try_for_each(remove)
    }

    pub(super) fn games(&self, generation: usize) -> Result<Vec<PathBuf>> {
        self.list("games", generation, ".games")
    }

    /// A shard's first unused part. No file is reopened, so each has one network and one set of settings.
    pub(super) fn new_games(&self, generation: usize, shard: u32) -> (u64, PathBuf) {
        let path = |part| self.0.join("games").join(format!("{generation:04}-{shard}-{part}.games"));
        (1..).map(|part| (part, path(part))).find(|(_, path)| !path.exists()).expect("files are finite")
    }

    /// Makes the folder if need be. No other process can be this shard until the file is dropped.
    pub(super) fn lock(&self, shard: u32) -> Result<File> {
        for name in ["games", "networks", "locks"] {
            fs::create_dir_all(self.0.join(name)).with_context(|| cannot("make the folder", &self.0))?;
        }
        let path = self.0.join("locks").join(format!("{shard}.lock"));
        let file = File::create(&path).with_context(|| cannot("write", &path))?;
        // Some cluster file systems have no locks, which is no reason to refuse them.
        if let Err(TryLockError::WouldBlock) = file.try_lock() {
            bail!("another run is using {} as shard {shard}", self.0.display());
        }
        Ok(file)
    }

    /// `None` before the run has begun.
    pub fn load(&self) -> Result<Option<State>> {
        let path = self.state();
        let bytes = read_if_there(&path)?;
        bytes.map(|bytes| State::parse(&bytes)).transpose().with_context(|| cannot("read", &path))
    }

    pub(super) fn save(&self, state: &State) -> Result<()> {
        replace_file(&self.state(), &serde_json::to_vec_pretty(state)?)
    }

    /// Makes `best.nn` agree with the state. A kill may have come between a promotion and this copy.
    pub(super) fn publish(&self, state: &State) -> Result<()> {
        let read = |generation| {
            let path = self.network(generation);
            fs::read(&path).with_context(|| cannot("read", &path))
        };
        let (best, held) = (read(state.best())?, read_if_there(&self.best())?);
        if let Some(held) = held {
            if held == best {
                return Ok(());
            }
            let former = state.finished().last().map(|generation| read(generation.parent)).transpose()?;
            let name = self.best();
            ensure!(former == Some(held), "{} is not this run's best network; move it away", name.display());
        }
        replace_file(&self.best(), &best)
    }

    fn state(&self) -> PathBuf {
        self.0.join("learn.json")
    }

    /// A generation's files in `subfolder`, by name.
    fn list(&self, subfolder: &str, generation: usize, ending: &str) -> Result<Vec<PathBuf>> {
        let (folder, start) = (self.0.join(subfolder), format!("{generation:04}-"));
        let names = fs::read_dir(&folder)
            .and_then(|entries| entries.map(|entry| Ok(entry?.file_name())).collect::<io::Result<Vec<_>>>());
        let mut names = names.with_context(|| cannot("read", &folder))?;
        names.retain(|name| {
            name.to_str().is_some_and(|name| name.starts_with(&start) && name.ends_with(ending))
        });
        names.sort();
        Ok(names.iter().map(|name| folder.join(name)).collect())
    }
}

fn read_if_there(path: &Path) -> Result<Option<Vec<u8>>> {
    match fs::read(path) {
        Err(error) if error.kind() == ErrorKind::NotFound => Ok(None),
        read => read.map(Some).with_context(|| cannot("read", path)),
    }
}

fn cannot(verb: &str, path: &Path) -> String {
    format!("cannot {verb} {}", path.display())
}
