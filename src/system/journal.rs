//! A file of JSON lines that one writer appends to, so that a kill loses no finished game.

use std::fmt::{Debug, Display};
use std::fs::File;
use std::io::{self, BufReader, Read, Seek, Write};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};
use serde::Serialize;

use super::write_lock::WriteLock;

/// Every line reaches the system at once, which survives a kill. Waiting for the disk too, against a
/// power cut, would slow a run of very short games, so that is done no more often than this.
const SYNC_INTERVAL: Duration = Duration::from_secs(5);

pub(crate) struct Journal {
    path: PathBuf,
    file: File,
    synced: Instant,
    /// A failed write may have torn the last line, and then nothing must follow it.
    failed: bool,
    /// `None` for a device or a pipe.
    lock: Option<WriteLock>,
}

impl Journal {
    /// Opens or creates the file, and changes nothing in it. `taken` is the error if it has another writer.
    pub fn open(path: &Path, taken: impl Debug + Display + Send + Sync + 'static) -> Result<Journal> {
        let file = File::options().read(true).write(true).create(true).truncate(false).open(path)?;
        let lock = file.metadata()?.is_file().then(|| WriteLock::take(path).context(taken)).transpose()?;
        Ok(Journal { path: path.into(), file, synced: Instant::now(), failed: false, lock })
    }

    /// Whether it can hold earlier lines.
    pub fn is_ordinary_file(&self) -> bool {
        self.lock.is_some()
    }

    /// Cuts off a torn last line, or ends a whole one that lacks its line end. It must come before `append`.
    pub fn mend_last_line(&mut self, torn: bool) -> io::Result<()> {
        self.file.rewind()?;
        let (mut length, mut whole_lines) = (0, 0);
        for byte in BufReader::new(&self.file).bytes() {
            length += 1;
            if matches!(byte?, b'\n' | b'\r') {
                whole_lines = length;
            }
        }
        if torn {
            self.file.set_len(whole_lines)?;
            self.file.seek(io::SeekFrom::End(0))?;
        } else if whole_lines < length {
            self.file.write_all(b"\n")?;
        }
        Ok(())
    }

    /// Adds one line with one write.
    pub fn append(&mut self, item: &impl Serialize) -> Result<()> {
        let mut line = serde_json::to_vec(item)?;
        line.push(b'\n');
        ensure!(!self.failed, self.cannot_write());
        let written = self.file.write_all(&line);
        self.failed = written.is_err();
        written.with_context(|| self.cannot_write())?;
        if self.synced.elapsed() > SYNC_INTERVAL {
            self.sync()?;
        }
        Ok(())
    }

    pub fn sync(&mut self) -> Result<()> {
        if self.is_ordinary_file() {
            self.file.sync_data().with_context(|| self.cannot_write())?;
            self.synced = Instant::now();
        }
        Ok(())
    }

    fn cannot_write(&self) -> String {
        let path = self.path.display();
        format!("cannot write {path} (the games in it are safe, and the same command resumes)")
    }
}
