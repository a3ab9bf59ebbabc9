//! The built-in books: the tops of the proofs that black wins freestyle and standard gomoku on 15×15.

use crate::proof::book::{Book, Win};
use crate::rules::symmetry::Keys;
use crate::rules::{Game, Point, Position, Rule, Size, Variant};
use crate::search::stored::{Known, Stored};
use crate::search::{Fact, Score};

fn book_for(position: &Position) -> Option<Book<'static>> {
    let bytes: &[u8] = match position.variant() {
        _ if position.size() != Size::square(15) => return None,
        Variant::Gomoku(Rule::Freestyle) => include_bytes!("../../books/freestyle.book"),
        Variant::Gomoku(Rule::Standard) => include_bytes!("../../books/standard.book"),
        _ => return None,
    };
    Book::open(bytes).ok()
}

/// Adds what the book proves of the moves in `position`.
///
/// White learns that each move loses only in an `analysis`. In a game, the search finds the toughest defence.
pub(super) fn add_proofs(position: &Position, analysis: bool, stored: &mut Stored) {
    let Some(book) = book_for(position) else { return };
    let mut add = |point: Point, score: Score, line: &[Point]| {
        let known = Known {
            fact: Some(Fact { score, depth: 0 }),
            line: line.to_vec(),
            is_from_book: true,
            mark: None,
        };
        stored.improve(&Keys::of(position).after(point), known);
    };
    if let Some(Win { line, plies }) = book.win(position) {
        add(line[0], Score::loss_in(plies - 1), &line[1..]);
    } else if analysis && position.turn() != book.claim.winner {
        let mut after = position.clone();
        let mut answer = |point| {
            after.play(point);
            let win = book.win(&after);
            after.undo(point);
            win.map(|win| (point, win))
        };
        let answers: Option<Vec<_>> = position.open_points().map(&mut answer).collect();
        for (point, Win { line, plies }) in answers.unwrap_or_default() {
            add(point, Score::win_in(plies), &line);
        }
    }
}
