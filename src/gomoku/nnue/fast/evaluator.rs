//! The network in the search. Region sums follow the board lazily: a side's sums at a ply are
//! brought up to date only when that side is evaluated there or below. They leave out the rows that only
//! tactical cells have, which each evaluation adds.

use std::hint::black_box;

use super::cells::Cells;
use super::tactical_cells::TacticalCells;
use super::weights::{NO_STEERING, SideWeights};
use crate::gomoku::board::square::{SQUARES, Square};
use crate::gomoku::board::threats::Threat;
use crate::gomoku::board::{Board, MAX_PLY};
use crate::gomoku::nnue::inputs::{self, OFFSETS, REGIONS, first_offset_row, offset};
use crate::gomoku::nnue::units::{
    BIT, CELL_SCALE, DENSE_SCALE, LARGEST_DOWNSIDE, LARGEST_VALUE, REGION_CAP, USUAL_DOWNSIDE,
};
use crate::platform::memory::prefetch;
use crate::platform::simd::{LANES, Row, Simd};
use crate::rules::Side;
use crate::search::{SCORE_PER_LOGIT, Score};

type RegionSums = [Row; REGIONS];

pub(crate) struct Evaluator<'a> {
    weights: &'a [SideWeights; 2],
    regions: [u8; SQUARES],
    /// By side and ply.
    sums: [Vec<RegionSums>; 2],
    /// By side, the last ply whose sums are up to date.
    known: [usize; 2],
    /// By ply, the hidden layer of the position there, once it is known.
    hidden: Vec<Option<Row>>,
    tactical: TacticalCells,
}

fn root_sums(simd: impl Simd, weights: &SideWeights, regions: &[u8; SQUARES], board: &Board) -> RegionSums {
    let mut root = RegionSums::default();
    simd.enter(
        #[inline(always)]
        || {
            let cells = Cells::new(simd, weights);
            for square in board.empty().iter() {
                let cell = cells.activate(cells.total(board.patterns_at(square)));
                let sum = &mut root[usize::from(regions[square.index()])];
                *sum = simd.store(simd.add(simd.load(sum), cell));
            }
        },
    );
    root
}

