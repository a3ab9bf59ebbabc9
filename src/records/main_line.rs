//! One line of a tree as a plain game: some set-up stones, and then moves by turns.

use std::collections::BTreeMap;

use super::note::Note;
use super::tree::{NodeId, Tree};
use crate::rules::{Cell, Point, Side};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Move {
    pub point: Point,
    pub time_ms: Option<i64>,
    pub node: NodeId,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct MainLine {
    /// In the order of the file.
    pub setup: Vec<(Point, Side)>,
    /// Who makes the first move, if the file says so.
    stated_first: Option<Side>,
    /// They are on the board, but need not be legal.
    pub moves: Vec<Move>,
    /// Whether the tree's line goes on, after a pass, a second move by one side, or more set-up stones.
    pub is_cut: bool,
}

impl MainLine {
    /// The main line, as far as it is a plain game.
    pub fn of(tree: &Tree) -> MainLine {
        let mut line = MainLine::default();
        let mut nodes = tree.line_from(NodeId::ROOT);
        while let Some(node) = nodes.next() {
            let is_pass = tree.play(node).is_some_and(|play| play.point.is_none());
            if is_pass || !line.goes_on_to(tree, node) {
                let has_stone = |node| tree.play(node).is_some_and(|play| play.point.is_some());
                line.is_cut = !is_pass || nodes.any(has_stone);
                break;
            }
            line.follow(tree, node);
        }
        line
    }

    /// The line to any node. The stones up to the last break in the order of turns count as set up.
    pub fn to(tree: &Tree, node: NodeId) -> MainLine {
        let mut line = MainLine::default();
        for node in tree.path_to(node) {
            if !line.goes_on_to(tree, node) {
                line.restart(line.to_move());
            }
            line.follow(tree, node);
        }
        line
    }

    fn goes_on_to(&self, tree: &Tree, node: NodeId) -> bool {
        let disturbs = |note: &Note| match *note {
            Note::Setup(..) => true,
            Note::ToMove(side) => tree.play(node).is_none() && side != self.to_move(),
            _ => false,
        };
        self.moves.is_empty()
            || !tree.notes(node).iter().any(disturbs)
                && tree.play(node).is_none_or(|play| play.side == self.to_move())
    }

    fn follow(&mut self, tree: &Tree, node: NodeId) {
        let mut time_ms = None;
        for note in tree.notes(node) {
            match *note {
                Note::Setup(point, cell) => self.put(point, cell),
                Note::ToMove(side) if self.moves.is_empty() => self.stated_first = Some(side),
                Note::Time(time) => time_ms = Some(time),
                _ => {}
            }
        }
        let Some(play) = tree.play(node) else { return };
        let Some(point) = play.point else { return self.restart(!play.side) };
        if self.moves.is_empty() {
            self.stated_first = Some(play.side);
        }
        self.moves.push(Move { point, time_ms, node });
    }

    fn put(&mut self, point: Point, cell: Cell) {
        self.setup.retain(|stone| stone.0 != point);
        if let Cell::Stone(side) = cell {
            self.setup.push((point, side));
        }
    }

    /// Turns the moves so far into set-up stones.
    fn restart(&mut self, to_move: Side) {
        for (ply, each) in std::mem::take(&mut self.moves).into_iter().enumerate() {
            self.put(each.point, Cell::Stone(self.side_at(ply)));
        }
        self.stated_first = Some(to_move);
    }

    fn black_surplus(&self) -> isize {
        self.setup.iter().map(|stone| if stone.1 == Side::Black { 1 } else { -1 }).sum()
    }

    /// Whether neither the file nor the counts of stones say who is to move.
    pub fn is_turn_guessed(&self) -> bool {
        self.stated_first.is_none() && !(0..=1).contains(&self.black_surplus())
    }

    /// Who plays after `ply` moves.
    pub fn side_at(&self, ply: usize) -> Side {
        let by_count = || if self.black_surplus() > 0 { Side::White } else { Side::Black };
        let first = self.stated_first.unwrap_or_else(by_count);
        Side::after(first.index() + ply)
    }

    pub fn to_move(&self) -> Side {
        self.side_at(self.moves.len())
    }

    pub fn points(&self) -> Vec<Point> {
        self.moves.iter().map(|each| each.point).collect()
    }

    pub fn set_up_by(&self, side: Side) -> Vec<Point> {
        self.setup.iter().filter(|stone| stone.1 == side).map(|stone| stone.0).collect()
    }

    /// Each stone's colour, and its number from 1 if it was played. A move onto a stone changes nothing.
    pub fn stones(&self) -> BTreeMap<Point, (Side, Option<usize>)> {
        let played = self.moves.iter().enumerate().rev();
        let played = played.map(|(ply, each)| (each.point, (self.side_at(ply), Some(ply + 1))));
        played.chain(self.setup.iter().map(|&(point, side)| (point, (side, None)))).collect()
    }

    /// The set-up stones as moves by turns from black, if their counts allow that.
    pub fn setup_in_turns(&self) -> Option<Vec<Point>> {
        let stones = Side::BOTH.map(|side| self.set_up_by(side));
        (0..self.setup.len()).map(|ply| stones[ply % 2].get(ply / 2).copied()).collect()
    }
}
