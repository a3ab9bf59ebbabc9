//! Fits the network to self-play games, by Adam on shuffled batches.

mod checkpoint;
mod math;
mod model;
mod pass;
mod samples;

use std::f32::consts::PI;
use std::path::{Path, PathBuf};

use anyhow::{Result, bail, ensure};
use rayon::prelude::*;
use serde::{Deserialize, Serialize};
use serde_json::json;

use super::{random_stream, replace_file};
use crate::gomoku::nnue::Network;
use crate::platform::simd::{InstructionSet, Simd, with_simd};
use checkpoint::Checkpoint;
use math::Floats;
use model::{MODEL_ROWS, Model};
use pass::{Losses, Pass, ZERO_ROW};
use samples::{Sample, Samples};

const BATCH: usize = 1024;
/// A thread's share of a batch must outweigh the cost of adding up its gradient.
const MOST_THREADS: usize = 8;
/// The share of the run over which the rate rises from zero. It then falls along a cosine.
const WARM_UP: f32 = 0.02;

pub(crate) struct Training {
    pub data: Vec<PathBuf>,
    /// A network or checkpoint whose weights to start from.
    pub start: Option<PathBuf>,
    pub epochs: u32,
    pub rate: f32,
    /// The share of each value target that comes from later in the game.
    pub lookahead: f32,
    pub seed: u64,
}

/// Mean losses after one pass over the data, in nats.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct Epoch {
    pub epoch: u32,
    pub training_value: f64,
    pub training_policy: f64,
    pub validation_value: f64,
    pub validation_policy: f64,
    /// The share of validation positions in which the policy's favourite is the search's move.
    pub validation_accuracy: f64,
}

pub(crate) enum Event<'a> {
    Loaded {
        games: usize,
        training: usize,
        validation: usize,
    },
    /// Positions trained on, and those of the whole run.
    Progress(u64, u64),
    Finished(&'a Epoch),
}

impl Training {
    /// Trains on the current rayon pool, and writes the network to `out`.
    /// It resumes from `checkpoint_path` if that is there.
    pub fn run(&self, out: &Path, checkpoint_path: &Path, mut tell: impl FnMut(Event)) -> Result<Vec<Epoch>> {
        let samples = Samples::load(&self.data, self.lookahead)?;
        let (training, validation) = (samples.training.len(), samples.validation.len());
        ensure!(training > 0, "the games hold no positions to train on");
        tell(Event::Loaded { games: samples.games(), training, validation });
        let (model, mut checkpoint) = self.begin(&samples, checkpoint_path)?;
        checkpoint.epochs.iter().for_each(|epoch| tell(Event::Finished(epoch)));

        let mut trainer = Trainer::new(model, &samples);
        let total = training as u64 * u64::from(self.epochs);
        for epoch in checkpoint.epochs.len() as u32..self.epochs {
            let (mut order, mut losses) = (samples.training.clone(), Losses::default());
            random_stream(self.seed, epoch.into()).shuffle(&mut order);
            for (batch, done) in
                order.chunks(BATCH).zip((training as u64 * u64::from(epoch)..).step_by(BATCH))
            {
                let share = (done + batch.len() as u64 / 2) as f32 / total as f32;
                let rate = self.rate * (share / WARM_UP).min(1.0) * (1.0 + (PI * share).cos()) / 2.0;
                losses += trainer.run(batch, Some(rate));
                tell(Event::Progress(done + batch.len() as u64, total));
            }
            let summary = Epoch::new(epoch + 1, &losses, &trainer.run(&samples.validation, None));
            tell(Event::Finished(&summary));
            checkpoint.epochs.push(summary);
            checkpoint.steps = trainer.model.steps;
            checkpoint.write(&trainer.model, checkpoint_path)?;
        }
        replace_file(out, &trainer.model.export().to_bytes())?;
        Ok(checkpoint.epochs)
    }

