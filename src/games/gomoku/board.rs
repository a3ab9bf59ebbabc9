//! The search's board: lines, patterns and forces, kept up to date move by move.

use super::lines::{Lines, WALL, stone_bits};
use super::patterns::{Pattern, Patterns};
use super::rule::Rule;
use super::shape::{Class, Force, ShapeFacts};
use super::simd::Simd;
use super::square::{Axis, SQUARES, STRIDE, Square, SquareSet};
use crate::game::Side;
use crate::games::{Cell, Position, Size};

/// The most moves that can be played on a [`Board`] before some are undone.
pub(crate) const MAX_PLY: usize = 128;
/// A move changes at most ten cells on each line. A power of two spares a bounds check.
const CHANGES: usize = 64;

/// One side's [`Force`] on every cell; none on cells that are not empty.
#[derive(Clone, Debug, PartialEq, Eq)]
#[repr(align(64))]
pub(crate) struct ForceMap(pub [Force; SQUARES]);

/// What a move did to one empty cell: enough to undo it, and to update the network later.
#[derive(Clone, Copy, Default)]
pub(crate) struct Change {
    pub before: [Pattern; 4],
    pub added: Pattern,
    pub square: Square,
    pub axis: Axis,
}

/// One move, with its changes.
#[derive(Clone)]
pub(crate) struct Step {
    pub square: Square,
    count: usize,
    changes: [Change; CHANGES],
}

impl Step {
    #[inline(always)]
    pub fn changes(&self) -> &[Change] {
        &self.changes[..self.count % CHANGES]
    }
}

#[derive(Clone)]
pub(crate) struct Board {
    pub(super) patterns: &'static Patterns,
    pub(super) lines: Lines,
    rule: Rule,
    size: Size,
    turn: Side,
    key: u64,
    /// By square and axis. An occupied cell keeps the patterns that it had when last empty.
    cells: [[Pattern; 4]; SQUARES],
    forces: [ForceMap; 2],
    empty: SquareSet,
    stones: SquareSet,
    empty_count: usize,
    /// The two moves before the first step, newest first.
    earlier: [Option<Square>; 2],
    /// Only the first `ply` are in use; the rest are kept for their memory.
    steps: Vec<Step>,
    ply: usize,
}

impl Board {
    /// A board with room for [`MAX_PLY`] moves.
    pub fn new(rule: Rule, position: &Position) -> Board {
        let mut board = Board {
            patterns: Patterns::of(rule),
            lines: Lines::new(position.size()),
            rule,
            size: position.size(),
            turn: position.turn(),
            key: 0,
            cells: [[Pattern::default(); 4]; SQUARES],
            forces: [0, 1].map(|_| ForceMap([Force::NONE; SQUARES])),
            empty: SquareSet::default(),
            stones: SquareSet::default(),
            empty_count: 0,
            earlier: [None; 2],
            steps: Vec::with_capacity(MAX_PLY),
            ply: 0,
        };
        let cells = position.size().points().map(|point| (point.into(), position.cell(point)));
        let mut newest = position.stones().iter().rev().map(|&point| point.into());
        board.set_up(rule, position.size(), cells, position.turn(), [newest.next(), newest.next()]);
        board
    }

