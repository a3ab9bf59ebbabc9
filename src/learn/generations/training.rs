//! Trains a generation's candidate, and measures how fast training is.

use std::panic::{self, AssertUnwindSafe};
use std::path::{Path, PathBuf};
use std::time::Instant;

use anyhow::{Context, Result};

use super::session::{Event, Session};
use super::state::{Stage, State};
use crate::learn::random_stream;
use crate::learn::train::{self, Epoch, Recipe, Start, Training};

/// Reading, validating and saving add about this much to the time of the batches.
const MARGIN: f64 = 1.15;

pub(super) struct Trained {
    pub epochs: Vec<Epoch>,
    /// Those that training did not leave out.
    pub positions: u64,
    /// `None` if a checkpoint left nothing to time.
    pub seconds_per_epoch: Option<f64>,
}

/// Trains the current generation's network. `None` if the session ended first.
pub(super) fn train_candidate(session: &Session, state: &State) -> Result<Option<Trained>> {
    let (folder, number) = (&session.folder, state.current().number);
    let mut data = state.settings.data.clone();
    for generation in state.window() {
        data.extend(folder.games(generation.number)?);
    }
    let recipe = recipe(session, state, data);
    let checkpoint = folder.checkpoint(number, fingerprint(&recipe)?);
    run(session, number, &recipe, &folder.network(number), &checkpoint)
}

/// One epoch on a small file, for its time alone.
pub(super) fn rehearse(session: &Session, state: &State, games: PathBuf) -> Result<Option<Trained>> {
    let scratch = tempfile::tempdir().context("cannot make a temporary folder")?;
    let recipe = Recipe { epochs: Some(1), ..recipe(session, state, vec![games]) };
    let [out, checkpoint] = ["network", "checkpoint"].map(|name| scratch.path().join(name));
    run(session, state.current().number, &recipe, &out, &checkpoint)
}

fn recipe(session: &Session, state: &State, data: Vec<PathBuf>) -> Recipe {
    Recipe {
        data,
        from: Some(Start::File(session.folder.network(state.best()))),
        epochs: Some(state.settings.epochs),
        rate: Some(state.settings.rate as f32),
        lookahead: Some(state.settings.lookahead as f32),
        seed: random_stream(state.settings.seed, state.current().number as u64).u64(..),
        ..Recipe::default()
    }
}

/// Names the checkpoint, so that training begins afresh if its settings or its games have changed.
fn fingerprint(recipe: &Recipe) -> Result<u32> {
    let length = |path: &PathBuf| {
        Ok(path.metadata().with_context(|| format!("cannot read {}", path.display()))?.len())
    };
    let lengths = recipe.data.iter().map(length).collect::<Result<Vec<_>>>()?;
    let Recipe { epochs, rate, lookahead, seed, .. } = recipe;
    Ok(crc32fast::hash(&serde_json::to_vec(&(lengths, epochs, rate, lookahead, seed))?))
}

fn run(
    session: &Session,
    generation: usize,
    recipe: &Recipe,
    out: &Path,
    checkpoint: &Path,
) -> Result<Option<Trained>> {
    /// Unwinds out of the trainer, whose checkpoint keeps the finished epochs.
    struct Cancelled;

    let (mut positions, mut began, mut first, mut last) = (0, Instant::now(), None, None);
    let listen = |event: train::Event| {
        if let train::Event::Loaded { training, .. } = event {
            (positions, began) = (training, Instant::now());
        } else if let train::Event::Progress(done, total) = event {
            (session.tell)(Event::Progress { generation, stage: Stage::Training, done });
            last = Some((Instant::now(), done));
            first = first.or(last);
            if done < total && session.is_overdue() {
                panic::resume_unwind(Box::new(Cancelled));
            }
        }
    };
    let training = Training::new(recipe)?;
    let epochs = match panic::catch_unwind(AssertUnwindSafe(|| training.run(&[], out, checkpoint, listen))) {
        Ok(epochs) => epochs?,
        Err(cause) if cause.is::<Cancelled>() => return Ok(None),
        Err(cause) => panic::resume_unwind(cause),
    };
    let seconds_per_epoch = first.zip(last).map(|(first, (ended, done))| {
        // The first batch also pays for setting up, so it counts only if it is the only one.
        let (began, skipped) = if first.1 < done { first } else { (began, 0) };
        MARGIN * (ended - began).as_secs_f64() * positions as f64 / (done - skipped).max(1) as f64
    });
    Ok(Some(Trained { epochs, positions, seconds_per_epoch }))
}
