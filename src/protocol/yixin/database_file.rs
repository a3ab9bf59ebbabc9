//! The files behind Yixin-Board's database: ours, the Yixin `.db` that it may stand for, and those of transfers.

use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use twox_hash::XxHash3_128;

use crate::database::{Database, Importer};
use crate::records::{Format, Hints, Reader, Record, Style, Writer};
use crate::rules::notation::FirstRow;
use crate::rules::{Rule, Setting, Variant};
use crate::system::new_file::NewFile;

/// The GUI waits for our answers, so we wait only this long for another program.
const PATIENCE: Duration = Duration::from_millis(500);
/// Properties of our database: the hash of the `.db` as it was last read, and as it was last written.
const HASH_READ: &str = "yixin-hash-read";
const HASH_WRITTEN: &str = "yixin-hash-written";

/// Every change goes to a database of ours. For `NAME.db`, that is `NAME.db.pentad`.
pub(super) struct DatabaseFile {
    pub database: Database,
    yixin: Option<PathBuf>,
}

fn hash_of(path: &Path) -> Result<u64> {
    Ok(XxHash3_128::oneshot(&fs::read(path).with_context(|| path.display().to_string())?) as u64)
}

impl DatabaseFile {
    pub fn ours(path: &Path) -> DatabaseFile {
        DatabaseFile { database: Database::at(path, PATIENCE), yixin: None }
    }

    /// Takes in a `.db` that is new to us or has changed, and makes one that is not there.
    pub fn open(path: &Path, setting: Setting, is_read_only: bool) -> Result<DatabaseFile> {
        let (mut file, mut beside) = (DatabaseFile::ours(path), PathBuf::from(path));
        let (exists, is_named_so) =
            (file.database.exists(), Format::of_path(path) == Some(Format::YixinDatabase));
        if !Database::is_one(path) && (exists || is_named_so) {
            beside.as_mut_os_string().push(".pentad");
            file = DatabaseFile { yixin: Some(path.into()), ..DatabaseFile::ours(&beside) };
        }
        file.database.is_read_only = is_read_only;
        file.database.check()?;
        match file.yixin {
            Some(_) if exists && !(is_read_only && file.database.exists()) => file.catch_up(path, setting)?,
            Some(_) if !exists && !is_read_only => file.write_yixin(path)?,
            _ => {}
        }
        Ok(file)
    }

    fn catch_up(&self, path: &Path, setting: Setting) -> Result<()> {
        let (database, hash) = (&self.database, hash_of(path)?);
        // An earlier release has copied the file, and kept no hash.
        let read = if database.exists() { database.property(HASH_READ)?.unwrap_or(hash) } else { 0 };
        if read != hash {
            let mut reader = open_reader(path)?;
            // If this is cut short, the next opening does it again.
            database.set_property(HASH_READ, 0)?;
            import_from(database, &mut reader, path, setting)?;
        }
        database.set_property(HASH_READ, hash)
    }

    /// Brings the `.db` up to date, if it is just as Pentad wrote it. No other is ever changed. Gives the file that
    /// now has every change.
    pub fn save(&self) -> Result<&Path> {
        match &self.yixin {
            Some(path) if path.exists() && self.database.property(HASH_WRITTEN)? == Some(hash_of(path)?) => {
                self.write_yixin(path).map(|()| path.as_path())
            }
            _ => Ok(self.database.path()),
        }
    }

    fn write_yixin(&self, path: &Path) -> Result<()> {
        let mut records = if self.database.exists() { self.database.studies(None)? } else { Vec::new() };
        let rules = [Rule::Freestyle, Rule::Standard, Rule::Renju].map(Variant::Gomoku);
        records.retain(|record| rules.contains(&record.assumed_variant()));
        write(&records, path, Format::YixinDatabase, true)?;
        let hash = hash_of(path)?;
        [HASH_READ, HASH_WRITTEN].into_iter().try_for_each(|name| self.database.set_property(name, hash))
    }

    /// Gives what was guessed or left out.
    pub fn import(&self, path: &Path, setting: Setting) -> Result<Vec<String>> {
        import_from(&self.database, &mut open_reader(path)?, path, setting)
    }
}

fn open_reader(path: &Path) -> Result<Reader> {
    let open = || Reader::open(File::open(path)?, path, Hints::default());
    open().with_context(|| path.display().to_string())
}

fn import_from(
    database: &Database,
    reader: &mut Reader,
    path: &Path,
    setting: Setting,
) -> Result<Vec<String>> {
    let mut importer = Importer::new(database, FirstRow::Bottom);
    importer.begin(&path.file_name().unwrap_or_default().to_string_lossy());
    while let Some(mut record) = reader.next_game().with_context(|| path.display().to_string())? {
        if record.size == setting.size() {
            record.variant.get_or_insert(setting.variant());
        }
        importer.add(record, !reader.format().is_library())?;
    }
    Ok(reader.warnings().iter().map(ToString::to_string).chain(importer.finish()?.1).collect())
}

/// Gives what the format has left out.
pub(super) fn write(
    records: &[Record],
    path: &Path,
    format: Format,
    overwrite: bool,
) -> Result<Option<String>> {
    ensure!(overwrite || !records.is_empty(), "it has nothing that follows from this position");
    let (mut file, mut writer) = (NewFile::create(path, overwrite)?, Writer::new(format, Style::default()));
    records.iter().try_for_each(|record| writer.write(&mut file, path, record))?;
    let dropped = writer.finish(&mut file)?;
    file.sync()?;
    file.commit().map(|()| dropped)
}
