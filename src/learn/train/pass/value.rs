//! The value head: from the regions' sums to the hidden layer, the logit of the mover's result, and its
//! downside.

use std::array::from_fn;

use super::lesson::Lesson;
use crate::gomoku::nnue::layout::{
    DENSE_SCALE, DOWNSIDE_ROW, HIDDEN_LAYER, OUTPUT_LAYER, REGION_CAP, REGION_LAYER, REGIONS, USUAL_DOWNSIDE,
};
use crate::learn::train::math::{Floats, sigmoid};
use crate::platform::simd::LANES;
use crate::search::SCORE_PER_LOGIT;

const REGION_MOST: f32 = REGION_CAP as f32 / DENSE_SCALE as f32;
const LANE_MOST: f32 = i16::MAX as f32 / DENSE_SCALE as f32;

/// The weights from one row of inputs, with a row for each output.
type Transposed = [Floats; LANES];

pub(super) struct ValueHead {
    /// Of the region layer, and of the hidden layer's two rows of inputs.
    transposed: Box<[Transposed; 3]>,
    sums: [Floats; REGIONS],
    outputs: [Floats; REGIONS],
    /// The regions' outputs added up, then the board's sums.
    pooled: [Floats; 2],
    pub hidden: Floats,
    pub logit: f32,
    /// In logits.
    pub downside: f32,
}

impl ValueHead {
    pub fn new() -> ValueHead {
        let zero = Floats::default();
        let (sums, outputs) = ([zero; REGIONS], [zero; REGIONS]);
        ValueHead {
            transposed: bytemuck::zeroed_box(),
            sums,
            outputs,
            pooled: [zero; 2],
            hidden: zero,
            logit: 0.0,
            downside: 0.0,
        }
    }

    pub fn begin(&mut self, block: &[Floats]) {
        *self.transposed = [REGION_LAYER, HIDDEN_LAYER, HIDDEN_LAYER + LANES]
            .map(|first| from_fn(|output| Floats(from_fn(|input| block[first + input].0[output]))));
    }

    #[inline(always)]
    pub fn forward(&mut self, block: &[Floats], sums: [Floats; REGIONS]) {
        self.sums = sums;
        let [mut pooled, mut whole] = [Floats::default(); 2];
        for (sum, output) in self.sums.iter().zip(&mut self.outputs) {
            *output = dense(&block[REGION_LAYER..], &[*sum]).clip(REGION_MOST);
            pooled.add(output);
            whole.add(sum);
        }
        self.pooled = [pooled, whole.clip(LANE_MOST)];
        self.hidden = dense(&block[HIDDEN_LAYER..], &self.pooled).clip(LANE_MOST);
        self.logit = self.hidden.dot(&block[OUTPUT_LAYER]) + block[DOWNSIDE_ROW].0[0];
        self.downside =
            USUAL_DOWNSIDE as f32 / SCORE_PER_LOGIT as f32 + self.hidden.dot(&but_first(block[DOWNSIDE_ROW]));
    }

    pub fn loss(&self, target: f32) -> f32 {
        let divergence = |target: f32, said: f32| target * (target.max(1e-9) / said.max(1e-9)).ln();
        divergence(target, sigmoid(self.logit)) + divergence(1.0 - target, sigmoid(-self.logit))
    }

    /// The gradient at the regions' sums. `at_hidden` is the policy's part of the gradient there.
    #[inline(always)]
    pub fn backward(
        &self,
        block: &[Floats],
        lesson: &Lesson,
        mut at_hidden: Floats,
        at_block: &mut [Floats],
    ) -> [Floats; REGIONS] {
        let at_logit = sigmoid(self.logit) - lesson.target;
        at_block[OUTPUT_LAYER].add_scaled(&self.hidden, at_logit);
        at_block[DOWNSIDE_ROW].0[0] += at_logit;
        at_hidden.add_scaled(&block[OUTPUT_LAYER], at_logit);
        let at_downside = lesson.downside_weight * (self.downside - lesson.fall);
        at_block[DOWNSIDE_ROW].add_scaled(&but_first(self.hidden), at_downside);
        at_hidden.add_scaled(&but_first(block[DOWNSIDE_ROW]), at_downside);
        let at_hidden = at_hidden.through_clip(&self.hidden, LANE_MOST);
        add_dense_gradient(&mut at_block[HIDDEN_LAYER..], &self.pooled, &at_hidden);

        let [region, from_pooled, from_whole] = &*self.transposed;
        let at_pooled = at_hidden.times(from_pooled);
        let at_whole = at_hidden.times(from_whole).through_clip(&self.pooled[1], LANE_MOST);
        let mut at_sums = [at_whole; REGIONS];
        for ((at_sum, sum), output) in at_sums.iter_mut().zip(&self.sums).zip(&self.outputs) {
            let at_output = at_pooled.through_clip(output, REGION_MOST);
            add_dense_gradient(&mut at_block[REGION_LAYER..], &[*sum], &at_output);
            at_sum.add(&at_output.times(region));
        }
        at_sums
    }
}

/// The first lane of the downside's row belongs to the value.
#[inline(always)]
fn but_first(mut row: Floats) -> Floats {
    row.0[0] = 0.0;
    row
}

/// `layer` has a row for each input, then the biases.
#[inline(always)]
fn dense<const ROWS: usize>(layer: &[Floats], inputs: &[Floats; ROWS]) -> Floats {
    let mut outputs = layer[ROWS * LANES];
    for (input, rows) in inputs.iter().zip(layer.chunks(LANES)) {
        outputs.add(&input.times(rows));
    }
    outputs
}

#[inline(always)]
fn add_dense_gradient<const ROWS: usize>(
    at_layer: &mut [Floats],
    inputs: &[Floats; ROWS],
    at_outputs: &Floats,
) {
    at_layer[ROWS * LANES].add(at_outputs);
    for (at_row, &input) in at_layer.iter_mut().zip(bytemuck::cast_slice::<_, f32>(inputs)) {
        at_row.add_scaled(at_outputs, input);
    }
}
