//! What every layer provides.

use crate::gomoku::nnue::inputs::Features;
use crate::platform::simd::{InstructionSet, LANES, Simd, with_simd};

#[derive(Clone, Copy)]
pub(crate) struct Operands<'a> {
    pub features: &'a Features,
    /// Each is a run of rows. The second is empty for a layer that has only one.
    pub values: [&'a [f32]; 2],
    /// Of the output's rows.
    pub width: usize,
}

/// Both passes must be `#[inline(always)]`, or [`Vectorised`] cannot speed them up.
pub(crate) trait Layer: Send + Sync {
    fn forward(&self, operands: Operands, output: &mut [f32]);
    fn backward(&self, operands: Operands, at_output: &[f32], at_operands: [&mut [f32]; 2]);
}

/// A layer compiled for the processor's instruction set. Its results are the same on all of them.
/// A second copy has the usual width as a constant, which unrolls its loops.
pub(crate) struct Vectorised<L>(L, InstructionSet);

impl<L> Vectorised<L> {
    pub fn new(layer: L) -> Vectorised<L> {
        Vectorised(layer, InstructionSet::default())
    }
}

impl<L: Layer> Layer for Vectorised<L> {
    fn forward(&self, operands: Operands, output: &mut [f32]) {
        with_simd!(self.1, |simd| simd.enter(
            #[inline(always)]
            || match operands.width {
                LANES => self.0.forward(Operands { width: LANES, ..operands }, output),
                _ => self.0.forward(operands, output),
            }
        ));
    }

    fn backward(&self, operands: Operands, at_output: &[f32], at_operands: [&mut [f32]; 2]) {
        with_simd!(self.1, |simd| simd.enter(
            #[inline(always)]
            || match operands.width {
                LANES => self.0.backward(Operands { width: LANES, ..operands }, at_output, at_operands),
                _ => self.0.backward(operands, at_output, at_operands),
            }
        ));
    }
}
