//! Writes moves and names sides.

use crate::rules::game::{Point, Side};
use crate::rules::grid::Size;
use crate::rules::variant::Variant;

/// A point as `h8`. The row number is y + 1.
pub(crate) fn letters(point: Point) -> String {
    format!("{}{}", char::from(b'a'.saturating_add(point.x)), u16::from(point.y) + 1)
}

/// What people call a side in this game.
pub(crate) fn side_name(variant: Variant, side: Side) -> &'static str {
    match variant {
        Variant::TicTacToe { .. } => ["X", "O"][side.index()],
        _ => ["black", "white"][side.index()],
    }
}

/// Moves in pos notation: `h8i9j10`.
pub(crate) fn pos(moves: &[Point]) -> String {
    moves.iter().map(|&point| letters(point)).collect()
}

/// Moves in offset notation.
pub(crate) fn offsets(moves: &[Point], size: Size) -> String {
    let centre = size.centre();
    let offset = |point: &Point| {
        format!("{},{}", i32::from(point.x) - i32::from(centre.x), i32::from(point.y) - i32::from(centre.y))
    };
    moves.iter().map(offset).collect::<Vec<_>>().join(", ")
}
