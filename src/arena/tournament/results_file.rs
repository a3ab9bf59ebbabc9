//! Appends a match's games to its results file, and takes up an earlier run's file.

use std::fs::File;
use std::path::Path;

use anyhow::{Context, Result, ensure};
use encoding_rs::UTF_8;

use super::settings::differences;
use crate::arena::Standings;
use crate::arena::results::header::{Header, today};
use crate::records::results::{GameResult, Item, ResultsReader};
use crate::records::text::Text;
use crate::system::journal::Journal;

/// Why a results file is not this match's to write.
#[derive(Debug, thiserror::Error)]
pub(crate) enum FileTaken {
    #[error("another match is writing to this file")]
    Locked,
    #[error("it holds a match with other settings: {0}")]
    OtherSettings(String),
}

pub(crate) struct ResultsFile {
    pub journal: Journal,
    /// The one that the next game is to stand under.
    header: Header,
    last_header: Option<Header>,
}

impl ResultsFile {
    /// Opens or creates the file, and adds the games in it to `standings`. A refused file is untouched.
    pub fn open(path: &Path, header: Header, standings: &mut Standings) -> Result<ResultsFile> {
        let name = || path.display().to_string();
        let journal = Journal::open(path, FileTaken::Locked).with_context(name)?;
        let mut file = ResultsFile { journal, header, last_header: None };
        if file.journal.is_ordinary_file() {
            file.resume(path, standings).with_context(name)?;
        }
        // A new date alone can wait for a game, so that a finished match leaves its file as it is.
        if file.last_header.as_ref().is_none_or(|last| last.plan != file.header.plan) {
            file.write_header()?;
        }
        standings.add_header(file.header.clone())?;
        Ok(file)
    }

    /// Reads the file, and leaves the cursor after its last whole line.
    fn resume(&mut self, path: &Path, standings: &mut Standings) -> Result<()> {
        let text = Text::new(File::open(path)?, Some(UTF_8))?;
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
        Ok(self.journal.mend_last_line(reader.torn)?)
    }

    /// Adds a game that has just ended to the file, and then to `standings`.
    pub fn record(&mut self, game: &GameResult, standings: &mut Standings) -> Result<()> {
        self.header.date = Some(today());
        if self.last_header.as_ref() != Some(&self.header) {
            self.write_header()?;
            standings.add_header(self.header.clone())?;
        }
        self.journal.append(game)?;
        standings.add_game(game).map(drop)
    }

    fn write_header(&mut self) -> Result<()> {
        self.journal.append(&self.header)?;
        self.last_header = Some(self.header.clone());
        Ok(())
    }
}
