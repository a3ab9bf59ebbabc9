//! Runs batches through the model on several threads.

use rayon::prelude::*;

use super::losses::Losses;
use super::model::Model;
use super::samples::{Sample, Samples, scratch_board};
use super::targets::Targets;
use crate::gomoku::board::Board;
use crate::gomoku::board::square::Square;
use crate::gomoku::nnue::graph::Pass;
use crate::gomoku::nnue::layers::rows::add;
use crate::gomoku::nnue::tensor::Tensor;
use crate::platform::simd::portable::Portable;
use crate::platform::simd::{InstructionSet, Simd, with_simd};

/// A thread's share of a batch must outweigh the cost of adding up its gradient.
const MOST_THREADS: usize = 8;

pub(super) struct Trainer {
    pub model: Model,
    targets: Targets,
    /// The model, folded into the network's tensors.
    weights: Vec<Tensor<f32>>,
    threads: Vec<Thread>,
}

struct Thread {
    board: Board,
    pass: Pass,
    gradient: Vec<Tensor<f32>>,
}

impl Trainer {
    pub fn new(model: Model, targets: Targets) -> Trainer {
        let thread =
            |_| Thread { board: scratch_board(), pass: Pass::default(), gradient: model.graph.zeros() };
        let threads = (0..rayon::current_num_threads().min(MOST_THREADS)).map(thread).collect();
        Trainer { weights: model.folded(), model, targets, threads }
    }

    /// The losses on `batch`, which the model then learns from, at a rate for each tensor.
    pub fn learn(&mut self, samples: &Samples, batch: &[Sample], rates: &[f32]) -> Losses {
        let losses = self.run(samples, batch, true);
        with_simd!(InstructionSet::default(), |simd| simd.enter(
            #[inline(always)]
            || self.step(batch.len(), rates)
        ));
        losses
    }

    pub fn validate(&mut self, samples: &Samples) -> Losses {
        self.run(samples, &samples.list, false)
    }

    fn run(&mut self, samples: &Samples, batch: &[Sample], is_learning: bool) -> Losses {
        let Trainer { model, targets, weights, threads } = self;
        // Positions with the same rule and side to move share most of their rows.
        let mut batch = Vec::from_iter(batch);
        batch.sort_by_cached_key(|sample| samples.style(sample) as u8);
        let shares = batch.par_chunks(batch.len().div_ceil(threads.len()).max(1));
        let run_share = |(share, Thread { board, pass, gradient }): (&[&Sample], &mut Thread)| {
            let (mut total, mut moves, mut at_policy) = (Losses::default(), Vec::new(), Vec::new());
            for sample in share {
                samples.show(sample, board);
                list_moves(sample, board, &mut moves);
                let said = model.graph.forward(pass, weights, board, sample.threat, &moves);
                let mut extras: [Vec<f32>; 3] = Default::default();
                if model.architecture.extras {
                    for side in 0..2 {
                        let future = samples.future(sample).iter().skip(side).step_by(2).take(4);
                        let slope = |(square, &logit)| {
                            targets.future_weight
                                * (super::samples::sigmoid(logit - 3.0)
                                    - f32::from(future.clone().any(|played| played == square)))
                        };
                        extras[side].extend(moves.iter().zip(said.extras[side]).map(slope));
                    }
                    let weights = [targets.draw_weight, targets.proof_weight, targets.proof_weight];
                    extras[2].extend((0..3).map(|at| {
                        weights[at]
                            * (super::samples::sigmoid(said.extras[2][at] - 2.0)
                                - f32::from(sample.ending[at]))
                    }));
                }
                let (losses, mut at) = targets.loss(sample, &moves, said, &mut at_policy);
                at.extras = extras.each_ref().map(|slopes| &slopes[..]);
                total += losses;
                if is_learning {
                    model.graph.backward(pass, weights, at, gradient);
                }
            }
            total
        };
        // Added in a fixed order, so that a run repeats exactly.
        let mut total = Losses::default();
        shares.zip(threads).map(run_share).collect::<Vec<_>>().into_iter().for_each(|losses| total += losses);
        total
    }

    #[inline(always)]
    fn step(&mut self, positions: usize, rates: &[f32]) {
        let (first, others) = self.threads.split_first_mut().expect("a pool has a thread");
        for other in others {
            for (sum, part) in first.gradient.iter_mut().zip(&mut other.gradient) {
                add(&mut sum.values, &part.values);
                part.values.fill(0.0);
            }
        }
        self.model.step(&mut first.gradient, positions, rates);
        self.model.fold(&mut self.weights);
    }
}

/// The moves that the search would rank, or none if the position has no move to learn.
fn list_moves(sample: &Sample, board: &mut Board, moves: &mut Vec<Square>) {
    moves.clear();
    if sample.best.is_some() {
        let mut squares = board.candidates();
        if let Some(replies) = board.replies(Portable, sample.threat) {
            squares &= &replies;
        }
        moves.extend(squares.iter());
    }
}
