//! Opening books: files of one opening a line.

use std::fmt;
use std::fs::File;
use std::path::Path;

use anyhow::{Context, Result, ensure};

use super::Format;
use super::move_list::next_list;
use super::text::Text;
use crate::rules::notation::parse_list;
use crate::rules::{Point, Position, Size, Variant};

/// A game record was given where a list of openings belongs.
#[derive(Debug)]
pub(crate) struct NotOpenings;

impl fmt::Display for NotOpenings {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("it is a game record")
    }
}

/// Reads a file of openings, one a line. Each must be legal and leave the game undecided.
pub(crate) fn read_openings(path: &Path, variant: Variant, size: Size) -> Result<Vec<Vec<Point>>> {
    let read = || {
        let mut text = Text::new(File::open(path)?, None)?;
        let format = Format::detect(&mut text, path)?;
        ensure!(matches!(format, Format::Pos | Format::Offset), NotOpenings);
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
