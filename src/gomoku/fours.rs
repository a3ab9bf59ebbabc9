//! Decides whether there is a win by continuous fours (VCF). Unlike the search's own VCF, it tries every four.

use std::collections::HashMap;

use super::board::shape::Force;
use super::board::square::Square;
use super::board::threats::Threat;
use super::board::{Board, MAX_PLY};
use crate::platform::simd::portable::Portable;
use crate::rules::{Point, Position, Rule, Side};

/// Once a win is known, this many nodes go into finding a shorter one.
const SHORTENING_NODES: u64 = 200_000;
/// The table of failures is emptied when it has this many, which take about 35 MB.
const MOST_FAILURES: usize = 1 << 20;
/// A foul test may look a few moves further.
const LONGEST_WIN: usize = MAX_PLY - 17;

/// The search ended at its limit.
#[derive(Debug, PartialEq, Eq)]
pub(crate) struct GaveUp;

/// A winning line, last move first.
type Found = Result<Option<Vec<Square>>, GaveUp>;

pub(crate) struct Fours<'a> {
    board: Board,
    /// For each position with no win, the plies within which there is none.
    failures: HashMap<u64, usize>,
    nodes: &'a mut u64,
    last_node: u64,
    /// Asked at each node, with their count.
    must_stop: &'a dyn Fn(u64) -> bool,
}

impl<'a> Fours<'a> {
    /// The mover's win, to its five and against the longest defence, or `None` if fours alone cannot win.
    pub fn win(
        rule: Rule,
        position: &Position,
        nodes: &'a mut u64,
        must_stop: &'a dyn Fn(u64) -> bool,
    ) -> Result<Option<Vec<Point>>, GaveUp> {
        let board = Board::new(rule, position);
        let mut search = Fours { board, failures: HashMap::new(), nodes, last_node: u64::MAX, must_stop };
        let Some(line) = search.attack(LONGEST_WIN)? else { return Ok(None) };
        search.last_node = *search.nodes + SHORTENING_NODES;
        let shorter =
            (1..line.len()).step_by(2).map_while(|plies| search.attack(plies).ok()).flatten().next();
        Ok(Some(shorter.unwrap_or(line).into_iter().rev().map(Point::from).collect()))
    }

    fn five_of(&self, side: Side) -> Option<Square> {
        self.board.cells_with(Portable, side, Force::FIVE).iter().next()
    }

    fn attack(&mut self, plies: usize) -> Found {
        let us = self.board.turn();
        if let Some(five) = self.five_of(us) {
            return Ok(Some(vec![five]));
        }
        if plies < 3 || self.failures.get(&self.board.key()).is_some_and(|&within| within >= plies) {
            return Ok(None);
        }
        let mut fours: Vec<Square> = self.board.cells_with(Portable, us, Force::FOUR).iter().collect();
        fours.sort_by_key(|&square| std::cmp::Reverse(self.board.force(square, us)));
        for square in fours {
            if !self.board.is_foul(square, us)
                && let Some(line) = self.after(square, |search| search.defend(plies - 1))?
            {
                return Ok(Some(line));
            }
        }
        if self.failures.len() == MOST_FAILURES {
            self.failures.clear();
        }
        // An attack that had all the plies that the board allows will not fare better by another way there.
        let is_unbounded = self.board.ply() + plies == LONGEST_WIN && self.last_node == u64::MAX;
        self.failures.insert(self.board.key(), if is_unbounded { LONGEST_WIN } else { plies });
        Ok(None)
    }

    /// The longest of the attacker's wins, if every block loses. Only caro has more than one block.
    fn defend(&mut self, plies: usize) -> Found {
        let defender = self.board.turn();
        let (None, Some(five)) = (self.five_of(defender), self.five_of(!defender)) else { return Ok(None) };
        let blocks = self.board.replies(Portable, Threat::Four).unwrap_or_default();
        let mut blocks: Vec<Square> = blocks.iter().filter(|&at| !self.board.is_foul(at, defender)).collect();
        if blocks.is_empty() {
            // Nothing helps, but the line needs a move.
            let empty = *self.board.empty();
            blocks
                .extend([five].into_iter().chain(empty.iter()).find(|&at| !self.board.is_foul(at, defender)));
        }
        let mut longest = Vec::new();
        for block in blocks {
            let Some(line) = self.after(block, |search| search.attack(plies - 1))? else { return Ok(None) };
            longest = std::cmp::max_by_key(line, longest, Vec::len);
        }
        Ok(Some(longest))
    }

    fn after(&mut self, square: Square, go_on: impl FnOnce(&mut Self) -> Found) -> Found {
        *self.nodes += 1;
        if *self.nodes > self.last_node || (self.must_stop)(*self.nodes) {
            return Err(GaveUp);
        }
        self.board.play(square);
        let found = go_on(self);
        self.board.undo();
        Ok(found?.map(|line| [line, vec![square]].concat()))
    }
}
