//! Fits the network to self-play games, by Adam on shuffled batches.

mod checkpoint;
mod dataset;
mod losses;
mod math;
mod model;
mod pass;
mod samples;
mod trainer;

use std::f32::consts::PI;
use std::path::{Path, PathBuf};

use anyhow::{Result, bail, ensure};
use serde_json::json;

use super::{random_stream, replace_file};
use crate::gomoku::nnue::Network;
use crate::gomoku::nnue::layout::Activation;
use checkpoint::Checkpoint;
use dataset::Dataset;
pub(crate) use losses::Epoch;
use losses::Losses;
use model::Model;
use trainer::Trainer;

/// Larger batches are faster, so they grow with the run once it has this many.
const ENOUGH_BATCHES: u64 = 8192;
const SMALLEST_BATCH: u64 = 2048;
const LARGEST_BATCH: u64 = 16_384;
/// The share of the run over which the rate rises from zero. It then falls along a cosine.
const WARM_UP: f32 = 0.02;

pub(crate) struct Training {
    pub data: Vec<PathBuf>,
    /// A network or checkpoint whose weights to start from.
    pub start: Option<PathBuf>,
    /// Whether a start with the linear activation changes to the squared one.
    pub squared: bool,
    pub epochs: u32,
    pub rate: f32,
    /// The share of each value target that comes from later in the game.
    pub lookahead: f32,
    pub seed: u64,
}

pub(crate) enum Event<'a> {
    Loaded {
        games: usize,
        /// Games that were left out, because they stand in the files more than once.
        repeats: usize,
        /// Positions.
        training: u64,
        validation: u64,
    },
    /// Positions trained on, and those of the whole run.
    Progress(u64, u64),
    Finished(&'a Epoch),
}

impl Training {
    /// Trains on the current rayon pool, and writes the network to `out`.
    /// It resumes from `checkpoint_path` if that is there.
    pub fn run(&self, out: &Path, checkpoint_path: &Path, mut tell: impl FnMut(Event)) -> Result<Vec<Epoch>> {
        let data = Dataset::index(&self.data, self.lookahead)?;
        let [training, validation] =
            [&data.training, &data.validation].map(|games| dataset::positions(games));
        ensure!(training > 0, "the games hold no positions to train on");
        tell(Event::Loaded { games: data.games(), repeats: data.repeats, training, validation });
        let (model, mut checkpoint) = self.begin(&data, checkpoint_path)?;
        checkpoint.epochs.iter().for_each(|epoch| tell(Event::Finished(epoch)));

        let mut trainer = Trainer::new(model);
        let total = training * u64::from(self.epochs);
        let batch_size = (total / ENOUGH_BATCHES).clamp(SMALLEST_BATCH, LARGEST_BATCH) as usize;
        for epoch in checkpoint.epochs.len() as u32..self.epochs {
            let (mut done, mut losses) = (training * u64::from(epoch), Losses::default());
            for samples in data.shuffled(&data.training, random_stream(self.seed, epoch.into())) {
                let samples = samples?;
                for batch in samples.list.chunks(batch_size) {
                    let share = (done + batch.len() as u64 / 2) as f32 / total as f32;
                    let rate = self.rate * (share / WARM_UP).min(1.0) * (1.0 + (PI * share).cos()) / 2.0;
                    losses += trainer.learn(&samples, batch, rate);
                    done += batch.len() as u64;
                    tell(Event::Progress(done, total));
                }
            }
            let mut held_out = Losses::default();
            for samples in data.shuffled(&data.validation, random_stream(self.seed, 0)) {
                held_out += trainer.validate(&samples?);
            }
            let summary = Epoch::new(epoch + 1, &losses, &held_out);
            tell(Event::Finished(&summary));
            checkpoint.epochs.push(summary);
            checkpoint.write(&trainer.model, checkpoint_path)?;
        }
        replace_file(out, &trainer.model.export().to_bytes())?;
        Ok(checkpoint.epochs)
    }

    /// The model to go on from, and the epochs that it has had.
    fn begin(&self, data: &Dataset, checkpoint_path: &Path) -> Result<(Model, Checkpoint)> {
        let mut model = Model::random(&mut fastrand::Rng::with_seed(self.seed));
        match &self.start {
            Some(start) if Network::is_at(start) => model.import(&Network::read(start)?),
            Some(start) => drop(Checkpoint::read(start, &mut model)?),
            None => {}
        }
        if self.squared {
            model.activation = Activation::Squared;
        }
        let settings = json!({
            "from": self.start.as_ref().map(|_| format!("{:08x}", model.export().checksum())),
            "games": format!("{} with checksum {:08x}", data.games(), data.checksum()),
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
        Ok((model, Checkpoint { settings, epochs: Vec::new() }))
    }
}

#[cfg(test)]
mod tests;
