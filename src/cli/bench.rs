//! `pentad bench`: fixed searches whose node count changes only when play does.

use std::io::{self, Write};

use anyhow::{Context, Result};
use serde::Serialize;
use serde_json::json;

use super::output::print_json;
use super::work_options::NetworkOption;
use crate::engine::Engine;
use crate::platform::simd::InstructionSet;
use crate::rules::{Position, Setting, notation};
use crate::search::Limits;

/// One a line: `RULE:SIZE moves`. They come from self-play.
const POSITIONS: &str = include_str!("bench.txt");

#[derive(clap::Args)]
pub(super) struct Options {
    /// The depth of each search
    #[arg(long, default_value_t = 13, value_parser = clap::value_parser!(u32).range(1..))]
    depth: u32,
    /// Search threads; only one gives a repeatable signature
    #[arg(long, default_value_t = 1, value_parser = clap::value_parser!(u16).range(..=1024))]
    threads: u16,
    /// Run on every instruction set that this processor has, not only the fastest
    #[arg(long)]
    all: bool,
    #[command(flatten)]
    network: NetworkOption,
    /// Print the result as JSON
    #[arg(long)]
    json: bool,
}

#[derive(Serialize)]
struct Run {
    instruction_set: String,
    /// The signature.
    nodes: u64,
    seconds: f64,
    nodes_per_second: u64,
}

pub(super) fn run(options: &Options) -> Result<()> {
    let sets =
        if options.all { InstructionSet::available().collect() } else { vec![InstructionSet::default()] };
    let mut runs = Vec::new();
    for set in sets {
        let run = measure(options, set)?;
        if !options.json {
            let Run { nodes, seconds, nodes_per_second, .. } = run;
            writeln!(io::stdout(), "{set:8}  signature {nodes}  {seconds:.2} s  {nodes_per_second} nodes/s")?;
        }
        runs.push(run);
    }
    if options.json { print_json(&json!({ "runs": runs })) } else { Ok(()) }
}

fn measure(options: &Options, set: InstructionSet) -> Result<Run> {
    let mut engine = Engine::default();
    engine.options.threads = options.threads.into();
    engine.use_network(options.network.load()?);
    engine.gomoku().instruction_set = set;
    let (mut nodes, mut seconds) = (0, 0.0);
    for line in POSITIONS.lines() {
        let (setting, moves) = line.split_once(' ').context("a bench position has two parts")?;
        let setting = Setting::parse_gomoku(setting)?;
        let position = Position::from_moves(setting.variant(), setting.size(), &notation::parse_pos(moves)?)?;
        engine.forget();
        let limits = Limits { depth: Some(options.depth), analysis: true, ..Limits::default() };
        let report = engine.search(&position, &limits, |_| {})?;
        nodes += report.nodes;
        seconds += report.elapsed.as_secs_f64();
    }
    Ok(Run {
        instruction_set: set.to_string(),
        nodes,
        seconds,
        nodes_per_second: (nodes as f64 / seconds) as u64,
    })
}
