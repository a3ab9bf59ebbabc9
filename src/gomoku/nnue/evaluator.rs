//! The network in the search. Region sums follow the board lazily: a side's sums at a ply are
//! brought up to date only when that side is evaluated there or below.

use super::layout::{
    self, BIAS_CHANNEL, CELL_SCALE, DENSE_SCALE, OFFSETS, OUTPUT_LAYER, REGION_CAP, REGIONS,
};
use super::prepared::{NO_STEERING, Prepared, SideWeights};
use crate::gomoku::board::patterns::Pattern;
use crate::gomoku::board::square::{Axis, SQUARES, Square};
use crate::gomoku::board::threats::Threat;
use crate::gomoku::board::{Board, MAX_PLY};
use crate::platform::simd::{LANES, Row, Simd};
use crate::rules::Side;
use crate::search::{SCORE_PER_LOGIT, Score};

/// Values lie within this of zero.
pub(crate) const LARGEST_VALUE: i32 = 3_000;
/// The difference in policy between two moves, one of which is twice as likely to be the best.
pub(crate) const BIT: i32 = 64;

type RegionSums = [Row; REGIONS];

pub(crate) struct Evaluator<'a> {
    weights: &'a Prepared,
    regions: [u8; SQUARES],
    /// By side and ply. A side's list reaches only as far as its sums are up to date.
    sums: [Vec<RegionSums>; 2],
    /// By ply, the hidden layer of the position there, once it is known.
    hidden: Vec<Option<Row>>,
}

impl<'a> Evaluator<'a> {
    /// For a board that has just been set up.
    pub fn new(simd: impl Simd, weights: &'a Prepared, board: &Board) -> Evaluator<'a> {
        let regions = layout::regions(board.size());
        let sums = Side::BOTH.map(|side| {
            let mut sums = Vec::with_capacity(MAX_PLY + 1);
            let mut root = RegionSums::default();
            simd.enter(
                #[inline(always)]
                || {
                    let weights = &weights.sides[side.index()];
                    for square in board.empty().iter() {
                        let cell = activate(simd, weights, total(simd, weights, board.patterns_at(square)));
                        let sum = &mut root[usize::from(regions[square.index()])];
                        *sum = simd.store(simd.add(simd.load(sum), cell));
                    }
                },
            );
            sums.push(root);
            sums
        });
        Evaluator { weights, regions, sums, hidden: vec![None; MAX_PLY + 1] }
    }

    /// Must follow every [`Board::undo`].
    #[inline(always)]
    pub fn undone(&mut self, board: &Board) {
        self.sums.iter_mut().for_each(|sums| sums.truncate(board.ply() + 1));
        self.hidden[board.ply() + 1] = None;
    }

    /// The position's value for the side to move.
    #[inline(always)]
    pub fn value(&mut self, simd: impl Simd, board: &Board) -> Score {
        simd.enter(
            #[inline(always)]
            || {
                let weights = &self.weights.sides[board.turn().index()];
                self.catch_up(simd, weights, board);
                let hidden = hidden_layer(simd, weights, &self.sums[board.turn().index()][board.ply()]);
                self.hidden[board.ply()] = Some(simd.store(hidden));
                score(simd, weights, hidden)
            },
        )
    }

    #[inline(always)]
    fn catch_up(&mut self, simd: impl Simd, weights: &SideWeights, board: &Board) {
        let stack = &mut self.sums[board.turn().index()];
        while stack.len() <= board.ply() {
            let ply = stack.len() - 1;
            stack.extend_from_within(ply..=ply);
            let (step, sums) = (board.step(ply), &mut stack[ply + 1]);

            let taken = activate(simd, weights, total(simd, weights, board.patterns_at(step.square)));
            let sum = &mut sums[usize::from(self.regions[step.square.index()])];
            *sum = simd.store(simd.sub(simd.load(sum), taken));
            for change in step.changes() {
                let before = total(simd, weights, &change.before);
                let removed = line(simd, weights, change.removed(), change.axis);
                let after =
                    simd.add(before, simd.sub(line(simd, weights, change.added, change.axis), removed));
                let gain = simd.sub(activate(simd, weights, after), activate(simd, weights, before));
                let sum = &mut sums[usize::from(self.regions[change.square.index()])];
                *sum = simd.store(simd.add(simd.load(sum), gain));
            }
        }
    }

    /// Writes each square's policy, in units of [`BIT`]. Only differences between them mean anything.
    #[inline(always)]
    pub fn policy(
        &mut self,
        simd: impl Simd,
        board: &Board,
        threat: Threat,
        squares: &[Square],
        policies: &mut [i32],
    ) {
        // The search may have had the value from the TT.
        if self.hidden[board.ply()].is_none() {
            self.catch_up_hidden_layer(simd, board);
        }
        simd.enter(
            #[inline(always)]
            || {
                let weights = &self.weights.sides[board.turn().index()];
                let hidden = self.hidden[board.ply()].unwrap_or_default();
                let [steering] = weights.steering.apply(simd, &[[hidden]], i16::MAX);
                let policy = Policy {
                    simd,
                    weights,
                    board,
                    rows: &weights.block[layout::policy_rows(threat)..][..2 * OFFSETS],
                    steering: simd.sub(steering, simd.splat([NO_STEERING; 2])),
                    last_moves: board.last_moves(),
                };
                policy.write(squares, policies);
            },
        );
    }

    /// Kept out of line, so that each caller of the policy does not hold a copy of the value.
    #[inline(never)]
    fn catch_up_hidden_layer(&mut self, simd: impl Simd, board: &Board) {
        self.value(simd, board);
    }
}

/// What the policies of one position's moves have in common.
struct Policy<'a, S: Simd> {
    simd: S,
    weights: &'a SideWeights,
    board: &'a Board,
    /// By which of the last two moves, then by offset from it.
    rows: &'a [Row],
    steering: S::Narrow,
    last_moves: [Option<Square>; 2],
}

