//! The network in floats: one position forwards, and its gradient backwards.

use std::collections::HashMap;
use std::ops::AddAssign;

use super::math::{Floats, sigmoid};
use super::samples::Sample;
use crate::gomoku::board::Board;
use crate::gomoku::board::patterns::{Patterns, View};
use crate::gomoku::board::square::{SQUARES, Square};
use crate::gomoku::nnue::layout::{
    self, BIAS_CHANNEL, CELL_SCALE, DENSE_SCALE, HIDDEN_LAYER, NETWORK_ROWS, OFFSETS, OUTPUT_LAYER,
    REGION_CAP, REGION_LAYER, REGIONS, Style,
};
use crate::platform::simd::{LANES, Simd};
use crate::rules::{Rule, Side, Size};

/// How much the policy's loss counts beside the value's.
const POLICY_WEIGHT: f32 = 0.15;
const SUM_SCALE: f32 = CELL_SCALE as f32 / DENSE_SCALE as f32;
const REGION_MOST: f32 = REGION_CAP as f32 / DENSE_SCALE as f32;
const LANE_MOST: f32 = i16::MAX as f32 / DENSE_SCALE as f32;

/// Sums over positions.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Losses {
    pub positions: f64,
    /// Cross-entropy, less the target's own entropy, in nats.
    pub value: f64,
    pub policy_positions: f64,
    pub policy: f64,
    pub best_moves_found: f64,
}

#[cfg(test)]
impl Losses {
    /// What training minimises.
    pub fn total(&self) -> f64 {
        self.value + f64::from(POLICY_WEIGHT) * self.policy
    }
}

impl AddAssign for Losses {
    fn add_assign(&mut self, other: Losses) {
        self.positions += other.positions;
        self.value += other.value;
        self.policy_positions += other.policy_positions;
        self.policy += other.policy;
        self.best_moves_found += other.best_moves_found;
    }
}

/// A row after the network's own that is always zero. It stands in for a missing class row.
pub(super) const ZERO_ROW: usize = NETWORK_ROWS;

/// One empty cell.
#[derive(Clone, Copy, Default)]
struct CellPass {
    channels: Floats,
    /// The policy's part of the gradient of `channels`.
    from_policy: Floats,
    /// For each line, its window's row and its class's.
    rows: [[u16; 2]; 4],
}

#[derive(Clone, Copy)]
struct MovePass {
    square: Square,
    rows: [usize; 2],
    logit: f32,
    /// The gradient of the logit.
    error: f32,
}

/// One thread's scratch space, holding the last position's activations.
pub(super) struct Pass {
    pub board: Board,
    regions: (Size, [u8; SQUARES]),
    block: usize,
    /// By rule and side, then by pattern id: its two rows.
    pattern_rows: HashMap<(Rule, Side), Vec<[u16; 2]>>,
    cells: Vec<CellPass>,
    /// The cells with a stone in sight. The others are zero, and get no gradient.
    live: Vec<Square>,
    moves: Vec<MovePass>,
    sums: [Floats; REGIONS],
    outputs: [Floats; REGIONS],
    /// The regions' outputs added up, then the board's sums.
    pooled: [Floats; 2],
    hidden: Floats,
    pub logit: f32,
}

impl Pass {
    pub fn new(board: Board) -> Pass {
        let zero = Floats::default();
        Pass {
            regions: (board.size(), layout::regions(board.size())),
            board,
            block: 0,
            pattern_rows: HashMap::new(),
            cells: vec![CellPass::default(); SQUARES],
            live: Vec::new(),
            moves: Vec::new(),
            sums: [zero; REGIONS],
            outputs: [zero; REGIONS],
            pooled: [zero; 2],
            hidden: zero,
            logit: 0.0,
        }
    }

