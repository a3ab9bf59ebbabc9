//! Saved games, and the unfinished game that is kept after every move.

use std::env;
use std::fs::{self, File};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};

use crate::platform::new_file::NewFile;
use crate::records::text::Text;
use crate::records::{Format, Hints, Reader, Record};
use crate::rules::{Position, Variant};

/// Where the unfinished game is kept: in the user's folder for programs' state, if there is one.
pub(super) fn unfinished_path() -> Option<PathBuf> {
    let folder = |name| env::var_os(name).filter(|path| !path.is_empty()).map(PathBuf::from);
    let state = folder("XDG_STATE_HOME")
        .or(folder("LOCALAPPDATA"))
        .or(folder("HOME").map(|home| home.join(".local/state")));
    Some(state?.join("pentad/unfinished.sgf"))
}

/// Writes the unfinished game. The game that a new one displaces becomes `previous.sgf`.
pub(super) fn keep_unfinished(record: &Record, is_new: bool) -> Result<()> {
    let path = unfinished_path().context("HOME is not set")?;
    if is_new && path.is_file() {
        let previous = path.with_file_name("previous.sgf");
        fs::rename(&path, &previous).with_context(|| format!("cannot write {}", previous.display()))?;
    }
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

/// Writes SGF, the only format that holds both the game and its rule.
pub(super) fn write(record: &Record, path: &Path, overwrite: bool) -> Result<()> {
    let is_other_format = Format::of_path(path).is_some_and(|format| format != Format::Sgf);
    ensure!(
        !is_other_format,
        "games are saved as SGF, so end the name in .sgf; `pentad convert` makes other formats"
    );
    let mut file = NewFile::create(path, overwrite)?;
    Format::Sgf.write(&mut file, record).with_context(|| format!("cannot write {}", path.display()))?;
    file.commit()
}

/// The first game of a file. What neither it nor `hints` state is taken from the `present` game.
pub(super) fn read(path: &Path, mut hints: Hints, present: &Position) -> Result<Record> {
    let mut text = Text::new(File::open(path)?, None)?;
    let format = Format::detect(&mut text, path)?;
    if matches!(format, Format::Pos | Format::Offset) {
        hints = Hints { variant: Some(present.variant()), size: Some(present.size()) };
    }
    let mut record = Reader::new(text, format, hints).next_game()?.context("it holds no game")?;
    // Other programs' records are of gomoku.
    if let Variant::Gomoku(_) = present.variant() {
        record.variant.get_or_insert(present.variant());
    }
    Ok(record)
}

/// Whether the file at `path` is exactly what saving `record` would write, apart from white space.
pub(super) fn holds_only(path: &Path, record: &Record) -> bool {
    let solid =
        |bytes: Vec<u8>| bytes.into_iter().filter(|byte| !byte.is_ascii_whitespace()).collect::<Vec<_>>();
    let mut written = Vec::new();
    Format::Sgf.write(&mut written, record).is_ok()
        && fs::metadata(path)
            .is_ok_and(|metadata| metadata.is_file() && metadata.len() < 2 * written.len() as u64)
        && fs::read(path).is_ok_and(|held| solid(held) == solid(written))
}
