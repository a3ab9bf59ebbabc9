//! The network in floats: one position forwards, and its gradient backwards.

use std::ops::AddAssign;

use super::math::{Floats, sigmoid};
use super::samples::Sample;
use crate::games::Size;
use crate::games::gomoku::board::Board;
use crate::games::gomoku::eval::layout::{
    self, BIAS_CHANNEL, CELL_SCALE, DENSE_SCALE, HIDDEN_LAYER, OFFSETS, OUTPUT_LAYER, REGION_CAP,
    REGION_LAYER, REGIONS, Style,
};
use crate::games::gomoku::patterns::Patterns;
use crate::games::gomoku::simd::{LANES, Simd};
use crate::games::gomoku::square::{SQUARES, Square};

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

impl AddAssign for Losses {
    fn add_assign(&mut self, other: Losses) {
        self.positions += other.positions;
        self.value += other.value;
        self.policy_positions += other.policy_positions;
        self.policy += other.policy;
        self.best_moves_found += other.best_moves_found;
    }
}

/// An empty cell with a stone in sight, or one that the policy must score.
#[derive(Clone, Copy)]
struct CellPass {
    channels: Floats,
    /// The network's rows that were added up; the first `row_count` are in use.
    rows: [u16; 8],
    row_count: u8,
    region: u8,
    square: Square,
    /// For a move: its two policy rows.
    policy_rows: Option<[u16; 2]>,
    /// Its logit, and then the gradient of that.
    policy: f32,
}

/// One thread's scratch space, holding the last position's activations.
pub(super) struct Pass {
    pub board: Board,
    regions: (Size, [u8; SQUARES]),
    block: usize,
    cells: Vec<CellPass>,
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
            cells: Vec::new(),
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
        self.forward_cells(simd, weights, sample);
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
    fn forward_cells(&mut self, simd: impl Simd, weights: &[Floats], sample: &Sample) {
        let board = &self.board;
        if self.regions.0 != board.size() {
            self.regions = (board.size(), layout::regions(board.size()));
        }
        self.block = Style::of(board.rule(), board.turn()).first_row();
        let (views, side) = (Patterns::of(board.rule()).views(), board.turn().index());
        let moves = board.replies(simd, sample.threat).unwrap_or(board.candidates());
        let (policy_rows, [theirs, ours]) =
            (self.block + layout::policy_rows(sample.threat), board.last_moves());
        self.cells.clear();
        self.sums = Default::default();
        for square in board.empty().iter() {
            let (mut rows, mut row_count) = ([0; 8], 4);
            for (axis, pattern) in board.patterns_at(square).iter().enumerate() {
                let view = &views[pattern.id()][side];
                let class = layout::class_row(view);
                (rows[axis], rows[row_count % 8]) = (view.window, (self.block + class.unwrap_or(0)) as u16);
                row_count += usize::from(class.is_some());
            }
            if row_count == 4 && !moves.contains(square) {
                continue;
            }
            let mut total = Floats::default();
            rows[..row_count].iter().for_each(|&row| total.add(&weights[usize::from(row)]));
            let (channels, region) = (total.clip(1.0), self.regions.1[square.index()]);
            self.sums[usize::from(region)].add_scaled(&channels, SUM_SCALE);

            let near = [layout::offset(square, theirs), OFFSETS + layout::offset(square, ours)];
            let policy_rows = moves.contains(square).then(|| near.map(|row| (policy_rows + row) as u16));
            let policy =
                policy_rows.map_or(0.0, |rows| with_bias(&channels).dot(&policy_weights(weights, rows)));
            self.cells.push(CellPass {
                channels,
                rows,
                row_count: row_count as u8,
                region,
                square,
                policy_rows,
                policy,
            });
        }
    }

    /// Each move's logit, until [`Pass::forward`] has a best move to compare them with.
    #[cfg(test)]
    pub fn policies(&self) -> Vec<(Square, f32)> {
        self.cells
            .iter()
            .filter(|cell| cell.policy_rows.is_some())
            .map(|cell| (cell.square, cell.policy))
            .collect()
    }

    /// Turns the moves' logits into their gradients, and gives the policy's losses.
    #[inline(always)]
    fn softmax(&mut self, best: Option<Square>) -> Losses {
        let is_move = |cell: &&mut CellPass| cell.policy_rows.is_some();
        let chosen = self.cells.iter_mut().filter(is_move).find(|cell| Some(cell.square) == best);
        let Some(chosen) = chosen.map(|cell| cell.policy) else { return Losses::default() };
        let top = self.cells.iter_mut().filter(is_move).fold(chosen, |top, cell| top.max(cell.policy));
        let mut total = 0.0;
        for cell in self.cells.iter_mut().filter(is_move) {
            cell.policy = (cell.policy - top).max(-30.0).exp();
            total += cell.policy;
        }
        for cell in self.cells.iter_mut().filter(is_move) {
            cell.policy = POLICY_WEIGHT * (cell.policy / total - f32::from(Some(cell.square) == best));
        }
        let policy = (total.ln() + top - chosen).into();
        Losses {
            policy_positions: 1.0,
            policy,
            best_moves_found: f64::from(chosen == top),
            ..Losses::default()
        }
    }

    /// Adds the last position's gradient. `losses` is what [`Pass::forward`] returned for it.
    #[inline(always)]
    pub fn backward(&self, weights: &[Floats], sample: &Sample, losses: &Losses, gradient: &mut [Floats]) {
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

        for cell in &self.cells {
            let mut at_cell = at_sums[usize::from(cell.region)];
            if let Some(rows) = cell.policy_rows.filter(|_| losses.policy_positions > 0.0) {
                at_cell.add_scaled(
                    &policy_weights(weights, rows).zip(&BIAS, |weight, bias| weight * (1.0 - bias)),
                    cell.policy,
                );
                rows.iter().for_each(|&row| {
                    gradient[usize::from(row)].add_scaled(&with_bias(&cell.channels), cell.policy)
                });
            }
            let at_total = at_cell.through_clip(&cell.channels, 1.0);
            cell.rows[..cell.row_count.into()]
                .iter()
                .for_each(|&row| gradient[usize::from(row)].add(&at_total));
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
fn policy_weights(weights: &[Floats], [first, second]: [u16; 2]) -> Floats {
    weights[usize::from(first)].zip(&weights[usize::from(second)], |a, b| a + b)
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

/// Adds the layer's gradient, and returns that of its inputs. An input of zero was clipped, and needs none.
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
        if input != 0.0 {
            gradient[at].add_scaled(at_outputs, input);
            at_inputs[at / LANES].0[at % LANES] = layer[at].dot(at_outputs);
        }
    }
    at_inputs
}