    /// Runs the network on the board, which shows `sample`.
    #[inline(always)]
    pub fn forward(&mut self, simd: impl Simd, weights: &[Floats], sample: &Sample) -> Losses {
        self.forward_cells(weights);
        self.forward_moves(simd, weights, sample);
        let block = &weights[self.block..];
        self.pooled = Default::default();
        for (sum, output) in self.sums.iter().zip(&mut self.outputs) {
            *output = dense(&block[REGION_LAYER..], &[*sum]).clip(REGION_MOST);
            self.pooled[0].add(output);
            self.pooled[1].add(sum);
        }
        self.pooled[1] = self.pooled[1].clip(LANE_MOST);
        self.hidden = dense(&block[HIDDEN_LAYER..], &self.pooled).clip(LANE_MOST);
        self.logit = self.hidden.dot(&block[OUTPUT_LAYER]) + block[OUTPUT_LAYER + 1].0[0];

        let divergence = |target: f32, said: f32| target * (target.max(1e-9) / said.max(1e-9)).ln();
        let value = divergence(sample.target, sigmoid(self.logit))
            + divergence(1.0 - sample.target, sigmoid(-self.logit));
        Losses { positions: 1.0, value: value.into(), ..self.softmax(sample.best) }
    }

    #[inline(always)]
    fn forward_cells(&mut self, weights: &[Floats]) {
        let (board, rule, side) = (&self.board, self.board.rule(), self.board.turn());
        if self.regions.0 != board.size() {
            self.regions = (board.size(), layout::regions(board.size()));
        }
        self.block = Style::of(rule, side).first_row();
        let rows_of = |views: &[View; 2]| {
            let view = &views[side.index()];
            [view.window, layout::class_row(view).map_or(ZERO_ROW, |row| self.block + row) as u16]
        };
        let pattern_rows = self
            .pattern_rows
            .entry((rule, side))
            .or_insert_with(|| Patterns::of(rule).views().iter().map(rows_of).collect());
        self.live.clear();
        self.sums = Default::default();
        for square in board.empty().iter() {
            let cell = &mut self.cells[square.index()];
            for (rows, pattern) in cell.rows.iter_mut().zip(board.patterns_at(square)) {
                *rows = pattern_rows[pattern.id()];
            }
            let mut total = Floats::default();
            if cell.rows.iter().fold(false, |any, rows| any | (usize::from(rows[1]) != ZERO_ROW)) {
                self.live.push(square);
                for &row in cell.rows.as_flattened() {
                    total.add(&weights[usize::from(row)]);
                }
            }
            (cell.channels, cell.from_policy) = (total.clip(1.0), Floats::default());
            self.sums[usize::from(self.regions.1[square.index()])].add_scaled(&cell.channels, SUM_SCALE);
        }
    }

    #[inline(always)]
    fn forward_moves(&mut self, simd: impl Simd, weights: &[Floats], sample: &Sample) {
        let (first, [theirs, ours]) =
            (self.block + layout::policy_rows(sample.threat), self.board.last_moves());
        self.moves.clear();
        for square in self.board.replies(simd, sample.threat).unwrap_or(self.board.candidates()).iter() {
            let rows =
                [first + layout::offset(square, theirs), first + OFFSETS + layout::offset(square, ours)];
            let logit = with_bias(&self.cells[square.index()].channels).dot(&policy_weights(weights, rows));
            self.moves.push(MovePass { square, rows, logit, error: 0.0 });
        }
    }

    #[cfg(test)]
    pub fn policies(&self) -> impl Iterator<Item = (Square, f32)> {
        self.moves.iter().map(|mv| (mv.square, mv.logit))
    }

    /// Sets the moves' errors, and gives the policy's losses.
    #[inline(always)]
    fn softmax(&mut self, best: Option<Square>) -> Losses {
        let Some(chosen) = self.moves.iter().position(|mv| Some(mv.square) == best) else {
            return Losses::default();
        };
        let logit = self.moves[chosen].logit;
        let top = self.moves.iter().fold(logit, |top, mv| top.max(mv.logit));
        let mut total = 0.0;
        for mv in &mut self.moves {
            mv.error = (mv.logit - top).max(-30.0).exp();
            total += mv.error;
        }
        self.moves.iter_mut().for_each(|mv| mv.error *= POLICY_WEIGHT / total);
        self.moves[chosen].error -= POLICY_WEIGHT;
        let policy = (total.ln() + top - logit).into();
        Losses {
            policy_positions: 1.0,
            policy,
            best_moves_found: f64::from(logit == top),
            ..Losses::default()
        }
    }

