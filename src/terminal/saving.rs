//! Saved games, the unfinished game that is kept after every move, and the finished ones.

use std::env;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use etcetera::base_strategy::{BaseStrategy, Windows, Xdg};

use crate::app::files::{Games, Sink};
use crate::records::{Format, Hints, Record, to_sgf};
use crate::rules::Position;

/// Which game of a file to load, and after how many moves. The defaults are the first game, and its end.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Pick {
    pub number: Option<u64>,
    pub until: Option<usize>,
}

/// Where the unfinished game is kept: in the user's folder for programs' state, if there is one.
pub(crate) fn unfinished_path() -> Option<PathBuf> {
    // The variables choose the convention, on every system.
    let is_set = |name| env::var_os(name).is_some_and(|value| !value.is_empty());
    let state = if is_set("LOCALAPPDATA") && !is_set("XDG_STATE_HOME") {
        Windows::new().ok()?.cache_dir()
    } else {
        Xdg::new().ok()?.state_dir()?
    };
    Some(state.join("pentad/unfinished.sgf"))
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

/// Writes a finished game to its `earlier` file, or else to a new one in `games`, and gives that file.
pub(super) fn keep_finished(record: &Record, earlier: Option<&Path>) -> Result<PathBuf> {
    let folder = unfinished_path().context("HOME is not set")?.with_file_name("games");
    fs::create_dir_all(&folder).with_context(|| format!("cannot make {}", folder.display()))?;
    let path = earlier.map_or_else(|| fresh_path(&folder, "game"), PathBuf::from);
    write(record, &path, earlier.is_some())?;
    Ok(path)
}

/// The first of `STEM-1.sgf`, `STEM-2.sgf` and so on that is not in the folder.
pub(super) fn fresh_path(folder: &Path, stem: &str) -> PathBuf {
    let mut paths = (1..).map(|number| folder.join(format!("{stem}-{number}.sgf")));
    paths.find(|path| !path.exists()).unwrap_or_default()
}

/// Adds `.sgf` to a name that has no format's extension, unless it names a device or a pipe.
pub(super) fn with_extension(mut path: PathBuf) -> PathBuf {
    if Format::of_path(&path).is_none() && (path.is_file() || path.is_dir() || !path.exists()) {
        path.as_mut_os_string().push(".sgf");
    }
    path
}

/// The file of this name, or failing that the one that `save` made from the name.
pub(super) fn as_typed_or_sgf(path: &Path) -> PathBuf {
    Some(with_extension(path.into())).filter(|it| !path.exists() && it.exists()).unwrap_or(path.into())
}

/// Writes SGF, the only format that holds both the game and its rule.
pub(super) fn write(record: &Record, path: &Path, overwrite: bool) -> Result<()> {
    let is_other_format = Format::of_path(path).is_some_and(|format| format != Format::Sgf);
    ensure!(
        !is_other_format,
        "games are saved as SGF, so end the name in .sgf; `pentad convert` makes other formats"
    );
    Sink::create(path, overwrite)?.save(to_sgf(record).as_bytes())
}

/// One game of a file, with remarks on it. What neither it nor `hints` state is taken from the `present` game.
pub(super) fn read(
    path: &Path,
    number: Option<u64>,
    hints: Hints,
    present: &Position,
) -> Result<(Record, Vec<String>)> {
    let mut games = Games::open(path, hints)?;
    if games.format().is_some_and(Format::is_move_list) && path.is_file() {
        let hints = Hints { variant: Some(present.variant()), size: Some(present.size()), ..hints };
        games = Games::open(path, hints)?;
    }
    let mut record = games.find(number)?;
    let mut remarks = games.warnings();
    if number.is_none() && !matches!(games.next_game(), Ok(None)) {
        remarks.push("This is its first game; --number, or #2 after the name, picks another".into());
    }
    // Other programs' records are of gomoku.
    if present.variant().is_gomoku() && record.assumed_variant().is_gomoku() {
        record.variant.get_or_insert(present.variant());
    }
    record.variant = Some(record.assumed_variant());
    Ok((record, remarks))
}

/// Whether the file at `path` is exactly what saving `record` would write, apart from white space.
pub(super) fn holds_only(path: &Path, record: &Record) -> bool {
    let solid =
        |bytes: Vec<u8>| bytes.into_iter().filter(|byte| !byte.is_ascii_whitespace()).collect::<Vec<_>>();
    let written = to_sgf(record).into_bytes();
    fs::metadata(path).is_ok_and(|metadata| metadata.is_file() && metadata.len() < 2 * written.len() as u64)
        && fs::read(path).is_ok_and(|held| solid(held) == solid(written))
}
