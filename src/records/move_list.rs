//! Games and openings of one line each: pos notation, offset notation or Connect Four columns.

use std::fs::File;
use std::path::Path;

use anyhow::{Context, Result, bail, ensure};

use super::text::{Text, excerpt};
use super::{Format, Record};
use crate::rules::notation::{letters, parse_pos};
use crate::rules::{Point, Position, Size, Variant};

/// Stands for a game with no moves, since blank lines are skipped.
pub(super) const NO_MOVES: &str = "-";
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
    let moves = parse_moves(line, variant, size)?;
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

fn is_separator(character: char) -> bool {
    character.is_whitespace() || matches!(character, ',' | ';' | '，')
}

/// Reads moves in whichever notation they use. They are on the board, but need not be legal.
pub(crate) fn parse_moves(line: &str, variant: Variant, size: Size) -> Result<Vec<Point>> {
    match line.trim_start().chars().next() {
        Some(first) if first.is_alphabetic() => {
            let moves = parse_pos(line)?;
            for (number, &point) in (1..).zip(&moves) {
                ensure!(size.contains(point), off_board(number, &letters(point), size));
            }
            Ok(moves)
        }
        Some('1'..='9') if variant == Variant::ConnectFour => parse_columns(line, size),
        _ => parse_offsets(line, size),
    }
}

fn off_board(number: usize, written: &str, size: Size) -> String {
    format!("move {number} ({written}) is outside the {size} board; --size names another")
}

/// Reads `0,0, 1,-1`: pairs of offsets from the centre.
pub(super) fn parse_offsets(line: &str, size: Size) -> Result<Vec<Point>> {
    if line == NO_MOVES {
        return Ok(Vec::new());
    }
    let number = |word: &str| {
        let offset = word.replace(['−', '–'], "-").parse::<i16>().ok();
        offset.map(i32::from).with_context(|| format!("{} is not an offset such as -2", excerpt(word)))
    };
    let offsets: Vec<i32> = words(line).map(number).collect::<Result<_>>()?;
    let (pairs, []) = offsets.as_chunks() else {
        bail!("offsets come in pairs, and the count of these numbers is {}", offsets.len());
    };
    let point = |(number, &[x, y]): (usize, &[i32; 2])| {
        size.step(size.centre(), (x, y), 1)
            .with_context(|| off_board(number, &format!("{x},{y} from the centre"), size))
    };
    (1..).zip(pairs).map(point).collect()
}

/// Reads `4453`, or `10,4,5` on a board of ten or more columns.
fn parse_columns(line: &str, size: Size) -> Result<Vec<Point>> {
    let columns: Vec<&str> = match size.width {
        ..10 => words(line).flat_map(|word| word.split_inclusive(|_| true)).collect(),
        _ => words(line).collect(),
    };
    let mut position = Position::new(Variant::ConnectFour, size)?;
    for (number, word) in (1..).zip(columns) {
        let column = word.parse::<u8>().ok().and_then(|column| column.checked_sub(1));
        let point = (column.and_then(|column| position.landing(column)))
            .with_context(|| format!("move {number}: {} is not a column with room", excerpt(word)))?;
        position.place(point).with_context(|| format!("move {number}"))?;
    }
    Ok(position.stones().to_vec())
}

fn words(line: &str) -> impl Iterator<Item = &str> {
    line.split(is_separator).filter(|word| !word.is_empty())
}

/// Moves in offset notation.
pub(crate) fn offsets(moves: &[Point], size: Size) -> String {
    let centre = size.centre();
    let offset = |point: &Point| {
        format!("{},{}", i32::from(point.x) - i32::from(centre.x), i32::from(point.y) - i32::from(centre.y))
    };
    moves.iter().map(offset).collect::<Vec<_>>().join(", ")
}
