//! `pentad selfplay`

use std::io::{self, Write};
use std::path::PathBuf;

use anyhow::Result;

use crate::cli::options::work::{PlayingOptions, nodes, progress_bar};
use crate::cli::output::print_json;
use crate::learn::selfplay::{DEFAULT_FULL_EVERY, DEFAULT_NODES, Effort, SelfPlay, Totals};
use crate::system::shard::Shard;

#[derive(clap::Args)]
pub(in crate::cli) struct Options {
    /// The file of games. The same command resumes it, or extends it with more --games
    #[arg(long, value_name = "FILE")]
    out: PathBuf,
    /// Games to play, in all shards together
    #[arg(long, default_value_t = 10_000)]
    games: u64,
    /// About how many nodes a full search takes
    #[arg(long, default_value_t = DEFAULT_NODES, value_parser = nodes())]
    nodes: u64,
    /// One search in this many is full. The others take a sixth of the nodes
    #[arg(long, value_name = "N", default_value_t = DEFAULT_FULL_EVERY)]
    #[arg(value_parser = clap::value_parser!(u32).range(1..))]
    full_every: u32,
    /// Play only this part of the games, such as 2/8
    #[arg(long, value_name = "I/N", default_value = "1/1")]
    shard: Shard,
    #[command(flatten)]
    playing: PlayingOptions,
}

pub(in crate::cli) fn run(options: &Options) -> Result<()> {
    let Options { games, nodes, full_every, shard, .. } = *options;
    let effort = Effort { nodes, full_every };
    let PlayingOptions { boards, network, parameters, work } = &options.playing;
    let (settings, network, parameters) = (boards.clone(), network.load()?, parameters.assignments.clone());
    let selfplay = SelfPlay { settings, network, parameters, effort, seed: work.seed, games, shard };
    let bar = progress_bar(selfplay.numbers().size_hint().0 as u64).with_message("games");
    let totals =
        work.threads.on_pool(|| selfplay.run(&options.out, |totals| bar.set_position(totals.games)))?;
    drop(bar);
    print_totals(totals, work.json)
}

pub(in crate::cli) fn print_totals(totals: Totals, json: bool) -> Result<()> {
    if json {
        return print_json(&totals);
    }
    let Totals { games, positions, draws } = totals;
    Ok(writeln!(io::stdout(), "{games} games, {draws} of them drawn, with {positions} positions")?)
}
