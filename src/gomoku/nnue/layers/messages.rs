//! The layers that pass messages between cells.

use super::layer::{Layer, Operands};
use super::rows::{add, add_with, row, row_mut};
use crate::gomoku::nnue::inputs::Route;

/// Picks the rows of the cells that send.
pub(crate) struct Gather(pub Route);

impl Layer for Gather {
    #[inline(always)]
    fn forward(&self, Operands { features, values: [cells, _], width }: Operands, output: &mut [f32]) {
        for (output, &place) in output.chunks_exact_mut(width).zip(&features.edges[self.0 as usize].senders) {
            add(output, row(cells, place, width));
        }
    }

    #[inline(always)]
    fn backward(&self, Operands { features, width, .. }: Operands, at_output: &[f32], at: [&mut [f32]; 2]) {
        for (at_output, &place) in at_output.chunks_exact(width).zip(&features.edges[self.0 as usize].senders)
        {
            add(row_mut(at[0], place, width), at_output);
        }
    }
}

/// Adds each sender's message to the cells that it reaches, times the gate of each edge's kind.
pub(crate) struct Deliver(pub Route);

impl Layer for Deliver {
    #[inline(always)]
    fn forward(&self, Operands { features, values: [messages, gates], width }: Operands, output: &mut [f32]) {
        for &(sender, to) in &features.edges[self.0 as usize].list {
            let (message, gate) = (row(messages, sender, width), row(gates, to.row as usize, width));
            add_with(row_mut(output, to.place as usize, width), message, gate, |a, b| a * b);
        }
    }

    #[inline(always)]
    fn backward(&self, operands: Operands, at_output: &[f32], [at_messages, at_gates]: [&mut [f32]; 2]) {
        let Operands { features, values: [messages, gates], width } = operands;
        for &(sender, to) in &features.edges[self.0 as usize].list {
            let (at, kind) = (row(at_output, to.place as usize, width), to.row as usize);
            add_with(row_mut(at_messages, sender, width), at, row(gates, kind, width), |a, b| a * b);
            add_with(row_mut(at_gates, kind, width), at, row(messages, sender, width), |a, b| a * b);
        }
    }
}

/// Adds its operand to the output, as a residual connection does.
pub(crate) struct Skip;

impl Layer for Skip {
    #[inline(always)]
    fn forward(&self, operands: Operands, output: &mut [f32]) {
        add(output, operands.values[0]);
    }

    #[inline(always)]
    fn backward(&self, _: Operands, at_output: &[f32], at: [&mut [f32]; 2]) {
        add(at[0], at_output);
    }
}
