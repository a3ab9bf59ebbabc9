//! Runs batches through the model on several threads.

use rayon::prelude::*;

use super::losses::Losses;
use super::math::Floats;
use super::model::{MODEL_ROWS, Model};
use super::pass::Pass;
use super::samples::{Sample, Samples, scratch_board};
use crate::gomoku::board::Board;
use crate::gomoku::nnue::layout::{Activation, NETWORK_ROWS};
use crate::platform::simd::{InstructionSet, Simd, with_simd};

/// A thread's share of a batch must outweigh the cost of adding up its gradient.
const MOST_THREADS: usize = 8;

pub(super) struct Trainer {
    pub model: Model,
    /// The model, folded into the network's rows.
    weights: Vec<Floats>,
    threads: Vec<Thread>,
}

struct Thread {
    board: Board,
    pass: Pass,
    gradient: Vec<Floats>,
}

impl Trainer {
    pub fn new(model: Model) -> Trainer {
        let threads = rayon::current_num_threads().min(MOST_THREADS);
        let threads = (0..threads).map(|_| Thread::new(model.activation)).collect();
        Trainer { model, weights: vec![Floats::default(); NETWORK_ROWS], threads }
    }

    /// The losses on `batch`, which the model then learns from.
    pub fn learn(&mut self, samples: &Samples, batch: &[Sample], rate: f32) -> Losses {
        with_simd!(InstructionSet::default(), |simd| {
            let losses = self.run(simd, samples, batch, true);
            simd.enter(
                #[inline(always)]
                || self.step(batch.len(), rate),
            );
            losses
        })
    }

    pub fn validate(&mut self, samples: &Samples) -> Losses {
        with_simd!(InstructionSet::default(), |simd| self.run(simd, samples, &samples.list, false))
    }

    fn run(&mut self, simd: impl Simd, samples: &Samples, batch: &[Sample], is_learning: bool) -> Losses {
        let Trainer { model, weights, threads } = self;
        simd.enter(
            #[inline(always)]
            || model.fold(weights),
        );
        // Positions with the same rule and side to move share most of their rows.
        let mut batch: Vec<_> = batch.iter().map(|sample| (samples.mover(sample), sample)).collect();
        batch.sort_by_key(|&((rule, side), _)| (rule.bits(), side.index()));
        let shares = batch.par_chunks(batch.len().div_ceil(threads.len()).max(1));
        let run_share = |(share, Thread { board, pass, gradient }): (&[(_, &Sample)], &mut Thread)| {
            simd.enter(
                #[inline(always)]
                || {
                    let mut losses = Losses::default();
                    for group in share.chunk_by(|(a, _), (b, _)| a == b) {
                        pass.begin(group[0].0, weights);
                        for (_, sample) in group {
                            samples.show(sample, board);
                            losses += pass.forward(simd, weights, board, sample);
                            if is_learning {
                                pass.backward(weights, gradient);
                            }
                        }
                        pass.end(gradient);
                    }
                    losses
                },
            )
        };
        // Added in a fixed order, so that a run repeats exactly.
        let mut total = Losses::default();
        shares.zip(threads).map(run_share).collect::<Vec<_>>().into_iter().for_each(|losses| total += losses);
        total
    }

    #[inline(always)]
    fn step(&mut self, positions: usize, rate: f32) {
        let (first, others) = self.threads.split_first_mut().expect("a pool has a thread");
        for other in others {
            for (sum, part) in first.gradient.iter_mut().zip(&mut other.gradient) {
                sum.add(&std::mem::take(part));
            }
        }
        self.model.step(&mut first.gradient, positions, rate);
    }
}

impl Thread {
    fn new(activation: Activation) -> Thread {
        let gradient = vec![Floats::default(); MODEL_ROWS];
        Thread { board: scratch_board(), pass: Pass::new(activation), gradient }
    }
}
