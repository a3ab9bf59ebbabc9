//! Appends to a results file so that no finished game is lost, and takes up an earlier run's file.

use std::fs::File;
use std::io::{self, BufReader, Read, Seek, Write};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};
use encoding_rs::UTF_8;
use serde::Serialize;

use super::settings::differences;
use crate::arena::Standings;
use crate::arena::results::header::{Header, today};
use crate::records::results::{GameResult, Item, ResultsReader};
use crate::records::text::Text;
use crate::system::write_lock::WriteLock;

/// Every game reaches the system at once, which survives a kill. Waiting for the disk too, against a
/// power cut, would slow a match of very short games, so that is done no more often than this.
const SYNC_INTERVAL: Duration = Duration::from_secs(5);

/// Why a results file is not this match's to write.
#[derive(Debug, thiserror::Error)]
pub(crate) enum FileTaken {
    #[error("another match is writing to this file")]
    Locked,
    #[error("it holds a match with other settings: {0}")]
    OtherSettings(String),
}

pub(crate) struct Journal {
    path: PathBuf,
    file: File,
    /// `None` for a device or a pipe.
    synced: Option<Instant>,
    /// A failed write may have torn the last line, and then nothing must follow it.
    failed: bool,
    /// The one that the next game is to stand under.
    header: Header,
    last_header: Option<Header>,
    _lock: Option<WriteLock>,
}

impl Journal {
    /// Opens or creates the file, and adds the games in it to `standings`. A refused file is untouched.
    pub fn open(path: &Path, header: Header, standings: &mut Standings) -> Result<Journal> {
        let open = || {
            let file = File::options().read(true).write(true).create(true).truncate(false).open(path)?;
            let synced = file.metadata()?.is_file().then(Instant::now);
            let _lock = synced.map(|_| WriteLock::take(path).context(FileTaken::Locked)).transpose()?;
            let mut journal =
                Journal { path: path.into(), file, synced, failed: false, header, last_header: None, _lock };
            if synced.is_some() {
                journal.resume(standings)?;
            }
            anyhow::Ok(journal)
        };
        let mut journal = open().with_context(|| path.display().to_string())?;
        // A new date alone can wait for a game, so that a finished match leaves its file as it is.
        if journal.last_header.as_ref().is_none_or(|last| last.plan != journal.header.plan) {
            journal.write_header()?;
        }
        standings.add_header(journal.header.clone())?;
        Ok(journal)
    }

    /// Reads the file, and leaves the cursor after its last whole line.
    fn resume(&mut self, standings: &mut Standings) -> Result<()> {
        let text = Text::new(self.file.try_clone()?, Some(UTF_8))?;
        ensure!(text.encoding == UTF_8, "games cannot be added to UTF-16; save the file as UTF-8");

        let mut reader = ResultsReader::new(text);
        while let Some((line, item)) = reader.next_item::<Header>()? {
            if let Item::Header(found) = &item {
                let changes = differences(&found.settings, &self.header.settings).join("; ");
                ensure!(changes.is_empty(), FileTaken::OtherSettings(changes));
                self.last_header = Some(Header::clone(found));
            }
            standings.add(item).with_context(|| format!("line {line}"))?;
        }
        Ok(self.mend_last_line(reader.torn)?)
    }

    /// Cuts off a torn last line, or ends a whole one that lacks its line end.
    fn mend_last_line(&mut self, torn: bool) -> io::Result<()> {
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

    /// Adds a game that has just ended to the file, and then to `standings`.
    pub fn record(&mut self, game: &GameResult, standings: &mut Standings) -> Result<()> {
        self.header.date = Some(today());
        if self.last_header.as_ref() != Some(&self.header) {
            self.write_header()?;
            standings.add_header(self.header.clone())?;
        }
        self.append(game)?;
        standings.add_game(game).map(drop)
    }

    fn write_header(&mut self) -> Result<()> {
        let header = self.header.clone();
        self.append(&header)?;
        self.last_header = Some(header);
        Ok(())
    }

    /// Adds one line with one write.
    fn append(&mut self, item: &impl Serialize) -> Result<()> {
        let mut line = serde_json::to_vec(item)?;
        line.push(b'\n');
        ensure!(!self.failed, self.cannot_write());
        let written = self.file.write_all(&line);
        self.failed = written.is_err();
        written.with_context(|| self.cannot_write())?;
        if self.synced.is_some_and(|time| time.elapsed() > SYNC_INTERVAL) {
            self.sync()?;
        }
        Ok(())
    }

    pub fn sync(&mut self) -> Result<()> {
        if self.synced.is_some() {
            self.file.sync_data().with_context(|| self.cannot_write())?;
            self.synced = Some(Instant::now());
        }
        Ok(())
    }

    fn cannot_write(&self) -> String {
        let path = self.path.display();
        format!("cannot write {path} (the games in it are safe, and the same command resumes)")
    }
}
