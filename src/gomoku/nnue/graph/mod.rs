//! The float model: a list of layers that read tensors and buffers, and add to buffers.
//!
//! The backward pass is the same list in reverse. A name such as `at_output` is the gradient of the loss
//! at `output`.

use std::collections::BTreeSet;
use std::mem::take;
use std::ops::Range;

use super::inputs::{Features, Input, REGIONS, Route, Style};
use super::layers::{Layer, Operands, Vectorised};
use super::tensor::Tensor;
use crate::gomoku::board::Board;
use crate::gomoku::board::square::Square;
use crate::gomoku::board::threats::Threat;
use crate::platform::aligned::Aligned;

/// The kind of a tensor's weights.
#[derive(Clone, Copy)]
pub(crate) struct Weights {
    /// The integer that stands for 1 in a network's file.
    pub scale: f32,
    /// Training begins with random weights within this of zero.
    pub spread: f32,
}

impl Weights {
    pub(super) fn at_zero(self) -> Weights {
        Weights { spread: 0.0, ..self }
    }
}

pub(crate) struct TensorSpec {
    pub name: String,
    pub shape: Vec<usize>,
    /// Whether the first axis is the [`Style`].
    pub is_by_style: bool,
    pub weights: Weights,
}

/// What a buffer has a row for.
#[derive(Clone, Copy)]
pub(super) enum Rows {
    One,
    Regions,
    Cells,
    Moves,
    Senders(Route),
}

#[derive(Clone, Copy)]
pub(super) enum Operand {
    Tensor(usize),
    Buffer(usize),
}

struct Step {
    layer: Box<dyn Layer>,
    /// One or two, which differ.
    operands: Vec<Operand>,
    output: usize,
}

#[derive(Default)]
pub(crate) struct Graph {
    pub tensors: Vec<TensorSpec>,
    /// With the width of a row.
    buffers: Vec<(Rows, usize)>,
    steps: Vec<Step>,
    inputs: BTreeSet<Input>,
    routes: BTreeSet<Route>,
    outputs: [usize; 6],
}

#[derive(Default)]
pub(super) struct Builder(Graph);

impl Builder {
    /// A tensor with a part of this shape for each style.
    pub fn tensor(&mut self, name: &str, shape: &[usize], weights: Weights) -> Operand {
        let shape = [&[Style::COUNT], shape].concat();
        self.0.tensors.push(TensorSpec { name: name.into(), shape, is_by_style: true, weights });
        Operand::Tensor(self.0.tensors.len() - 1)
    }

    pub fn tensor_of_all_styles(&mut self, name: &str, shape: &[usize], weights: Weights) -> Operand {
        self.0.tensors.push(TensorSpec {
            name: name.into(),
            shape: shape.into(),
            is_by_style: false,
            weights,
        });
        Operand::Tensor(self.0.tensors.len() - 1)
    }

    /// It is zero until layers add to it, which they must do before any layer reads it.
    pub fn buffer(&mut self, rows: Rows, width: usize) -> Operand {
        self.0.buffers.push((rows, width));
        Operand::Buffer(self.0.buffers.len() - 1)
    }

    pub fn width(&self, buffer: Operand) -> usize {
        self.0.buffers[buffer.buffer()].1
    }

    pub fn add(&mut self, layer: impl Layer + 'static, operands: &[Operand], output: Operand) {
        let layer = Box::new(Vectorised::new(layer));
        self.0.steps.push(Step { layer, operands: operands.into(), output: output.buffer() });
    }

    /// Adds a layer whose output is a new buffer, as wide as its first operand.
    pub fn apply(&mut self, layer: impl Layer + 'static, operands: &[Operand], rows: Rows) -> Operand {
        let output = self.buffer(rows, self.width(operands[0]));
        self.add(layer, operands, output);
        output
    }

    /// `outputs` are the buffers of [`Outputs`], in its order.
    pub fn finish(self, inputs: BTreeSet<Input>, routes: BTreeSet<Route>, outputs: [Operand; 6]) -> Graph {
        Graph { inputs, routes, outputs: outputs.map(Operand::buffer), ..self.0 }
    }
}

impl Operand {
    fn buffer(self) -> usize {
        let Operand::Buffer(index) = self else { panic!("a tensor stands where a buffer must") };
        index
    }
}

/// What the network says of a position, or the gradient there. All are in logits.
#[derive(Clone, Copy)]
pub(crate) struct Outputs<'a> {
    /// Of the mover's expected result.
    pub value: f32,
    /// Less the usual one.
    pub downside: f32,
    /// For each move.
    pub policy: &'a [f32],
    /// Whether the mover, and the opponent, soon play each move; and how the game ends.
    pub extras: [&'a [f32]; 3],
}

