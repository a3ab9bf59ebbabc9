//! The start of a game as each real manager sends it, in its own order and with its own pauses.

use std::path::Path;

use super::definition::{BOTH, Check, TURNS};
use super::dialogue::Dialogue;
use super::finding::Checked;
use super::game::{MATCH_MS, MEMORY, TURN_MS};
use super::mistake::{CLI, JUDGE, PISKVORK, QPISKVORK};
use super::positions::{QUIET, points};

const PLAIN_FOLDER: &str = "pentad-check-";
const WITH_ABOUT: &[&str] = &["start", "about", "board", "coordinates", "begin", "turn"];

pub(super) const MANAGERS: &[Check] = &[
    Check::new("piskvork", "plays as Piskvork asks, from a bare TURN", TURNS, |it| {
        piskvork(it, PLAIN_FOLDER)
    })
    .sent_by(&[PISKVORK]),
    Check::new("judge", "plays as Gomocup's judge asks, from an empty BOARD", BOTH, judge).sent_by(&[JUDGE]),
    Check::new("c-gomoku-cli", "plays as c-gomoku-cli asks, with ABOUT first", WITH_ABOUT, cli)
        .sent_by(&[CLI]),
    Check::new("qpiskvork", "plays as qpiskvork asks, with no pause for replies", WITH_ABOUT, qpiskvork)
        .sent_by(&[QPISKVORK]),
];

/// Runs `game` with a new folder, whose name starts with `prefix`, for the engine's lasting files.
fn with_folder(prefix: &str, game: impl FnOnce(&str) -> Checked) -> Checked {
    // Where no folder can be made, the key is left out, as a manager may do.
    let folder = tempfile::Builder::new().prefix(prefix).tempdir().ok();
    let line = |path: &Path| format!("INFO folder {}\n", path.display());
    game(&folder.as_ref().map(|folder| line(folder.path())).unwrap_or_default())
}

pub(super) fn piskvork(it: &mut Dialogue, folder_prefix: &str) -> Checked {
    with_folder(folder_prefix, |folder| {
        it.start(it.size)?;
        it.inform(&format!(
            "INFO max_memory {MEMORY}\nINFO timeout_match {MATCH_MS}\nINFO timeout_turn {TURN_MS}\n\
             INFO game_type 2\nINFO rule {}\nINFO time_left {MATCH_MS}\n{folder}",
            it.rule().bits()
        ))?;
        it.play(1)?;
        play_on(it)
    })
}

fn judge(it: &mut Dialogue) -> Checked {
    with_folder(PLAIN_FOLDER, |folder| {
        it.send(&format!(
            "START {}\nINFO timeout_turn {TURN_MS}\nINFO timeout_match {MATCH_MS}\nINFO max_memory {MEMORY}\n\
             INFO game_type 3\nINFO rule {}\n{folder}INFO time_left {MATCH_MS}\nBOARD\nDONE",
            it.size.width,
            it.rule().bits()
        ))?;
        it.expect_ok()?;
        it.expect_move()?;
        play_on(it)
    })
}

fn cli(it: &mut Dialogue) -> Checked {
    it.send("ABOUT")?;
    it.expect_about()?;
    it.start(it.size)?;
    it.inform(&format!(
        "INFO rule {}\nINFO timeout_turn {TURN_MS}\nINFO timeout_match {MATCH_MS}\nINFO max_memory {MEMORY}\n\
         INFO time_left {MATCH_MS}",
        it.rule().bits()
    ))?;
    it.board(&points(QUIET)[..3])?;
    play_on(it)
}

fn qpiskvork(it: &mut Dialogue) -> Checked {
    it.send(&format!(
        "START {}\nABOUT\nINFO timeout_match 0\nINFO timeout_turn {TURN_MS}\nINFO max_memory {MEMORY}\n\
         INFO game_type 0\nINFO rule {}\nINFO time_left {}\nBEGIN",
        it.size.width,
        it.rule().bits(),
        i32::MAX
    ))?;
    it.expect_ok()?;
    it.answer("one line about the engine", it.tested.patience, |_| true)?;
    it.expect_move().map(drop)
}

fn play_on(it: &mut Dialogue) -> Checked {
    it.inform(&format!("INFO time_left {}", MATCH_MS - TURN_MS))?;
    it.play(1)
}
