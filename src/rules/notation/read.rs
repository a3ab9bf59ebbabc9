//! Reads moves in every notation.

use std::str::FromStr;

use anyhow::{Context, Result, bail, ensure};

use super::naming::{FirstRow, NO_MOVES, Notation};
use super::write::letters;
use crate::rules::game::Point;
use crate::rules::grid::Size;
use crate::rules::position::Position;
use crate::rules::setting::Setting;
use crate::rules::variant::Variant;

/// Chinese keyboards type the second of these.
const COMMAS: [char; 2] = [',', '，'];
/// An error repeats at most this many characters of a word.
const MOST_QUOTED: usize = 100;

/// A listed move that is not on the board. The likely cause is that the list is for another size.
#[derive(Debug, thiserror::Error)]
#[error("move {number} ({written}) is outside the {size} board")]
pub(crate) struct OutsideBoard {
    number: usize,
    written: String,
    size: Size,
}

/// Reads pos notation in any letter case. Spaces, commas, semicolons and underscores may separate the moves.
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

/// Reads pos notation whose moves must be on the board.
pub(crate) fn parse_points(text: &str, size: Size, first_row: FirstRow) -> Result<Vec<Point>> {
    let on_board = |(number, point): (usize, Point)| {
        ensure!(size.contains(point), OutsideBoard { number, written: letters(point), size });
        Ok(first_row.apply(point, size))
    };
    (1..).zip(parse_pos(text)?).map(on_board).collect()
}

/// Reads `7,7;8,8`: pairs of a column and a row, from 0 at the top left.
pub(crate) fn parse_coordinates(text: &str, size: Size) -> Result<Vec<Point>> {
    let words: Vec<&str> = words(text).filter(|_| text != NO_MOVES).collect();
    let point = |(number, pair): (usize, &[&str])| {
        let written = quoted(&pair.join(","));
        let point = parse_pair(pair)
            .with_context(|| format!("move {number} ({written}) is not a point such as 7,7"))?;
        ensure!(size.contains(point), OutsideBoard { number, written, size });
        Ok(point)
    };
    (1..).zip(words.chunks(2)).map(point).collect()
}

/// The position after a list of moves, black first. Numbers are columns, cells or coordinates.
pub(crate) fn parse_game(text: &str, notation: impl Into<Notation>) -> Result<Position> {
    let Notation { setting, first_row } = notation.into();
    let (variant, size) = (setting.variant(), setting.size());
    let mut position = setting.empty_position();
    let mut play = |written: &str, find: &dyn Fn(&Position) -> Result<Point>| {
        let number = position.stones().len() + 1;
        let placed = find(&position).and_then(|point| Ok(position.place(point)?));
        placed.map(drop).with_context(|| format!("move {number} ({})", quoted(written)))
    };
    if variant == Variant::ConnectFour {
        let columns: Vec<&str> = if size.width < 10 { digits(text).collect() } else { words(text).collect() };
        for word in columns {
            play(word, &|position| {
                position.landing(parse_column(word, size)?).context("the column is full")
            })?;
        }
    } else if text.starts_with(char::is_alphabetic) {
        parse_pos(text)?
            .into_iter()
            .try_for_each(|point| play(&letters(point), &|_| Ok(first_row.apply(point, size))))?;
    } else if size == Size::square(3) && !text.contains(COMMAS) && !text.contains('0') {
        digits(text).try_for_each(|word| play(word, &|_| parse_cell(word, size)))?;
    } else {
        ensure!(text.is_empty() || text.contains(COMMAS), "expected moves such as h8i9 or 7,7;8,8");
        for pair in words(text).collect::<Vec<_>>().chunks(2) {
            play(&pair.join(","), &|_| parse_pair(pair).context("expected a point such as h8 or 7,7"))?;
        }
    }
    Ok(position)
}

