//! Fixed-node games of the engine against itself. A game depends only on the settings and its number.

mod game;
mod output;

use std::path::Path;
use std::sync::Arc;

use anyhow::Result;
use serde_json::{Value, json};

use super::{random_stream, small_engine};
use crate::engine::Engine;
use crate::engine::parameters::{Assignment, non_default};
use crate::gomoku::nnue::Network;
use crate::rules::Setting;
use crate::system::shard::Shard;
pub(super) use game::play_game;
pub(crate) use game::{Effort, FEWEST_NODES};
pub(super) use output::Output;
pub(crate) use output::Totals;

pub(crate) const DEFAULT_BOARDS: &str =
    "freestyle:15,standard:15,renju:15,freestyle:20,freestyle:15,renju:15,caro:15";
pub(crate) const DEFAULT_NODES: u64 = 2_400;
pub(crate) const DEFAULT_FULL_EVERY: u32 = 8;

pub(crate) struct SelfPlay {
    /// Game n uses setting n modulo their number.
    pub settings: Vec<Setting>,
    pub network: Arc<Network>,
    pub parameters: Vec<Assignment>,
    pub effort: Effort,
    pub seed: u64,
    /// In all shards together.
    pub games: u64,
    pub shard: Shard,
}

impl SelfPlay {
    /// This shard's games.
    pub fn numbers(&self) -> impl Iterator<Item = u64> + Send + use<> {
        (u64::from(self.shard.number) - 1..self.games).step_by(self.shard.count as usize)
    }

    /// Plays the games that `path` lacks, on the current rayon pool, appending each as it ends.
    pub fn run(&self, path: &Path, progress: impl Fn(Totals) + Sync) -> Result<Totals> {
        self.play(Output::resume(path, &self.description())?, |totals| {
            progress(totals);
            Ok(false)
        })
    }

    /// Fills a new file until `must_stop` says so. It is asked at first, and after each game.
    pub(super) fn run_until(
        &self,
        path: &Path,
        must_stop: impl FnMut(Totals) -> Result<bool> + Send,
    ) -> Result<Totals> {
        self.play(Output::create(path, &self.description())?, must_stop)
    }

    fn play(&self, output: Output, must_stop: impl FnMut(Totals) -> Result<bool> + Send) -> Result<Totals> {
        let play = |engines: &mut Vec<Engine>, number| {
            let (slot, mut rng) = (self.slot(number), random_stream(self.seed, number));
            play_game(&mut engines[slot], self.settings[slot], self.effort, number, &mut rng)
        };
        output.fill(self.numbers(), || self.engines(), play, must_stop)
    }

    /// One for each setting, since laying the network out for a rule takes as long as a move.
    pub(super) fn engines(&self) -> Vec<Engine> {
        self.settings
            .iter()
            .map(|_| small_engine(&self.network, &self.parameters, self.effort.nodes))
            .collect()
    }

    /// The place of a game's setting, and of its engine.
    pub(super) fn slot(&self, number: u64) -> usize {
        (number % self.settings.len() as u64) as usize
    }

    /// All that decides the games. Their number is not part of it, so that a run can be extended.
    pub(super) fn description(&self) -> Value {
        let mut description = json!({
            "boards": self.settings.iter().map(|setting| setting.gomoku_name()).collect::<Vec<_>>(),
            "full_every": self.effort.full_every,
            "network": format!("{:08x}", self.network.checksum()),
            "nodes": self.effort.nodes,
            "seed": self.seed,
            "shard": format!("{}/{}", self.shard.number, self.shard.count),
        });
        if let Some(parameters) = Some(non_default(&self.parameters)).filter(|changed| !changed.is_empty()) {
            description["parameters"] = json!(parameters);
        }
        description
    }
}
