//! The flags that limit the engine's thinking, shared by the commands for people.

use std::time::Duration;

use anyhow::{Context, Result};

use super::work::{NetworkOption, ParameterOption};
use crate::engine::{Engine, MAX_THREADS, Options};
use crate::search::Limits;

const LARGEST_HASH_MIB: u64 = 128 << 10;

#[derive(clap::Args)]
#[command(next_help_heading = "Search")]
pub(in crate::cli) struct SearchOptions {
    /// Seconds for each position
    #[arg(long, value_name = "SECONDS", value_parser = seconds)]
    time: Option<Duration>,
    /// Nodes for each position
    #[arg(long)]
    nodes: Option<u64>,
    /// Plies for each position
    #[arg(long, value_parser = clap::value_parser!(u32).range(1..))]
    depth: Option<u32>,
    /// 0 means all cores; only 1 repeats exactly [default: 1, and all cores with --all]
    #[arg(long, value_parser = clap::value_parser!(u16).range(..=MAX_THREADS as i64))]
    threads: Option<u16>,
    /// The hash table's size. A search of hours gains from a large one [default: up to 64]
    #[arg(long, value_name = "MIB", value_parser = clap::value_parser!(u64).range(1..=LARGEST_HASH_MIB))]
    hash: Option<u64>,
    /// Do without the built-in proofs of freestyle and standard gomoku
    #[arg(long)]
    no_book: bool,
    #[command(flatten)]
    network: NetworkOption,
    #[command(flatten)]
    parameters: ParameterOption,
}

pub(in crate::cli) fn seconds(text: &str) -> Result<Duration> {
    Ok(Duration::try_from_secs_f64(text.parse().context("write seconds, as in 0.5")?)?)
}

pub(in crate::cli) fn hours(text: &str) -> Result<Duration> {
    let hours: f64 = text.parse().ok().filter(|&hours| hours > 0.0).context("write hours, as in 8 or 0.5")?;
    Ok(Duration::try_from_secs_f64(hours * 3600.0)?)
}

impl SearchOptions {
    pub fn threads_or(&self, usual: u16) -> usize {
        self.threads.unwrap_or(usual).into()
    }

    pub fn engine(&self) -> Result<Engine> {
        self.engine_with(self.threads_or(1))
    }

    pub fn engine_with(&self, threads: usize) -> Result<Engine> {
        let (hash_size, book) = (self.hash.map(|mib| mib << 20), !self.no_book);
        let mut engine = Engine::new(Options { threads, hash_size, book, ..Options::default() });
        engine.use_network(self.network.load()?);
        engine.set_parameters(&self.parameters.assignments);
        Ok(engine)
    }

    /// The limits asked for, or else `usual_time` for each position.
    pub fn limits_or(&self, usual_time: Duration) -> Limits {
        self.limits().unwrap_or(Limits::default().with_turn_time(usual_time))
    }

    /// The limits asked for, if any were.
    pub fn limits(&self) -> Option<Limits> {
        let SearchOptions { time, nodes, depth, .. } = *self;
        let any = time.is_some() || nodes.is_some() || depth.is_some();
        any.then(|| Limits { turn_time: time, nodes, depth, ..Limits::default() })
    }
}
