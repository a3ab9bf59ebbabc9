//! The layers that keep each column to itself: they clip rows, repeat them, or add them up.

use serde::{Deserialize, Serialize};

use super::layer::{Layer, Operands};
use super::rows::{add, add_scaled, add_with, row, row_mut};

/// Clips each value to the range from zero to this.
pub(crate) struct Clip(pub f32);

impl Layer for Clip {
    #[inline(always)]
    fn forward(&self, Operands { values: [input, _], .. }: Operands, output: &mut [f32]) {
        let most = self.0;
        add_with(output, input, input, |value, _| {
            let value = if value > 0.0 { value } else { 0.0 };
            if value < most { value } else { most }
        });
    }

    #[inline(always)]
    fn backward(
        &self,
        Operands { values: [input, _], .. }: Operands,
        at_output: &[f32],
        at: [&mut [f32]; 2],
    ) {
        let most = self.0;
        add_with(at[0], at_output, input, |at, value| if (value > 0.0) & (value < most) { at } else { 0.0 });
    }
}

/// Adds one row, such as a bias, to every row of the output.
pub(crate) struct Broadcast;

impl Layer for Broadcast {
    #[inline(always)]
    fn forward(&self, Operands { values: [input, _], width, .. }: Operands, output: &mut [f32]) {
        for output in output.chunks_exact_mut(width) {
            add(output, input);
        }
    }

    #[inline(always)]
    fn backward(&self, Operands { width, .. }: Operands, at_output: &[f32], at: [&mut [f32]; 2]) {
        for at_output in at_output.chunks_exact(width) {
            add(at[0], at_output);
        }
    }
}

/// Adds all rows into one. It is [`Broadcast`] the other way round.
pub(crate) struct SumRows;

impl Layer for SumRows {
    #[inline(always)]
    fn forward(&self, operands: Operands, output: &mut [f32]) {
        Broadcast.backward(operands, operands.values[0], [output, &mut []]);
    }

    #[inline(always)]
    fn backward(&self, operands: Operands, at_output: &[f32], at: [&mut [f32]; 2]) {
        Broadcast.forward(Operands { values: [at_output, &[]], ..operands }, at[0]);
    }
}

/// What the value makes of a cell's clipped channels.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Activation {
    /// Clipped ReLU.
    Linear,
    /// Squared clipped ReLU (SCReLU). The square holds the products of a cell's lines.
    Squared,
}

/// Adds the activation of each cell's channels, times `scale`, to the cell's region.
pub(crate) struct RegionPool {
    pub activation: Activation,
    pub scale: f32,
}

impl Layer for RegionPool {
    #[inline(always)]
    fn forward(&self, Operands { features, values: [cells, _], width }: Operands, output: &mut [f32]) {
        let scale = self.scale;
        for (cell, &region) in cells.chunks_exact(width).zip(&features.regions) {
            let sums = row_mut(output, region.into(), width);
            match self.activation {
                Activation::Linear => add_scaled(sums, cell, scale),
                Activation::Squared => add_with(sums, cell, cell, |value, _| scale * value * value),
            }
        }
    }

    #[inline(always)]
    fn backward(&self, operands: Operands, at_output: &[f32], at: [&mut [f32]; 2]) {
        let (Operands { features, values: [cells, _], width }, scale) = (operands, self.scale);
        let cells = cells.chunks_exact(width).zip(at[0].chunks_exact_mut(width));
        for ((cell, at_cell), &region) in cells.zip(&features.regions) {
            let at_sums = row(at_output, region.into(), width);
            match self.activation {
                Activation::Linear => add_scaled(at_cell, at_sums, scale),
                Activation::Squared => add_with(at_cell, at_sums, cell, |at, value| 2.0 * scale * value * at),
            }
        }
    }
}
