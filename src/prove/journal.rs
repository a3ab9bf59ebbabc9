//! The work folder of a proof. Each shard appends its jobs to a file of its own, and reads the others'.
//!
//! A file is the claim's line of JSON, and then frames: a length, a CRC-32, and an [`Entry`] in postcard's encoding.

use std::fs::{self, File};
use std::io::{BufRead, BufReader, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use anyhow::{Context, Result, bail, ensure};
use serde::{Deserialize, Serialize};

use super::job::{Finding, Line};
use super::tree::Place;
use crate::proof::Claim;
use crate::rules::notation::pos;
use crate::system::new_file::NewFile;
use crate::system::write_lock::WriteLock;

const FORMAT: &str = "pentad-proof-work";
const EXTENSION: &str = "jobs";
/// Every entry reaches the system at once, which survives a kill. It reaches the disk this often.
const SYNC_INTERVAL: Duration = Duration::from_secs(20);
const FRAME_HEAD: usize = 8;

#[derive(Serialize, Deserialize)]
pub(super) struct Entry {
    pub line: Line,
    pub finding: Finding,
    pub nodes: u64,
    pub seconds: f32,
}

pub(super) struct Journal {
    folder: PathBuf,
    claim: Claim,
    /// The first is our own.
    sources: Vec<Source>,
    own: File,
    synced: Instant,
    _lock: WriteLock,
}

struct Source {
    path: PathBuf,
    /// The end of the last whole frame that has been read or written.
    end: u64,
}

impl Journal {
    /// Opens the folder for shard `number`, and passes on all that is in it.
    pub fn open(
        folder: &Path,
        claim: &Claim,
        number: u32,
        take: impl FnMut(Entry, Place) -> Result<()>,
    ) -> Result<Journal> {
        fs::create_dir_all(folder).with_context(|| format!("cannot make {}", folder.display()))?;
        let path = folder.join(format!("{number}.{EXTENSION}"));
        let lock = WriteLock::take(&path)
            .with_context(|| format!("another process is writing {}", path.display()))?;
        for other in journals_in(folder)? {
            Source::open(other, claim)?;
        }
        if !path.exists() {
            let mut file = NewFile::create(&path, false)?;
            claim.write_as(FORMAT, &mut file)?;
            file.commit()?;
        }
        let own = File::options().append(true).open(&path)?;
        let (folder, sources) = (folder.into(), vec![Source::open(path.clone(), claim)?]);
        let mut journal =
            Journal { folder, claim: claim.clone(), sources, own, synced: Instant::now(), _lock: lock };
        journal.catch_up(take)?;
        // A kill may have torn the last frame.
        File::options().write(true).open(&path)?.set_len(journal.sources[0].end)?;
        Ok(journal)
    }

    /// Passes on what has not been read yet.
    pub fn catch_up(&mut self, mut take: impl FnMut(Entry, Place) -> Result<()>) -> Result<()> {
        for path in journals_in(&self.folder)? {
            if self.sources.iter().all(|source| source.path != path) {
                self.sources.push(Source::open(path, &self.claim)?);
            }
        }
        for (file, source) in self.sources.iter_mut().enumerate() {
            let mut reader = source.reader_at(source.end)?;
            while let Some((entry, length)) = read_frame(&mut reader)? {
                take(entry, Place { file, offset: source.end })?;
                source.end += length;
            }
        }
        Ok(())
    }

    /// After an error nothing more may be appended, since the last frame may be torn.
    pub fn append(&mut self, entry: &Entry) -> Result<Place> {
        let mut frame = postcard::to_extend(entry, vec![0; FRAME_HEAD])?;
        let head = [u32::try_from(frame.len() - FRAME_HEAD)?, crc32fast::hash(&frame[FRAME_HEAD..])];
        frame[..FRAME_HEAD].copy_from_slice(head.map(u32::to_le_bytes).as_flattened());
        let source = &mut self.sources[0];
        let failure = || format!("cannot write {} (the work in it is safe)", source.path.display());
        self.own.write_all(&frame).with_context(failure)?;
        if self.synced.elapsed() > SYNC_INTERVAL {
            self.own.sync_data().with_context(failure)?;
            self.synced = Instant::now();
        }
        let offset = source.end;
        source.end += frame.len() as u64;
        Ok(Place { file: 0, offset })
    }

    pub fn strategy_at(&self, Place { file, offset }: Place) -> Result<Vec<u8>> {
        match read_frame(&mut self.sources[file].reader_at(offset)?)? {
            Some((Entry { finding: Finding::Won { strategy, .. }, .. }, _)) => Ok(strategy),
            _ => bail!("{} has changed since it was read", self.sources[file].path.display()),
        }
    }

    /// Deletes the folder, but leaves whatever else somebody has put there.
    pub fn remove(self) -> Result<()> {
        let Journal { folder, sources, own, _lock: lock, .. } = self;
        drop((own, lock));
        sources.iter().try_for_each(|source| fs::remove_file(&source.path))?;
        fs::remove_dir(&folder).unwrap_or_else(|why| log::info!("{} stays: {why}", folder.display()));
        Ok(())
    }
}

fn journals_in(folder: &Path) -> Result<Vec<PathBuf>> {
    let mut paths = fs::read_dir(folder)?.map(|entry| Ok(entry?.path())).collect::<Result<Vec<_>>>()?;
    paths.retain(|path| path.extension().is_some_and(|extension| extension == EXTENSION));
    paths.sort();
    Ok(paths)
}

impl Source {
    /// Refuses the work of another claim.
    fn open(path: PathBuf, claim: &Claim) -> Result<Source> {
        let (mut source, mut line) = (Source { path, end: 0 }, Vec::new());
        source.end = source.reader_at(0)?.read_until(b'\n', &mut line)? as u64;
        let (found, _) = Claim::read_as(FORMAT, &line).with_context(|| source.path.display().to_string())?;
        ensure!(
            found == *claim,
            "{} holds the work on another proof: that {} wins {:?} in {}",
            source.path.display(),
            found.winner_name(),
            pos(found.position.stones()),
            found.setting(),
        );
        Ok(source)
    }

    fn reader_at(&self, offset: u64) -> Result<BufReader<File>> {
        let mut file =
            File::open(&self.path).with_context(|| format!("cannot read {}", self.path.display()))?;
        file.seek(SeekFrom::Start(offset))?;
        Ok(BufReader::new(file))
    }
}

/// An entry and the length of its frame. It is `None` at the end, and at a frame that is not whole.
fn read_frame(reader: &mut impl Read) -> Result<Option<(Entry, u64)>> {
    let mut read = |length: u64| {
        let mut bytes = Vec::new();
        reader.by_ref().take(length).read_to_end(&mut bytes).map(|_| bytes)
    };
    let head = read(FRAME_HEAD as u64)?;
    let &[length, checksum] = head.as_chunks().0 else { return Ok(None) };
    let body = read(u32::from_le_bytes(length).into())?;
    let is_whole = crc32fast::hash(&body) == u32::from_le_bytes(checksum);
    let entry = is_whole.then(|| postcard::from_bytes(&body).ok()).flatten();
    Ok(entry.map(|entry| (entry, (FRAME_HEAD + body.len()) as u64)))
}
