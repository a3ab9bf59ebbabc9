//! Points as letters and numbers: `h8` is column 7, row 7.

use anyhow::{Context, Result, ensure};

use super::Variant;
use crate::game::{Point, Side};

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

/// Reads pos notation in any letter case. Spaces, commas and semicolons may part the moves.
pub(crate) fn parse_pos(text: &str) -> Result<Vec<Point>> {
    let separator = |c: char| c.is_whitespace() || c == ',' || c == ';';
    let mut moves = Vec::new();
    let mut rest = text.trim_start_matches(separator);
    while let Some(letter) = rest.chars().next() {
        let number = moves.len() + 1;
        ensure!(
            letter.is_ascii_alphabetic(),
            "move {number} starts with {letter:?}, not with a column letter"
        );
        let after_row = rest[1..].trim_start_matches(|c: char| c.is_ascii_digit());
        let row = rest[1..rest.len() - after_row.len()].parse::<u8>().ok();
        let y = (row.and_then(|row| row.checked_sub(1)))
            .with_context(|| format!("move {number} needs a row number, from 1, after {letter:?}"))?;
        moves.push(Point::new(letter.to_ascii_lowercase() as u8 - b'a', y));
        rest = after_row.trim_start_matches(separator);
    }
    Ok(moves)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn pos_notation_reads_back() {
        let moves = [Point::new(7, 7), Point::new(0, 0), Point::new(25, 25)];
        assert_eq!(pos(&moves), "h8a1z26");
        assert_eq!(parse_pos(" H8, a1z26 ").unwrap(), moves);
    }

    #[test]
    fn a_bad_move_is_named() {
        for text in ["h8i", "h8i0", "h8é1", "h8 9", "h8i999"] {
            assert!(parse_pos(text).unwrap_err().to_string().starts_with("move 2"), "{text}");
        }
    }
}
