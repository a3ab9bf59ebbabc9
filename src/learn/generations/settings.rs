//! The choices of a run. Its folder remembers them.

use std::collections::BTreeMap;
use std::path::PathBuf;

use anyhow::{Result, ensure};
use serde::{Deserialize, Serialize};

use crate::engine::parameters::Assignment;
use crate::learn::selfplay::{DEFAULT_BOARDS, DEFAULT_NODES, FEWEST_NODES};
use crate::rules::Setting;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Settings {
    /// `RULE:SIZE`, with commas between.
    pub boards: String,
    pub nodes: u64,
    /// In each generation. Zero leaves the number to the plan.
    pub games: u64,
    /// Games files from elsewhere, which every candidate learns from.
    pub data: Vec<PathBuf>,
    /// Older generations join the training until it has this many of the run's own positions.
    pub window: u64,
    pub epochs: u32,
    pub rate: f64,
    pub lookahead: f64,
    pub test_nodes: u64,
    /// The most that one test plays.
    pub test_games: u64,
    pub seed: u64,
    /// Those of the search that differ from their defaults, in self-play and in tests.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub parameters: BTreeMap<String, i32>,
}

impl Default for Settings {
    fn default() -> Settings {
        Settings {
            boards: DEFAULT_BOARDS.into(),
            nodes: DEFAULT_NODES,
            games: 0,
            data: Vec::new(),
            window: 100_000_000,
            // Gentle, because a run begins with the built-in network, whose games it does not have.
            epochs: 1,
            rate: 0.0006,
            lookahead: 0.8,
            test_nodes: 10_000,
            test_games: 4_000,
            seed: 1,
            parameters: BTreeMap::new(),
        }
    }
}

impl Settings {
    pub(super) fn boards(&self) -> Result<Vec<Setting>> {
        self.boards.split(',').map(Setting::parse_gomoku).collect()
    }

    pub(super) fn parameters(&self) -> Result<Vec<Assignment>> {
        self.parameters.iter().map(|(name, value)| Assignment::new(name, &value.to_string())).collect()
    }

    pub(super) fn check(&self) -> Result<()> {
        self.boards()?;
        ensure!(self.nodes.min(self.test_nodes) >= FEWEST_NODES, "a move needs {FEWEST_NODES} nodes or more");
        ensure!(self.epochs >= 1, "training needs an epoch or more");
        ensure!(self.test_games >= 2, "a test needs two games or more");
        for (name, value) in [("rate", self.rate), ("lookahead", self.lookahead)] {
            ensure!((0.0..=1.0).contains(&value), "the {name} must be from 0 to 1");
        }
        Ok(())
    }
}
