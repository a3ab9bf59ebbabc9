//! Our lines. Managers take anything unexpected for a move, so all output goes through here.

use std::fmt::Display;
use std::io::Write;

use crate::search::Report;

pub(super) struct Output<'a> {
    sink: &'a mut dyn Write,
    closed: bool,
}

impl<'a> Output<'a> {
    pub fn new(sink: &'a mut dyn Write) -> Output<'a> {
        Output { sink, closed: false }
    }

    /// Whether a write has failed, so that nobody is listening.
    pub fn is_closed(&self) -> bool {
        self.closed
    }

    /// Sends one line in one write: qpiskvork drops a read that holds no line end.
    pub fn line(&mut self, text: impl Display) {
        let line = format!("{text}\n");
        log::trace!("wrote {line:?}");
        self.closed |= self.sink.write_all(line.as_bytes()).and_then(|()| self.sink.flush()).is_err();
    }

    pub fn message(&mut self, text: impl Display) {
        self.line(format_args!("MESSAGE {text}"));
    }

    pub fn error(&mut self, why: impl Display) {
        self.line(format_args!("ERROR {why:#}"));
    }
}

/// One line of a search in the shape that clients parse: `depth 12-20 ev 35 n 1500K n/ms 900 tm 1650 pv h8 i9`.
/// Among several lines, `multipv 2` follows the depth.
pub(super) fn summary(report: &Report, rank: usize, pv: &str) -> String {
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
    format!("depth {depth}-{deepest}{multipv} ev {score} n {count} n/ms {speed} tm {ms} pv {pv}")
}
