//! The fully connected layer.

use super::layer::{Layer, Operands};
use super::rows::{add_combination, add_scaled, dot, nonzero};

/// Multiplies each row of the first operand by the second, which has a row of weights for each input.
///
/// Its inputs have been clipped, so most are zero, and the clip passes no gradient to those. It skips them.
pub(crate) struct Dense;

impl Layer for Dense {
    #[inline(always)]
    fn forward(&self, Operands { values: [input, weights], width, .. }: Operands, output: &mut [f32]) {
        for (input, output) in input.chunks_exact(weights.len() / width).zip(output.chunks_exact_mut(width)) {
            add_combination(output, weights, input);
        }
    }

    #[inline(always)]
    fn backward(&self, operands: Operands, at_output: &[f32], [at_input, at_weights]: [&mut [f32]; 2]) {
        let Operands { values: [input, weights], width, .. } = operands;
        let inputs = weights.len() / width;
        let rows = input.chunks_exact(inputs).zip(at_input.chunks_exact_mut(inputs));
        for ((input, at_input), at_output) in rows.zip(at_output.chunks_exact(width)) {
            for unit in nonzero(input) {
                add_scaled(&mut at_weights[unit * width..][..width], at_output, input[unit]);
                at_input[unit] += dot(&weights[unit * width..][..width], at_output);
            }
        }
    }
}