/// The moves on one line of a file. Numbers are columns or offsets.
///
/// The moves are on the board. Only columns must also be legal, since they have no meaning otherwise.
pub(crate) fn parse_list(
    line: &str,
    variant: Variant,
    size: Size,
    first_row: FirstRow,
) -> Result<Vec<Point>> {
    match line.trim_start().chars().next() {
        Some(first) if first.is_alphabetic() => parse_points(line, size, first_row),
        Some('1'..='9') if variant == Variant::ConnectFour => {
            Ok(parse_game(line, Setting::new(variant, size)?)?.stones().to_vec())
        }
        _ => parse_offsets(line, size),
    }
}

/// Reads `0,0, 1,-1`: pairs of offsets from the centre.
pub(crate) fn parse_offsets(line: &str, size: Size) -> Result<Vec<Point>> {
    if line == NO_MOVES {
        return Ok(Vec::new());
    }
    let offset = |word: &str| {
        // Word processors turn a hyphen into a minus sign or a dash.
        let offset = parse_coordinate::<i16>(&word.replace(['−', '–'], "-")).ok();
        offset.map(i32::from).with_context(|| format!("\"{}\" is not an offset such as -2", quoted(word)))
    };
    let offsets: Vec<i32> = words(line).map(offset).collect::<Result<_>>()?;
    let (pairs, []) = offsets.as_chunks() else {
        bail!("offsets come in pairs, and the count of these numbers is {}", offsets.len());
    };
    let point = |(number, &[x, y]): (usize, &[i32; 2])| {
        let outside = || OutsideBoard { number, written: format!("{x},{y} from the centre"), size };
        Ok(size.step(size.centre(), (x, y), 1).ok_or_else(outside)?)
    };
    (1..).zip(pairs).map(point).collect()
}

/// One move that a person has typed, or `None` if the text is no move. Fails if it names a full column.
///
/// In tic-tac-toe, two numbers with no comma are the row and then the column.
pub(crate) fn parse_move(text: &str, position: &Position, first_row: FirstRow) -> Result<Option<Point>> {
    let (variant, size) = (position.variant(), position.size());
    let words: Vec<&str> = words(text).collect();
    Ok(match (variant, &words[..]) {
        (Variant::ConnectFour, [word]) => {
            parse_column(word, size).ok().map(|x| landing(position, x)).transpose()?
        }
        (Variant::ConnectFour, _) => None,
        (Variant::TicTacToe { .. }, [word]) if !word.starts_with(char::is_alphabetic) => {
            parse_cell(word, size).ok()
        }
        (Variant::TicTacToe { .. }, &[row, column]) if !text.contains(COMMAS) => parse_pair(&[column, row]),
        (_, [word]) => {
            parse_pos(word).ok().filter(|moves| moves.len() == 1).map(|moves| first_row.apply(moves[0], size))
        }
        (_, pair) => parse_pair(pair),
    })
}

/// Where a stone dropped into column `x` lands. The error counts columns from 1, as people do.
pub(crate) fn landing(position: &Position, x: u8) -> Result<Point> {
    position.landing(x).with_context(|| format!("column {} is full", u16::from(x) + 1))
}

/// One number of an `x,y`. A whole number that `T` cannot hold is outside any board.
pub(crate) fn parse_coordinate<T: FromStr>(text: &str) -> Result<T> {
    let text = text.trim();
    let digits = text.strip_prefix(['-', '+']).unwrap_or(text);
    ensure!(!digits.is_empty() && digits.bytes().all(|byte| byte.is_ascii_digit()), "expected whole numbers");
    text.parse().ok().context("it is outside the board")
}

fn parse_pair(words: &[&str]) -> Option<Point> {
    let [x, y] = words else { return None };
    Some(Point::new(parse_coordinate(x).ok()?, parse_coordinate(y).ok()?))
}

/// Reads a column number, which counts from 1, and gives its `x`.
fn parse_column(word: &str, size: Size) -> Result<u8> {
    let width = size.width;
    let hint = if width < 10 { "" } else { ", with commas between them" };
    let column = word.parse::<u8>().ok().filter(|column| (1..=width).contains(column));
    column.map(|column| column - 1).with_context(|| format!("columns run from 1 to {width}{hint}"))
}

fn parse_cell(word: &str, size: Size) -> Result<Point> {
    let point = word.parse::<usize>().ok().and_then(|cell| size.points().nth(cell.checked_sub(1)?));
    point.with_context(|| format!("cells run from 1 to {}", size.cells()))
}

