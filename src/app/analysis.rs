//! The best lines of one position.

use std::collections::{BTreeSet, HashSet};
use std::time::Duration;

use anyhow::Result;
use serde_json::json;

use super::json::{self, objects};
use crate::engine::Engine;
use crate::rules::notation::{FirstRow, Notation};
use crate::rules::symmetry::Symmetry;
use crate::rules::{Point, Position, Setting, Side};
use crate::search::{Limits, Line, Report};

/// The time for a position, if the user sets no limit.
pub(crate) const POSITION_TIME: Duration = Duration::from_secs(5);

objects! {
    Lines {
        format: &'static str, version: u32, to_move: json::Side, depth: u32, nodes: u64, seconds: f64,
        lines: Vec<LineJson>,
    }
    #[cfg_attr(test, ts(rename = "Line"))]
    LineJson { score: json::Score, moves: Vec<String>, mirrors: Vec<String> }
}

/// What a search has found, with all that is needed to put it into words.
#[derive(Clone, Debug)]
pub(crate) struct Analysis {
    pub notation: Notation,
    pub to_move: Side,
    pub report: Report,
    /// Those that leave the position as it is.
    symmetries: Vec<Symmetry>,
}

impl Analysis {
    /// Searches for as many lines as `limits` ask for (MultiPV). `progress` hears of each finished iteration.
    ///
    /// Moves that mirror each other are one candidate.
    pub fn of(
        position: &Position,
        first_row: FirstRow,
        engine: &mut Engine,
        limits: &Limits,
        mut progress: impl FnMut(&Analysis),
    ) -> Result<Analysis> {
        let (notation, symmetries) =
            (Notation::new(Setting::of(position), first_row), Symmetry::of(position));
        let least_image = |point: Point| symmetries.iter().map(|symmetry| symmetry.apply(point)).min();
        let distinct: Vec<Point> = position.open_points().filter(|&it| Some(it) == least_image(it)).collect();
        let wanted = limits.lines.unwrap_or(1).max(1);
        // The small games' searches cannot leave moves out, so they find the images too.
        let images = if position.variant().is_gomoku() { 1 } else { symmetries.len() };
        let limits = Limits { analysis: true, lines: Some(wanted.saturating_mul(images)), ..limits.clone() };
        let analysis = |mut report: Report| {
            let mut seen = HashSet::new();
            report.lines.retain(|line| seen.insert(least_image(line.moves[0])));
            report.lines.truncate(wanted);
            Analysis { notation, to_move: position.turn(), report, symmetries: symmetries.clone() }
        };
        let mut finished = None;
        let last = engine.search_among(position, &distinct, &limits, &mut |report| {
            progress(finished.insert(analysis(report.clone())));
        })?;
        // An iteration that was cut short mixes the scores of two depths, which may be out of order.
        let is_mixed = !last.lines.is_sorted_by(|upper, lower| upper.score >= lower.score);
        Ok(analysis(match finished {
            Some(finished) if is_mixed => Report { lines: finished.report.lines, ..last },
            _ => last,
        }))
    }

    /// The other moves that are the same as the line's first, by symmetry.
    pub fn mirrors(&self, line: &Line) -> Vec<Point> {
        let images: BTreeSet<Point> =
            self.symmetries.iter().map(|symmetry| symmetry.apply(line.moves[0])).collect();
        images.into_iter().filter(|&point| point != line.moves[0]).collect()
    }

    pub fn json(&self) -> serde_json::Value {
        let line = |line: &Line| LineJson {
            score: line.score.into(),
            moves: self.notation.names(&line.moves),
            mirrors: self.notation.names(&self.mirrors(line)),
        };
        json!(Lines {
            format: "pentad-analysis",
            version: 1,
            to_move: self.to_move.into(),
            depth: self.report.depth,
            nodes: self.report.nodes,
            seconds: self.report.elapsed.as_secs_f64(),
            lines: self.report.lines.iter().map(line).collect(),
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::rules::notation::parse_game;
    use crate::rules::symmetry::Keys;
    use crate::rules::{Rule, Variant};

    #[test]
    fn the_lines_come_best_first_and_progress_is_told() {
        let position = parse_game("1425", Setting::classic(Variant::TICTACTOE)).unwrap();
        let limits = Limits { depth: Some(9), lines: Some(3), ..Limits::default() };
        let mut depths = Vec::new();
        let note_depth = |so_far: &Analysis| depths.push(so_far.report.depth);
        let json = Analysis::of(&position, FirstRow::Top, &mut Engine::default(), &limits, note_depth)
            .unwrap()
            .json();
        assert!(!depths.is_empty() && depths.is_sorted());
        let lines = json["lines"].as_array().unwrap();
        let proven: Vec<_> = lines.iter().map(|line| line["score"]["proven"].as_i64()).collect();
        assert_eq!(proven, [Some(1), None, Some(-2)]);
        assert_eq!(lines[0]["moves"], json!(["c1"]));
    }

    #[test]
    fn moves_that_mirror_each_other_are_one_candidate() {
        let cases = [(Variant::Gomoku(Rule::Renju), "h8h9h10h7", 10), (Variant::TICTACTOE, "", 3)];
        for (variant, moves, count) in cases {
            let position = parse_game(moves, Setting::classic(variant)).unwrap();
            let limits = Limits { nodes: Some(20_000), lines: Some(10), ..Limits::default() };
            let analysis =
                Analysis::of(&position, FirstRow::Top, &mut Engine::default(), &limits, |_| {}).unwrap();
            let keys = Keys::of(&position);
            let after: HashSet<_> =
                analysis.report.lines.iter().map(|it| keys.after(it.moves[0]).canonical().0).collect();
            assert_eq!((analysis.report.lines.len(), after.len()), (count, count));
        }
    }
}
