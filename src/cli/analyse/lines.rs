//! Prints the best lines of one position.

use anyhow::Result;
use indicatif::ProgressBar;

use crate::app::analysis::Analysis;
use crate::app::explorer;
use crate::cli::database::describe;
use crate::cli::options::work::{ctrl_c, styled};
use crate::cli::output::{print_json, print_lines};
use crate::database::Entry;
use crate::engine::Engine;
use crate::rules::Position;
use crate::rules::notation::{FirstRow, side_name};
use crate::search::{Limits, Report};

/// While the search runs, lines are cut to this many moves so that they fit a terminal.
const LIVE_MOVES: usize = 14;

pub(super) fn search(
    engine: &mut Engine,
    position: &Position,
    first_row: FirstRow,
    limits: Limits,
) -> Result<Analysis> {
    // Ctrl-C ends the search, and what it has found is printed.
    let limits = Limits { stop: ctrl_c()?, ..limits };
    let live = styled(ProgressBar::new_spinner(), "{msg}");
    Analysis::of(position, first_row, engine, &limits, |so_far| live.set_message(table(so_far, LIVE_MOVES)))
}

/// `stored` is what the database had before the search.
pub(super) fn print(analysis: &Analysis, stored: Option<&Entry>, json: bool) -> Result<()> {
    if json {
        let mut json = analysis.json();
        stored
            .inspect(|entry| json["stored"] = serde_json::json!(explorer::stored(entry, analysis.notation)));
        return print_json(&json);
    }
    let notes = stored.into_iter().flat_map(|entry| describe(entry, analysis.notation));
    print_lines(table(analysis, usize::MAX).lines().map(String::from).chain(notes))
}

fn table(analysis: &Analysis, most_moves: usize) -> String {
    let Report { depth, nodes, elapsed, lines, .. } = &analysis.report;
    let mover = side_name(analysis.notation.setting.variant(), analysis.to_move);
    let mut text = format!(
        "{mover} to move; depth {depth}, {nodes} nodes, {:.1} s\n   score  chance  line",
        elapsed.as_secs_f64()
    );
    for (rank, line) in (1..).zip(lines) {
        let (score, percent) = (line.score, 100.0 * line.score.win_chance());
        let mut moves = analysis.notation.names(&line.moves);
        moves.truncate(most_moves);
        text += &format!("\n{rank:<2}{score:>6}  {percent:5.0}%  {}", moves.join(" "));
        let mirrors = analysis.mirrors(line);
        if !mirrors.is_empty() && most_moves > LIVE_MOVES {
            text += &format!("  (the same as {})", analysis.notation.line(&mirrors));
        }
    }
    text
}