    /// Adds the last position's gradient.
    #[inline(always)]
    pub fn backward(&mut self, weights: &[Floats], sample: &Sample, gradient: &mut [Floats]) {
        let (block, block_gradient) = (&weights[self.block..], &mut gradient[self.block..]);
        let error = sigmoid(self.logit) - sample.target;
        block_gradient[OUTPUT_LAYER].add_scaled(&self.hidden, error);
        block_gradient[OUTPUT_LAYER + 1].0[0] += error;
        let at_hidden =
            block[OUTPUT_LAYER].map(|weight| weight * error).through_clip(&self.hidden, LANE_MOST);
        let [at_outputs, at_whole] = dense_backward(
            &block[HIDDEN_LAYER..],
            &self.pooled,
            &at_hidden,
            &mut block_gradient[HIDDEN_LAYER..],
        );
        let mut at_sums = [at_whole.through_clip(&self.pooled[1], LANE_MOST); REGIONS];
        for ((at_sum, sum), output) in at_sums.iter_mut().zip(&self.sums).zip(&self.outputs) {
            let at_output = at_outputs.through_clip(output, REGION_MOST);
            let [more] = dense_backward(
                &block[REGION_LAYER..],
                &[*sum],
                &at_output,
                &mut block_gradient[REGION_LAYER..],
            );
            *at_sum = at_sum.zip(&more, |a, b| (a + b) * SUM_SCALE);
        }

        for mv in &self.moves {
            let cell = &mut self.cells[mv.square.index()];
            cell.from_policy =
                policy_weights(weights, mv.rows).zip(&BIAS, |weight, bias| weight * (1.0 - bias) * mv.error);
            for row in mv.rows {
                gradient[row].add_scaled(&with_bias(&cell.channels), mv.error);
            }
        }
        for square in &self.live {
            let (cell, region) = (&self.cells[square.index()], self.regions.1[square.index()]);
            let at_cell = at_sums[usize::from(region)].zip(&cell.from_policy, |value, policy| value + policy);
            let at_total = at_cell.through_clip(&cell.channels, 1.0);
            for &row in cell.rows.as_flattened() {
                gradient[usize::from(row)].add(&at_total);
            }
        }
    }
}

const BIAS: Floats = {
    let mut bias = [0.0; LANES];
    bias[BIAS_CHANNEL] = 1.0;
    Floats(bias)
};

#[inline(always)]
fn with_bias(channels: &Floats) -> Floats {
    channels.zip(&BIAS, |channel, bias| if channel > bias { channel } else { bias })
}

#[inline(always)]
fn policy_weights(weights: &[Floats], [first, second]: [usize; 2]) -> Floats {
    weights[first].zip(&weights[second], |a, b| a + b)
}

/// `layer` has a row for each input, then the biases.
#[inline(always)]
fn dense<const ROWS: usize>(layer: &[Floats], inputs: &[Floats; ROWS]) -> Floats {
    let mut outputs = layer[ROWS * LANES];
    for (row, &input) in layer.iter().zip(bytemuck::cast_slice::<_, f32>(inputs)) {
        outputs.add_scaled(row, input);
    }
    outputs
}

/// Adds the layer's gradient, and returns that of its inputs.
#[inline(always)]
fn dense_backward<const ROWS: usize>(
    layer: &[Floats],
    inputs: &[Floats; ROWS],
    at_outputs: &Floats,
    gradient: &mut [Floats],
) -> [Floats; ROWS] {
    let mut at_inputs = [Floats::default(); ROWS];
    gradient[ROWS * LANES].add(at_outputs);
    for (at, &input) in bytemuck::cast_slice::<_, f32>(inputs).iter().enumerate() {
        gradient[at].add_scaled(at_outputs, input);
        at_inputs[at / LANES].0[at % LANES] = layer[at].dot(at_outputs);
    }
    at_inputs
}
