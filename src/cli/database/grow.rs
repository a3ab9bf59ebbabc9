//! `pentad database grow`: analyses the positions that an opening tree most needs.

use std::sync::Arc;
use std::time::{Duration, Instant};

use anyhow::Result;
use serde_json::json;

use super::position::PositionOptions;
use crate::app::analysis::Analysis;
use crate::app::json;
use crate::app::scope::Scope;
use crate::cli::options::opening::OpeningOptions;
use crate::cli::options::search::{SearchOptions, hours};
use crate::cli::options::work::{counter, ctrl_c, progress_bar};
use crate::cli::output::{print_json, print_lines};
use crate::database::{Database, TreeBuilder};
use crate::records::Record;
use crate::search::Limits;

const USUAL_TIME: Duration = Duration::from_secs(1);
const USUAL_POSITIONS: u64 = 100;

#[derive(clap::Args)]
#[command(
    after_help = "Each position gets a second, unless a limit is given. Ctrl-C stops, and a later run goes on."
)]
pub(super) struct Options {
    /// How many more positions to analyse [default: 100, unless --hours is given]
    #[arg(long, value_name = "N")]
    positions: Option<u64>,
    /// Begin no more positions after this many hours
    #[arg(long, value_parser = hours)]
    hours: Option<Duration>,
    /// How many moves of each position become branches
    #[arg(long, default_value_t = 4, value_parser = clap::value_parser!(u16).range(1..))]
    lines: u16,
    /// Print the result as JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    root: PositionOptions,
    #[command(flatten)]
    opening_rule: OpeningOptions,
    #[command(flatten)]
    search: SearchOptions,
}

pub(super) fn run(database: &Database, options: &Options) -> Result<()> {
    let (started, input) = (Instant::now(), options.opening_rule.imply(options.root.input));
    let root = PositionOptions { input, ..options.root.clone() }.position()?;
    let opening = options.opening_rule.terms().at(&Record::of_diagram(&root), &root)?;
    let rule = opening.as_ref().map(|opening| opening.rule.name);
    let limits = Limits { stop: ctrl_c()?, ..options.search.limits_or(USUAL_TIME) };
    let mut engine = options.search.engine()?;
    engine.database = Some(Arc::new(database.clone()));
    let most = options.positions.or(options.hours.is_none().then_some(USUAL_POSITIONS));
    let bar = most.map_or_else(|| counter("positions"), |most| progress_bar(most).with_message("positions"));
    let mut builder = TreeBuilder::new(database, &root, opening)?;
    while most.is_none_or(|most| bar.position() < most)
        && options.hours.is_none_or(|hours| started.elapsed() < hours)
        && let Some(job) = builder.next_job(options.lines.into())?
    {
        let scope = Scope { only: job.only.clone(), excluded: job.excluded.clone(), ..Scope::default() };
        let limits = Limits { lines: Some(job.lines), ..limits.clone() };
        let analysis = Analysis::of(&job.position, &scope, input.first_row, &mut engine, &limits, |_| {})?;
        engine.database_fault.take().map_or(Ok(()), Err)?;
        if limits.stop.is_raised() {
            break;
        }
        builder.add(&job, &analysis.report)?;
        bar.inc(1);
    }
    let (analysed, size, score) = (bar.position(), builder.size(), builder.score());
    let in_opening = rule.zip(builder.score_in_opening()?);
    drop(bar);
    if options.json {
        let opening = in_opening.map(|(rule, (side, score))| {
            json!({ "rule": rule, "side": json::Side::from(side), "score": json::Score::from(score) })
        });
        return print_json(&json!({
            "format": "pentad-growth", "version": 1,
            "analysed": analysed, "positions": size, "score": json::Score::from(score), "opening": opening,
        }));
    }
    let value = in_opening.map_or(format!("{score} for the side to move"), |(rule, (side, score))| {
        format!("{score} under {rule}, for the player who now holds {side}")
    });
    print_lines([format!("Analysed {analysed} positions. The tree has {size}, and gives {value}")])
}
