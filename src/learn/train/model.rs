//! The trainable weights, which share more than the network's own do.
//!
//! Most windows are rare, and each rule has only a part of the games. So a window's row is trained as a row
//! for each colour's outline plus a strongly decayed row of its own, and a style's row as one that all styles
//! share plus a decayed one of its own. Folding adds them up.

use crate::gomoku::board::patterns::{OUTLINES, Patterns};
use crate::gomoku::nnue::Network;
use crate::gomoku::nnue::architecture::Architecture;
use crate::gomoku::nnue::graph::{Graph, TensorSpec};
use crate::gomoku::nnue::inputs::{SLANTS, Style, window_row};
use crate::gomoku::nnue::layers::rows::{add, add_scaled, row, row_mut};
use crate::gomoku::nnue::tensor::Tensor;
use crate::rules::Rule;

/// Keeps the sum of all pattern rows of a cell, and every dense sum, within its integer.
const LARGEST_WEIGHT: f32 = 4.0;
/// The pull towards zero on shared rows, and on the rows of one window or style.
const SHARED_DECAY: f32 = 1e-6;
const OWN_DECAY: f32 = 2e-5;
/// Rounds of coordinate descent in [`Model::import`]. The sum of the rows is exact after any number.
const SPLITTING_SWEEPS: usize = 50;
/// Adam's memory for the gradient, and for its square.
const MOMENTUM: (f32, f32) = (0.9, 0.995);

/// For each of the network's tensors, its own and then its shared rows: weights, and Adam's two averages.
const PARTS: [&str; 6] = ["", ".mean", ".square", ".shared", ".shared.mean", ".shared.square"];

pub(super) struct Model {
    pub architecture: Architecture,
    pub graph: Graph,
    /// The [`PARTS`] of each tensor: all that a checkpoint holds.
    pub state: Vec<Tensor<f32>>,
    pub steps: u32,
    pub decay: f32,
    /// By tensor and row, the shared rows that are added to it. Only a window with no stones has none.
    sharing: Vec<Vec<Vec<usize>>>,
}

impl Model {
    pub fn zeros(architecture: Architecture) -> Model {
        let (graph, mut state, mut sharing) = (architecture.graph(), Vec::new(), Vec::new());
        for spec in &graph.tensors {
            let (shared_shape, rows) = share(spec);
            for (at, part) in PARTS.iter().enumerate() {
                let shape = if at < 3 { &spec.shape } else { &shared_shape };
                state.push(Tensor::zeros(&format!("{}{part}", spec.name), shape));
            }
            sharing.push(rows);
        }
        Model { architecture, graph, state, steps: 0, decay: 1.0, sharing }
    }

    /// One that says what `network` does, for measuring. To train on from a network, [`Model::import`] it.
    pub fn of(network: &Network) -> Model {
        let mut model = Model::zeros(network.architecture().clone());
        for ([own, ..], weights) in model.state.as_chunks_mut::<6>().0.iter_mut().zip(network.to_floats()) {
            *own = weights;
        }
        model
    }

    pub fn random(architecture: Architecture, rng: &mut fastrand::Rng) -> Model {
        let mut model = Model::zeros(architecture);
        for ([_, _, _, shared, _, _], spec) in
            model.state.as_chunks_mut().0.iter_mut().zip(&model.graph.tensors)
        {
            shared.values.fill_with(|| (2.0 * rng.f32() - 1.0) * spec.weights.spread);
        }
        model
    }

    /// Writes the network's tensors.
    #[inline(always)]
    pub fn fold(&self, weights: &mut [Tensor<f32>]) {
        let parts = self.state.as_chunks().0.iter().zip(&self.sharing);
        for (weights, ([own, _, _, shared, _, _], sharing)) in weights.iter_mut().zip(parts) {
            weights.values.copy_from_slice(&own.values);
            for (weights, rows) in weights.values.chunks_exact_mut(own.width()).zip(sharing) {
                for &index in rows {
                    add(weights, row(&shared.values, index, own.width()));
                }
            }
        }
    }

    pub fn folded(&self) -> Vec<Tensor<f32>> {
        let mut weights = self.graph.zeros();
        self.fold(&mut weights);
        weights
    }

    /// One step of Adam, at a rate for each tensor. `gradient` is the sum over `positions`, and is left at zero.
    #[inline(always)]
    pub fn step(&mut self, gradient: &mut [Tensor<f32>], positions: usize, rates: &[f32]) {
        self.steps += 1;
        let (first, second) = MOMENTUM;
        let unbias = (1.0 - second.powi(self.steps as i32)).sqrt() / (1.0 - first.powi(self.steps as i32));
        let parts = self.state.as_chunks_mut::<6>().0.iter_mut().zip(&self.sharing);
        for ((parts, sharing), (gradient, rate)) in parts.zip(gradient.iter_mut().zip(rates)) {
            let adam = Adam { rate: rate * unbias, share: 1.0 / positions as f32 };
            let ([own @ .., _, _, _], width) = (&mut *parts, gradient.width());
            for (index, (sums, rows)) in gradient.values.chunks_exact(width).zip(sharing).enumerate() {
                let (decay, most) = if rows.is_empty() {
                    (SHARED_DECAY, 0.0)
                } else {
                    (OWN_DECAY * self.decay, LARGEST_WEIGHT)
                };
                adam.step(
                    own.each_mut().map(|part| row_mut(&mut part.values, index, width)),
                    sums,
                    decay,
                    most,
                );
            }
            let [_, _, _, shared @ ..] = parts;
            let mut at_shared = vec![0.0; shared[0].values.len()];
            for (sums, rows) in gradient.values.chunks_exact(width).zip(sharing) {
                for &index in rows {
                    add(row_mut(&mut at_shared, index, width), sums);
                }
            }
            adam.step(
                shared.each_mut().map(|part| &mut part.values[..]),
                &at_shared,
                SHARED_DECAY * self.decay,
                LARGEST_WEIGHT,
            );
            gradient.values.fill(0.0);
        }
    }

