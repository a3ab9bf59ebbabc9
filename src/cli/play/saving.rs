//! Saved games, and the unfinished game that is kept after every move.

use std::env;
use std::fs::{self, File};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use crate::games::Variant;
use crate::records::text::Text;
use crate::records::{Format, Hints, NewFile, Reader, Record};

/// In the user's folder for programs' state, if the system names one.
pub(super) fn unfinished_path() -> Option<PathBuf> {
    let folder = |name| env::var_os(name).filter(|path| !path.is_empty()).map(PathBuf::from);
    let state = folder("XDG_STATE_HOME")
        .or(folder("LOCALAPPDATA"))
        .or(folder("HOME").map(|home| home.join(".local/state")));
    Some(state?.join("pentad/unfinished.sgf"))
}

pub(super) fn keep_unfinished(record: &Record) -> Result<()> {
    let path = unfinished_path().context("HOME is not set")?;
    let folder = path.parent().unwrap_or(&path);
    fs::create_dir_all(folder).with_context(|| format!("cannot make {}", folder.display()))?;
    write(record, &path, true)
}

pub(super) fn drop_unfinished() {
    // If it stays, the worst is that a finished game is offered again.
    let _ = unfinished_path().map(fs::remove_file);
}

/// The first of `pentad-1.sgf`, `pentad-2.sgf` and so on that is not there.
pub(super) fn fresh_path() -> PathBuf {
    (1..)
        .map(|number| PathBuf::from(format!("pentad-{number}.sgf")))
        .find(|path| !path.exists())
        .unwrap_or_default()
}

/// As SGF, unless the extension names another format.
pub(super) fn write(record: &Record, path: &Path, overwrite: bool) -> Result<()> {
    let mut file = NewFile::create(path, overwrite)?;
    let format = Format::of_path(path).unwrap_or(Format::Sgf);
    format.write(&mut file, record).with_context(|| format!("cannot write {}", path.display()))?;
    file.commit()
}

/// The first game of a file, and whether it is the only one. `variant` is for files that name none.
pub(super) fn read(path: &Path, variant: Option<Variant>) -> Result<(Record, bool)> {
    let read = || {
        let mut text = Text::new(File::open(path)?, None)?;
        let format = Format::detect(&mut text, path)?;
        let mut reader = Reader::new(text, format, Hints { variant, size: None });
        let record = reader.next_game()?.context("it holds no game")?;
        anyhow::Ok((record, matches!(reader.next_game(), Ok(None))))
    };
    read().with_context(|| format!("cannot load {}", path.display()))
}
