//! The trainable weights, which share more than the network's own do.
//!
//! Most windows are rare, and each rule has only a part of the games. So a window's row is trained
//! as a row for each colour's outline plus a strongly decayed row of its own, and a style's block as
//! a common block plus a decayed one of its own. Export adds them up.

use std::f32::consts::LOG2_E;

use super::math::Floats;
use crate::gomoku::board::patterns::{OUTLINES, Patterns, WINDOWS};
use crate::gomoku::nnue::layout::{
    Activation, CELL_SCALE, DENSE_SCALE, LINK_ROWS, NETWORK_ROWS, OUTPUT_LAYER, POLICY_ROWS, REGION_LAYER,
    SLANTS, STYLE_ROWS, WINDOW_ROWS,
};
use crate::gomoku::nnue::{Network, Version};
use crate::platform::simd::Row;
use crate::rules::Rule;

/// By slant, colour and outline. They follow the network's own rows.
const OUTLINE_ROWS: usize = NETWORK_ROWS;
const COMMON_BLOCK: usize = OUTLINE_ROWS + SLANTS * 2 * OUTLINES;
pub(super) const MODEL_ROWS: usize = COMMON_BLOCK + STYLE_ROWS;

/// Keeps the sum of all pattern rows of a cell, and every dense sum, within its integer.
const LARGEST_WEIGHT: f32 = 4.0;
/// The pull towards zero on shared rows, and on the rows of one window or style.
const SHARED_DECAY: f32 = 1e-6;
const OWN_DECAY: f32 = 2e-5;
/// Rounds of coordinate descent in [`Model::import`]. The sum of the rows is exact after any number.
const SPLITTING_SWEEPS: usize = 50;
/// Adam's memory for the gradient, and for its square.
const MOMENTUM: (f32, f32) = (0.9, 0.995);

/// The weights with Adam's two averages: all that a checkpoint holds.
pub(super) struct Model {
    pub state: Vec<[Floats; 3]>,
    pub steps: u32,
    pub activation: Activation,
    /// For each of the network's rows, the shared rows that are added to it.
    shared: Vec<Vec<usize>>,
}

impl Model {
    pub fn random(rng: &mut fastrand::Rng) -> Model {
        let mut shared: Vec<Vec<usize>> = vec![Vec::new(); WINDOW_ROWS];
        for view in Patterns::of(Rule::Freestyle).views().iter().flatten().filter(|view| view.has_stones) {
            let [own, other] = view.outlines.map(usize::from);
            for slant in 0..SLANTS {
                let first = OUTLINE_ROWS + slant * 2 * OUTLINES;
                shared[slant * WINDOWS + usize::from(view.window)] =
                    vec![first + own, first + OUTLINES + other];
            }
        }
        shared.extend((0..NETWORK_ROWS - WINDOW_ROWS).map(|row| vec![COMMON_BLOCK + row % STYLE_ROWS]));

        let spread = |row: usize| match row.checked_sub(COMMON_BLOCK) {
            Some(..REGION_LAYER) => 0.1,
            Some(REGION_LAYER..=OUTPUT_LAYER) => 0.15,
            _ => 0.0,
        };
        let row = |row| Floats(std::array::from_fn(|_| (2.0 * rng.f32() - 1.0) * spread(row)));
        let state =
            (0..MODEL_ROWS).map(row).map(|weights| [weights, Floats::default(), Floats::default()]).collect();
        Model { state, steps: 0, activation: Activation::Squared, shared }
    }

    /// Writes the network's rows.
    #[inline(always)]
    pub fn fold(&self, weights: &mut [Floats]) {
        for ((weights, state), shared) in weights.iter_mut().zip(&self.state).zip(&self.shared) {
            *weights = state[0];
            for &row in shared {
                weights.add(&self.state[row][0]);
            }
        }
    }

