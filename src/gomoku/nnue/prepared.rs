//! A network's weights, rearranged for one rule so that the search only loads and adds.

use std::array::from_fn;
use std::hint::black_box;

use super::layout::{
    self, Activation, CELL_SCALE, DENSE_SCALE, DOWNSIDE_ROW, HIDDEN_LAYER, LINK_ROWS, OUTPUT_LAYER,
    REGION_LAYER, SLANTS, STEERING_LAYER, STYLE_ROWS, Style,
};
use super::network::Network;
use crate::gomoku::board::patterns::{PATTERN_IDS, Patterns, View};
use crate::platform::simd::{LANES, Row, Simd};
use crate::rules::{Rule, Side};

/// The steering layer's bias. [`Dense`] gives no negative outputs, so this stands for zero.
pub(super) const NO_STEERING: i16 = 8192;

pub(crate) struct Prepared {
    pub rule: Rule,
    pub(super) sides: [SideWeights; 2],
}

/// The weights for positions with one side to move.
pub(super) struct SideWeights {
    /// By pattern id and slant.
    pub patterns: Box<[[Row; SLANTS]; PATTERN_IDS]>,
    /// The value multiplies each channel by the greater of itself and this: 0 squares it, and 1 keeps it.
    pub least_factor: Row,
    pub region: Dense<1>,
    pub hidden: Dense<2>,
    pub steering: Dense<1>,
    /// A weight for each hidden unit.
    pub downside: Row,
    /// The style's block, for the output layer, the policy and the links.
    pub block: Box<[Row; STYLE_ROWS]>,
}

impl Network {
    /// The weights laid out for searching under `rule`.
    pub fn prepare(&self, rule: Rule) -> Prepared {
        let rows = self.rows();
        let least_factor = if self.activation() == Activation::Squared { 0 } else { CELL_SCALE };
        let sides = Side::BOTH.map(|side| {
            let style = Style::of(rule, side);
            let block = &rows[style.first_row()..][..STYLE_ROWS];
            let pattern_rows = |views: &[View; 2]| {
                from_fn(|slant| match layout::pattern_rows(style, &views[side.index()], slant) {
                    (window, None) => rows[window],
                    (window, Some(class)) => {
                        Row(from_fn(|lane| rows[window].0[lane].wrapping_add(rows[class].0[lane])))
                    }
                })
            };
            let mut patterns: Box<[_; PATTERN_IDS]> = bytemuck::zeroed_box();
            for (rows, views) in patterns.iter_mut().zip(Patterns::of(rule).views()) {
                *rows = pattern_rows(views);
            }
            SideWeights {
                patterns,
                least_factor: Row([least_factor; LANES]),
                region: Dense::new(&block[REGION_LAYER..HIDDEN_LAYER]),
                hidden: Dense::new(&block[HIDDEN_LAYER..OUTPUT_LAYER]),
                steering: Dense::new(
                    &[&block[STEERING_LAYER..LINK_ROWS], &[Row([NO_STEERING; LANES])]].concat(),
                ),
                downside: Row(from_fn(|unit| if unit == 0 { 0 } else { block[DOWNSIDE_ROW].0[unit] })),
                block: Box::new(from_fn(|row| block[row])),
            }
        });
        Prepared { rule, sides }
    }
}

/// The weights from two neighbouring inputs: to the even outputs, and to the odd ones.
type PairWeights = [Row; 2];

/// A layer from `ROWS` rows of inputs to one row of outputs.
pub(super) struct Dense<const ROWS: usize> {
    weights: [[PairWeights; LANES / 2]; ROWS],
    /// Laid out as the weights of an input pair that is always (1, 0).
    bias: PairWeights,
}

impl<const ROWS: usize> Dense<ROWS> {
    /// `rows` has one row for each input, then the biases.
    fn new(rows: &[Row]) -> Dense<ROWS> {
        let pair = |inputs: [&Row; 2]| {
            from_fn(|parity| Row(from_fn(|lane| inputs[lane % 2].0[lane / 2 * 2 + parity])))
        };
        let weights =
            from_fn(|row| from_fn(|at| pair([0, 1].map(|input| &rows[row * LANES + 2 * at + input]))));
        Dense { weights, bias: pair([&rows[ROWS * LANES], &Row::default()]) }
    }

    /// The outputs, within `0..=most`, for several inputs at once so that they share each load of weights.
    #[inline(always)]
    pub fn apply<S: Simd, const BATCH: usize>(
        &self,
        simd: S,
        inputs: &[[Row; ROWS]; BATCH],
        most: i16,
    ) -> [S::Narrow; BATCH] {
        // One parity at a time, so that AVX2 has a register for every sum.
        let (even, odd) = (self.sums(simd, inputs, 0), self.sums(simd, inputs, 1));
        let mut outputs = [simd.splat([0; 2]); BATCH];
        for (at, output) in outputs.iter_mut().enumerate() {
            *output = simd.activate(even[at], odd[at], most);
        }
        outputs
    }

    #[inline(always)]
    fn sums<S: Simd, const BATCH: usize>(
        &self,
        simd: S,
        inputs: &[[Row; ROWS]; BATCH],
        parity: usize,
    ) -> [S::Wide; BATCH] {
        let bias = simd.dot(simd.zero(), simd.splat([DENSE_SCALE, 0]), simd.load(&self.bias[parity]));
        let mut sums = [bias; BATCH];
        // The barrier keeps this a loop. Unrolled whole, it is reordered until the sums spill to memory.
        for (first, weights) in black_box(self.weights.as_flattened()).as_chunks::<4>().0.iter().enumerate() {
            for (at, weights) in weights.iter().enumerate() {
                for (sum, input) in sums.iter_mut().zip(inputs) {
                    let pairs: &[[i16; 2]] = bytemuck::cast_slice(input);
                    let pair = simd.splat(pairs[4 * first % pairs.len() + at]);
                    *sum = simd.dot(*sum, pair, simd.load(&weights[parity]));
                }
            }
        }
        sums
    }
}
