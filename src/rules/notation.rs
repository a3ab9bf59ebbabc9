//! Moves as people write them. `h8` is column 7, row 7.

use anyhow::{Context, Result, ensure};

use super::game::{Point, Side};
use super::{Position, Size, Variant};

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
    let mut moves = Vec::new();
    let mut rest = text.trim_start_matches(is_separator);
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
        rest = after_row.trim_start_matches(is_separator);
    }
    Ok(moves)
}

/// A move as people write it in this game: `h8`, or a Connect Four column from 1.
pub(crate) fn move_name(variant: Variant, point: Point) -> String {
    match variant {
        Variant::ConnectFour => (u16::from(point.x) + 1).to_string(),
        _ => letters(point),
    }
}

/// The position after a list of moves, black first, in any notation that its game has.
///
/// Gomoku has `h8i9` and `7,7;8,8`. Tic-tac-toe has those, and on 3×3 the cells 1 to 9 in reading
/// order. Connect Four has columns from 1: `4453`, or with ten or more columns `10,4,5`.
pub(crate) fn parse_game(text: &str, variant: Variant, size: Size) -> Result<Position> {
    let mut position = Position::new(variant, size)?;
    let by_cell = variant != Variant::ConnectFour && size == Size::square(3) && !text.contains([',', '0']);
    let words = text.split(is_separator).filter(|word| !word.is_empty());
    let digits = || words.clone().flat_map(|word| word.split_inclusive(|_| true));
    let mut play = |written: &str, find: &dyn Fn(&Position) -> Result<Point>| {
        let number = position.stones().len() + 1;
        let placed = find(&position).and_then(|point| Ok(position.place(point)?));
        placed.map(drop).with_context(|| format!("move {number} ({})", written.escape_debug()))
    };
    if variant == Variant::ConnectFour {
        let mut columns: Box<dyn Iterator<Item = &str>> =
            if size.width < 10 { Box::new(digits()) } else { Box::new(words.clone()) };
        columns.try_for_each(|word| play(word, &|position| parse_column(word, position)))?;
    } else if text.starts_with(char::is_alphabetic) {
        parse_pos(text)?.into_iter().try_for_each(|point| play(&letters(point), &|_| Ok(point)))?;
    } else if by_cell {
        digits().try_for_each(|word| play(word, &|_| parse_cell(word, size)))?;
    } else {
        ensure!(text.is_empty() || text.contains(','), "expected moves such as h8i9 or 7,7;8,8");
        for pair in words.clone().collect::<Vec<_>>().chunks(2) {
            play(&pair.join(","), &|_| parse_pair(pair))?;
        }
    }
    Ok(position)
}

fn parse_column(word: &str, position: &Position) -> Result<Point> {
    let width = position.size().width;
    let hint = if width < 10 { "" } else { ", with commas between them" };
    let column = (word.parse::<u8>().ok().filter(|column| (1..=width).contains(column)))
        .with_context(|| format!("columns run from 1 to {width}{hint}"))?;
    position.landing(column - 1).context("the column is full")
}

fn parse_cell(word: &str, size: Size) -> Result<Point> {
    let point = word.parse::<usize>().ok().and_then(|cell| size.points().nth(cell.checked_sub(1)?));
    point.with_context(|| format!("cells run from 1 to {}", size.cells()))
}

fn parse_pair(pair: &[&str]) -> Result<Point> {
    let coordinate = |index: usize| pair.get(index).and_then(|word| word.parse().ok());
    coordinate(0)
        .zip(coordinate(1))
        .map(|(x, y)| Point::new(x, y))
        .context("expected a point such as h8 or 7,7")
}

fn is_separator(character: char) -> bool {
    character.is_whitespace() || matches!(character, ',' | ';')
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
    fn each_game_reads_its_own_notations() {
        let tictactoe = Variant::TicTacToe { win_length: 3 };
        for (variant, size, texts) in [
            (Variant::default(), Size::square(15), &["h8i10", "7,7;8,9"][..]),
            (tictactoe, Size::square(3), &["b2c1", "53", "1,1;2,0"]),
            (Variant::ConnectFour, Size::new(7, 6), &["445", "4,4,5"]),
        ] {
            let positions: Vec<_> =
                texts.iter().map(|text| parse_game(text, variant, size).unwrap()).collect();
            assert!(positions.iter().all(|position| *position == positions[0]), "{texts:?}");
        }
        let wide = parse_game("10,1,10", Variant::ConnectFour, Size::new(10, 6)).unwrap();
        assert_eq!(pos(wide.stones()), "j6a6j5");
    }

    #[test]
    fn a_bad_move_is_named() {
        for text in ["h8i", "h8i0", "h8é1", "h8 9", "h8i999"] {
            assert!(parse_pos(text).unwrap_err().to_string().starts_with("move 2"), "{text}");
        }
    }
}
