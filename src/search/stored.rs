//! What a database or the built-in book knows of the first few plies of a search.

use std::collections::HashMap;

use super::fact::{Fact, Source};
use super::report::Line;
use crate::rules::Point;
use crate::rules::symmetry::{Keys, PositionKey};

/// How far from the root a search looks positions up.
pub(crate) const STORED_PLIES: usize = 3;

/// What a person has said of a move.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Mark {
    Forced,
    Blocked,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Known {
    pub fact: Option<Fact>,
    /// The best play that goes with the fact. It may be empty.
    pub line: Vec<Point>,
    /// On the move that leads here.
    pub mark: Option<Mark>,
    /// Whether the fact is the built-in book's.
    pub is_from_book: bool,
}

#[derive(Clone, Debug)]
pub(crate) struct Stored {
    root: Keys,
    /// The value that a search of all the root's moves has found, and its best move.
    pub of_root: Option<(Fact, Point)>,
    /// Lines are in each position's canonical form.
    positions: HashMap<PositionKey, Known>,
}

impl Stored {
    pub fn new(root: Keys) -> Stored {
        Stored { root, of_root: None, positions: HashMap::new() }
    }

    pub fn is_empty(&self) -> bool {
        self.positions.is_empty()
    }

    pub fn insert(&mut self, keys: &Keys, mut known: Known) {
        let (key, symmetry) = keys.canonical();
        known.line.iter_mut().for_each(|point| *point = symmetry.apply(*point));
        self.positions.insert(key, known);
    }

    /// Like [`Stored::insert`], but a mark stays, and so does a proof that is as short.
    pub fn improve(&mut self, keys: &Keys, known: Known) {
        let old = self.positions.get(&keys.key()).cloned().unwrap_or_default();
        let plies =
            |known: &Known| known.fact.and_then(|fact| fact.score.plies_to_end()).unwrap_or(usize::MAX);
        if plies(&known) < plies(&old) {
            self.insert(keys, Known { mark: old.mark, ..known });
        }
    }

    /// Where the `fact` of a line that begins at `point` has come from.
    pub fn source(&self, point: Point, fact: Fact) -> Source {
        let is_from_book = self.positions.get(&self.key_after(point)).is_some_and(|known| known.is_from_book);
        if is_from_book { Source::Book } else { Source::Fact(fact) }
    }

    fn keys_after(&self, moves: impl IntoIterator<Item = Point>) -> Keys {
        moves.into_iter().fold(self.root, Keys::after)
    }

    pub fn key_after(&self, point: Point) -> PositionKey {
        self.root.after(point).key()
    }

    /// For the side to move after `moves`.
    pub fn fact(&self, moves: impl IntoIterator<Item = Point>) -> Option<Fact> {
        self.positions.get(&self.keys_after(moves).key())?.fact
    }

    pub fn mark(&self, point: Point) -> Option<Mark> {
        self.positions.get(&self.key_after(point))?.mark
    }

    /// The line that begins with `moves` and goes on as stored, with its fact for the root's mover.
    pub fn line(&self, moves: &[Point]) -> Option<(Line, Fact)> {
        let (key, symmetry) = self.keys_after(moves.iter().copied()).canonical();
        let known = self.positions.get(&key)?;
        let fact = moves.iter().fold(known.fact?, |fact, _| fact.for_mover());
        let sequel = known.line.iter().map(|&point| symmetry.inverse().apply(point));
        Some((Line { score: fact.score, moves: moves.iter().copied().chain(sequel).collect() }, fact))
    }

    /// The stored line that has given its score to `line`, from a search of this depth, if one has.
    pub fn source_of(&self, line: &Line, depth: u32) -> Option<(Line, Fact)> {
        let starts = (1..=STORED_PLIES).filter_map(|plies| self.line(line.moves.get(..plies)?));
        starts.into_iter().find(|(_, fact)| fact.score == line.score && fact.holds_at(depth))
    }
}
