//! One game of self-play: its moves, and what the search thought of each position.

use crate::records::Record;
use crate::rules::{Outcome, Point, Setting, Size};
use crate::search::Score;

/// The most moves that a position's distribution lists.
pub(crate) const LISTED_MOVES: usize = 5;
/// A share of this many is all of the root's nodes.
pub(crate) const WHOLE_SHARE: u8 = 255;

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct SearchedMove {
    /// Not the best move, when the game explores.
    pub played: Point,
    pub best: Point,
    /// Of the best move, for the mover.
    pub score: Score,
    /// The root moves that took the most nodes, each with its share of them, largest first.
    /// It is empty for a forced move, a search of several lines, and games of version 1.
    pub distribution: Vec<(Point, u8)>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct PlayedGame {
    pub number: u64,
    pub setting: Setting,
    pub opening: Vec<Point>,
    pub moves: Vec<SearchedMove>,
    pub outcome: Outcome,
}

impl PlayedGame {
    /// Every stone, in order.
    pub fn stones(&self) -> impl Iterator<Item = Point> + '_ {
        self.opening.iter().copied().chain(self.moves.iter().map(|searched| searched.played))
    }

    /// The moves and the result. The title is the game's number.
    pub fn record(&self) -> Record {
        let (size, stones) = (self.setting.size(), self.stones().collect::<Vec<_>>());
        let mut record = Record::new(Some(self.setting.variant()), size, &stones);
        record.opening = self.opening.len();
        record.names = ["Pentad", "Pentad"].map(String::from);
        record.title = self.number.to_string();
        record.decision = Some(self.outcome.into());
        if self.outcome == Outcome::Draw && stones.len() < size.cells() {
            record.remark = "adjudicated".into();
        }
        record
    }

    /// Whether every point is on the board, and no two stones share one.
    pub(super) fn fits_its_board(&self) -> bool {
        let size = self.setting.size();
        let mut taken = [0u32; Size::MAX_SIDE as usize];
        let mut take = |point: Point| {
            let row = &mut taken[usize::from(point.y)];
            std::mem::replace(row, *row | 1 << point.x) >> point.x & 1 == 0
        };
        let is_sound = |searched: &SearchedMove| {
            size.contains(searched.best)
                && searched.distribution.len() <= LISTED_MOVES
                && searched.distribution.iter().all(|&(point, _)| size.contains(point))
        };
        self.moves.iter().all(is_sound) && self.stones().all(|point| size.contains(point) && take(point))
    }
}
