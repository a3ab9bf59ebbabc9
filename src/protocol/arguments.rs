//! The arguments of commands, and how they are written.

use anyhow::{Context, Result, bail, ensure};

use crate::rules::{Point, Size, notation};

/// The shortest side that any game can use.
const SHORTEST_SIDE: u8 = 3;

/// A point, or in Connect Four just a column.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Target {
    Point(Point),
    Column(u8),
}

/// The third number of a BOARD line. The protocol never speaks of colours.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Field {
    Ours,
    Theirs,
    Dead,
}

impl Field {
    /// The same cell as the opponent would list it.
    pub fn opposite(self) -> Field {
        match self {
            Field::Ours => Field::Theirs,
            Field::Theirs => Field::Ours,
            Field::Dead => Field::Dead,
        }
    }
}

/// Reads `15`, `7,6`, `7 6` or `7x6`.
pub(super) fn parse_size(text: &str) -> Result<Size> {
    let side = |word: &str| word.parse().ok().filter(|side| (SHORTEST_SIDE..=Size::MAX_SIDE).contains(side));
    let words = text.split([' ', '\t', ',', 'x', 'X']).filter(|word| !word.is_empty());
    match words.take(3).map(side).collect::<Vec<_>>()[..] {
        [Some(side)] => Ok(Size::square(side)),
        [Some(width), Some(height)] => Ok(Size::new(width, height)),
        // Piskvork switches to 20x20 when it sees "20" in this text.
        _ => bail!(
            "unsupported size {}: a board has {SHORTEST_SIDE} to {} cells a side, such as 20",
            quote(text),
            Size::MAX_SIDE
        ),
    }
}

/// Reads `x,y`, or `x` alone.
pub(super) fn parse_target(text: &str) -> Result<Target> {
    let target = match text.split_once(',') {
        Some((x, y)) => parse_point(x, y).map(Target::Point),
        None => parse_coordinate(text).map(Target::Column),
    };
    target.with_context(|| format!("{} is not a point x,y", quote(text)))
}

/// Reads `x,y,field`.
pub(super) fn parse_cell(text: &str) -> Result<(Point, Field)> {
    let [x, y, field] = text.splitn(4, ',').collect::<Vec<_>>()[..] else {
        bail!("expected x,y,field or DONE");
    };
    let field = match field.trim() {
        "1" => Field::Ours,
        "2" => Field::Theirs,
        "3" => Field::Dead,
        _ => bail!("the field must be 1 (the engine's), 2 (the opponent's) or 3 (dead)"),
    };
    Ok((parse_point(x, y)?, field))
}

/// Reads `x,y`.
pub(super) fn parse_stone(text: &str) -> Result<Point> {
    let (x, y) = text.split_once(',').context("expected x,y or DONE")?;
    parse_point(x, y)
}

fn parse_point(x: &str, y: &str) -> Result<Point> {
    Ok(Point::new(parse_coordinate(x)?, parse_coordinate(y)?))
}

/// The protocol's numbers carry no plus sign.
fn parse_coordinate(text: &str) -> Result<u8> {
    ensure!(!text.contains('+'), "expected whole numbers");
    notation::parse_coordinate(text)
}

/// Splits off the first word.
pub(super) fn first_word(text: &str) -> (&str, &str) {
    text.split_once(char::is_whitespace).map_or((text, ""), |(word, rest)| (word, rest.trim_start()))
}

/// Input made safe to repeat in a reply: short, on one line, and ASCII.
pub(super) fn quote(text: &str) -> String {
    quote_up_to(text, 32)
}

/// Like [`quote`], with room for this many characters.
pub(super) fn quote_up_to(text: &str, length: usize) -> String {
    let shown: String = text.chars().take(length).flat_map(char::escape_default).collect();
    format!("\"{shown}{}\"", if text.chars().nth(length).is_some() { "..." } else { "" })
}
