//! The best lines of one position.

use std::time::Duration;

use anyhow::Result;
use serde_json::json;

use super::assessment::Assessment;
use crate::engine::Engine;
use crate::rules::notation::move_name;
use crate::rules::{Position, Side, Variant};
use crate::search::{Limits, Line, Report};

/// The time for a position, if the user sets no limit.
pub(crate) const POSITION_TIME: Duration = Duration::from_secs(5);

/// What a search has found, with all that is needed to put it into words.
#[derive(Clone, Debug)]
pub(crate) struct Analysis {
    pub variant: Variant,
    pub to_move: Side,
    pub report: Report,
}

impl Analysis {
    /// Searches for as many lines as `limits` ask for (MultiPV). `progress` hears of each finished iteration.
    pub fn of(
        position: &Position,
        engine: &mut Engine,
        limits: &Limits,
        mut progress: impl FnMut(&Analysis),
    ) -> Result<Analysis> {
        let analysis = |report| Analysis { variant: position.variant(), to_move: position.turn(), report };
        let mut finished = None;
        let last = engine.search(position, &Limits { analysis: true, ..limits.clone() }, |report| {
            progress(finished.insert(analysis(report.clone())));
        })?;
        // An iteration that was cut short mixes the scores of two depths, which may be out of order.
        let is_mixed = !last.lines.is_sorted_by(|upper, lower| upper.score >= lower.score);
        Ok(analysis(match finished {
            Some(finished) if is_mixed => Report { lines: finished.report.lines, ..last },
            _ => last,
        }))
    }

    /// The moves of a line, as people write them.
    pub fn names(&self, line: &Line) -> Vec<String> {
        line.moves.iter().map(|&point| move_name(self.variant, point)).collect()
    }

    pub fn json(&self) -> serde_json::Value {
        let line = |line: &Line| json!({ "score": Assessment::from(line.score), "moves": self.names(line) });
        json!({
            "format": "pentad-analysis",
            "version": 1,
            "to_move": self.to_move.to_string(),
            "depth": self.report.depth,
            "nodes": self.report.nodes,
            "seconds": self.report.elapsed.as_secs_f64(),
            "lines": self.report.lines.iter().map(line).collect::<Vec<_>>(),
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::rules::Setting;
    use crate::rules::notation::parse_game;

    #[test]
    fn the_lines_come_best_first_and_progress_is_told() {
        let position = parse_game("1425", Setting::classic(Variant::TicTacToe { win_length: 3 })).unwrap();
        let limits = Limits { depth: Some(9), lines: Some(3), ..Limits::default() };
        let mut depths = Vec::new();
        let note_depth = |so_far: &Analysis| depths.push(so_far.report.depth);
        let json = Analysis::of(&position, &mut Engine::default(), &limits, note_depth).unwrap().json();
        assert!(!depths.is_empty() && depths.is_sorted());
        let lines = json["lines"].as_array().unwrap();
        let proven: Vec<_> = lines.iter().map(|line| line["score"]["proven"].as_i64()).collect();
        assert_eq!(proven, [Some(1), None, Some(-2)]);
        assert_eq!(lines[0]["moves"], json!(["c1"]));
    }
}
