//! The layers that pick rows by the position's features and moves.

use super::layer::{Layer, Operands};
use super::rows::{add, add_scaled, dot, row, row_mut};
use crate::gomoku::nnue::inputs::Source;

/// Adds each feature's row of weights to the feature's cell or move.
pub(crate) struct Embedding(pub Source);

impl Layer for Embedding {
    #[inline(always)]
    fn forward(&self, Operands { features, values: [weights, _], width }: Operands, output: &mut [f32]) {
        for feature in features.of(self.0) {
            add(row_mut(output, feature.place as usize, width), row(weights, feature.row as usize, width));
        }
    }

    #[inline(always)]
    fn backward(&self, Operands { features, width, .. }: Operands, at_output: &[f32], at: [&mut [f32]; 2]) {
        for feature in features.of(self.0) {
            add(row_mut(at[0], feature.row as usize, width), row(at_output, feature.place as usize, width));
        }
    }
}

/// For each move, the dot product of its cell's channels and its own row of the second operand. The last
/// channel is read as 1, which makes the last of that row a bias.
pub(crate) struct Dot;

impl Layer for Dot {
    #[inline(always)]
    fn forward(&self, Operands { features, values: [cells, weights], .. }: Operands, output: &mut [f32]) {
        let width = weights.len() / output.len().max(1);
        for (index, (output, &place)) in output.iter_mut().zip(&features.moves).enumerate() {
            let (cell, weights) = (row(cells, place, width), row(weights, index, width));
            *output += dot(cell, weights) + (1.0 - cell[width - 1]) * weights[width - 1];
        }
    }

    #[inline(always)]
    fn backward(&self, operands: Operands, at_output: &[f32], [at_cells, at_weights]: [&mut [f32]; 2]) {
        let Operands { features, values: [cells, weights], .. } = operands;
        let width = weights.len() / at_output.len().max(1);
        for (index, (&at, &place)) in at_output.iter().zip(&features.moves).enumerate() {
            let (at_cell, at_weights) = (row_mut(at_cells, place, width), row_mut(at_weights, index, width));
            let lasts = (at_cell[width - 1], at_weights[width - 1] + at);
            add_scaled(at_cell, row(weights, index, width), at);
            add_scaled(at_weights, row(cells, place, width), at);
            (at_cell[width - 1], at_weights[width - 1]) = lasts;
        }
    }
}
