//! `pentad database grow`: analyses the positions that an opening tree most needs.

use std::time::Duration;

use anyhow::Result;
use serde_json::json;

use super::position::PositionOptions;
use crate::app::analysis::Analysis;
use crate::app::json;
use crate::cli::options::search::SearchOptions;
use crate::cli::options::work::{ctrl_c, progress_bar};
use crate::cli::output::{print_json, print_lines};
use crate::database::{Database, TreeBuilder};
use crate::search::Limits;

const USUAL_TIME: Duration = Duration::from_secs(1);

#[derive(clap::Args)]
#[command(
    after_help = "Each position gets a second, unless a limit is given. Ctrl-C stops, and a later run goes on."
)]
pub(super) struct Options {
    /// How many more positions to analyse
    #[arg(long, value_name = "N", default_value_t = 100)]
    positions: u64,
    /// How many moves of each position become branches
    #[arg(long, default_value_t = 4, value_parser = clap::value_parser!(u16).range(1..))]
    lines: u16,
    /// Print the result as JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    root: PositionOptions,
    #[command(flatten)]
    search: SearchOptions,
}

pub(super) fn run(database: &Database, options: &Options) -> Result<()> {
    let limits = options.search.limits_or(USUAL_TIME);
    let limits = Limits { lines: Some(options.lines.into()), stop: ctrl_c()?, ..limits };
    let (mut engine, bar) =
        (options.search.engine()?, progress_bar(options.positions).with_message("positions"));
    let mut builder = TreeBuilder::new(database, &options.root.position()?)?;
    while bar.position() < options.positions
        && let Some(position) = builder.next_position().cloned()
    {
        let analysis = Analysis::of(&position, options.root.input.first_row, &mut engine, &limits, |_| {})?;
        if limits.stop.is_raised() {
            break;
        }
        builder.add(&position, &analysis.report)?;
        bar.inc(1);
    }
    let (analysed, size, score) = (bar.position(), builder.size(), builder.score());
    drop(bar);
    if options.json {
        let score = json::Score::from(score);
        return print_json(
            &json!({ "format": "pentad-growth", "version": 1, "analysed": analysed, "positions": size, "score": score }),
        );
    }
    print_lines([format!(
        "Analysed {analysed} positions. The tree has {size}, and gives {score} for the side to move"
    )])
}
