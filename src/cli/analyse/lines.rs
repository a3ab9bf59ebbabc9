//! Finds, stores and prints the best lines of one position.

use std::time::Duration;

use anyhow::Result;
use indicatif::ProgressBar;

use crate::app::analysis::{Analysis, describe_source};
use crate::app::explorer;
use crate::app::scope::Scope;
use crate::cli::database::describe;
use crate::cli::options::work::{ctrl_c, styled};
use crate::cli::output::{print_json, print_lines};
use crate::database::{Database, Entry};
use crate::engine::Engine;
use crate::rules::Position;
use crate::rules::notation::{FirstRow, side_name};
use crate::search::{Limits, Report};

/// While the search runs, lines are cut to this many moves so that they fit a terminal.
const LIVE_MOVES: usize = 14;
/// From then on each iteration is stored, so that a kill cannot cost hours.
const WORTH_STORING: Duration = Duration::from_secs(10);

pub(super) struct Question {
    pub position: Position,
    pub scope: Scope,
    pub database: Option<Database>,
    pub first_row: FirstRow,
}

impl Question {
    pub fn answer(&self, engine: &mut Engine, limits: Limits, json: bool) -> Result<()> {
        let stored =
            self.database.as_ref().map(|database| database.entry(&self.position)).transpose()?.flatten();
        // Ctrl-C ends the search, and what it has found is printed.
        let limits = Limits { stop: ctrl_c()?, ..limits };
        let live = styled(ProgressBar::new_spinner(), "{msg}");
        let analysis =
            Analysis::of(&self.position, &self.scope, self.first_row, engine, &limits, |so_far| {
                live.set_message(table(so_far, LIVE_MOVES));
                if so_far.report.elapsed >= WORTH_STORING {
                    // If this fails, so does the last try, which is reported.
                    let _ = self.store(&so_far.report);
                }
            })?;
        drop(live);
        let kept = engine.database_fault.take().map_or(Ok(()), Err).and(self.store(&analysis.report));
        print(&analysis, stored.as_ref(), json).and(kept)
    }

    fn store(&self, report: &Report) -> Result<()> {
        // The scores of even lines are those of many searches, each of another depth.
        let database = self.database.as_ref().filter(|_| self.scope.balance.is_none());
        database.map_or(Ok(()), |it| {
            it.add_analysis(&self.position, report, self.scope.is_complete(&self.position))
        })
    }
}

/// `stored` is what the database had before the search.
fn print(analysis: &Analysis, stored: Option<&Entry>, json: bool) -> Result<()> {
    if json {
        let mut json = analysis.json();
        stored
            .inspect(|entry| json["stored"] = serde_json::json!(explorer::stored(entry, analysis.notation)));
        return print_json(&json);
    }
    let advice = analysis.advice.iter().flat_map(|advice| advice.text(analysis.notation));
    let notes = stored.into_iter().flat_map(|entry| describe(entry, analysis.notation));
    print_lines(table(analysis, usize::MAX).lines().map(String::from).chain(advice).chain(notes))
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
        text.extend(analysis.report.source(line).map(|source| format!("  ({})", describe_source(source))));
    }
    text
}
