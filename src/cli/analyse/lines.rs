//! The best lines of one position.

use std::io::{self, Write};

use anyhow::Result;
use indicatif::{ProgressBar, ProgressStyle};
use serde_json::json;

use super::Assessment;
use crate::cli::output::print_json;
use crate::engine::Engine;
use crate::rules::Position;
use crate::rules::notation::{move_name, side_name};
use crate::search::{Limits, Line, Report};

/// While the search runs, lines are cut to this many moves so that they fit a terminal.
const LIVE_MOVES: usize = 14;

pub(super) fn run(engine: &mut Engine, position: &Position, limits: &Limits, json: bool) -> Result<()> {
    // Ctrl-C ends the search, and what it has found is printed.
    let stop = limits.stop.clone();
    ctrlc::set_handler(move || stop.raise())?;
    let live = ProgressBar::new_spinner().with_style(ProgressStyle::with_template("{msg}")?);
    let mut finished = None;
    let last = engine.search(position, limits, |report| {
        live.set_message(table(position, finished.insert(report.clone()), LIVE_MOVES));
    })?;
    // An iteration that was cut short mixes the scores of two depths, which may be out of order.
    let is_mixed = !last.lines.is_sorted_by(|upper, lower| upper.score >= lower.score);
    let report = match finished {
        Some(finished) if is_mixed => Report { lines: finished.lines, ..last },
        _ => last,
    };
    live.finish_and_clear();
    if !json {
        return Ok(writeln!(io::stdout(), "{}", table(position, &report, usize::MAX))?);
    }
    let line = |line: &Line| json!({ "score": Assessment::from(line.score), "moves": names(position, line, usize::MAX) });
    print_json(&json!({
        "format": "pentad-analysis",
        "version": 1,
        "to_move": position.turn().to_string(),
        "depth": report.depth,
        "nodes": report.nodes,
        "seconds": report.elapsed.as_secs_f64(),
        "lines": report.lines.iter().map(line).collect::<Vec<_>>(),
    }))
}

fn names(position: &Position, line: &Line, most: usize) -> Vec<String> {
    line.moves.iter().take(most).map(|&point| move_name(position.variant(), point)).collect()
}

fn table(position: &Position, report: &Report, most_moves: usize) -> String {
    let Report { depth, nodes, elapsed, .. } = report;
    let mover = side_name(position.variant(), position.turn());
    let mut text = format!(
        "{mover} to move; depth {depth}, {nodes} nodes, {:.1} s\n   score  chance  line",
        elapsed.as_secs_f64()
    );
    for (rank, line) in (1..).zip(&report.lines) {
        let (score, percent) = (line.score, 100.0 * line.score.win_chance());
        text += &format!(
            "\n{rank:<2}{score:>6}  {percent:5.0}%  {}",
            names(position, line, most_moves).join(" ")
        );
    }
    text
}