impl<'a> Evaluator<'a> {
    pub fn new(simd: impl Simd, weights: &'a [SideWeights; 2], board: &Board) -> Evaluator<'a> {
        let regions = inputs::regions(board.size());
        let sums = Side::BOTH.map(|side| {
            let mut sums = Vec::with_capacity(MAX_PLY + 1);
            sums.push(root_sums(simd, &weights[side.index()], &regions, board));
            sums
        });
        Evaluator {
            weights,
            regions,
            sums,
            known: [0; 2],
            hidden: vec![None; MAX_PLY + 1],
            tactical: TacticalCells::new(board),
        }
    }

    pub fn move_to(&mut self, simd: impl Simd, board: &Board) {
        let side = board.turn().index();
        self.sums[side][0] = root_sums(simd, &self.weights[side], &self.regions, board);
        (self.known, self.hidden[0], self.tactical.ply) = ([0; 2], None, None);
    }

    #[inline(always)]
    pub fn undone(&mut self, board: &Board) {
        self.known = self.known.map(|known| known.min(board.ply()));
        self.hidden[board.ply() + 1] = None;
        self.tactical.ply = self.tactical.ply.filter(|&ply| ply <= board.ply());
    }

    #[inline(always)]
    pub fn value(&mut self, simd: impl Simd, board: &Board) -> Score {
        simd.enter(
            #[inline(always)]
            || {
                let weights = &self.weights[board.turn().index()];
                self.catch_up(simd, weights, board);
                let hidden = hidden_layer(simd, weights, &self.tactical_sums(simd, weights, board));
                self.hidden[board.ply()] = Some(simd.store(hidden));
                score(simd, weights, hidden)
            },
        )
    }

    #[inline(always)]
    pub fn downside(&mut self, simd: impl Simd, board: &Board) -> i32 {
        let (hidden, weights) = (self.hidden_layer(simd, board), &self.weights[board.turn().index()]);
        let sum = simd.total(simd.dot(simd.zero(), simd.load(&hidden), simd.load(&weights.downside)));
        let change = sum / i32::from(DENSE_SCALE) * SCORE_PER_LOGIT / i32::from(DENSE_SCALE);
        (USUAL_DOWNSIDE + change).clamp(0, LARGEST_DOWNSIDE)
    }

    #[inline(always)]
    fn catch_up(&mut self, simd: impl Simd, weights: &SideWeights, board: &Board) {
        let side = board.turn().index();
        let (stack, plies) = (&mut self.sums[side], self.known[side]..board.ply());
        self.known[side] = board.ply();
        if stack.len() <= board.ply() {
            stack.resize(board.ply() + 1, RegionSums::default());
        }
        let cells = Cells::new(simd, weights);
        // New patterns are seldom in the cache. Asking for all their rows at once overlaps the waits.
        for ply in plies.clone() {
            for change in board.step(ply).changes() {
                prefetch(cells.row(change.added, change.axis));
            }
        }
        for ply in plies {
            let [earlier, sums] = stack[ply..].first_chunk_mut().expect("the stack reaches the board's ply");
            // Faster than the call that a plain assignment makes.
            for (sum, earlier) in sums.iter_mut().zip(earlier) {
                *sum = simd.store(simd.load(earlier));
                black_box(());
            }
            let step = board.step(ply);
            if step.square == Square::PASS {
                continue;
            }
            let taken = cells.activate(cells.total(board.patterns_at(step.square)));
            let sum = &mut sums[usize::from(self.regions[step.square.index()])];
            *sum = simd.store(simd.sub(simd.load(sum), taken));
            for change in step.changes() {
                let before = cells.total(&change.before);
                let (removed, added) =
                    (cells.line(change.removed, change.axis), cells.line(change.added, change.axis));
                let after = simd.add(before, simd.sub(added, removed));
                cells.replace(&mut sums[usize::from(self.regions[change.square.index()])], before, after);
            }
        }
    }

    /// The position's sums, with what the tactical cells' own rows change in them.
    #[inline(always)]
    fn tactical_sums(&mut self, simd: impl Simd, weights: &SideWeights, board: &Board) -> RegionSums {
        self.tactical.update(simd, weights, board);
        let (cells, mut sums) = (Cells::new(simd, weights), self.sums[board.turn().index()][board.ply()]);
        for (square, added) in self.tactical.iter() {
            let before = cells.total(board.patterns_at(square));
            let after = simd.saturating_add(before, simd.load(added));
            cells.replace(&mut sums[usize::from(self.regions[square.index()])], before, after);
        }
        sums
    }

    #[inline(always)]
    pub fn policy(
        &mut self,
        simd: impl Simd,
        board: &Board,
        threat: Threat,
        squares: &[Square],
        policies: &mut [i32],
    ) {
        let hidden = self.hidden_layer(simd, board);
        simd.enter(
            #[inline(always)]
            || {
                let weights = &self.weights[board.turn().index()];
                self.tactical.update(simd, weights, board);
                let [steering] = weights.steering.apply(simd, &[[hidden]], i16::MAX);
                let policy = Policy {
                    simd,
                    cells: Cells::new(simd, weights),
                    tactical: &self.tactical,
                    board,
                    rows: &weights.offsets[first_offset_row(threat)..][..2 * OFFSETS],
                    steering: simd.sub(steering, simd.splat([NO_STEERING; 2])),
                    last_moves: board.last_moves(),
                };
                policy.write(squares, policies);
            },
        );
    }

    #[inline(always)]
    fn hidden_layer(&mut self, simd: impl Simd, board: &Board) -> Row {
        // The search may have had the value from the TT.
        if self.hidden[board.ply()].is_none() {
            self.catch_up_hidden_layer(simd, board);
        }
        self.hidden[board.ply()].unwrap_or_default()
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
    cells: Cells<'a, S>,
    tactical: &'a TacticalCells,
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

    /// A cell's channels times their weights. The last channel is read as 1, which gives a bias.
    #[inline(always)]
    fn products(&self, square: Square) -> S::Wide {
        const FLOOR: Row = {
            let mut floor = [0; LANES];
            floor[LANES - 1] = CELL_SCALE;
            Row(floor)
        };
        let (simd, [theirs, ours]) = (self.simd, self.last_moves);
        let cell = simd.saturating_add(
            self.cells.total(self.board.patterns_at(square)),
            simd.load(self.tactical.sum(square)),
        );
        let cell = simd.clamp(cell, simd.load(&FLOOR), simd.splat([CELL_SCALE; 2]));
        let near_theirs = simd.load(&self.rows[offset(square, theirs)]);
        let near_ours = simd.load(&self.rows[OFFSETS + offset(square, ours)]);
        simd.dot(simd.zero(), cell, simd.add(self.steering, simd.add(near_theirs, near_ours)))
    }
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
    let sum = simd.total(simd.dot(simd.zero(), hidden, simd.load(&weights.value)));
    let logit = sum / i32::from(DENSE_SCALE) + weights.value_bias;
    Score::estimate((logit * SCORE_PER_LOGIT / i32::from(DENSE_SCALE)).clamp(-LARGEST_VALUE, LARGEST_VALUE))
}
