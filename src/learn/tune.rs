//! Tunes the search's parameters by SPSA: nudge them all at random, play the nudge against its
//! opposite, and move towards the winner.

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::{Arc, Mutex};

use anyhow::{Context, Result, ensure};
use rayon::prelude::*;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::pair::play_pair;
use super::{differences, random_stream, replace_file, small_engine};
use crate::gomoku::nnue::Network;
use crate::gomoku::search::Parameters;
use crate::rules::Setting;

const VERSION: u32 = 1;
const SAVE_EVERY: u64 = 50;

pub(crate) struct Tuning {
    pub settings: Vec<Setting>,
    pub network: Arc<Network>,
    pub nodes: u64,
    pub pairs: u64,
    /// The share of its step by which a parameter moves for a won pair. It falls to a fifth of this.
    pub rate: f64,
    pub seed: u64,
}

/// The state of a run, as its JSON file holds it.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Tuned {
    version: u32,
    /// Those of the latest run. Early files lack them.
    #[serde(default)]
    settings: Value,
    pub pairs: u64,
    pub values: BTreeMap<String, f64>,
}

impl Tuned {
    /// Parameters that the file lacks start from their present values.
    fn load(path: &Path) -> Result<Tuned> {
        let mut tuned = Tuned { version: VERSION, settings: Value::Null, pairs: 0, values: BTreeMap::new() };
        if path.exists() {
            let read = || anyhow::Ok(serde_json::from_slice(&std::fs::read(path)?)?);
            tuned = read().with_context(|| format!("cannot resume from {}", path.display()))?;
            let version = tuned.version;
            ensure!(version == VERSION, "{} has format version {version}, not {VERSION}", path.display());
        }
        for (name, _, value) in Parameters::default().entries() {
            tuned.values.entry(name.into()).or_insert((*value).into());
        }
        Ok(tuned)
    }

    fn save(&self, path: &Path) -> Result<()> {
        replace_file(path, &serde_json::to_vec_pretty(self)?)
    }

    /// The parameters, each moved by its step times its nudge.
    fn nudged(&self, nudges: impl Iterator<Item = f64>) -> Parameters {
        let mut parameters = Parameters::default();
        for ((name, step, value), nudge) in parameters.entries().into_iter().zip(nudges) {
            *value = (self.values[name] + f64::from(step) * nudge).round() as i32;
        }
        parameters
    }
}

impl Tuning {
    /// How the settings that the file at `path` was tuned with differ from these. `None` if it does not say.
    pub fn changes(&self, path: &Path) -> Result<Option<Vec<String>>> {
        let Tuned { settings, pairs, .. } = Tuned::load(path)?;
        Ok(match pairs {
            0 => Some(Vec::new()),
            _ => (!settings.is_null()).then(|| differences(&settings, &self.description())),
        })
    }

    /// Plays the pairs that the file at `path` has not had, on the current rayon pool.
    pub fn run(&self, path: &Path, progress: impl Fn(u64) + Sync) -> Result<Tuned> {
        let tuned = Tuned { settings: self.description(), ..Tuned::load(path)? };
        tuned.save(path)?;
        let (first, tuned) = (tuned.pairs, Mutex::new(tuned));
        let lock = || tuned.lock().expect("updating does not panic");
        (first..self.pairs).par_bridge().try_for_each(|pair| {
            let mut rng = random_stream(self.seed, pair);
            let signs: Vec<f64> =
                Parameters::default().entries().iter().map(|_| if rng.bool() { 1.0 } else { -1.0 }).collect();
            let mut engines = [1.0, -1.0].map(|direction| {
                let mut engine = small_engine(&self.network, self.nodes);
                engine.gomoku().parameters = lock().nudged(signs.iter().map(|sign| sign * direction));
                engine
            });
            let setting = self.settings[(pair % self.settings.len() as u64) as usize];
            let lead = f64::from(play_pair(&mut engines, setting, self.nodes, &mut rng)?) - 2.0;

            let mut tuned = lock();
            let rate = self.rate * (1.0 - 0.8 * pair as f64 / self.pairs as f64);
            for ((name, step, _), sign) in Parameters::default().entries().into_iter().zip(signs) {
                tuned
                    .values
                    .entry(name.into())
                    .and_modify(|value| *value += rate * f64::from(step) * sign * lead / 2.0);
            }
            tuned.pairs += 1;
            progress(tuned.pairs);
            if tuned.pairs.is_multiple_of(SAVE_EVERY) { tuned.save(path) } else { Ok(()) }
        })?;
        let tuned = lock().clone();
        tuned.save(path).map(|()| tuned)
    }

    /// The number of pairs is not part of it, so that a run can be extended.
    fn description(&self) -> Value {
        json!({
            "boards": self.settings.iter().map(|setting| setting.gomoku_name()).collect::<Vec<_>>(),
            "network": format!("{:08x}", self.network.checksum()),
            "nodes": self.nodes,
            "rate": self.rate.to_string(),
            "seed": self.seed,
        })
    }
}
