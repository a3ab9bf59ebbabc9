//! `pentad bench`: fixed searches whose node count changes only when play does.

use std::io::{self, Write};

use anyhow::Result;
use serde_json::json;

use super::options::work::{NetworkOption, ParameterOption};
use super::output::print_json;
use crate::engine::Engine;
use crate::engine::bench::{self, Run};
use crate::platform::simd::InstructionSet;

#[derive(clap::Args)]
pub(super) struct Options {
    /// The depth of each search
    #[arg(long, default_value_t = bench::DEPTH, value_parser = clap::value_parser!(u32).range(1..))]
    depth: u32,
    /// Search threads; only one gives a repeatable signature
    #[arg(long, default_value_t = 1, value_parser = clap::value_parser!(u16).range(..=1024))]
    threads: u16,
    /// Run on every instruction set that this processor has, not only the fastest
    #[arg(long)]
    all: bool,
    #[command(flatten)]
    network: NetworkOption,
    #[command(flatten)]
    parameters: ParameterOption,
    /// Print the result as JSON
    #[arg(long)]
    json: bool,
}

pub(super) fn run(options: &Options) -> Result<()> {
    let sets =
        if options.all { InstructionSet::available().collect() } else { vec![InstructionSet::default()] };
    let mut runs = Vec::new();
    for set in sets {
        let mut engine = Engine::default();
        engine.options.threads = options.threads.into();
        engine.use_network(options.network.load()?);
        engine.set_parameters(&options.parameters.assignments);
        engine.gomoku().instruction_set = set;
        let run = bench::run(&mut engine, options.depth)?;
        if !options.json {
            let Run { nodes, seconds, nodes_per_second, .. } = run;
            writeln!(io::stdout(), "{set:8}  signature {nodes}  {seconds:.2} s  {nodes_per_second} nodes/s")?;
        }
        runs.push(run);
    }
    if options.json { print_json(&json!({ "runs": runs })) } else { Ok(()) }
}