/// One thread's scratch space, which holds the last position's activations.
#[derive(Default)]
pub(crate) struct Pass {
    features: Features,
    buffers: Vec<Aligned<f32>>,
    at_buffers: Vec<Aligned<f32>>,
}

impl Graph {
    pub fn zeros<T: bytemuck::Pod>(&self) -> Vec<Tensor<T>> {
        self.tensors.iter().map(|spec| Tensor::zeros(&spec.name, &spec.shape)).collect()
    }

    /// Runs the network on `board`, with a policy for `moves`, which are made against `threat`.
    pub fn forward<'a>(
        &self,
        pass: &'a mut Pass,
        weights: &[Tensor<f32>],
        board: &Board,
        threat: Threat,
        moves: &[Square],
    ) -> Outputs<'a> {
        pass.features.find(&self.inputs, &self.routes, board, threat, moves);
        self.clear(&pass.features, &mut pass.buffers);
        for step in &self.steps {
            let mut output = take(&mut pass.buffers[step.output]);
            step.layer.forward(self.operands(step, &pass.features, &pass.buffers, weights), &mut output);
            pass.buffers[step.output] = output;
        }
        let [value, downside, policy, extras @ ..] = self.outputs.map(|output| &pass.buffers[output][..]);
        Outputs { value: value[0], downside: downside[0], policy, extras }
    }

    /// Adds to `gradient` that of the last position which went forward.
    pub fn backward(
        &self,
        pass: &mut Pass,
        weights: &[Tensor<f32>],
        at: Outputs,
        gradient: &mut [Tensor<f32>],
    ) {
        let Pass { features, buffers, at_buffers } = pass;
        self.clear(features, at_buffers);
        for (output, at) in self.outputs.into_iter().zip([
            &[at.value],
            &[at.downside],
            at.policy,
            at.extras[0],
            at.extras[1],
            at.extras[2],
        ]) {
            at_buffers[output][..at.len()].copy_from_slice(at);
        }
        for step in self.steps.iter().rev() {
            // A layer writes its operands' gradients while it reads its output's, so those are lent out.
            let mut lent = <[Aligned<f32>; 2]>::default();
            let mut exchange = |lent: &mut [Aligned<f32>; 2], at_buffers: &mut [Aligned<f32>]| {
                for (values, &operand) in lent.iter_mut().zip(&step.operands) {
                    match operand {
                        Operand::Tensor(index) => std::mem::swap(values, &mut gradient[index].values),
                        Operand::Buffer(index) => std::mem::swap(values, &mut at_buffers[index]),
                    }
                }
            };
            exchange(&mut lent, at_buffers);
            let mut at_operands = lent.each_mut().map(|values| &mut values[..]);
            for (values, &operand) in at_operands.iter_mut().zip(&step.operands) {
                let part = self.part(operand, features, values.len());
                *values = &mut take(values)[part];
            }
            let operands = self.operands(step, features, buffers, weights);
            step.layer.backward(operands, &at_buffers[step.output], at_operands);
            exchange(&mut lent, at_buffers);
        }
    }

    fn clear(&self, features: &Features, buffers: &mut Vec<Aligned<f32>>) {
        buffers.resize_with(self.buffers.len(), Aligned::default);
        for (buffer, &(rows, width)) in buffers.iter_mut().zip(&self.buffers) {
            let rows = match rows {
                Rows::One => 1,
                Rows::Regions => REGIONS,
                Rows::Cells => features.regions.len(),
                Rows::Senders(route) => features.edges[route as usize].senders.len(),
                Rows::Moves => features.moves.len(),
            };
            buffer.reset(rows * width);
        }
    }

    fn operands<'a>(
        &self,
        step: &Step,
        features: &'a Features,
        buffers: &'a [Aligned<f32>],
        weights: &'a [Tensor<f32>],
    ) -> Operands<'a> {
        let mut operands = Operands { features, values: [&[]; 2], width: self.buffers[step.output].1 };
        for (values, &operand) in operands.values.iter_mut().zip(&step.operands) {
            let whole = match operand {
                Operand::Tensor(index) => &weights[index].values,
                Operand::Buffer(index) => &buffers[index],
            };
            *values = &whole[self.part(operand, features, whole.len())];
        }
        operands
    }

    /// Which of an operand's `length` values this position uses.
    fn part(&self, operand: Operand, features: &Features, length: usize) -> Range<usize> {
        match operand {
            Operand::Tensor(index) if self.tensors[index].is_by_style => features.style.part(length),
            _ => 0..length,
        }
    }
}

#[cfg(test)]
mod tests;
