//! The position that the solver stands on: the fast board and the network, with passes.

use crate::gomoku::board::shape::{Class, Force};
use crate::gomoku::board::square::{Axis, SQUARES, Square, SquareSet};
use crate::gomoku::board::threats::{Threat, Verdict};
use crate::gomoku::board::{Board, MAX_PLY};
use crate::gomoku::nnue::{BIT, Evaluator, Prepared};
use crate::platform::simd::{InstructionSet, Simd, with_simd};
use crate::rules::grid::{DIRECTIONS, Grid};
use crate::rules::{Cell, Point, Position, Side, renju};
use crate::search::SCORE_PER_LOGIT;

use super::zone::FastZone;

/// Runs `$body` compiled for the cursor's instruction set.
macro_rules! fast {
    ($cursor:ident, |$simd:ident| $body:expr) => {
        with_simd!($cursor.instruction_set, |$simd| $simd.enter(
            #[inline(always)]
            || $body
        ))
    };
}

pub(super) struct Cursor<'a> {
    instruction_set: InstructionSet,
    pub board: Board,
    pub winner: Side,
    evaluator: Evaluator<'a>,
    stones: [SquareSet; 2],
    /// The moves made so far.
    pub nodes: u64,
    squares: Vec<Square>,
    policies: Box<[i32; SQUARES]>,
}

impl<'a> Cursor<'a> {
    pub fn new(weights: &'a Prepared, position: &Position, winner: Side) -> Cursor<'a> {
        let (instruction_set, board) = (InstructionSet::default(), Board::new(weights.rule, position));
        let stones = Side::BOTH.map(|side| {
            let own = position.stones().iter().filter(|&&point| position.cell(point) == Cell::Stone(side));
            own.map(|&point| point.into()).collect()
        });
        let evaluator = with_simd!(instruction_set, |simd| Evaluator::new(simd, weights, &board));
        let (squares, policies) = (Vec::new(), bytemuck::zeroed_box());
        Cursor { instruction_set, board, winner, evaluator, stones, nodes: 0, squares, policies }
    }

    pub fn winner_is_to_move(&self) -> bool {
        self.board.turn() == self.winner
    }

    /// Plays an empty square, or [`Square::PASS`].
    pub fn play(&mut self, square: Square) {
        self.nodes += 1;
        if square == Square::PASS {
            return self.board.pass();
        }
        self.stones[self.board.turn().index()].insert(square);
        fast!(self, |simd| self.board.play(square));
    }

    pub fn undo(&mut self) {
        let square = self.board.step(self.board.ply() - 1).square;
        if square == Square::PASS {
            self.board.undo_pass();
        } else {
            self.board.undo();
            self.stones[self.board.turn().index()].remove(square);
        }
        if self.board.ply() < MAX_PLY {
            self.evaluator.undone(&self.board);
        }
    }

    /// Whether the network has room for the position. Lines of fours may go on beyond that.
    pub fn can_evaluate(&self) -> bool {
        self.board.ply() < MAX_PLY
    }

    pub fn is_foul(&mut self, square: Square) -> bool {
        square != Square::PASS && self.board.is_foul(square, self.board.turn())
    }

    pub fn verdict(&mut self) -> Verdict {
        fast!(self, |simd| self.board.verdict(simd))
    }

    /// The moves that may answer `threat`; `None` if any may.
    pub fn replies(&self, threat: Threat) -> Option<SquareSet> {
        with_simd!(self.instruction_set, |simd| self.board.replies(simd, threat))
    }

    /// The network's logit of the winner's chances.
    pub fn logit(&mut self) -> f32 {
        let value = with_simd!(self.instruction_set, |simd| self.evaluator.value(simd, &self.board)).value();
        (if self.winner_is_to_move() { value } else { -value }) as f32 / SCORE_PER_LOGIT as f32
    }

    /// Each of `moves` with its surprise: minus the base-2 logarithm of the chance that it is the best.
    pub fn surprises(&mut self, moves: &SquareSet, threat: Threat) -> Vec<(Square, f32)> {
        /// Moves that trail the best by more than this add nothing to the sum of chances.
        const NEGLIGIBLE: i32 = 8 * BIT;

        self.squares.clear();
        self.squares.extend(moves.iter());
        let (squares, policies) = (&self.squares, &mut self.policies[..]);
        if squares.len() > 1 {
            with_simd!(self.instruction_set, |simd| {
                self.evaluator.policy(simd, &self.board, threat, squares, policies);
            });
        }
        let policies = &policies[..squares.len()];
        let best = policies.iter().copied().max().unwrap_or_default();
        let bits = |policy: i32| (best - policy) as f32 / BIT as f32;
        let likely = policies.iter().filter(|&&policy| best - policy < NEGLIGIBLE);
        let spread = likely.map(|&policy| (-bits(policy)).exp2()).sum::<f32>().log2();
        squares.iter().zip(policies).map(|(&square, &policy)| (square, bits(policy) + spread)).collect()
    }

    /// Adds the zone of the winner's fives, if he is to move and has any.
    pub fn add_zone_of_five(&self, zone: &mut FastZone) -> bool {
        let fives = fast!(self, |simd| self.board.cells_with(simd, self.winner, Force::FIVE));
        if fives.is_empty() {
            return false;
        }
        self.add_zone_of_no_five(zone);
        for square in fives.iter() {
            zone.reserve(square);
            if self.board.rule().is_caro() {
                self.reserve_ends(square, zone);
            }
        }
        true
    }

    fn reserve_ends(&self, five: Square, zone: &mut FastZone) {
        let is_own = |&point: &Point| self.stones[self.winner.index()].contains(point.into());
        for (axis, direction) in Axis::ALL.into_iter().zip(DIRECTIONS) {
            for sign in
                [-1, 1].into_iter().filter(|_| self.board.class(five, axis, self.winner) == Class::Five)
            {
                let mut ray =
                    (1..).map_while(|steps| self.board.size().step(five.into(), direction, sign * steps));
                ray.find(|point| !is_own(point)).into_iter().for_each(|end| zone.reserve(end.into()));
            }
        }
    }

    /// Adds the zone of the winner's legal move on `square`, before what follows it.
    pub fn add_zone_of_move(&self, square: Square, zone: &mut FastZone) {
        self.add_zone_of_no_five(zone);
        zone.reserve(square);
        if self.board.looks_like_foul(square, self.winner)
            && renju::looks_like_double_three(&mut self.grid(), square.into())
        {
            self.add_zone_of_foul(square, zone);
        }
    }

    /// Reserves the cells that decide whether `square` is a foul.
    pub fn add_zone_of_foul(&self, square: Square, zone: &mut FastZone) {
        let points = renju::deciding_points(&mut self.grid(), square.into());
        points.into_iter().for_each(|point| zone.reserve(point.into()));
    }

    fn add_zone_of_no_five(&self, zone: &mut FastZone) {
        let (theirs, height) = (&self.stones[(!self.winner).index()], self.board.size().height);
        fast!(self, |simd| zone.add_windows(theirs, self.board.empty(), height));
    }

    fn grid(&self) -> Grid {
        let mut grid = Grid::new(self.board.size());
        for point in self.board.size().points().filter(|&point| !self.board.empty().contains(point.into())) {
            let side = Side::BOTH.into_iter().find(|side| self.stones[side.index()].contains(point.into()));
            grid.set(point, side.map_or(Cell::Dead, Cell::Stone));
        }
        grid
    }
}
