//! The network in the search. Region sums follow the board lazily: a side's sums at a ply are
//! brought up to date only when that side is evaluated there or below.

use super::layout::{
    self, BIAS_CHANNEL, CELL_SCALE, DENSE_SCALE, OFFSETS, OUTPUT_LAYER, REGION_CAP, REGIONS,
};
use super::prepared::{Prepared, SideWeights};
use crate::gomoku::board::patterns::Pattern;
use crate::gomoku::board::square::{SQUARES, Square};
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
                    for square in board.empty().iter() {
                        let cell =
                            clip(simd, total(simd, &weights.sides[side.index()], board.patterns_at(square)));
                        let sum = &mut root[usize::from(regions[square.index()])];
                        *sum = simd.store(simd.add(simd.load(sum), cell));
                    }
                },
            );
            sums.push(root);
            sums
        });
        Evaluator { weights, regions, sums }
    }

    /// Must follow every [`Board::undo`].
    #[inline(always)]
    pub fn undone(&mut self, board: &Board) {
        self.sums.iter_mut().for_each(|sums| sums.truncate(board.ply() + 1));
    }

    /// The position's value for the side to move.
    #[inline(always)]
    pub fn value(&mut self, simd: impl Simd, board: &Board) -> Score {
        simd.enter(
            #[inline(always)]
            || {
                let weights = &self.weights.sides[board.turn().index()];
                self.catch_up(simd, weights, board);
                head(simd, weights, &self.sums[board.turn().index()][board.ply()])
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

            let taken = clip(simd, total(simd, weights, board.patterns_at(step.square)));
            let sum = &mut sums[usize::from(self.regions[step.square.index()])];
            *sum = simd.store(simd.sub(simd.load(sum), taken));
            for change in step.changes() {
                let before = total(simd, weights, &change.before);
                let removed = simd.load(&weights.patterns[change.removed().id()]);
                let after =
                    simd.add(before, simd.sub(simd.load(&weights.patterns[change.added.id()]), removed));
                let sum = &mut sums[usize::from(self.regions[change.square.index()])];
                *sum = simd.store(simd.add(simd.load(sum), simd.sub(clip(simd, after), clip(simd, before))));
            }
        }
    }

    /// Writes each square's policy, in units of [`BIT`]. Only differences between them mean anything.
    #[inline(always)]
    pub fn policy(
        &self,
        simd: impl Simd,
        board: &Board,
        threat: Threat,
        squares: &[Square],
        policies: &mut [i32],
    ) {
        const FLOOR: Row = {
            let mut floor = [0; LANES];
            floor[BIAS_CHANNEL] = CELL_SCALE;
            Row(floor)
        };
        simd.enter(
            #[inline(always)]
            || {
                let weights = &self.weights.sides[board.turn().index()];
                let rows = &weights.block[layout::policy_rows(threat)..][..2 * OFFSETS];
                let [theirs, ours] = board.last_moves();
                for (policy, &square) in policies.iter_mut().zip(squares) {
                    let cell = total(simd, weights, board.patterns_at(square));
                    let cell = simd.clamp(cell, simd.load(&FLOOR), simd.splat([CELL_SCALE; 2]));
                    let near_theirs = simd.load(&rows[layout::offset(square, theirs)]);
                    let near_ours = simd.load(&rows[OFFSETS + layout::offset(square, ours)]);
                    let sum = simd.total(simd.dot(simd.zero(), cell, simd.add(near_theirs, near_ours)));
                    *policy = sum >> (i32::from(CELL_SCALE).pow(2) / BIT).ilog2();
                }
            },
        );
    }
}

#[inline(always)]
fn total<S: Simd>(simd: S, weights: &SideWeights, [a, b, c, d]: &[Pattern; 4]) -> S::Narrow {
    let rows = &*weights.patterns;
    let first = simd.add(simd.load(&rows[a.id()]), simd.load(&rows[b.id()]));
    simd.add(first, simd.add(simd.load(&rows[c.id()]), simd.load(&rows[d.id()])))
}

#[inline(always)]
fn clip<S: Simd>(simd: S, cell: S::Narrow) -> S::Narrow {
    simd.clamp(cell, simd.splat([0; 2]), simd.splat([CELL_SCALE; 2]))
}

#[inline(always)]
fn head(simd: impl Simd, weights: &SideWeights, sums: &RegionSums) -> Score {
    let (mut pooled, mut whole) = (simd.splat([0; 2]), simd.splat([0; 2]));
    for three in bytemuck::cast_ref::<_, [[[Row; 1]; 3]; 3]>(sums) {
        for (output, [sum]) in weights.region.apply(simd, three, REGION_CAP).into_iter().zip(three) {
            pooled = simd.add(pooled, output);
            whole = simd.saturating_add(whole, simd.load(sum));
        }
    }
    let [hidden] = weights.hidden.apply(simd, &[[simd.store(pooled), simd.store(whole)]], i16::MAX);
    let sum = simd.total(simd.dot(simd.zero(), hidden, simd.load(&weights.block[OUTPUT_LAYER])));
    let logit = sum / i32::from(DENSE_SCALE) + i32::from(weights.block[OUTPUT_LAYER + 1].0[0]);
    Score::estimate((logit * SCORE_PER_LOGIT / i32::from(DENSE_SCALE)).clamp(-LARGEST_VALUE, LARGEST_VALUE))
}
