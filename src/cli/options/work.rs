//! The flags and the progress bar that long jobs share.

use std::path::PathBuf;
use std::sync::Arc;

use anyhow::{Context, Result};
use clap::builder::RangedU64ValueParser;
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

use crate::engine::parameters::Assignment;
use crate::gomoku::nnue::Network;
use crate::learn::selfplay::{DEFAULT_BOARDS, FEWEST_NODES};
use crate::platform::threads::STACK_BYTES;
use crate::rules::Setting;
use crate::search::Stop;

#[derive(clap::Args)]
pub(in crate::cli) struct ThreadsOption {
    /// Threads to use; 0 means all cores
    #[arg(long, default_value_t = 0, value_parser = clap::value_parser!(u16).range(..=1024))]
    threads: u16,
}

impl ThreadsOption {
    /// Runs `job` on a rayon pool of the size asked for.
    pub fn on_pool<T: Send>(&self, job: impl FnOnce() -> Result<T> + Send) -> Result<T> {
        rayon::ThreadPoolBuilder::new()
            .num_threads(self.threads.into())
            .stack_size(STACK_BYTES)
            .build()?
            .install(job)
    }
}

#[derive(clap::Args)]
pub(in crate::cli) struct WorkOptions {
    #[command(flatten)]
    pub threads: ThreadsOption,
    /// The same seed gives the same random choices
    #[arg(long, default_value_t = 1)]
    pub seed: u64,
    /// Print the result as JSON
    #[arg(long)]
    pub json: bool,
}

#[derive(clap::Args)]
pub(in crate::cli) struct NetworkOption {
    /// A network file to use instead of the built-in one
    #[arg(long, value_name = "FILE")]
    network: Option<PathBuf>,
}

impl NetworkOption {
    pub fn load(&self) -> Result<Arc<Network>> {
        let Some(path) = &self.network else { return Ok(Network::embedded()) };
        Network::read(path).map(Arc::new)
    }
}

#[derive(clap::Args)]
pub(in crate::cli) struct ParameterOption {
    /// Set a number of the search or the clock; `pentad params` lists them
    #[arg(long = "param", value_name = "NAME=VALUE", value_parser = Assignment::parse)]
    pub assignments: Vec<Assignment>,
}

/// The flags of the jobs in which the engine plays itself.
#[derive(clap::Args)]
pub(in crate::cli) struct PlayingOptions {
    /// The rules and sizes to play in turn, as RULE:SIZE
    #[arg(long, value_delimiter = ',', value_parser = Setting::parse_gomoku, default_value = DEFAULT_BOARDS)]
    pub boards: Vec<Setting>,
    #[command(flatten)]
    pub network: NetworkOption,
    #[command(flatten)]
    pub parameters: ParameterOption,
    #[command(flatten)]
    pub work: WorkOptions,
}

/// A switch that Ctrl-C raises. A program can have only one.
pub(in crate::cli) fn ctrl_c() -> Result<Stop> {
    let stop = Stop::default();
    let switch = stop.clone();
    ctrlc::set_handler(move || switch.raise())?;
    Ok(stop)
}

/// Parses the nodes for a move.
pub(in crate::cli) fn nodes() -> RangedU64ValueParser {
    clap::value_parser!(u64).range(FEWEST_NODES..)
}

pub(in crate::cli) fn share(text: &str) -> Result<f64> {
    text.parse().ok().filter(|share| (0.0..=1.0).contains(share)).context("it must be from 0 to 1")
}

/// A bar on stderr, shown only on a terminal.
pub(in crate::cli) fn progress_bar(length: u64) -> ProgressBar {
    styled(ProgressBar::new(length), "{wide_bar} {human_pos}/{human_len} {msg} ({eta} left)")
}

/// A count on stderr, for work of unknown length. It too is shown only on a terminal.
pub(in crate::cli) fn counter(unit: &'static str) -> ProgressBar {
    styled(ProgressBar::no_length(), "{spinner} {human_pos} {msg}").with_message(unit)
}

/// Draws `bar` by this template, and clears it when it is dropped.
pub(in crate::cli) fn styled(bar: ProgressBar, template: &str) -> ProgressBar {
    let style = ProgressStyle::with_template(template).expect("the template is valid");
    bar.with_style(style).with_finish(ProgressFinish::AndClear)
}
