//! Opening books: files of one opening a line.

use std::fs::File;
use std::path::Path;

use anyhow::{Context, Result, ensure};

use super::contents::Contents;
use super::format::Hints;
use super::formats::move_list::next_list;
use crate::rules::notation::{FirstRow, parse_list};
use crate::rules::{Point, Position, Size, Variant};

/// A game record was given where a list of openings belongs.
#[derive(Debug, thiserror::Error)]
#[error("it is a game record")]
pub(crate) struct NotOpenings;

/// Reads a file of openings, one a line. Each must be legal and leave the game undecided.
pub(crate) fn read_openings(path: &Path, variant: Variant, size: Size) -> Result<Vec<Vec<Point>>> {
    let read = || {
        let contents = Contents::of(File::open(path)?, path, &Hints::default())?;
        ensure!(contents.format().is_move_list(), NotOpenings);
        let Contents::Text(_, mut text) = contents else { unreachable!("a list of moves is text") };
        let mut openings = Vec::new();
        while let Some(line) = next_list(&mut text)? {
            let opening = parse_opening(&line.text, variant, size);
            openings.push(opening.with_context(|| format!("line {}", line.number))?);
        }
        ensure!(!openings.is_empty(), "the file holds no openings");
        Ok(openings)
    };
    read().with_context(|| path.display().to_string())
}

fn parse_opening(line: &str, variant: Variant, size: Size) -> Result<Vec<Point>> {
    let moves = parse_list(line, variant, size, FirstRow::Top)?;
    ensure!(Position::from_moves(variant, size, &moves)?.ending().is_none(), "the opening ends the game");
    Ok(moves)
}
