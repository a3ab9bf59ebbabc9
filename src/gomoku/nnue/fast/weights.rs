//! A network's weights, rearranged for one rule and side so that the search only loads and adds.

use std::array::from_fn;
use std::hint::black_box;

use crate::gomoku::board::knights::{TALLIES, seen_by};
use crate::gomoku::board::links::LINK_KINDS;
use crate::gomoku::board::patterns::{PATTERN_IDS, Patterns};
use crate::gomoku::nnue::architecture::{Activation, Architecture};
use crate::gomoku::nnue::inputs::{Input, OFFSETS, SLANTS, Style, THREATS, class_row, window_row};
use crate::gomoku::nnue::network::Network;
use crate::gomoku::nnue::tactical::{BUCKETS, MOVE_KINDS, PAIRS, SOURCE_KINDS, pair};
use crate::gomoku::nnue::units::DENSE_SCALE;
use crate::platform::simd::{LANES, Row, Simd};
use crate::rules::{Rule, Side};

/// The steering layer's bias. [`Dense`] gives no negative outputs, so this stands for zero.
pub(super) const NO_STEERING: i16 = 8192;

/// Whether the fast path can play such a network. It takes the rows of a missing input as zero.
pub(crate) fn plays(architecture: &Architecture) -> bool {
    let Architecture { ref inputs, channels, activation, region_units, hidden_units } = *architecture;
    // A new input must be refused here until the fast path adds its rows.
    let is_added = |input: &Input| match input {
        Input::Links | Input::BucketedLinks | Input::Sources | Input::Knights | Input::LastMoves => true,
        Input::Windows | Input::Classes => true,
    };
    inputs.iter().all(is_added)
        && inputs.contains(&Input::Windows)
        && activation == Activation::Squared
        && [channels, region_units, hidden_units] == [LANES; 3]
}

/// The weights for positions with one side to move.
pub(crate) struct SideWeights {
    /// By pattern id and slant, the window's row and the classes' row added up.
    pub(super) patterns: Box<[[Row; SLANTS]; PATTERN_IDS]>,
    pub(super) buckets: Box<[Bucket; BUCKETS]>,
    /// By the board's tally.
    pub(super) knights: Box<[Row; TALLIES]>,
    pub(super) last_moves: Box<[[[Row; OFFSETS]; MOVE_KINDS]; 2]>,
    pub(super) region: Dense<1>,
    pub(super) hidden: Dense<2>,
    /// A weight for each hidden unit.
    pub(super) value: Row,
    pub(super) value_bias: i32,
    pub(super) downside: Row,
    pub(super) offsets: Box<[Row; THREATS * 2 * OFFSETS]>,
    pub(super) steering: Dense<1>,
}

/// The rows for the positions of one bucket.
#[derive(Clone, Copy, bytemuck::Zeroable)]
pub(super) struct Bucket {
    /// By kind, a link's plain row and its bucketed one added up.
    pub links: [Row; LINK_KINDS],
    pub sources: [Row; SOURCE_KINDS],
}

impl SideWeights {
    pub fn new(network: &Network, rule: Rule, side: Side) -> SideWeights {
        let whole = |name| &network.tensor(name).expect("the fast path plays this architecture").values[..];
        let own = |name| &whole(name)[Style::of(rule, side).part(whole(name).len())];
        let rows = |name| bytemuck::cast_slice::<_, Row>(own(name));
        let inputs = [
            Input::Classes,
            Input::Links,
            Input::BucketedLinks,
            Input::Sources,
            Input::Knights,
            Input::LastMoves,
        ];
        let [classes, links, bucketed_links, sources, knights, moves] = inputs.map(|input| {
            let rows = network.tensor(input.into()).map(|_| rows(input.into()));
            move |row: usize| rows.map_or(Row::default(), |rows| rows[row])
        });

        let windows = whole("windows").as_chunks::<LANES>().0;
        let mut patterns: Box<[_; PATTERN_IDS]> = bytemuck::zeroed_box();
        for (rows, views) in patterns.iter_mut().zip(Patterns::of(rule).views()) {
            *rows = from_fn(|slant| {
                let view = &views[side.index()];
                sum(
                    Row(windows[window_row(view, slant)]),
                    class_row(view, slant).map(classes).unwrap_or_default(),
                )
            });
        }
        let mut buckets: Box<[Bucket; BUCKETS]> = bytemuck::zeroed_box();
        for (at, bucket) in buckets.iter_mut().enumerate() {
            bucket.links = from_fn(|kind| sum(links(kind), bucketed_links(at * PAIRS + pair(kind))));
            bucket.sources = from_fn(|kind| sources(at * SOURCE_KINDS + kind));
        }
        let mut last_moves: Box<[[[Row; OFFSETS]; MOVE_KINDS]; 2]> = bytemuck::zeroed_box();
        for (at, row) in last_moves.as_flattened_mut().as_flattened_mut().iter_mut().enumerate() {
            *row = moves(at);
        }
        let hidden = [rows("hidden_from_regions"), rows("hidden_from_board")].concat();
        SideWeights {
            patterns,
            buckets,
            knights: Box::new(from_fn(|tally| knights(seen_by(side, tally)))),
            last_moves,
            region: Dense::new(rows("region_weights"), rows("region_bias")[0]),
            hidden: Dense::new(&hidden, rows("hidden_bias")[0]),
            value: rows("value_weights")[0],
            value_bias: own("value_bias")[0].into(),
            downside: rows("downside_weights")[0],
            offsets: rows("policy_offsets").to_vec().try_into().expect("there is a row for each offset"),
            steering: Dense::new(rows("policy_steering"), Row([NO_STEERING; LANES])),
        }
    }
}

fn sum(a: Row, b: Row) -> Row {
    Row(from_fn(|lane| a.0[lane].wrapping_add(b.0[lane])))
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
    /// `rows` has one for each input.
    fn new(rows: &[Row], bias: Row) -> Dense<ROWS> {
        let pair = |inputs: [&Row; 2]| {
            from_fn(|parity| Row(from_fn(|lane| inputs[lane % 2].0[lane / 2 * 2 + parity])))
        };
        let weights =
            from_fn(|row| from_fn(|at| pair([0, 1].map(|input| &rows[row * LANES + 2 * at + input]))));
        Dense { weights, bias: pair([&bias, &Row::default()]) }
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