/// Whether `character` may stand between moves, or between the two numbers of one.
pub(crate) fn is_separator(character: char) -> bool {
    character.is_whitespace() || matches!(character, ';' | '_') || COMMAS.contains(&character)
}

fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(is_separator).filter(|word| !word.is_empty())
}

/// Each character that is no separator, as a word of its own.
fn digits(text: &str) -> impl Iterator<Item = &str> {
    words(text).flat_map(|word| word.split_inclusive(|_| true))
}

/// The start of `word`, with control codes escaped.
fn quoted(word: &str) -> String {
    match word.char_indices().nth(MOST_QUOTED) {
        Some((end, _)) => format!("{}...", word[..end].escape_debug()),
        None => word.escape_debug().to_string(),
    }
}

#[cfg(test)]
mod tests {
    use super::super::write::pos;
    use super::*;

    #[test]
    fn pos_notation_reads_back() {
        let moves = [Point::new(7, 7), Point::new(0, 0), Point::new(25, 25)];
        assert_eq!(pos(&moves), "h8a1z26");
        assert_eq!(parse_pos(" H8, a1z26 ").unwrap(), moves);
    }

    #[test]
    fn each_game_reads_its_own_notations() {
        for (variant, size, texts) in [
            (Variant::default(), Size::square(15), &["h8i10", "7,7;8,9"][..]),
            (Variant::TICTACTOE, Size::square(3), &["b2c1", "53", "1,1;2,0"]),
            (Variant::ConnectFour, Size::new(7, 6), &["445", "4,4,5"]),
        ] {
            let setting = Setting::new(variant, size).unwrap();
            let positions: Vec<_> = texts.iter().map(|text| parse_game(text, setting).unwrap()).collect();
            assert!(positions.iter().all(|position| *position == positions[0]), "{texts:?}");
        }
        let ten_columns = Setting::new(Variant::ConnectFour, Size::new(10, 6)).unwrap();
        let wide = parse_game("10,1,10", ten_columns).unwrap();
        assert_eq!(pos(wide.stones()), "j6a6j5");
    }

    #[test]
    fn numbers_in_a_file_are_offsets_or_columns() {
        let list = |line, variant: Variant| parse_list(line, variant, variant.classic_size(), FirstRow::Top);
        assert_eq!(pos(&list("0,0， 1,−1", Variant::default()).unwrap()), "h8i7");
        assert_eq!(pos(&list("44 5", Variant::ConnectFour).unwrap()), "d6d5e6");
        for line in ["h8p1", "0,0, 8,0"] {
            assert!(list(line, Variant::default()).unwrap_err().is::<OutsideBoard>(), "{line}");
        }
    }

    #[test]
    fn a_typed_move_means_what_its_game_expects() {
        let (gomoku, tictactoe) = (Variant::default(), Variant::TICTACTOE);
        for (variant, text, meaning) in [
            (gomoku, "H8", Some("h8")),
            (gomoku, "7 8", Some("h9")),
            (gomoku, "7, 8", Some("h9")),
            (gomoku, "7", None),
            (gomoku, "h8i9", None),
            (tictactoe, "6", Some("c2")),
            (tictactoe, "c2", Some("c2")),
            (tictactoe, "1 2", Some("c2")),
            (tictactoe, "1,2", Some("b3")),
            (tictactoe, "10", None),
            (Variant::ConnectFour, "4", Some("d6")),
            (Variant::ConnectFour, "8", None),
            (Variant::ConnectFour, "d6", None),
        ] {
            let point = parse_move(text, &Setting::classic(variant).empty_position(), FirstRow::Top).unwrap();
            assert_eq!(point.map(letters).as_deref(), meaning, "{text}");
        }
    }

    #[test]
    fn a_bad_move_is_named() {
        for text in ["h8i", "h8i0", "h8é1", "h8 9", "h8i999"] {
            assert!(parse_pos(text).unwrap_err().to_string().starts_with("move 2"), "{text}");
        }
    }
}
