//! A search in the words that managers parse, and as Yixin-Board shows it while it runs.

use std::time::Duration;

use crate::protocol::output::Output;
use crate::rules::{Point, Size, notation};
use crate::search::Report;

/// Bits of `INFO show_detail`. Other managers take an INFO line for a move, so both start off.
const REALTIME: u32 = 1;
const INFO_BLOCKS: u32 = 2;
/// The log is for people to read, so it gets no line of a quick move, and only the best of many.
const WORTH_LOGGING: Duration = Duration::from_secs(1);
const MOST_LOGGED: usize = 20;

/// What the manager has asked to see of a search, and how it names points.
#[derive(Clone, Copy, Default)]
pub(in crate::protocol) struct View {
    /// Whether `yxshowinfo` has shown that the manager is Yixin-Board.
    pub is_yixin_board: bool,
    /// The bits of `INFO show_detail`.
    pub detail: u32,
}

impl View {
    /// Moves in letters, as the manager draws its board. Yixin-Board counts rows from the bottom.
    pub fn names(self, moves: &[Point], size: Size) -> String {
        let as_drawn = |point: Point| {
            if self.is_yixin_board { Point::new(point.y, size.width - 1 - point.x) } else { point }
        };
        moves.iter().map(|&point| notation::letters(as_drawn(point))).collect::<Vec<_>>().join(" ")
    }

    /// One line of a search in the shape that clients parse: `depth 12-20 ev 35 n 1500K n/ms 900 tm 1650 pv h8 i9`.
    /// Among several lines, `multipv 2` follows the depth. `rank` is from 0.
    pub fn summary(self, report: &Report, rank: usize, size: Size) -> String {
        let Report { depth, selective_depth, nodes, elapsed, .. } = *report;
        let count = match nodes {
            ..10_000 => nodes.to_string(),
            10_000..10_000_000 => format!("{}K", nodes / 1_000),
            _ => format!("{}M", nodes / 1_000_000),
        };
        let (score, ms) = (report.lines[rank].score, elapsed.as_millis());
        let speed = u128::from(nodes) * 1_000 / elapsed.as_micros().max(1);
        let deepest = selective_depth.max(depth);
        let multipv = if report.lines.len() > 1 { format!(" multipv {}", rank + 1) } else { String::new() };
        let pv = self.names(&report.lines[rank].moves, size);
        format!("depth {depth}-{deepest}{multipv} ev {score} n {count} n/ms {speed} tm {ms} pv {pv}")
    }

    /// Tells of a finished iteration, as far as the manager has asked for that.
    pub fn show_progress(self, report: &Report, size: Size, output: &mut Output) {
        if self.detail & REALTIME != 0 {
            self.show_realtime(report, size, output);
        }
        if self.detail & INFO_BLOCKS != 0 {
            show_info_blocks(report, output);
        }
    }

    fn show_realtime(self, report: &Report, size: Size, output: &mut Output) {
        output.message("REALTIME REFRESH");
        for line in &report.lines {
            let state = if line.score.is_loss() { "LOSE" } else { "DONE" };
            output.message(format_args!("REALTIME {state} {}", line.moves[0]));
        }
        output.message(format_args!("REALTIME BEST {}", report.best_move()));
        output.message(format_args!("REALTIME VAL {}", report.score().value()));
        output.message(format_args!("REALTIME PV {}", self.names(&report.lines[0].moves, size)));
        // Only the log shows whole lines, and in the original GUI only it shows more than one move.
        let is_analysis = report.lines.len() > 1 || report.elapsed >= WORTH_LOGGING;
        for rank in (0..report.lines.len().min(MOST_LOGGED)).filter(|_| is_analysis) {
            output.message(self.summary(report, rank, size));
        }
    }
}

fn show_info_blocks(report: &Report, output: &mut Output) {
    for (rank, line) in report.lines.iter().enumerate() {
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
