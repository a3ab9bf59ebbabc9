//! Appends to a results file so that a kill loses no finished game, and takes up an earlier run's file.

use std::fs::{self, File};
use std::io::Write;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};
use serde::Serialize;

use super::results::{GameLine, Header, Results, read_into};
use crate::system::write_lock::WriteLock;

/// A write survives a kill at once. Waiting for the disk, against a power cut, is done only this often.
const SYNC_INTERVAL: Duration = Duration::from_secs(30);

pub(super) struct Journal {
    /// All that the file holds.
    pub results: Results,
    path: PathBuf,
    /// `None` after a failed write, which may have torn the last line. Nothing must follow that.
    file: Option<File>,
    synced: Instant,
    _lock: WriteLock,
}

impl Journal {
    /// Opens or makes the file. One that is refused is untouched.
    pub fn open(path: &Path, header: &Header) -> Result<Journal> {
        let open = || {
            ensure!(!path.exists() || path.is_file(), "it is not an ordinary file");
            let mut file = File::options().append(true).create(true).open(path)?;
            let _lock =
                WriteLock::take(path).context("another run is writing to it; give each its own file")?;
            let mut results = Some(Results::new(header.clone()));
            let reading = read_into(&mut results, path)?;
            ensure!(reading.is_utf8, "games cannot be added to UTF-16; save the file as UTF-8");

            let bytes = fs::read(path)?;
            let whole_lines = bytes.iter().rposition(|byte| b"\r\n".contains(byte)).map_or(0, |end| end + 1);
            if reading.is_torn {
                // On Windows, a file that is open for appending cannot be cut.
                File::options().write(true).open(path)?.set_len(whole_lines as u64)?;
            } else if whole_lines < bytes.len() {
                file.write_all(b"\n")?;
            }
            let results = results.expect("reading keeps the results");
            let mut journal =
                Journal { results, path: path.into(), file: Some(file), synced: Instant::now(), _lock };
            if !reading.has_header {
                journal.write(header)?;
            }
            Ok(journal)
        };
        open().with_context(|| format!("cannot use {}", path.display()))
    }

    pub fn append(&mut self, line: GameLine) -> Result<()> {
        self.results.add(line.clone())?;
        self.write(&line)
    }

    fn write(&mut self, item: &impl Serialize) -> Result<()> {
        let mut file = self.file.take().with_context(|| self.cannot_write())?;
        let line = serde_json::to_string(item)? + "\n";
        file.write_all(line.as_bytes()).with_context(|| self.cannot_write())?;
        if self.synced.elapsed() > SYNC_INTERVAL {
            file.sync_data().with_context(|| self.cannot_write())?;
            self.synced = Instant::now();
        }
        self.file = Some(file);
        Ok(())
    }

    pub fn close(self) -> Result<Results> {
        self.file.iter().try_for_each(File::sync_data).with_context(|| self.cannot_write())?;
        Ok(self.results)
    }

    fn cannot_write(&self) -> String {
        format!("cannot write {}; its games are safe, and the same command resumes", self.path.display())
    }
}
