//! `pentad tune`

use std::io::{self, Write};
use std::path::PathBuf;

use anyhow::{Result, ensure};

use super::options::work::{PlayingOptions, nodes, progress_bar};
use super::output::{print_json, tell};
use crate::engine::parameters;
use crate::learn::experiment::spsa::DEFAULT_RATE;
use crate::learn::tune::Tuning;

#[derive(clap::Args)]
pub(super) struct Options {
    /// The JSON file of the values so far. The same command resumes it
    #[arg(long, value_name = "FILE")]
    out: PathBuf,
    /// Pairs of games to play
    #[arg(long, default_value_t = 10_000)]
    pairs: u64,
    /// Nodes to search for each move
    #[arg(long, default_value_t = 20_000, value_parser = nodes())]
    nodes: u64,
    /// The share of its step by which a won pair moves a parameter
    #[arg(long, default_value_t = DEFAULT_RATE)]
    rate: f64,
    #[command(flatten)]
    playing: PlayingOptions,
}

pub(super) fn run(options: &Options) -> Result<()> {
    let Options { pairs, nodes, rate, .. } = *options;
    ensure!((0.0..=1.0).contains(&rate), "--rate must be from 0 to 1");
    let PlayingOptions { boards, network, parameters, work } = &options.playing;
    let (settings, network, start) = (boards.clone(), network.load()?, parameters.assignments.clone());
    let tuning = Tuning { settings, network, start, nodes, pairs, rate, seed: work.seed };
    let name = options.out.display();
    match tuning.changes(&options.out)? {
        Some(changes) => changes
            .iter()
            .for_each(|change| tell(&format!("note: {name} had {change}; it goes on with the new setting"))),
        None => tell(&format!("note: {name} does not record its settings; it goes on with these")),
    }
    let bar = progress_bar(pairs).with_message("pairs");
    let tuned = work.threads.on_pool(|| tuning.run(&options.out, |pairs| bar.set_position(pairs)))?;
    drop(bar);
    if work.json {
        return print_json(&tuned);
    }
    for (name, value) in &tuned.values {
        match parameters::named(name) {
            Ok(parameter) => writeln!(io::stdout(), "{name:32}{:6} -> {value:7.1}", parameter.value)?,
            Err(_) => tell(&format!("note: {name} is no longer a parameter, so its {value:.1} is not used")),
        }
    }
    Ok(())
}