    /// Replaces the position, counting everything afresh. Cells not listed are empty.
    pub fn set_up(
        &mut self,
        rule: Rule,
        size: Size,
        cells: impl Iterator<Item = (Square, Cell)>,
        turn: Side,
        earlier: [Option<Square>; 2],
    ) {
        (self.rule, self.size, self.turn, self.earlier, self.ply) = (rule, size, turn, earlier, 0);
        (self.patterns, self.lines) = (Patterns::of(rule), Lines::new(size));
        (self.empty, self.stones, self.empty_count) =
            (SquareSet::default(), SquareSet::default(), size.cells());
        self.empty.rows[..size.height.into()].fill((1 << size.width) - 1);
        self.key = if turn == Side::White { TURN_KEY } else { 0 };
        for (square, cell) in cells {
            let bits = match cell {
                Cell::Empty => continue,
                Cell::Dead => WALL,
                Cell::Stone(side) => {
                    self.stones.insert(square);
                    stone_bits(side)
                }
            };
            self.lines.toggle(square, bits);
            self.key ^= cell_key(square, bits);
            self.empty.remove(square);
            self.empty_count -= 1;
        }
        self.forces.iter_mut().for_each(|map| map.0.fill(Force::NONE));
        for square in { self.empty }.iter() {
            self.restore(square, Axis::ALL.map(|axis| self.patterns.at(self.lines.around(square, axis), 0)));
        }
    }

    /// Plays an empty square for the side to move.
    #[inline(always)]
    pub fn play(&mut self, square: Square) {
        debug_assert!(self.empty.contains(square));
        if self.ply == self.steps.len() {
            self.add_step();
        }
        self.flip_stone(square, self.turn);
        self.empty_count -= 1;
        self.forces.iter_mut().for_each(|map| map.0[square.index()] = Force::NONE);

        let (patterns, step) = (self.patterns, &mut self.steps[self.ply]);
        let mut count = 0;
        for axis in Axis::ALL {
            let stretch = self.lines.around(square, axis);
            for steps in stretch.empty_steps(patterns.radius) {
                let square = square.along(axis, steps);
                let cell = &mut self.cells[square.index()];
                let added = patterns.at(stretch, steps);
                step.changes[count % CHANGES] = Change { before: *cell, added, square, axis };
                let removed = std::mem::replace(&mut cell[axis as usize], added);
                count += usize::from(added != removed);
                for side in Side::BOTH {
                    let force = &mut self.forces[side.index()].0[square.index()].0;
                    *force = force.wrapping_add(added.force(side).0).wrapping_sub(removed.force(side).0);
                }
            }
        }
        (step.square, step.count) = (square, count);
        self.ply += 1;
    }

    #[inline(always)]
    pub fn undo(&mut self) {
        self.ply -= 1;
        let step = &self.steps[self.ply];
        for change in step.changes() {
            self.cells[change.square.index()] = change.before;
            set_forces(&mut self.forces, change.square, &change.before);
        }
        let square = step.square;
        self.restore(square, self.cells[square.index()]);
        self.empty_count += 1;
        self.flip_stone(square, !self.turn);
    }

    /// Stays within the capacity that `new` reserved, and so does not allocate.
    #[cold]
    fn add_step(&mut self) {
        self.steps.push(Step { square: Square::default(), count: 0, changes: [Change::default(); CHANGES] });
    }

    /// Puts a stone down or picks it up, and passes the turn.
    #[inline(always)]
    fn flip_stone(&mut self, square: Square, side: Side) {
        self.lines.toggle(square, stone_bits(side));
        self.key ^= cell_key(square, stone_bits(side)) ^ TURN_KEY;
        self.empty.rows[square.y()] ^= 1 << square.x();
        self.stones.rows[square.y()] ^= 1 << square.x();
        self.turn = !self.turn;
    }

    #[inline(always)]
    fn restore(&mut self, square: Square, patterns: [Pattern; 4]) {
        self.cells[square.index()] = patterns;
        set_forces(&mut self.forces, square, &patterns);
    }

    pub fn rule(&self) -> Rule {
        self.rule
    }

    pub fn size(&self) -> Size {
        self.size
    }

    pub fn turn(&self) -> Side {
        self.turn
    }

    /// Moves played since the position was set up.
    pub fn ply(&self) -> usize {
        self.ply
    }

    pub fn key(&self) -> u64 {
        self.key
    }

    #[inline(always)]
    pub fn key_after(&self, square: Square) -> u64 {
        self.key ^ cell_key(square, stone_bits(self.turn)) ^ TURN_KEY
    }

