//! `pentad selfplay`

use std::io::{self, Write};
use std::path::PathBuf;

use anyhow::Result;

use crate::cli::options::work::{PlayingOptions, nodes, progress_bar};
use crate::cli::output::print_json;
use crate::learn::selfplay::{SelfPlay, Totals};
use crate::system::shard::Shard;

#[derive(clap::Args)]
pub(in crate::cli) struct Options {
    /// The file of games. The same command resumes it, or extends it with more --games
    #[arg(long, value_name = "FILE")]
    out: PathBuf,
    /// Games to play, in all shards together
    #[arg(long, default_value_t = 10_000)]
    games: u64,
    /// About how many nodes to search for each move
    #[arg(long, default_value_t = 5_000, value_parser = nodes())]
    nodes: u64,
    /// Play only this part of the games, such as 2/8
    #[arg(long, value_name = "I/N", default_value = "1/1")]
    shard: Shard,
    #[command(flatten)]
    playing: PlayingOptions,
}

pub(in crate::cli) fn run(options: &Options) -> Result<()> {
    let Options { games, nodes, shard, .. } = *options;
    let PlayingOptions { boards, network, parameters, work } = &options.playing;
    let (settings, network, parameters) = (boards.clone(), network.load()?, parameters.assignments.clone());
    let selfplay = SelfPlay { settings, network, parameters, nodes, seed: work.seed, games, shard };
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
