//! The search's board: lines, patterns and forces, kept up to date move by move.

use super::keys::{Tag, cell_key};
use super::knights::Knights;
use super::lines::{Lines, REACH, WALL, stone_bits};
use super::patterns::{Forces, Pattern, Patterns};
use super::shape::{Class, Force, ShapeFacts};
use super::square::{Axis, SQUARES, STRIDE, Square, SquareSet};
use crate::platform::simd::{Row, Simd};
use crate::rules::{Cell, Position, Rule, Side, Size};

/// The most moves that can be played on a [`Board`] before some are undone.
pub(crate) const MAX_PLY: usize = 128;
/// A move changes at most ten cells on each line. A power of two spares a bounds check.
const CHANGES: usize = 64;

/// What a move did to one empty cell: enough to undo it, and to update the network later.
#[derive(Clone, Copy, Default)]
#[repr(align(32))]
pub(crate) struct Change {
    pub before: [Pattern; 4],
    pub removed: Pattern,
    pub added: Pattern,
    pub square: Square,
    pub axis: Axis,
    forces: Forces,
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
    pub(in crate::gomoku) lines: Lines,
    rule: Rule,
    size: Size,
    turn: Side,
    key: u64,
    /// By square and axis. An occupied cell keeps the patterns that it had when last empty.
    cells: [[Pattern; 4]; SQUARES],
    /// By row and column; none on cells that are not empty.
    forces: [Row; STRIDE],
    knights: Knights,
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
            forces: [Row::default(); STRIDE],
            knights: Knights::NONE,
            empty: SquareSet::default(),
            stones: SquareSet::default(),
            empty_count: 0,
            earlier: [None; 2],
            steps: Vec::with_capacity(MAX_PLY),
            ply: 0,
        };
        board.set_position(position);
        board
    }

    /// Replaces the position by one of the same rule.
    pub fn set_position(&mut self, position: &Position) {
        let cells = position.size().points().map(|point| (point.into(), position.cell(point)));
        // Stones that were set up, and not played in turn, say nothing of the play so far.
        let players = [!position.turn(), position.turn()];
        let newest = position.stones().iter().rev().zip(players);
        let played = newest.take_while(|&(&point, player)| position.cell(point) == Cell::Stone(player));
        self.set_up(
            self.rule,
            position.size(),
            cells,
            position.turn(),
            played.map(|(&point, _)| point.into()),
        );
    }

    /// Replaces the position, counting everything afresh. Cells not listed are empty.
    /// `newest` are the stones that the sides have last played in turn, newest first.
    pub fn set_up(
        &mut self,
        rule: Rule,
        size: Size,
        cells: impl Iterator<Item = (Square, Cell)>,
        turn: Side,
        newest: impl IntoIterator<Item = Square>,
    ) {
        (self.rule, self.size, self.turn, self.earlier, self.ply) = (rule, size, turn, [None; 2], 0);
        (self.patterns, self.lines, self.knights) = (Patterns::of(rule), Lines::new(size), Knights::NONE);
        (self.empty, self.stones, self.empty_count) =
            (SquareSet::default(), SquareSet::default(), size.cells());
        self.empty.rows[..size.height.into()].fill((1 << size.width) - 1);
        self.key = if turn == Side::White { Tag::WhiteToMove.key() } else { 0 };
        for (square, cell) in cells {
            let bits = match cell {
                Cell::Empty => continue,
                Cell::Dead => WALL,
                Cell::Stone(side) => {
                    self.stones.insert(square);
                    self.knights.add(square, side);
                    stone_bits(side)
                }
            };
            self.lines.toggle(square, bits);
            self.key ^= cell_key(square, bits);
            self.empty.remove(square);
            self.empty_count -= 1;
        }
        self.forces.fill(Row::default());
        for square in { self.empty }.iter() {
            self.cells[square.index()] = self.patterns.of_cell(&self.lines, square);
            *forces_at(&mut self.forces, square) = Forces::total(&self.cells[square.index()]);
        }
        let (mut lines, mut player) = (self.lines.clone(), turn);
        for (earlier, stone) in self.earlier.iter_mut().zip(newest) {
            (*earlier, player) = (Some(stone), !player);
            lines.toggle(stone, stone_bits(player));
            self.cells[stone.index()] = self.patterns.of_cell(&lines, stone);
        }
    }

    /// Plays an empty square for the side to move.
    #[inline(always)]
    pub fn play(&mut self, square: Square) {
        debug_assert!(self.empty.contains(square));
        if self.ply == self.steps.len() {
            self.add_step();
        }
        self.knights.add(square, self.turn);
        self.flip_stone(square, self.turn);
        self.empty_count -= 1;
        *forces_at(&mut self.forces, square) = Forces::default();
        let mut count = 0;
        // Written out, so that each axis is compiled with its own constants.
        self.update_line(square, Axis::Row, &mut count);
        self.update_line(square, Axis::Column, &mut count);
        self.update_line(square, Axis::Diagonal, &mut count);
        self.update_line(square, Axis::Antidiagonal, &mut count);
        (self.steps[self.ply].square, self.steps[self.ply].count) = (square, count);
        self.ply += 1;
    }

    /// Updates the empty cells that can see the new stone on `centre`, and logs them from `count` on.
    #[inline(always)]
    fn update_line(&mut self, centre: Square, axis: Axis, count: &mut usize) {
        let (table, changes) = (self.patterns.table.by_halves(), &mut self.steps[self.ply].changes);
        let stretch = self.lines.around(centre, axis);
        let first = centre.along(axis, -REACH);
        for (place, halves) in stretch.empty_cells(self.patterns.radius) {
            let (square, added) = (first.along(axis, place), table(halves));
            let cell = &mut self.cells[square.index()];
            let (removed, forces) = (cell[axis as usize], forces_at(&mut self.forces, square));
            changes[*count % CHANGES] =
                Change { before: *cell, removed, added, square, axis, forces: *forces };
            // A stone five steps away seldom changes anything.
            *count += usize::from(added != removed);
            cell[axis as usize] = added;
            forces.replace_line(removed, added);
        }
    }

    #[inline(always)]
    pub fn undo(&mut self) {
        self.ply -= 1;
        let step = &self.steps[self.ply];
        for change in step.changes() {
            self.cells[change.square.index()] = change.before;
            *forces_at(&mut self.forces, change.square) = change.forces;
        }
        let square = step.square;
        *forces_at(&mut self.forces, square) = Forces::total(&self.cells[square.index()]);
        self.empty_count += 1;
        self.knights.remove(square, !self.turn);
        self.flip_stone(square, !self.turn);
    }

    /// Gives up the move. Only [`Board::undo_pass`] takes that back.
    pub fn pass(&mut self) {
        if self.ply == self.steps.len() {
            self.add_step();
        }
        (self.steps[self.ply].square, self.steps[self.ply].count) = (Square::PASS, 0);
        (self.ply, self.turn, self.key) = (self.ply + 1, !self.turn, self.key ^ Tag::WhiteToMove.key());
    }

    pub fn undo_pass(&mut self) {
        (self.ply, self.turn, self.key) = (self.ply - 1, !self.turn, self.key ^ Tag::WhiteToMove.key());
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
        self.key ^= cell_key(square, stone_bits(side)) ^ Tag::WhiteToMove.key();
        self.empty.rows[square.y()] ^= 1 << square.x();
        self.stones.rows[square.y()] ^= 1 << square.x();
        self.turn = !self.turn;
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
        self.key ^ cell_key(square, stone_bits(self.turn)) ^ Tag::WhiteToMove.key()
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

    /// The empty cells that have a stone within four steps along a line.
    #[inline(always)]
    pub fn in_sight(&self) -> SquareSet {
        let mut cells = self.stones.stars();
        cells &= &self.empty;
        cells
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

    /// See [`knights`](super::knights).
    #[inline(always)]
    pub fn knight_tally(&self, square: Square) -> usize {
        self.knights.tally(square)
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
        self.forces(square).of(side)
    }

    /// The force that `side` had on the cell of one of the last moves, just before that was played.
    #[inline(always)]
    pub fn force_when_played(&self, stone: Square, side: Side) -> Force {
        Forces::total(&self.cells[stone.index()]).of(side)
    }

    #[inline(always)]
    pub(super) fn forces(&self, square: Square) -> Forces {
        bytemuck::cast_ref::<_, [Forces; SQUARES]>(&self.forces)[square.index()]
    }

    /// The greatest force that each side has anywhere.
    #[inline(always)]
    pub fn greatest_forces(&self, simd: impl Simd) -> [Force; 2] {
        let mut greatest = simd.splat([0; 2]);
        for [upper, lower] in self.force_rows() {
            greatest = simd.max_bytes(greatest, simd.max_bytes(simd.load(upper), simd.load(lower)));
        }
        let [black, white] = simd.greatest_bytes(greatest);
        [Force(black), Force(white)]
    }

    /// The cells where `side` has at least the force `least`, which is more than none.
    #[inline(always)]
    pub fn cells_with(&self, simd: impl Simd, side: Side, least: Force) -> SquareSet {
        let limits = if side == Side::Black { [least.0 - 1, u8::MAX] } else { [u8::MAX, least.0 - 1] };
        self.cells_above(simd, limits)
    }

    /// The cells where either side has any force.
    #[inline(always)]
    pub(super) fn forcing_cells(&self, simd: impl Simd) -> SquareSet {
        self.cells_above(simd, [0; 2])
    }

    #[inline(always)]
    fn cells_above(&self, simd: impl Simd, limits: [u8; 2]) -> SquareSet {
        let mut set = SquareSet::default();
        for (masks, [upper, lower]) in set.rows.as_chunks_mut().0.iter_mut().zip(self.force_rows()) {
            *masks = [simd.exceeds(simd.load(upper), limits), simd.exceeds(simd.load(lower), limits)];
        }
        set
    }

    /// The rows of the board, in pairs.
    #[inline(always)]
    fn force_rows(&self) -> &[[Row; 2]] {
        &self.forces.as_chunks().0[..usize::from(self.size.height).div_ceil(2) % (STRIDE / 2)]
    }
}

#[inline(always)]
fn forces_at(forces: &mut [Row; STRIDE], square: Square) -> &mut Forces {
    &mut bytemuck::cast_mut::<_, [Forces; SQUARES]>(forces)[square.index()]
}
