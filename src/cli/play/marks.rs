//! What is shown on each point of the board.

use super::sitting::Sitting;
use crate::rules::{Cell, Point, Side, Variant};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Emphasis {
    None,
    LastMove,
    WinningRow,
    Hint,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Content {
    Empty,
    Forbidden,
    Stone(Side),
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Mark {
    pub content: Content,
    pub emphasis: Emphasis,
}

impl Mark {
    pub fn at(sitting: &Sitting, point: Point) -> Mark {
        let position = &sitting.position;
        let content = match position.cell(point) {
            Cell::Stone(side) => Content::Stone(side),
            _ if !sitting.is_over() && position.foul(point).is_some() => Content::Forbidden,
            _ => Content::Empty,
        };
        let emphasis = match Some(point) {
            _ if position.winning_row().contains(&point) => Emphasis::WinningRow,
            point if point == position.stones().last().copied() => Emphasis::LastMove,
            point if point == sitting.hint => Emphasis::Hint,
            _ => Emphasis::None,
        };
        Mark { content, emphasis }
    }

    pub fn letter(self) -> char {
        match self.content {
            Content::Empty => '.',
            Content::Forbidden => '!',
            Content::Stone(Side::Black) => 'X',
            Content::Stone(Side::White) => 'O',
        }
    }

    pub fn brackets(self) -> [char; 2] {
        match self.emphasis {
            Emphasis::None => [' ', ' '],
            Emphasis::LastMove => ['(', ')'],
            Emphasis::WinningRow => ['[', ']'],
            Emphasis::Hint => ['>', '<'],
        }
    }
}

/// The row's number, three characters wide. Connect Four's moves name no row.
pub(super) fn row_label(variant: Variant, y: u8) -> String {
    if variant == Variant::ConnectFour { "   ".into() } else { format!("{:>2} ", y + 1) }
}

/// Three characters wide, like a cell.
pub(super) fn column_label(variant: Variant, x: u8) -> String {
    if variant == Variant::ConnectFour {
        format!("{:^3}", x + 1)
    } else {
        format!(" {} ", char::from(b'a' + x))
    }
}
