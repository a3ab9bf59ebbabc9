//! Games and openings of one line each: pos notation, offset notation or Connect Four columns.

use std::fs::File;
use std::path::Path;

use anyhow::{Context, Result, bail, ensure};

use super::text::Text;
use super::{Format, Record};
use crate::rules::notation::{is_separator, parse_list};
use crate::rules::{Point, Position, Size, Variant};

/// In bytes: no notation needs ten for a move.
const LONGEST_LIST: usize = 10 * Record::MOST_MOVES;

/// These follow a `#`, but are no comments.
const SPREADSHEET_ERRORS: [&str; 6] = ["N/A", "NAME?", "VALUE!", "REF!", "NUM!", "DIV/0!"];

/// Reads a file of openings, one a line. Each must be legal and leave the game undecided.
pub(crate) fn read_openings(path: &Path, variant: Variant, size: Size) -> Result<Vec<Vec<Point>>> {
    let read = || {
        let mut text = Text::new(File::open(path)?, None)?;
        let format = Format::detect(&mut text, path)?;
        ensure!(
            matches!(format, Format::Pos | Format::Offset),
            "it is a game record; `pentad convert FILE - --to pos` lists its moves"
        );
        let mut openings = Vec::new();
        while let Some((number, line)) = next_list(&mut text)? {
            openings.push(parse_opening(&line, variant, size).with_context(|| format!("line {number}"))?);
        }
        ensure!(!openings.is_empty(), "the file holds no openings");
        Ok(openings)
    };
    read().with_context(|| path.display().to_string())
}

fn parse_opening(line: &str, variant: Variant, size: Size) -> Result<Vec<Point>> {
    let moves = parse_list(line, variant, size)?;
    ensure!(Position::from_moves(variant, size, &moves)?.ending().is_none(), "the opening ends the game");
    Ok(moves)
}

/// The next line that holds moves, and its number. `#` starts a comment.
pub(super) fn next_list(text: &mut Text) -> Result<Option<(usize, String)>> {
    while let Some(line) = text.next_line()? {
        let (moves, comment) = line.text.split_once('#').unwrap_or((&line.text, ""));
        if let Some(error) = SPREADSHEET_ERRORS.iter().find(|error| comment.starts_with(*error)) {
            bail!("line {}: a spreadsheet has put #{error} in place of a move", line.number);
        }
        // A spreadsheet quotes cells and pads rows with separators.
        let moves = moves.replace('"', " ");
        let moves = moves.trim_matches(is_separator);
        ensure!(moves.len() <= LONGEST_LIST, "line {}: {}", line.number, Record::TOO_MANY_MOVES);
        if !moves.is_empty() {
            return Ok(Some((line.number, moves.to_owned())));
        }
    }
    Ok(None)
}
