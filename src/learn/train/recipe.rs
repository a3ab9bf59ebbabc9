//! A recipe: all that decides a training run, as its TOML file states it.

use std::collections::BTreeMap;
use std::fs::File;
use std::io::{self, Read};
use std::num::NonZeroU32;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use encoding_rs_io::DecodeReaderBytes;
use serde::Deserialize;

use super::targets::Targets;
use crate::gomoku::nnue::architecture::Architecture;
use crate::gomoku::nnue::graph::Graph;
use crate::learn::selfplay::{DEFAULT_BOARDS, DEFAULT_FULL_EVERY, FEWEST_NODES};

const VERSION: u32 = 1;
const MOST_BYTES: u64 = 1 << 20;

/// The settings that depend on where training begins.
#[derive(Clone, Copy)]
pub(super) struct Schedule {
    pub epochs: u32,
    pub rate: f32,
    pub lookahead: f32,
}

impl Schedule {
    const FROM_RANDOM: Schedule = Schedule { epochs: 6, rate: 0.01, lookahead: 0.7 };
    /// A trained network has learned from far more games than a new run has, and a higher rate wears that away.
    const GENTLE: Schedule = Schedule { epochs: 1, rate: 0.0006, lookahead: 0.8 };
}

/// The weights that training begins with.
#[derive(Clone, Debug, Deserialize)]
pub(crate) enum Start {
    #[serde(rename = "built-in")]
    BuiltIn,
    /// A network or a checkpoint.
    #[serde(untagged)]
    File(PathBuf),
}

/// Games to play before training.
#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Games {
    pub games: u64,
    pub nodes: u64,
    #[serde(default = "default_full_every")]
    pub full_every: NonZeroU32,
    #[serde(default = "default_boards")]
    pub boards: Vec<String>,
}

fn default_full_every() -> NonZeroU32 {
    NonZeroU32::new(DEFAULT_FULL_EVERY).expect("it is not zero")
}

fn default_boards() -> Vec<String> {
    DEFAULT_BOARDS.split(',').map(String::from).collect()
}

#[derive(Clone, Debug, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Recipe {
    pub version: u32,
    /// `None` begins with random weights.
    pub from: Option<Start>,
    /// Self-play files.
    pub data: Vec<PathBuf>,
    pub selfplay: Option<Games>,
    /// `None` keeps the start's.
    pub network: Option<Architecture>,
    pub epochs: Option<u32>,
    /// The highest learning rate of each tensor that `rates` does not name.
    pub rate: Option<f32>,
    pub rates: BTreeMap<String, f32>,
    /// The share of each value target that comes from later in the game.
    pub lookahead: Option<f32>,
    pub targets: Targets,
    pub seed: u64,
}

impl Default for Recipe {
    fn default() -> Recipe {
        Recipe {
            version: VERSION,
            from: None,
            data: Vec::new(),
            selfplay: None,
            network: None,
            epochs: None,
            rate: None,
            rates: BTreeMap::new(),
            lookahead: None,
            targets: Targets::default(),
            seed: 1,
        }
    }
}

impl Recipe {
    /// The paths in the file are relative to its folder.
    pub fn read(path: &Path) -> Result<Recipe> {
        let read = || {
            let text = io::read_to_string(DecodeReaderBytes::new(File::open(path)?.take(MOST_BYTES + 1)))?;
            ensure!(text.len() as u64 <= MOST_BYTES, "it is larger than a recipe may be, which is 1 MiB");
            ensure!(!text.trim().is_empty(), "it is empty");
            let mut recipe: Recipe = toml::from_str(&text)?;
            let start = recipe.from.iter_mut().filter_map(|start| match start {
                Start::BuiltIn => None,
                Start::File(file) => Some(file),
            });
            start.chain(&mut recipe.data).for_each(|file| *file = path.with_file_name(&file));
            recipe.check().map(|()| recipe)
        };
        read().with_context(|| format!("cannot use the recipe {}", path.display()))
    }

    pub(super) fn schedule(&self) -> Schedule {
        let usual = if self.from.is_some() { Schedule::GENTLE } else { Schedule::FROM_RANDOM };
        Schedule {
            epochs: self.epochs.unwrap_or(usual.epochs),
            rate: self.rate.unwrap_or(usual.rate),
            lookahead: self.lookahead.unwrap_or(usual.lookahead),
        }
    }

    pub fn check(&self) -> Result<()> {
        let (version, Schedule { epochs, rate, lookahead }) = (self.version, self.schedule());
        ensure!(
            version == VERSION,
            "it has format version {version}, and this program reads version {VERSION}"
        );
        ensure!(epochs > 0, "epochs must be 1 or more");
        let Targets { distribution, policy_weight, policy_weight_by_gain, downside_weight, exploring_weight } =
            self.targets;
        let numbers = [
            ("rate", rate, 1.0),
            ("lookahead", lookahead, 1.0),
            ("distribution", distribution, 1.0),
            ("policy_weight", policy_weight, 100.0),
            ("policy_weight_by_gain", policy_weight_by_gain, 1000.0),
            ("downside_weight", downside_weight, 100.0),
            ("exploring_weight", exploring_weight, 100.0),
        ];
        for (name, value, most) in
            self.rates.iter().map(|(name, &rate)| (&name[..], rate, 1.0)).chain(numbers)
        {
            ensure!((0.0..=most).contains(&value), "{name} is {value}, and must be from 0 to {most}");
        }
        let has_nodes = self.selfplay.as_ref().is_none_or(|games| games.nodes >= FEWEST_NODES);
        ensure!(has_nodes, "self-play needs {FEWEST_NODES} nodes a move or more");
        self.network.as_ref().map_or(Ok(()), Architecture::check)
    }

    /// The highest learning rate of each tensor.
    pub(super) fn rates(&self, graph: &Graph) -> Result<Vec<f32>> {
        let names = Vec::from_iter(graph.tensors.iter().map(|spec| spec.name));
        if let Some(name) = self.rates.keys().find(|name| !names.contains(&name.as_str())) {
            bail!("the recipe has a rate for {name}, but the network's tensors are {}", names.join(", "));
        }
        Ok(names
            .into_iter()
            .map(|name| self.rates.get(name).copied().unwrap_or(self.schedule().rate))
            .collect())
    }
}
