//! One training run, from its recipe to its network.

use std::f32::consts::PI;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Result, bail, ensure};
use serde_json::json;

use super::checkpoint::Checkpoint;
use super::dataset::{self, Dataset};
use super::losses::{Epoch, Losses};
use super::model::Model;
use super::recipe::{Recipe, Schedule, Start};
use super::targets::Targets;
use super::trainer::Trainer;
use crate::gomoku::nnue::Network;
use crate::learn::selfplay::{Effort, SelfPlay};
use crate::learn::{differences, random_stream, replace_file};
use crate::rules::Setting;

/// Larger batches are faster, so they grow with the run once it has this many.
const ENOUGH_BATCHES: u64 = 8192;
const SMALLEST_BATCH: u64 = 2048;
const LARGEST_BATCH: u64 = 16_384;
/// The share of the run over which the rate rises from zero. It then falls along a cosine.
const WARM_UP: f32 = 0.02;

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

/// A recipe that has proved sound, with its first weights.
pub(crate) struct Training<'a> {
    recipe: &'a Recipe,
    start: Option<Arc<Network>>,
    model: Model,
    rates: Vec<f32>,
}

impl Training<'_> {
    pub fn new(recipe: &Recipe) -> Result<Training<'_>> {
        recipe.check()?;
        let (start, held) = match &recipe.from {
            None => (None, None),
            Some(Start::BuiltIn) => (Some(Network::embedded()), None),
            Some(Start::File(path)) if Network::is_at(path) => (Some(Arc::new(Network::read(path)?)), None),
            Some(Start::File(path)) => {
                let (_, model) = Checkpoint::read(path)?;
                (Some(Arc::new(model.export())), Some(model))
            }
        };
        let architecture = recipe.network.as_ref().or(start.as_deref().map(Network::architecture));
        let architecture = architecture.cloned().unwrap_or_default();
        let model = held.filter(|model| model.architecture == architecture).unwrap_or_else(|| {
            let mut model = Model::random(architecture, &mut fastrand::Rng::with_seed(recipe.seed));
            start.iter().for_each(|network| model.import(network));
            model
        });
        Ok(Training { recipe, start, rates: recipe.rates(&model.graph)?, model })
    }

    /// The games that the recipe asks for. Its start plays them, or else the built-in network.
    pub fn selfplay(&self) -> Result<Option<SelfPlay>> {
        let Some(games) = &self.recipe.selfplay else { return Ok(None) };
        ensure!(!games.boards.is_empty(), "self-play needs a board");
        Ok(Some(SelfPlay {
            settings: games.boards.iter().map(|board| Setting::parse_gomoku(board)).collect::<Result<_>>()?,
            network: self.start.clone().unwrap_or_else(Network::embedded),
            parameters: Vec::new(),
            effort: Effort { nodes: games.nodes, full_every: games.full_every.get() },
            seed: self.recipe.seed,
            games: games.games,
            shard: "1/1".parse()?,
        }))
    }

    /// Trains on the recipe's data and on `more`, on the current rayon pool, and writes the network to `out`.
    /// It resumes from `checkpoint_path` if that is there.
    pub fn run(
        mut self,
        more: &[PathBuf],
        out: &Path,
        checkpoint_path: &Path,
        mut tell: impl FnMut(Event),
    ) -> Result<Vec<Epoch>> {
        let (Schedule { epochs, lookahead, .. }, seed) = (self.recipe.schedule(), self.recipe.seed);
        let data = Dataset::index(&[&self.recipe.data, more].concat(), lookahead)?;
        let [training, validation] =
            [&data.training, &data.validation].map(|games| dataset::positions(games));
        ensure!(training > 0, "the games hold no positions to train on");
        tell(Event::Loaded { games: data.games(), repeats: data.repeats, training, validation });
        let mut checkpoint = self.resume(&data, checkpoint_path)?;
        checkpoint.epochs.iter().for_each(|epoch| tell(Event::Finished(epoch)));

        let mut trainer = Trainer::new(self.model, self.recipe.targets);
        let total = training * u64::from(epochs);
        let batch_size = (total / ENOUGH_BATCHES).clamp(SMALLEST_BATCH, LARGEST_BATCH) as usize;
        for epoch in checkpoint.epochs.len() as u32..epochs {
            let (mut done, mut losses) = (training * u64::from(epoch), Losses::default());
            for samples in data.shuffled(&data.training, random_stream(seed, epoch.into())) {
                let samples = samples?;
                for batch in samples.list.chunks(batch_size) {
                    let share = (done + batch.len() as u64 / 2) as f32 / total as f32;
                    let factor = (share / WARM_UP).min(1.0) * (1.0 + (PI * share).cos()) / 2.0;
                    let rates = Vec::from_iter(self.rates.iter().map(|rate| rate * factor));
                    losses += trainer.learn(&samples, batch, &rates);
                    done += batch.len() as u64;
                    tell(Event::Progress(done, total));
                }
            }
            let mut held_out = Losses::default();
            for samples in data.shuffled(&data.validation, random_stream(seed, 0)) {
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

    /// Takes up the model of the checkpoint at `path`, if there is one, and gives the epochs that it has had.
    fn resume(&mut self, data: &Dataset, path: &Path) -> Result<Checkpoint> {
        let Recipe { rates, targets, seed, .. } = self.recipe;
        let Schedule { epochs, rate, lookahead } = self.recipe.schedule();
        // Checkpoints before version 4 lack the rates and the targets, which reads as null.
        let settings = json!({
            "from": self.start.as_ref().map(|network| format!("{:08x}", network.checksum())),
            "games": format!("{} with checksum {:08x}", data.games(), data.checksum()),
            "epochs": epochs,
            "rate": rate.to_string(),
            "rates": (!rates.is_empty()).then(|| json!(rates).to_string()),
            "lookahead": lookahead.to_string(),
            "targets": (*targets != Targets::default()).then(|| json!(targets).to_string()),
            "seed": seed,
        });
        if !path.exists() {
            return Ok(Checkpoint { settings, epochs: Vec::new() });
        }
        let (checkpoint, model) = Checkpoint::read(path)?;
        let mut changes = differences(&json!(model.architecture), &json!(self.model.architecture));
        changes.extend(differences(&checkpoint.settings, &settings));
        if !changes.is_empty() {
            bail!("{} was trained with {}; give another --out", path.display(), changes.join(", and "));
        }
        self.model = model;
        Ok(checkpoint)
    }
}
