//! What the database knows of one position and of each move from it.

use std::cmp::Reverse;
use std::collections::HashMap;

use anyhow::Result;
use redb::ReadableTable;

use super::file::{Database, GAMES, TALLIES, Tally, position_keys};
use super::filter::Filter;
use super::study::{ENTRIES, Entry, load};
use crate::records::{Evaluation, Record, from_sgf};
use crate::rules::symmetry::{Keys, PositionKey};
use crate::rules::{Point, Position};
use crate::search::Fact;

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
    pub fn value(&self) -> Option<Fact> {
        Some(self.entry.as_ref()?.value()?.for_mover())
    }

    /// That of the value, if it is an estimate.
    pub fn depth(&self) -> Option<u32> {
        let is_estimate = |fact: &Fact| !fact.holds_at(Evaluation::DEPTH_OF_DRAW);
        self.value().filter(is_estimate).map(|fact| fact.depth)
    }
}

impl Database {
    /// Only the games that pass `filter` are counted.
    pub fn explore(&self, position: &Position, filter: &Filter) -> Result<Findings> {
        let keys = Keys::of(position);
        let mut children: Vec<_> = position.open_points().map(|it| (keys.after(it).key(), it)).collect();
        children.sort_unstable();
        let wanted = children.iter().map(|child| child.0).chain([keys.key()]);
        let counted = filter.has_details().then(|| self.count_games(filter, wanted)).transpose()?;
        self.read(|transaction| {
            let (tallies, entries) = (transaction.open_table(TALLIES)?, transaction.open_table(ENTRIES)?);
            let look_up = |keys: &Keys| {
                let tally = match &counted {
                    Some(counted) => counted[&keys.key().0],
                    None => tallies.get(keys.key().0)?.map(|it| it.value().into()).unwrap_or_default(),
                };
                anyhow::Ok((tally, load(&entries, keys)?))
            };
            let mut moves = Vec::new();
            for images in children.chunk_by(|one, other| one.0 == other.0) {
                let (tally, entry) = look_up(&keys.after(images[0].1))?;
                if tally.games() > 0 || entry.is_some() {
                    let points = images.iter().map(|image| image.1).collect();
                    moves.push(Continuation { points, tally, entry });
                }
            }
            let ((tally, entry), texts) = (look_up(&keys)?, transaction.open_table(GAMES)?);
            let value = entry.as_ref().and_then(Entry::value);
            moves.sort_by_key(|it| (Reverse(it.tally.games()), Entry::rank(value, it.value()), it.points[0]));
            let mut games = Vec::new();
            for number in tally.newest {
                if let Some(text) = texts.get(number)? {
                    games.push((number, from_sgf(text.value())?));
                }
            }
            Ok(Findings { tally, entry, moves, games })
        })
    }

    fn count_games(
        &self,
        filter: &Filter,
        keys: impl Iterator<Item = PositionKey>,
    ) -> Result<HashMap<u128, Tally>> {
        let mut tallies: HashMap<u128, Tally> = keys.map(|key| (key.0, Tally::default())).collect();
        self.for_each_game(filter, |number, game| {
            for key in position_keys(&game) {
                if let Some(tally) = tallies.get_mut(&key) {
                    tally.add(number, game.result().map(|result| result.outcome));
                }
            }
            Ok(())
        })?;
        Ok(tallies)
    }
}