impl<S: Simd> Policy<'_, S> {
    #[inline(always)]
    fn write(&self, squares: &[Square], policies: &mut [i32]) {
        const SHIFT: u32 = (CELL_SCALE as i32 * CELL_SCALE as i32 / BIT).ilog2();
        // Four sums across the lanes cost little more than one.
        let ((fours, rest), (first, last)) = (squares.as_chunks(), policies[..squares.len()].as_chunks_mut());
        for (policies, &[a, b, c, d]) in first.iter_mut().zip(fours) {
            let products = [self.products(a), self.products(b), self.products(c), self.products(d)];
            let [a, b, c, d] = self.simd.totals(products);
            *policies = [a >> SHIFT, b >> SHIFT, c >> SHIFT, d >> SHIFT];
        }
        for (policy, &square) in last.iter_mut().zip(rest) {
            *policy = self.simd.total(self.products(square)) >> SHIFT;
        }
    }

    /// A cell's channels times their weights.
    #[inline(always)]
    fn products(&self, square: Square) -> S::Wide {
        const FLOOR: Row = {
            let mut floor = [0; LANES];
            floor[BIAS_CHANNEL] = CELL_SCALE;
            Row(floor)
        };
        let (simd, [theirs, ours]) = (self.simd, self.last_moves);
        let cell = total(simd, self.weights, self.board.patterns_at(square));
        let cell = simd.clamp(cell, simd.load(&FLOOR), simd.splat([CELL_SCALE; 2]));
        let near_theirs = simd.load(&self.rows[layout::offset(square, theirs)]);
        let near_ours = simd.load(&self.rows[OFFSETS + layout::offset(square, ours)]);
        simd.dot(simd.zero(), cell, simd.add(self.steering, simd.add(near_theirs, near_ours)))
    }
}

#[inline(always)]
fn line<S: Simd>(simd: S, weights: &SideWeights, pattern: Pattern, axis: Axis) -> S::Narrow {
    simd.load(&weights.patterns[pattern.id()][layout::slant(axis)])
}

#[inline(always)]
fn total<S: Simd>(simd: S, weights: &SideWeights, &[a, b, c, d]: &[Pattern; 4]) -> S::Narrow {
    let straight = simd.add(line(simd, weights, a, Axis::Row), line(simd, weights, b, Axis::Column));
    let diagonal =
        simd.add(line(simd, weights, c, Axis::Diagonal), line(simd, weights, d, Axis::Antidiagonal));
    simd.add(straight, diagonal)
}

/// What a cell adds to its region's sums.
#[inline(always)]
fn activate<S: Simd>(simd: S, weights: &SideWeights, cell: S::Narrow) -> S::Narrow {
    let clipped = simd.clamp(cell, simd.splat([0; 2]), simd.splat([CELL_SCALE; 2]));
    let factor = simd.max(clipped, simd.load(&weights.least_factor));
    // `mul_high` divides by 2^15, and the product needs dividing by 2^8. One factor cannot take all 7 bits.
    simd.mul_high(simd.shift_left::<6>(clipped), simd.add(factor, factor))
}

#[inline(always)]
fn hidden_layer<S: Simd>(simd: S, weights: &SideWeights, sums: &RegionSums) -> S::Narrow {
    let (mut pooled, mut whole) = (simd.splat([0; 2]), simd.splat([0; 2]));
    for three in bytemuck::cast_ref::<_, [[[Row; 1]; 3]; 3]>(sums) {
        for (output, [sum]) in weights.region.apply(simd, three, REGION_CAP).into_iter().zip(three) {
            pooled = simd.add(pooled, output);
            whole = simd.saturating_add(whole, simd.load(sum));
        }
    }
    let [hidden] = weights.hidden.apply(simd, &[[simd.store(pooled), simd.store(whole)]], i16::MAX);
    hidden
}

#[inline(always)]
fn score<S: Simd>(simd: S, weights: &SideWeights, hidden: S::Narrow) -> Score {
    let sum = simd.total(simd.dot(simd.zero(), hidden, simd.load(&weights.block[OUTPUT_LAYER])));
    let logit = sum / i32::from(DENSE_SCALE) + i32::from(weights.block[OUTPUT_LAYER + 1].0[0]);
    Score::estimate((logit * SCORE_PER_LOGIT / i32::from(DENSE_SCALE)).clamp(-LARGEST_VALUE, LARGEST_VALUE))
}
