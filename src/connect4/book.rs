//! The opening book for 7×6: exact values and best moves that the solver has found beforehand.
//!
//! The file is text. After [`HEADER`], each line is `moves value column`, with columns from 1 and
//! `-` for no moves. A line also stands for its mirror image.

use std::collections::HashMap;
use std::sync::LazyLock;

use anyhow::{Context, Result, bail, ensure};

use super::bitboard::Bitboard;
use super::layout::{Classic, Layout};
use super::value::Value;
use crate::rules::Position;

pub(crate) const HEADER: &str = "# pentad connect4 7x6 book, version 1";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Entry {
    pub value: Value,
    /// A best move, from 0.
    pub column: u8,
}

/// By the key that a position shares with its mirror image. Each entry is for the image whose own key that is.
#[derive(Default)]
pub(crate) struct Book(HashMap<u64, Entry>);

impl Book {
    pub fn embedded() -> &'static Book {
        static BOOK: LazyLock<Book> =
            LazyLock::new(|| Book::parse(include_str!("book.txt")).expect("a test reads the embedded book"));
        &BOOK
    }

    pub fn parse(text: &str) -> Result<Book> {
        let mut lines = (1..).zip(text.trim_start_matches('\u{feff}').lines().map(str::trim));
        ensure!(lines.next() == Some((1, HEADER)), "the first line is not {HEADER:?}");
        let mut book = Book::default();
        for (number, line) in lines.filter(|(_, line)| !line.is_empty()) {
            book.add_line(line).with_context(|| format!("line {number}"))?;
        }
        Ok(book)
    }

    pub fn add_line(&mut self, line: &str) -> Result<()> {
        let [moves, value, column] = line.split_whitespace().collect::<Vec<_>>()[..] else {
            bail!("expected moves, a value and a column");
        };
        let mut board = Bitboard::new(&Classic, 0, 0);
        for digit in moves.trim_start_matches('-').bytes() {
            board = board.after(&Classic, landing(&board, digit)?);
        }
        let &[digit] = column.as_bytes() else { bail!("the best move is not one column") };
        landing(&board, digit)?;
        let entry = Entry { value: Value(value.parse().context("the value")?), column: digit - b'1' };
        let bounds = board.plain_bounds(&Classic);
        ensure!((bounds.least..=bounds.most).contains(&entry.value), "the value is impossible");
        self.0.insert(board.shared_key(&Classic), turned(&Classic, &board, entry));
        Ok(())
    }

    pub fn entry(&self, position: &Position) -> Option<Entry> {
        let position = Some(position).filter(|it| it.size() == Classic::SIZE)?;
        self.get(&Classic, &Bitboard::from_position(&Classic, position)?)
    }

    pub(super) fn get<L: Layout>(&self, layout: &L, board: &Bitboard<L::Bits>) -> Option<Entry> {
        let classic = layout.size() == Classic::SIZE && layout.stride() == Classic.stride();
        let key = classic.then(|| board.shared_key(layout).into() as u64)?;
        self.0.get(&key).map(|&entry| turned(layout, board, entry))
    }
}

/// Mirrors `entry` if `board` is not the image that the book keeps.
fn turned<L: Layout>(layout: &L, board: &Bitboard<L::Bits>, entry: Entry) -> Entry {
    let is_kept = board.key(layout) == board.shared_key(layout);
    Entry { column: if is_kept { entry.column } else { layout.size().width - 1 - entry.column }, ..entry }
}

fn landing(board: &Bitboard<u64>, digit: u8) -> Result<u64> {
    let column = Classic.columns().get(usize::from(digit.wrapping_sub(b'1')));
    let cell = column.map(|column| column & Classic.playable(board.filled())).filter(|&cell| cell != 0);
    cell.with_context(|| format!("{:?} is not a column with room", char::from(digit)))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::rules::{Setting, Variant, notation};

    fn entry(book: &Book, moves: &str) -> Option<Entry> {
        book.entry(&notation::parse_game(moves, Setting::classic(Variant::ConnectFour)).unwrap())
    }

    #[test]
    fn a_version_1_book_serves_mirror_images() {
        let book = Book::parse("# pentad connect4 7x6 book, version 1\r\n- 1 4\r\n113 0 3\r\n").unwrap();
        assert_eq!(entry(&book, ""), Some(Entry { value: Value(1), column: 3 }));
        assert_eq!(entry(&book, "113"), Some(Entry { value: Value::DRAW, column: 2 }));
        assert_eq!(entry(&book, "775"), Some(Entry { value: Value::DRAW, column: 4 }));
        assert_eq!(entry(&book, "311"), None);
    }

    #[test]
    fn a_bad_line_is_named() {
        for line in ["4", "48 0 1", "4 x 1", "4 99 1", "4 0 0", "444444 1 4"] {
            let error = Book::parse(&format!("{HEADER}\n{line}\n")).err().unwrap();
            assert_eq!(error.to_string(), "line 2", "{line}");
        }
    }

    #[test]
    fn no_reply_in_the_embedded_book_beats_its_value() {
        let book = Book::embedded();
        assert_eq!(entry(book, ""), Some(Entry { value: Value(1), column: 3 }));
        let mut compared = 0;
        for line in include_str!("book.txt").lines().skip(1) {
            let moves = line.split(' ').next().unwrap().trim_start_matches('-');
            let Entry { value, column } = entry(book, moves).unwrap();
            for reply in 1..=7 {
                let later = format!("{moves}{}{reply}", column + 1);
                let position = notation::parse_game(&later, Setting::classic(Variant::ConnectFour));
                if let Some(later) = position.ok().and_then(|position| book.entry(&position)) {
                    assert!(later.value >= value, "{line}, then {reply}");
                    compared += 1;
                }
            }
        }
        assert!(compared > 100);
    }
}
