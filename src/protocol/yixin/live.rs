//! The search as Yixin-Board shows it while it runs.

use std::time::Duration;

use crate::protocol::output::Output;
use crate::rules::Point;
use crate::search::{Line, Report};

/// Bits of `INFO show_detail`. Other managers take an INFO line for a move, so both start off.
const REALTIME: u32 = 1;
const INFO_BLOCKS: u32 = 2;
/// The log is for people to read, so it gets no line of a quick move, and only the best of many.
const WORTH_LOGGING: Duration = Duration::from_secs(1);
const MOST_LOGGED: usize = 20;

pub(super) fn show(detail: u32, report: &Report, letters: impl Fn(Point) -> String, output: &mut Output) {
    if detail & REALTIME != 0 {
        output.message("REALTIME REFRESH");
        for line in &report.lines {
            let state = if line.score.is_loss() { "LOSE" } else { "DONE" };
            output.message(format_args!("REALTIME {state} {}", line.moves[0]));
        }
        output.message(format_args!("REALTIME BEST {}", report.best_move()));
        output.message(format_args!("REALTIME VAL {}", report.score().value()));
        let names =
            |line: &Line| line.moves.iter().map(|&point| letters(point)).collect::<Vec<_>>().join(" ");
        output.message(format_args!("REALTIME PV {}", names(&report.lines[0])));
        // Only the log shows whole lines, and in the original GUI only it shows more than one move.
        let is_analysis = report.lines.len() > 1 || report.elapsed >= WORTH_LOGGING;
        for (rank, line) in (1..=MOST_LOGGED).zip(&report.lines).filter(|_| is_analysis) {
            output.message(format_args!(
                "multipv {rank} depth {} ev {} pv {}",
                report.depth,
                line.score,
                names(line)
            ));
        }
    }
    for (rank, line) in report.lines.iter().enumerate().filter(|_| detail & INFO_BLOCKS != 0) {
        let moves: Vec<String> = line.moves.iter().map(Point::to_string).collect();
        output.line(format_args!("INFO PV {rank}"));
        output.line(format_args!("INFO NUMPV {}", report.lines.len()));
        output.line(format_args!("INFO DEPTH {}", report.depth));
        output.line(format_args!("INFO EVAL {}", line.score));
        output.line(format_args!("INFO WINRATE {:.3}", line.score.win_chance()));
        output.line(format_args!("INFO BESTLINE {}", moves.join(" ")));
        output.line("INFO PV DONE");
    }
}
