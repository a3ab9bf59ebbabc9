//! `pentad openings`

use std::io::{self, Write};

use anyhow::Result;
use serde_json::json;

use super::options::work::{ParameterOption, WorkOptions, progress_bar};
use super::output::print_json;
use crate::learn::openings::OpeningGenerator;
use crate::rules::{Point, Rule, Setting, Size, notation};

#[derive(clap::Args)]
pub(super) struct Options {
    /// How many openings to print, one a line
    #[arg(long, default_value_t = 20)]
    count: usize,
    /// freestyle, standard, renju, caro or caro-overline
    #[arg(long, default_value_t)]
    rule: Rule,
    /// The board, such as 20 or 15x12
    #[arg(long, default_value = "15")]
    size: Size,
    /// The fewest stones in an opening
    #[arg(long, default_value_t = 3)]
    min_stones: usize,
    /// The most stones in an opening
    #[arg(long, default_value_t = 8)]
    max_stones: usize,
    /// About how many nodes confirm that an opening is even
    #[arg(long, default_value_t = 200_000, value_parser = clap::value_parser!(u64).range(100..))]
    nodes: u64,
    /// The largest score that counts as even; 40 is a win chance of 55%
    #[arg(long, default_value_t = 40)]
    balance: u16,
    /// Print Gomocup's offsets from the centre instead of pos notation
    #[arg(long, conflicts_with = "json")]
    offsets: bool,
    #[command(flatten)]
    parameters: ParameterOption,
    #[command(flatten)]
    work: WorkOptions,
}

pub(super) fn run(options: &Options) -> Result<()> {
    let Options { count, rule, size, nodes, .. } = *options;
    let (setting, stones) = (Setting::gomoku(rule, size)?, options.min_stones..=options.max_stones);
    let generator = OpeningGenerator { setting, stones, nodes, balance: options.balance.into() };
    let (bar, mut all) = (progress_bar(count as u64).with_message("openings"), Vec::new());
    let found = |moves: &[Point]| {
        let line = if options.offsets { notation::offsets(moves, size) } else { notation::pos(moves) };
        bar.inc(1);
        if options.work.json {
            all.push(line);
        } else {
            bar.suspend(|| writeln!(io::stdout(), "{line}"))?;
        }
        Ok(())
    };
    let (seed, parameters) = (options.work.seed, &options.parameters.assignments);
    options.work.threads.on_pool(|| generator.generate(count, seed, parameters, found))?;
    drop(bar);
    if options.work.json { print_json(&json!({ "openings": all })) } else { Ok(()) }
}
