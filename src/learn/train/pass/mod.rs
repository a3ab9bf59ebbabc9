//! The network in floats: one position forwards, and its gradient backwards.
//!
//! A name such as `at_hidden` is the gradient of the loss at `hidden`.

mod cells;
mod lesson;
mod policy;
mod value;

use super::losses::Losses;
use super::math::Floats;
use super::samples::Sample;
use crate::gomoku::board::Board;
use crate::gomoku::nnue::layout::{Activation, Style};
use crate::platform::simd::Simd;
use crate::rules::{Rule, Side};
use cells::Cells;
use lesson::Lesson;
use policy::PolicyHead;
use value::ValueHead;

/// One thread's scratch space, which holds the last position's activations.
///
/// Positions come in groups with one rule and side to move, between [`Pass::begin`] and [`Pass::end`].
pub(super) struct Pass {
    /// The first row of the group's style.
    block: usize,
    cells: Cells,
    value: ValueHead,
    policy: PolicyHead,
    lesson: Lesson,
}

impl Pass {
    pub fn new(activation: Activation) -> Pass {
        Pass {
            block: 0,
            cells: Cells::new(activation),
            value: ValueHead::new(),
            policy: PolicyHead::default(),
            lesson: Lesson::default(),
        }
    }

    /// The weights must stay as they are until the group ends.
    pub fn begin(&mut self, (rule, side): (Rule, Side), weights: &[Floats]) {
        self.block = Style::of(rule, side).first_row();
        self.cells.begin(rule, side);
        self.value.begin(&weights[self.block..]);
    }

    /// Runs the network on `board`, which shows `sample`.
    #[inline(always)]
    pub fn forward(
        &mut self,
        simd: impl Simd,
        weights: &[Floats],
        board: &mut Board,
        sample: &Sample,
    ) -> Losses {
        let block = &weights[self.block..];
        self.value.forward(block, self.cells.forward(simd, weights, board));
        self.policy.forward(simd, block, board, sample, &self.cells, &self.value.hidden);
        self.lesson = Lesson::new(sample.target, self.value.logit);
        let policy = self.policy.softmax(sample, self.lesson.policy_weight);
        Losses { positions: 1.0, value: self.value.loss(sample.target).into(), ..policy }
    }

    /// Adds the last position's gradient. Some of it reaches `gradient` only when the group ends.
    #[inline(always)]
    pub fn backward(&mut self, weights: &[Floats], gradient: &mut [Floats]) {
        let (block, at_block) = (&weights[self.block..], &mut gradient[self.block..]);
        let at_hidden = self.policy.backward(block, &mut self.cells, &self.value.hidden, at_block);
        let at_sums = self.value.backward(block, &self.lesson, at_hidden, at_block);
        self.cells.backward(&at_sums, gradient);
    }

    #[inline(always)]
    pub fn end(&mut self, gradient: &mut [Floats]) {
        self.cells.end(gradient);
    }
}

#[cfg(test)]
mod tests;
