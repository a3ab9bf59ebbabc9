//! Prints the best lines of one position.

use std::io::{self, Write};

use anyhow::Result;
use indicatif::{ProgressBar, ProgressStyle};

use crate::app::analysis::Analysis;
use crate::cli::output::print_json;
use crate::engine::Engine;
use crate::rules::Position;
use crate::rules::notation::side_name;
use crate::search::{Limits, Report};

/// While the search runs, lines are cut to this many moves so that they fit a terminal.
const LIVE_MOVES: usize = 14;

pub(super) fn run(engine: &mut Engine, position: &Position, limits: &Limits, json: bool) -> Result<()> {
    // Ctrl-C ends the search, and what it has found is printed.
    let stop = limits.stop.clone();
    ctrlc::set_handler(move || stop.raise())?;
    let live = ProgressBar::new_spinner().with_style(ProgressStyle::with_template("{msg}")?);
    let analysis =
        Analysis::of(position, engine, limits, |so_far| live.set_message(table(so_far, LIVE_MOVES)))?;
    live.finish_and_clear();
    if json {
        return print_json(&analysis.json());
    }
    Ok(writeln!(io::stdout(), "{}", table(&analysis, usize::MAX))?)
}

fn table(analysis: &Analysis, most_moves: usize) -> String {
    let Report { depth, nodes, elapsed, lines, .. } = &analysis.report;
    let mover = side_name(analysis.variant, analysis.to_move);
    let mut text = format!(
        "{mover} to move; depth {depth}, {nodes} nodes, {:.1} s\n   score  chance  line",
        elapsed.as_secs_f64()
    );
    for (rank, line) in (1..).zip(lines) {
        let (score, percent) = (line.score, 100.0 * line.score.win_chance());
        let mut moves = analysis.names(line);
        moves.truncate(most_moves);
        text += &format!("\n{rank:<2}{score:>6}  {percent:5.0}%  {}", moves.join(" "));
    }
    text
}
