//! What a search has found.

use std::time::Duration;

use super::fact::Source;
use super::score::Score;
use crate::rules::Point;

/// A sequence of best play and its score for the side to move.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Line<M = Point> {
    /// The score. A win or a loss here is proven.
    pub score: Score,
    /// The moves; at least one.
    pub moves: Vec<M>,
}

/// The state of a search after an iteration, or at its end.
#[derive(Clone, Debug)]
#[non_exhaustive]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Report<M = Point> {
    /// The last iteration finished, in plies.
    pub depth: u32,
    /// The furthest that any line reached, in plies.
    pub selective_depth: u32,
    /// Moves made on the board, by all threads.
    pub nodes: u64,
    /// Time on this move's clock.
    pub elapsed: Duration,
    /// The best lines, best first; at least one.
    pub lines: Vec<Line<M>>,
    /// In a search's last report, the nodes that went into each root move that had any.
    #[cfg_attr(feature = "serde", serde(skip, default = "Vec::new"))]
    pub(crate) root_nodes: Vec<(M, u64)>,
    /// The first moves of the lines that have come from a database or the book.
    #[cfg_attr(feature = "serde", serde(skip, default = "Vec::new"))]
    pub(crate) sources: Vec<(M, Source)>,
}

impl<M> Report<M> {
    /// The report of a search that has made no move.
    pub(crate) fn new(lines: Vec<Line<M>>, depth: u32, elapsed: Duration) -> Report<M> {
        let (root_nodes, sources) = (Vec::new(), Vec::new());
        Report { depth, selective_depth: depth, nodes: 0, elapsed, lines, root_nodes, sources }
    }
}

impl Report {
    /// `None` for a line that the search has found by itself.
    pub(crate) fn source(&self, line: &Line) -> Option<Source> {
        self.sources.iter().find(|source| source.0 == line.moves[0]).map(|source| source.1)
    }
}

impl<M: Copy> Report<M> {
    /// The move to play.
    pub fn best_move(&self) -> M {
        self.lines[0].moves[0]
    }

    /// The score of the best move.
    pub fn score(&self) -> Score {
        self.lines[0].score
    }

    /// The same report with each line's moves in another form.
    pub(crate) fn map_lines<N>(&self, mut convert: impl FnMut(&[M]) -> Vec<N>) -> Report<N> {
        let lines = self.lines.iter().map(|line| Line { score: line.score, moves: convert(&line.moves) });
        let Report { depth, selective_depth, nodes, elapsed, .. } = *self;
        Report { selective_depth, nodes, ..Report::new(lines.collect(), depth, elapsed) }
    }
}
