//! The characters that draw a board.

use crate::app::play::{Content, Emphasis, Mark};
use crate::rules::{Side, Variant};

pub(super) fn letter(mark: Mark) -> char {
    match mark.content {
        Content::Empty => '.',
        Content::Forbidden => '!',
        Content::Stone(Side::Black) => 'X',
        Content::Stone(Side::White) => 'O',
    }
}

pub(super) fn brackets(mark: Mark) -> [char; 2] {
    match mark.emphasis {
        Emphasis::None => [' ', ' '],
        Emphasis::LastMove => ['(', ')'],
        Emphasis::WinningRow => ['[', ']'],
        Emphasis::Hint => ['>', '<'],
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