    /// One step of Adam. `gradient` has [`MODEL_ROWS`], and holds the sum over `positions` for the
    /// network's rows. It is left at zero.
    #[inline(always)]
    pub fn step(&mut self, gradient: &mut [Floats], positions: usize, rate: f32) {
        for (row, shared) in self.shared.iter().enumerate() {
            let own = gradient[row];
            for &row in shared {
                gradient[row].add(&own);
            }
        }
        self.steps += 1;
        let (first, second) = MOMENTUM;
        let rate =
            rate * (1.0 - second.powi(self.steps as i32)).sqrt() / (1.0 - first.powi(self.steps as i32));
        let each = 1.0 / positions as f32;
        for (row, ([weights, mean, square], sum)) in self.state.iter_mut().zip(gradient).enumerate() {
            let has_no_stones = self.shared.get(row).is_some_and(Vec::is_empty);
            let decay = if row >= NETWORK_ROWS || has_no_stones { SHARED_DECAY } else { OWN_DECAY };
            let most = if has_no_stones { 0.0 } else { LARGEST_WEIGHT };
            // The tiny term keeps unused rows clear of subnormal numbers, which are slow.
            let slope = std::mem::take(sum).zip(weights, |sum, weight| sum * each + decay * weight + 1e-15);
            *mean = mean.zip(&slope, |mean, slope| first * mean + (1.0 - first) * slope);
            *square =
                square.zip(&slope, |square, slope| second * square + (1.0 - second) * slope * slope + 1e-30);
            let change = mean.zip(square, |mean, square| rate * mean / (square.sqrt() + 1e-6));
            *weights = weights.zip(&change, |weight, change| (weight - change).clamp(-LARGEST_WEIGHT, most));
        }
    }

    pub fn export(&self) -> Network {
        let mut weights = vec![Floats::default(); NETWORK_ROWS];
        self.fold(&mut weights);
        let quantise = |(row, weights): (usize, &Floats)| {
            Row(weights.0.map(|weight| (weight * scale(row)).round() as i16))
        };
        Network::new(weights.iter().enumerate().map(quantise).collect(), self.activation)
    }

    /// Takes the weights of `network`, and splits them between shared and own rows as the decay
    /// would. Otherwise training would first wear down what the network knows.
    pub fn import(&mut self, network: &Network) {
        self.state.fill(Default::default());
        self.activation = network.activation();
        let mut sharers = vec![Vec::new(); MODEL_ROWS];
        for (row, weights) in network.rows().iter().enumerate() {
            self.state[row][0] = Floats(weights.0.map(|weight| f32::from(weight) / scale(row)));
            self.shared[row].iter().for_each(|&shared| sharers[shared].push(row));
        }
        for _ in 0..SPLITTING_SWEEPS {
            for (shared, rows) in sharers.iter().enumerate().skip(OUTLINE_ROWS) {
                let mut pull = Floats::default();
                pull.add_scaled(&self.state[shared][0], -SHARED_DECAY);
                rows.iter().for_each(|&row| pull.add_scaled(&self.state[row][0], OWN_DECAY));
                let stiffness = SHARED_DECAY + OWN_DECAY * rows.len() as f32;
                self.state[shared][0].add_scaled(&pull, 1.0 / stiffness);
                rows.iter().for_each(|&row| self.state[row][0].add_scaled(&pull, -1.0 / stiffness));
            }
        }
    }
}

/// Where a checkpoint of `version` has its outline rows and its common block, and where it ends.
fn parts(version: Version) -> [usize; 3] {
    // In version 1, an unused row follows the network's.
    let outlines = version.network_rows() + usize::from(version == Version::One);
    let common = outlines + version.slants() * 2 * OUTLINES;
    [outlines, common, common + version.style_rows()]
}

/// How many rows a checkpoint of `version` has.
pub(super) fn rows_of(version: Version) -> usize {
    parts(version)[2]
}

/// The state of a model of `version`, in today's rows.
pub(super) fn widen(version: Version, state: &[[Floats; 3]]) -> Vec<[Floats; 3]> {
    let [outlines, common, _] = parts(version);
    let source = |row: usize| match row {
        ..OUTLINE_ROWS => version.source(row),
        OUTLINE_ROWS..COMMON_BLOCK => Some(outlines + (row - OUTLINE_ROWS) % (common - outlines)),
        _ => version.source_in_block(row - COMMON_BLOCK).map(|row| common + row),
    };
    (0..MODEL_ROWS).map(|row| source(row).map(|row| state[row]).unwrap_or_default()).collect()
}

/// The integer that stands for 1 in a row of the network.
fn scale(row: usize) -> f32 {
    match row.checked_sub(WINDOW_ROWS).map(|row| row % STYLE_ROWS) {
        None | Some(..REGION_LAYER | LINK_ROWS..) => f32::from(CELL_SCALE),
        Some(REGION_LAYER..POLICY_ROWS) => f32::from(DENSE_SCALE),
        // The search counts policy in bits.
        Some(_) => f32::from(CELL_SCALE) * LOG2_E,
    }
}