    pub fn export(&self) -> Network {
        Network::from_floats(self.architecture.clone(), &self.folded())
    }

    /// Takes the weights that `network` has of each tensor, and splits them between shared and own rows as the
    /// decay would. Otherwise training would first wear down what the network knows.
    pub fn import(&mut self, network: &Network) {
        let (old, folded) = (network.to_floats(), self.folded());
        let parts = self.state.as_chunks_mut().0.iter_mut().zip(&self.sharing);
        for (([own, _, _, shared, _, _], sharing), mut weights) in parts.zip(folded) {
            let Some(old) = old.iter().find(|old| old.name == weights.name) else { continue };
            weights.inherit(old);
            let width = weights.width();
            *own = weights;
            shared.values.fill(0.0);
            let mut sharers = vec![Vec::new(); shared.values.len() / width];
            for (index, rows) in sharing.iter().enumerate() {
                rows.iter().for_each(|&shared| sharers[shared].push(index));
            }
            for _ in 0..SPLITTING_SWEEPS {
                for (shared, rows) in shared.values.chunks_exact_mut(width).zip(&sharers) {
                    let mut pull = Vec::from_iter(shared.iter().map(|weight| -SHARED_DECAY * weight));
                    rows.iter()
                        .for_each(|&index| add_scaled(&mut pull, row(&own.values, index, width), OWN_DECAY));
                    let give = 1.0 / (SHARED_DECAY + OWN_DECAY * rows.len() as f32);
                    add_scaled(shared, &pull, give);
                    rows.iter()
                        .for_each(|&index| add_scaled(row_mut(&mut own.values, index, width), &pull, -give));
                }
            }
        }
    }
}

/// The shape of a tensor's shared rows, and those that each of its own rows adds.
fn share(spec: &TensorSpec) -> (Vec<usize>, Vec<Vec<usize>>) {
    let (&width, axes) = spec.shape.split_last().expect("a tensor has an axis");
    let rows: usize = axes.iter().product();
    let finer = std::env::var_os("PENTAD_FINER_SHARING").is_some();
    if finer && spec.is_by_style && rows == Style::COUNT * 420 {
        let parts = |kind: usize| {
            vec![kind, 420 + kind / 210 * 14 + kind % 14, 448 + kind / 14, 478 + kind / 210 * 70 + kind % 70]
        };
        return (vec![618, width], (0..rows).map(|row| parts(row % 420)).collect());
    }
    if spec.is_by_style {
        return (spec.shape[1..].into(), (0..rows).map(|row| vec![row % (rows / Style::COUNT)]).collect());
    }
    assert_eq!(spec.name, "windows", "only the windows are the same for all styles");
    let mut sharing = vec![Vec::new(); rows];
    for view in Patterns::of(Rule::Freestyle).views().iter().flatten().filter(|view| view.has_stones) {
        let [own, other] = view.outlines.map(usize::from);
        for slant in 0..SLANTS {
            let first = slant * 2 * OUTLINES;
            sharing[window_row(view, slant)] = vec![first + own, first + OUTLINES + other];
            if finer {
                let window = usize::from(view.window);
                let long = ((8 * window + 1).isqrt() - 1) / 2;
                let short = window - long * (long + 1) / 2;
                sharing[window_row(view, slant)]
                    .extend([long, short].map(|half| 4 * OUTLINES + slant * 121 + half));
            }
        }
    }
    (vec![SLANTS, 2 + usize::from(finer), OUTLINES, width], sharing)
}

#[derive(Clone, Copy)]
struct Adam {
    rate: f32,
    /// What one position counts for.
    share: f32,
}

impl Adam {
    #[inline(always)]
    fn step(&self, [weights, means, squares]: [&mut [f32]; 3], sums: &[f32], decay: f32, most: f32) {
        let ((first, second), Adam { rate, share }) = (MOMENTUM, *self);
        for (((weight, mean), square), sum) in weights.iter_mut().zip(means).zip(squares).zip(sums) {
            // The tiny terms keep unused rows clear of subnormal numbers, which are slow.
            let slope = sum * share + decay * *weight + 1e-15;
            *mean = first * *mean + (1.0 - first) * slope;
            *square = second * *square + (1.0 - second) * slope * slope + 1e-30;
            *weight = (*weight - rate * *mean / (square.sqrt() + 1e-6)).max(-LARGEST_WEIGHT).min(most);
        }
    }
}
