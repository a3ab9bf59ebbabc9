//! Printing that other people's text cannot turn into terminal commands.

use std::io::{self, ErrorKind, Write};
use std::path::Path;

use anyhow::Result;
use serde::Serialize;

use super::advice::advice;
use super::usage::Usage;
use crate::app::files::Games;
use crate::records::text::{is_unprintable, printable};

/// Prints `value` as one line of JSON.
pub(super) fn print_json(value: &impl Serialize) -> Result<()> {
    // JSON itself escapes only the control codes below the space.
    let mut line = String::new();
    for character in serde_json::to_string(value)?.chars() {
        if is_unprintable(character) {
            line += &format!("\\u{:04x}", u32::from(character));
        } else {
            line.push(character);
        }
    }
    Ok(writeln!(io::stdout(), "{line}")?)
}

pub(super) fn print_lines(lines: impl IntoIterator<Item = String>) -> Result<()> {
    let mut out = io::stdout().lock();
    Ok(lines.into_iter().try_for_each(|line| writeln!(out, "{}", printable(&line).trim_end()))?)
}

/// Tells the user something on stderr. If that is closed, there is nobody to tell.
pub(super) fn tell(message: &str) {
    for line in message.lines() {
        let _ = writeln!(io::stderr(), "{}", printable(line));
    }
}

/// Tells of the error that ends the program, and gives the exit status.
pub(super) fn fail(error: &anyhow::Error) -> u8 {
    // A closed pipe, as after `| head`, is no failure of ours.
    if error.downcast_ref::<io::Error>().is_some_and(|error| error.kind() == ErrorKind::BrokenPipe) {
        return 0;
    }
    tell(&format!("error: {error:#}{}", advice(error)));
    if error.is::<Usage>() { 2 } else { 1 }
}

pub(super) fn warn(message: &str) {
    tell(&format!("warning: {message}"));
}

/// Tells what was guessed or left out in reading the file at `path`.
pub(super) fn warn_of(games: &Games, path: &Path) {
    games.warnings().iter().for_each(|warning| warn(&format!("{}: {warning}", path.display())));
}
