//! The fully connected layer.

use super::layer::{Layer, Operands};
use super::rows::{add_scaled, dot};

/// Multiplies each row of the first operand by the second, which has a row of weights for each input.
pub(crate) struct Dense;

impl Layer for Dense {
    #[inline(always)]
    fn forward(&self, Operands { values: [input, weights], width, .. }: Operands, output: &mut [f32]) {
        let inputs = weights.len() / width;
        // Rows are the inner loop, so that one addition need not wait for the last.
        for (unit, weights) in weights.chunks_exact(width).enumerate() {
            for (index, output) in output.chunks_exact_mut(width).enumerate() {
                add_scaled(output, weights, input[index * inputs + unit]);
            }
        }
    }

    #[inline(always)]
    fn backward(&self, operands: Operands, at_output: &[f32], [at_input, at_weights]: [&mut [f32]; 2]) {
        let Operands { values: [input, weights], width, .. } = operands;
        let inputs = weights.len() / width;
        let rows = input.chunks_exact(inputs).zip(at_input.chunks_exact_mut(inputs));
        for ((input, at_input), at_output) in rows.zip(at_output.chunks_exact(width)) {
            let units = weights.chunks_exact(width).zip(at_weights.chunks_exact_mut(width));
            for ((weights, at_weights), (&input, at_input)) in units.zip(input.iter().zip(at_input)) {
                add_scaled(at_weights, at_output, input);
                *at_input += dot(weights, at_output);
            }
        }
    }
}
