//! Moves as one person sees and types them.

use std::str::FromStr;

use anyhow::{Result, bail};

use super::write::letters;
use crate::rules::game::Point;
use crate::rules::grid::Size;
use crate::rules::setting::Setting;
use crate::rules::variant::Variant;

/// Stands for the empty board, where an empty word could not be seen.
pub(crate) const NO_MOVES: &str = "-";

/// Which row is row 1. Pentad's own files count from the top, and most players from the bottom.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub enum FirstRow {
    /// `a1` is the top left corner.
    #[default]
    Top,
    /// `a1` is the bottom left corner.
    Bottom,
}

impl FirstRow {
    /// Turns a point into the one that is written for it, and back. A point off the board stays as it is.
    pub(crate) fn apply(self, point: Point, size: Size) -> Point {
        let is_turned = self == FirstRow::Bottom && size.contains(point);
        if is_turned { Point::new(point.x, size.height - 1 - point.y) } else { point }
    }
}

impl FromStr for FirstRow {
    type Err = anyhow::Error;

    fn from_str(text: &str) -> Result<FirstRow> {
        match text.trim().to_ascii_lowercase().as_str() {
            "top" | "" => Ok(FirstRow::Top),
            "bottom" => Ok(FirstRow::Bottom),
            _ => bail!("the first row is at the top or at the bottom, not at the {text:?}"),
        }
    }
}

/// A board, and the way in which its rows are counted.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Notation {
    pub setting: Setting,
    pub first_row: FirstRow,
}

impl Notation {
    pub fn new(setting: Setting, first_row: FirstRow) -> Notation {
        Notation { setting, first_row }
    }

    /// A point as `h8`.
    pub fn letters(self, point: Point) -> String {
        letters(self.first_row.apply(point, self.setting.size()))
    }

    /// Moves in pos notation: `h8i9j10`.
    pub fn pos(self, moves: &[Point]) -> String {
        moves.iter().map(|&point| self.letters(point)).collect()
    }

    /// A move as people write it in this game: `h8`, or a Connect Four column from 1.
    pub fn name(self, point: Point) -> String {
        match self.setting.variant() {
            Variant::ConnectFour => self.column(point.x),
            _ => self.letters(point),
        }
    }

    pub fn names(self, moves: &[Point]) -> Vec<String> {
        moves.iter().map(|&point| self.name(point)).collect()
    }

    /// The names, with spaces between them.
    pub fn line(self, moves: &[Point]) -> String {
        self.names(moves).join(" ")
    }

    /// The same, where `None` is a pass. An empty line is written as the empty board is.
    pub fn line_with_passes(self, moves: &[Option<Point>]) -> String {
        let names: Vec<String> = moves.iter().map(|&point| self.name_or_pass(point)).collect();
        if names.is_empty() { NO_MOVES.into() } else { names.join(" ") }
    }

    pub fn name_or_pass(self, point: Option<Point>) -> String {
        point.map_or("pass".into(), |point| self.name(point))
    }

    /// The label of a column.
    pub fn column(self, x: u8) -> String {
        match self.setting.variant() {
            Variant::ConnectFour => (u16::from(x) + 1).to_string(),
            _ => char::from(b'a' + x).to_string(),
        }
    }

    /// The number of a row.
    pub fn row(self, y: u8) -> u8 {
        self.first_row.apply(Point::new(0, y), self.setting.size()).y + 1
    }
}

/// Rows count from the top.
impl From<Setting> for Notation {
    fn from(setting: Setting) -> Notation {
        Notation::new(setting, FirstRow::Top)
    }
}
