//! Fixed-node games of the engine against itself. A game depends only on the settings and its number.

use std::collections::HashSet;
use std::fs::{File, OpenOptions};
use std::io::{Seek, SeekFrom, Write};
use std::path::Path;
use std::sync::{Arc, Mutex};

use anyhow::{Context, Result, bail};
use rayon::prelude::*;
use serde::Serialize;
use serde_json::{Value, json};

use super::game_play::play_game;
use super::{differences, random_stream, replace_file, small_engine};
use crate::engine::parameters::{Assignment, non_default};
use crate::gomoku::nnue::Network;
use crate::records::games_file::{self, GamesReader};
use crate::records::played_game::PlayedGame;
use crate::rules::{Outcome, Setting};
use crate::search::Stop;
use crate::system::shard::Shard;
use crate::system::write_lock::WriteLock;

pub(crate) const DEFAULT_BOARDS: &str =
    "freestyle:15,standard:15,renju:15,freestyle:20,freestyle:15,renju:15,caro:15";
/// The fewest nodes for a move.
pub(crate) const FEWEST_NODES: u64 = 100;

pub(crate) struct SelfPlay {
    /// Game n uses setting n modulo their number.
    pub settings: Vec<Setting>,
    pub network: Arc<Network>,
    pub parameters: Vec<Assignment>,
    pub nodes: u64,
    pub seed: u64,
    /// In all shards together.
    pub games: u64,
    pub shard: Shard,
}

/// What a file holds.
#[derive(Clone, Copy, Debug, Default, Serialize, derive_more::AddAssign)]
pub(crate) struct Totals {
    pub games: u64,
    pub positions: u64,
    pub draws: u64,
}

impl Totals {
    pub(super) fn add(&mut self, game: &PlayedGame) {
        self.games += 1;
        self.positions += game.moves.len() as u64;
        self.draws += u64::from(game.outcome == Outcome::Draw);
    }
}

impl SelfPlay {
    /// This shard's games.
    pub fn numbers(&self) -> impl Iterator<Item = u64> + Send + use<> {
        (u64::from(self.shard.number) - 1..self.games).step_by(self.shard.count as usize)
    }

    /// Plays the games that `path` lacks, on the current rayon pool, appending each as it ends.
    pub fn run(&self, path: &Path, progress: impl Fn(Totals) + Sync) -> Result<Totals> {
        self.play(path, self.resume(path)?, |totals| {
            progress(totals);
            Ok(false)
        })
    }

    /// Fills a new file until `must_stop` says so. It is asked at first, and after each game.
    ///
    /// The file is not locked, since on Windows that would keep its readers out.
    pub(super) fn run_until(
        &self,
        path: &Path,
        must_stop: impl FnMut(Totals) -> Result<bool> + Send,
    ) -> Result<Totals> {
        replace_file(path, &games_file::header(&self.description()))?;
        let file = OpenOptions::new().append(true).open(path).with_context(|| cannot_write(path))?;
        self.play(path, Output::new(file, games_file::VERSION), must_stop)
    }

    fn play(
        &self,
        path: &Path,
        Output { file, version, totals, played, _lock }: Output,
        mut must_stop: impl FnMut(Totals) -> Result<bool> + Send,
    ) -> Result<Totals> {
        if must_stop(totals)? {
            return Ok(totals);
        }
        let (output, stop) = (Mutex::new((file, totals, must_stop)), Stop::default());
        // An engine for each setting, since laying the network out for a rule takes as long as a move.
        let engines = || {
            self.settings
                .iter()
                .map(|_| small_engine(&self.network, &self.parameters, self.nodes))
                .collect::<Vec<_>>()
        };
        let missing =
            self.numbers().take_while(|_| !stop.is_raised()).filter(|number| !played.contains(number));
        missing.par_bridge().try_for_each_init(engines, |engines, number| {
            let slot = (number % self.settings.len() as u64) as usize;
            let mut rng = random_stream(self.seed, number);
            let game = play_game(&mut engines[slot], self.settings[slot], self.nodes, number, &mut rng)?;
            let (file, totals, must_stop) = &mut *output.lock().expect("writing does not panic");
            file.write_all(&games_file::encode(&game, version)).with_context(|| cannot_write(path))?;
            totals.add(&game);
            if must_stop(*totals)? {
                stop.raise();
            }
            anyhow::Ok(())
        })?;
        let (file, totals, _) = output.into_inner().expect("writing does not panic");
        file.sync_data().with_context(|| cannot_write(path))?;
        Ok(totals)
    }

    /// All that decides the games. Their number is not part of it, so that a run can be extended.
    fn description(&self) -> Value {
        let mut description = json!({
            "boards": self.settings.iter().map(|setting| setting.gomoku_name()).collect::<Vec<_>>(),
            "network": format!("{:08x}", self.network.checksum()),
            "nodes": self.nodes,
            "seed": self.seed,
            "shard": format!("{}/{}", self.shard.number, self.shard.count),
        });
        if let Some(parameters) = Some(non_default(&self.parameters)).filter(|changed| !changed.is_empty()) {
            description["parameters"] = json!(parameters);
        }
        description
    }

    /// Opens or makes the file, locks it, and cuts off whatever follows its last whole game.
    fn resume(&self, path: &Path) -> Result<Output> {
        let (wanted, name) = (self.description(), path.display());
        if !path.metadata().is_ok_and(|metadata| metadata.len() > 0) {
            replace_file(path, &games_file::header(&wanted))?;
        }
        let lock = WriteLock::take(path);
        let lock =
            lock.with_context(|| format!("another run is writing to {name}; give each its own file"))?;
        let mut reader = GamesReader::open(path)?;
        if let Some(difference) = differences(&reader.settings, &wanted).first() {
            bail!("{name} was played with {difference}; give another file");
        }
        let file = OpenOptions::new().write(true).open(path).with_context(|| cannot_write(path))?;
        let mut output = Output { _lock: Some(lock), ..Output::new(file, reader.version) };
        while let Some(game) = reader.next_game()? {
            output.totals.add(&game);
            output.played.insert(game.number);
        }
        (output.file.set_len(reader.offset()).and_then(|()| output.file.seek(SeekFrom::End(0))))
            .with_context(|| cannot_write(path))?;
        Ok(output)
    }
}

/// A file that is open at its end, and what it holds.
struct Output {
    file: File,
    /// The format version in which new games must be written.
    version: u32,
    totals: Totals,
    /// The games' numbers.
    played: HashSet<u64>,
    _lock: Option<WriteLock>,
}

impl Output {
    fn new(file: File, version: u32) -> Output {
        Output { file, version, totals: Totals::default(), played: HashSet::new(), _lock: None }
    }
}

fn cannot_write(path: &Path) -> String {
    format!("cannot write {}", path.display())
}
