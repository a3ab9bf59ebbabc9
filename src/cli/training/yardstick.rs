//! `pentad yardstick`

use std::io::{self, Write};
use std::path::PathBuf;

use anyhow::Result;
use serde_json::json;

use crate::cli::options::work::{PlayingOptions, nodes, progress_bar};
use crate::cli::output::print_json;
use crate::gomoku::nnue::Network;
use crate::learn::selfplay::{Effort, SelfPlay};
use crate::learn::train::{Measure, Measures, Yardstick};
use crate::learn::yardstick;
use crate::system::shard::Shard;

/// Of the games that the positions come from.
const GAME_EFFORT: Effort = Effort { nodes: 1_000, full_every: 1 };

#[derive(clap::Args)]
pub(in crate::cli) struct Options {
    #[command(subcommand)]
    command: Command,
}

#[derive(clap::Subcommand)]
enum Command {
    /// Say how far networks are from the long searches
    Measure(MeasureOptions),
    /// Take a position from each of many games of self-play, and score it by a long search
    Make(MakeOptions),
}

#[derive(clap::Args)]
struct MeasureOptions {
    /// Network files [default: the built-in network]
    networks: Vec<PathBuf>,
    /// A file from `pentad yardstick make`, to use instead of the built-in yardstick
    #[arg(long, value_name = "FILE")]
    yardstick: Option<PathBuf>,
    /// Print the result as JSON
    #[arg(long)]
    json: bool,
}

#[derive(clap::Args)]
struct MakeOptions {
    /// The file to write. The same command resumes it, or extends it with more --positions
    #[arg(long, value_name = "FILE")]
    out: PathBuf,
    /// Positions to score
    #[arg(long, default_value_t = 10_000)]
    positions: u64,
    /// The nodes of each search
    #[arg(long, default_value_t = 500_000, value_parser = nodes())]
    nodes: u64,
    #[command(flatten)]
    playing: PlayingOptions,
}

pub(in crate::cli) fn run(options: &Options) -> Result<()> {
    match &options.command {
        Command::Measure(options) => measure(options),
        Command::Make(options) => make(options),
    }
}

fn measure(options: &MeasureOptions) -> Result<()> {
    let yardstick =
        options.yardstick.as_deref().map_or_else(|| Ok(Yardstick::built_in()), Yardstick::read)?;
    let mut measured = Vec::new();
    for path in &options.networks {
        measured.push((path.display().to_string(), yardstick.measure(&Network::read(path)?)));
    }
    if measured.is_empty() {
        measured.push(("built-in".into(), yardstick.measure(&Network::embedded())));
    }
    if options.json {
        let networks = measured.iter().map(|(name, measures)| json!({ "name": name, "yardstick": measures }));
        return print_json(&json!({ "networks": Vec::from_iter(networks) }));
    }
    let tables = measured.iter().map(|(name, measures)| format!("{name}\n{}", table(measures)));
    Ok(writeln!(io::stdout(), "{}", Vec::from_iter(tables).join("\n\n"))?)
}

fn make(options: &MakeOptions) -> Result<()> {
    let PlayingOptions { boards, network, parameters, work } = &options.playing;
    let games = SelfPlay {
        settings: boards.clone(),
        network: network.load()?,
        parameters: parameters.assignments.clone(),
        effort: GAME_EFFORT,
        seed: work.seed,
        games: options.positions,
        shard: Shard::WHOLE,
    };
    let bar = progress_bar(options.positions).with_message("positions");
    let make =
        || yardstick::make(&games, options.nodes, &options.out, |totals| bar.set_position(totals.games));
    let positions = work.threads.on_pool(make)?.positions;
    drop(bar);
    if work.json {
        return print_json(&json!({ "positions": positions }));
    }
    Ok(writeln!(io::stdout(), "{positions} positions")?)
}

pub(super) fn table(Measures { all, even, decided }: &Measures) -> String {
    let row = |(name, measure): (&str, &Measure)| {
        let Measure { positions, squared_error, policy, accuracy } = measure;
        format!(
            "\n{name:9}   {positions:9}   {squared_error:13.5}   {policy:6.4}   {:14.1}%",
            100.0 * accuracy
        )
    };
    let rows = [("all", all), ("even", even), ("decided", decided)].map(row);
    format!("yardstick   positions   squared error   policy   best move found{}", rows.concat())
}
