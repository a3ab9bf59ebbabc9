//! What the database knows of one position and of each move from it.

use anyhow::Result;
use redb::ReadableTable;

use super::entry::Entry;
use super::store::{Database, ENTRIES, GAMES, TALLIES, Tally};
use crate::records::{Record, from_sgf};
use crate::rules::symmetry::Keys;
use crate::rules::{Point, Position};
use crate::search::Score;

#[derive(Default)]
pub(crate) struct Findings {
    pub tally: Tally,
    pub entry: Option<Entry>,
    /// The most played first, and then the best.
    pub moves: Vec<Continuation>,
    /// The last few games to be imported that reach the position, with their numbers.
    pub games: Vec<(u32, Record)>,
}

/// The position after a move, however games have reached it.
pub(crate) struct Continuation {
    /// The move, and those that mirror it.
    pub points: Vec<Point>,
    pub tally: Tally,
    pub entry: Option<Entry>,
}

impl Continuation {
    /// For the side that makes the move.
    pub fn score(&self) -> Option<Score> {
        Some((-self.entry.as_ref()?.score()?).delayed(1))
    }
}

impl Database {
    pub fn explore(&self, position: &Position) -> Result<Findings> {
        self.read(|transaction| {
            let (tallies, entries) = (transaction.open_table(TALLIES)?, transaction.open_table(ENTRIES)?);
            let look_up = |keys: &Keys| {
                let tally = tallies.get(keys.canonical().0.0)?.map(|tally| Tally::from(tally.value()));
                anyhow::Ok((tally.unwrap_or_default(), Entry::load(&entries, keys)?))
            };
            let keys = Keys::of(position);
            let mut children: Vec<_> =
                position.open_points().map(|it| (keys.after(it).canonical().0, it)).collect();
            children.sort_unstable();
            let mut moves = Vec::new();
            for images in children.chunk_by(|one, other| one.0 == other.0) {
                let (tally, entry) = look_up(&keys.after(images[0].1))?;
                if tally.games() > 0 || entry.is_some() {
                    let points = images.iter().map(|image| image.1).collect();
                    moves.push(Continuation { points, tally, entry });
                }
            }
            moves.sort_by_key(|each| (std::cmp::Reverse((each.tally.games(), each.score())), each.points[0]));
            let ((tally, entry), texts) = (look_up(&keys)?, transaction.open_table(GAMES)?);
            let mut games = Vec::new();
            for number in tally.newest {
                if let Some(text) = ReadableTable::get(&texts, number)? {
                    games.push((number, from_sgf(text.value())?));
                }
            }
            Ok(Findings { tally, entry, moves, games })
        })
    }
}
