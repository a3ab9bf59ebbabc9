//! What `prove --from` follows: a book of Pentad's, or a player's library in a record or a database.

use std::fs::{self, File};
use std::io::Read;
use std::path::Path;

use anyhow::{Context, Result, ensure};

use crate::app::files::open_database;
use crate::app::library::Library;
use crate::cli::options::record::RecordOptions;
use crate::database::Database;
use crate::proof::{book, is_of_format};
use crate::records::Record;
use crate::rules::{Position, Setting};

/// A book's first line is shorter.
const HEAD_BYTES: u64 = 4096;

pub(super) enum Source {
    Book(Vec<u8>),
    /// With the position in which its lines part.
    Library(Library, Position),
}

impl Source {
    pub fn read(path: &Path, input: &RecordOptions) -> Result<Source> {
        let name = || path.display().to_string();
        if is_book(path).with_context(name)? {
            return Ok(Source::Book(fs::read(path).with_context(name)?));
        }
        let mut records: Vec<Record> = Vec::new();
        let setting = if Database::is_one(path) {
            records = open_database(path)?.studies(None)?;
            let is_named = input.game.rule.is_some() || input.game.size.is_some();
            let only = records.first().filter(|_| records.len() == 1 && !is_named).map(Record::setting);
            let setting = only.map_or_else(|| input.game.setting(), Ok)?;
            records.retain(|record| record.setting() == setting);
            setting
        } else {
            input.for_each_game(path, |record, _| {
                records.push(record);
                Ok(())
            })?;
            records.first().with_context(|| format!("{} holds no game", name()))?.setting()
        };
        ensure!(
            !records.is_empty(),
            "{} has no studied position of {setting}; --rule and --size name another",
            name()
        );
        Source::of_records(&records, setting).with_context(name)
    }

    fn of_records(records: &[Record], setting: Setting) -> Result<Source> {
        let mut library = Library::default();
        for record in records {
            ensure!(record.setting() == setting, "it mixes {setting} and {}", record.setting());
            library.add(record, setting)?;
        }
        let mut trunk = setting.empty_position();
        for point in Library::trunk(records) {
            // A line that runs to its five is followed from the move before.
            if trunk.place(point)?.is_some() {
                trunk.take_back();
                break;
            }
        }
        Ok(Source::Library(library, trunk))
    }
}

fn is_book(path: &Path) -> Result<bool> {
    let mut head = Vec::new();
    if path.is_file() {
        File::open(path)?.take(HEAD_BYTES).read_to_end(&mut head)?;
    }
    Ok(is_of_format(book::FORMAT, &head))
}