    /// The model to go on from, and the epochs that it has had.
    fn begin(&self, samples: &Samples, checkpoint_path: &Path) -> Result<(Model, Checkpoint)> {
        let mut model = Model::random(&mut fastrand::Rng::with_seed(self.seed));
        match &self.start {
            Some(start) if Network::is_at(start) => model.import(&Network::read(start)?),
            Some(start) => drop(Checkpoint::read(start, &mut model)?),
            None => {}
        }
        let settings = json!({
            "from": self.start.as_ref().map(|_| format!("{:08x}", model.export().checksum())),
            "games": format!("{} with checksum {:08x}", samples.games(), samples.checksum),
            "epochs": self.epochs,
            "rate": self.rate.to_string(),
            "lookahead": self.lookahead.to_string(),
            "seed": self.seed,
        });
        if checkpoint_path.exists() {
            let checkpoint = Checkpoint::read(checkpoint_path, &mut model)?;
            let mut wanted = settings.as_object().into_iter().flatten();
            if let Some((key, value)) = wanted.find(|&(key, value)| checkpoint.settings[key] != *value) {
                let (name, held) = (checkpoint_path.display(), &checkpoint.settings[key]);
                bail!("{name} was trained with {key} {held}, not {value}; give another --out");
            }
            return Ok((model, checkpoint));
        }
        Ok((model, Checkpoint { settings, epochs: Vec::new(), steps: 0 }))
    }
}

impl Epoch {
    fn new(epoch: u32, training: &Losses, validation: &Losses) -> Epoch {
        Epoch {
            epoch,
            training_value: training.value / training.positions.max(1.0),
            training_policy: training.policy / training.policy_positions.max(1.0),
            validation_value: validation.value / validation.positions.max(1.0),
            validation_policy: validation.policy / validation.policy_positions.max(1.0),
            validation_accuracy: validation.best_moves_found / validation.policy_positions.max(1.0),
        }
    }
}

struct Trainer<'a> {
    model: Model,
    samples: &'a Samples,
    /// The model, folded into the network's rows.
    weights: Vec<Floats>,
    /// Each thread's scratch space and gradient.
    threads: Vec<(Pass, Vec<Floats>)>,
}

impl<'a> Trainer<'a> {
    fn new(model: Model, samples: &'a Samples) -> Trainer<'a> {
        let thread = |_| (Pass::new(samples.new_board()), vec![Floats::default(); MODEL_ROWS]);
        let threads = (0..rayon::current_num_threads().min(MOST_THREADS)).map(thread).collect();
        Trainer { model, samples, weights: vec![Floats::default(); ZERO_ROW + 1], threads }
    }

    /// The losses on `batch`. With a `rate`, the model then learns from it.
    fn run(&mut self, batch: &[Sample], rate: Option<f32>) -> Losses {
        with_simd!(InstructionSet::default(), |simd| self.run_with(simd, batch, rate))
    }

    fn run_with(&mut self, simd: impl Simd, batch: &[Sample], rate: Option<f32>) -> Losses {
        let Trainer { model, samples, weights, threads } = self;
        simd.enter(
            #[inline(always)]
            || model.fold(weights),
        );
        let shares = batch.par_chunks(batch.len().div_ceil(threads.len()).max(1));
        let learn_share = |(share, (pass, gradient)): (&[Sample], &mut (Pass, Vec<Floats>))| {
            simd.enter(
                #[inline(always)]
                || {
                    let mut total = Losses::default();
                    for sample in share {
                        samples.show(sample, &mut pass.board);
                        let losses = pass.forward(simd, weights, sample);
                        if rate.is_some() {
                            pass.backward(weights, sample, gradient);
                        }
                        total += losses;
                    }
                    total
                },
            )
        };
        let mut total = Losses::default();
        shares
            .zip(&mut *threads)
            .map(learn_share)
            .collect::<Vec<_>>()
            .into_iter()
            .for_each(|losses| total += losses);
        if let (Some(rate), [(_, gradient), others @ ..]) = (rate, &mut threads[..]) {
            simd.enter(
                #[inline(always)]
                || {
                    for (_, other) in others {
                        for (sum, part) in gradient.iter_mut().zip(other) {
                            sum.add(&std::mem::take(part));
                        }
                    }
                    model.step(gradient, batch.len(), rate);
                },
            );
        }
        total
    }
}

#[cfg(test)]
mod tests;
