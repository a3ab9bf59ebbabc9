//! An experiment that is ready to play, and the playing of it.

use std::collections::BTreeMap;
use std::ops::Range;
use std::path::Path;
use std::sync::Arc;

use anyhow::{Context, Result, ensure};

use super::game::Player;
use super::results::{GameLine, Header, Results};
use super::runner::{Event, Pairing, Runner};
use super::settings::Design;
use super::spsa::nearest;
use crate::gomoku::nnue::Network;
use crate::search::Stop;
use crate::statistics::{PairScore, Pentanomial, Sprt};
use crate::system::shard::Shard;

pub(crate) struct Experiment {
    pub header: Header,
    /// In all shards together. A sequential test may end before.
    pub pairs: u64,
    pub(super) runner: Runner,
    /// By checksum.
    pub(super) networks: BTreeMap<String, Arc<Network>>,
}

/// How far a run has come.
#[derive(Clone, Debug, Default)]
pub(crate) struct Progress {
    /// Those of this shard, with the earlier runs'.
    pub games: u64,
    pub wanted_games: u64,
    pub time_losses: u64,
    /// The pairs of a plain test.
    pub pentanomial: Pentanomial,
    pub sprt: Option<Sprt>,
}

impl Experiment {
    /// What would make the results say less than they seem to.
    pub fn warnings(&self) -> Vec<String> {
        let short = self.runner.books.iter().filter_map(|(board, book)| {
            let (pairs, count) = (self.runner.pairs_on(*board, self.pairs), book.len() as u64);
            (pairs > count).then(|| {
                format!(
                    "{} has {count} openings for {pairs} pairs; games that repeat make an interval too narrow",
                    board.gomoku_name()
                )
            })
        });
        let slow =
            self.networks.iter().filter(|(_, network)| !network.has_fast_path()).map(|(checksum, _)| {
                let name = &self.header.networks[checksum];
                format!("{name} has no fast path, so compare it by nodes and not on a clock")
            });
        short.chain(slow.filter(|_| self.header.settings.has_clock())).collect()
    }

    /// Plays the games of `shard` that the file at `path` lacks, on the current rayon pool.
    /// Gives all that the file then holds, and whether the run has come to its end in spite of `stop`.
    pub fn run(
        &self,
        path: &Path,
        shard: Shard,
        stop: &Stop,
        mut show: impl FnMut(&Progress) + Send,
    ) -> Result<(Results, bool)> {
        let design = &self.header.settings.design;
        let spsa = if let Design::Spsa(spsa) = design { Some(spsa) } else { None };
        ensure!(
            spsa.is_none() || shard == Shard::WHOLE,
            "SPSA cannot be sharded, because each batch of pairs starts from the one before; \
             give each machine its own seed, and average the values"
        );
        let (mut results, mut journal) =
            Results::resume(path, &self.header).with_context(|| format!("cannot use {}", path.display()))?;
        // A shard sees too few of the pairs to end a sequential test.
        let hypotheses = design.hypotheses().filter(|_| shard == Shard::WHOLE);
        let earlier = results.half_points();
        let is_ours =
            |pair: u64| pair < self.pairs && pair % u64::from(shard.count) + 1 == u64::from(shard.number);
        let ours = earlier.iter().filter(|&(&pair, _)| is_ours(pair));
        let mut progress = Progress {
            games: ours.map(|(_, games)| games.iter().flatten().count() as u64).sum(),
            wanted_games: 2
                * (self.pairs + 1).saturating_sub(shard.number.into()).div_ceil(shard.count.into()),
            time_losses: results.time_losses(),
            pentanomial: Pentanomial::default(),
            sprt: hypotheses.map(Sprt::new),
        };
        if hypotheses.is_some() && results.sprt().is_some_and(|test| test.verdict.is_some()) {
            return Ok((results, true));
        }
        show(&progress);

        let mut values = spsa.map(|spsa| spsa.start()).unwrap_or_default();
        let batch = spsa.map_or(self.pairs, |spsa| spsa.batch);
        let mut pairs: Range<u64> = 0..0;
        while pairs.end < self.pairs && !stop.is_raised() {
            results.tune(&mut values, pairs.clone());
            pairs = pairs.end..self.pairs.min(pairs.end + batch);
            let pairings = pairs.clone().filter(|&pair| is_ours(pair)).map(|number| Pairing {
                number,
                players: self.players(number, &values),
                played: earlier.get(&number).copied().unwrap_or_default(),
            });
            self.runner.run(pairings, stop, |event| {
                match event {
                    Event::Game { pair, black, game } => {
                        let line = GameLine {
                            pair,
                            black,
                            league: self.runner.board(pair).gomoku_name(),
                            levels: design.deal(self.runner.seed, pair),
                            rate: spsa.map(|spsa| spsa.rate_at(pair, self.pairs)),
                            game,
                        };
                        progress.games += 1;
                        progress.time_losses += u64::from(line.is_time_loss());
                        results.add(line.clone())?;
                        journal.append(&line)?;
                    }
                    Event::Pair { half_points, .. } if matches!(design, Design::Test { .. }) => {
                        progress.pentanomial.add(PairScore::new(half_points));
                        progress.sprt.iter_mut().for_each(|test| test.add(PairScore::new(half_points)));
                        if progress.is_decided() {
                            stop.raise();
                        }
                    }
                    Event::Pair { .. } => {}
                }
                show(&progress);
                Ok(())
            })?;
        }
        journal.sync()?;
        Ok((results, progress.is_decided() || progress.games == progress.wanted_games))
    }

    /// `values` are those round which SPSA plays at present.
    fn players(&self, pair: u64, values: &[f64]) -> [Player; 2] {
        let settings = &self.header.settings;
        let levels = settings.design.deal(settings.seed, pair);
        [0, 1].map(|side| {
            let layers = [vec![&settings.engine], settings.design.changes(side, &levels[side])].concat();
            let set = layers.iter().flat_map(|changes| &changes.parameters);
            let mut parameters: Vec<_> = set.map(|(name, &value)| nearest(name, value.into())).collect();
            if let Design::Spsa(spsa) = &settings.design {
                parameters.extend(spsa.nudged(values, &levels[side]));
            }
            let network = layers.iter().rev().find_map(|changes| changes.network.as_ref());
            let budget = layers.iter().rev().find_map(|changes| changes.budget());
            Player {
                network: self.networks[network.expect("the common settings name a network")].clone(),
                parameters,
                budget: budget.expect("reading has checked that each engine has nodes or a clock"),
            }
        })
    }
}

impl Progress {
    fn is_decided(&self) -> bool {
        self.sprt.as_ref().is_some_and(|test| test.verdict.is_some())
    }
}