    pub fn is_full(&self) -> bool {
        self.empty_count == 0
    }

    pub fn empty(&self) -> &SquareSet {
        &self.empty
    }

    /// The move that led from `ply` to the next.
    pub fn step(&self, ply: usize) -> &Step {
        &self.steps[ply]
    }

    /// The opponent's last move, then the mover's own.
    #[inline(always)]
    pub fn last_moves(&self) -> [Option<Square>; 2] {
        [0, 1].map(|back| match self.ply.checked_sub(back + 1) {
            Some(ply) => Some(self.steps[ply].square),
            None => self.earlier[back - self.ply],
        })
    }

    /// The empty cells near a stone; with no such cell, those near the centre, or else all.
    #[inline(always)]
    pub fn candidates(&self) -> SquareSet {
        let mut near = self.stones.surroundings();
        near &= &self.empty;
        if near.is_empty() { self.central_cells() } else { near }
    }

    #[cold]
    fn central_cells(&self) -> SquareSet {
        let centre = Square::from(self.size.centre());
        let central =
            |square: &Square| square.x().abs_diff(centre.x()).max(square.y().abs_diff(centre.y())) <= 1;
        Some(self.empty.iter().filter(central).collect::<SquareSet>())
            .filter(|set| !set.is_empty())
            .unwrap_or(self.empty)
    }

    #[inline(always)]
    pub fn patterns_at(&self, square: Square) -> &[Pattern; 4] {
        &self.cells[square.index()]
    }

    #[inline(always)]
    pub fn class(&self, square: Square, axis: Axis, side: Side) -> Class {
        self.patterns.class(self.cells[square.index()][axis as usize], side)
    }

    #[inline(always)]
    pub(super) fn facts(&self, square: Square, axis: Axis, side: Side) -> ShapeFacts {
        self.patterns.facts(self.lines.around(square, axis), side)
    }

    #[inline(always)]
    pub fn force(&self, square: Square, side: Side) -> Force {
        self.forces[side.index()].0[square.index()]
    }

    /// The greatest force that `side` has anywhere.
    #[inline(always)]
    pub fn greatest_force(&self, simd: impl Simd, side: Side) -> Force {
        Force(simd.greatest(self.force_blocks(side)))
    }

    /// The cells where `side` has at least the force `least`.
    #[inline(always)]
    pub fn cells_with(&self, simd: impl Simd, side: Side, least: Force) -> SquareSet {
        let mut set = SquareSet::default();
        for (rows, block) in set.rows.chunks_exact_mut(2).zip(self.force_blocks(side)) {
            let mask = simd.at_least(block, least.0);
            rows.copy_from_slice(&[mask as u32, (mask >> STRIDE) as u32]);
        }
        set
    }

    /// The rows of the board, two to a block.
    #[inline(always)]
    fn force_blocks(&self, side: Side) -> &[[u8; 2 * STRIDE]] {
        let blocks: &[[u8; 2 * STRIDE]; STRIDE / 2] = bytemuck::cast_ref(&self.forces[side.index()].0);
        &blocks[..usize::from(self.size.height).div_ceil(2) % blocks.len()]
    }
}

#[inline(always)]
fn set_forces(forces: &mut [ForceMap; 2], square: Square, patterns: &[Pattern; 4]) {
    for side in Side::BOTH {
        forces[side.index()].0[square.index()] = Pattern::total_force(patterns, side);
    }
}

const TURN_KEY: u64 = 0x9e37_79b9_7f4a_7c15;

/// The Zobrist key of a cell's contents, made by SplitMix64's mixer instead of read from a table.
#[inline(always)]
fn cell_key(square: Square, bits: u64) -> u64 {
    let mut key = ((square.index() as u64) << 2 | bits).wrapping_mul(TURN_KEY);
    key = (key ^ key >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    key = (key ^ key >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
    key ^ key >> 31
}
