//! The best lines of one position.

use std::time::Duration;

use anyhow::{Result, ensure};
use serde_json::json;

use super::json::{self, objects};
use super::opening::{Advice, AdviceJson};
use super::scope::Scope;
use crate::engine::Engine;
use crate::rules::notation::{FirstRow, Notation};
use crate::rules::opening::{Opening, Task};
use crate::rules::symmetry::Keys;
use crate::rules::{Point, Position, Setting, Side};
use crate::search::{Limits, Line, Report, Source};

/// The time for a position, if the user sets no limit.
pub(crate) const POSITION_TIME: Duration = Duration::from_secs(5);

objects! {
    Lines {
        format: &'static str, version: u32, to_move: json::Side, depth: u32, nodes: u64, seconds: f64,
        best_move: String, lines: Vec<LineJson>, opening: Option<AdviceJson>,
    }
    #[cfg_attr(test, ts(rename = "Line"))]
    LineJson {
        score: json::Score, moves: Vec<String>, mirrors: Vec<String>,
        /// `mark`, `proof` or `score`, if the line is from the database.
        source: Option<&'static str>,
    }
}

/// What a search has found, with all that is needed to put it into words.
#[derive(Clone, Debug)]
pub(crate) struct Analysis {
    pub notation: Notation,
    pub to_move: Side,
    pub report: Report,
    /// Once the search is done, if an opening rule has something to decide.
    pub advice: Option<Advice>,
    keys: Keys,
}

/// Why a line is not the search's own, in words.
pub(crate) fn describe_source(source: Source) -> String {
    match source {
        Source::Book => "proved in the book".into(),
        Source::Mark => "marked in the database".into(),
        Source::Fact(fact) if fact.score.is_proven() => "proved in the database".into(),
        Source::Fact(fact) => format!("from the database, at depth {}", fact.depth),
    }
}

impl Analysis {
    /// Searches for as many lines as `limits` ask for (MultiPV). `progress` hears of each finished iteration.
    ///
    /// Moves that mirror each other are one candidate.
    pub fn of(
        position: &Position,
        scope: &Scope,
        first_row: FirstRow,
        engine: &mut Engine,
        limits: &Limits,
        mut progress: impl FnMut(&Analysis),
    ) -> Result<Analysis> {
        let (notation, keys) = (Notation::new(Setting::of(position), first_row), Keys::of(position));
        let (points, to_move) = (scope.points(position, notation)?, position.turn());
        let analysis = |report| Analysis { notation, to_move, report, advice: None, keys };
        let mut progress = |report: &Report| progress(&analysis(report.clone()));
        let mut limits =
            Limits { analysis: true, lines: Some(limits.lines.unwrap_or(1).max(1)), ..limits.clone() };
        if let Some(count) = scope.balance {
            ensure!((1..=2).contains(&count), "a position is balanced with one move or two");
            return engine.evenest(position, &points, count, &limits, &mut progress).map(analysis);
        }
        // Best play needs every move that the rule allows.
        let Some(opening) =
            scope.opening.as_ref().filter(|_| scope.only.is_empty() && scope.excluded.is_empty())
        else {
            return best_lines(position, &points, engine, &limits, &mut progress).map(analysis);
        };
        let offered = if opening.task() == Some(Task::Keep) { Some(points.len()) } else { opening.fifths() };
        limits.lines = limits.lines.max(offered);
        if looks_ahead(opening, offered) {
            limits.turn_time = limits.turn_time.map(|time| time / 2);
        }
        let report = best_lines(position, &points, engine, &limits, &mut progress)?;
        let decisions = engine.advise_in_opening(opening, position, &report.lines, &limits)?;
        Ok(Analysis { advice: Advice::new(opening, decisions, &report.lines), ..analysis(report) })
    }

    /// The other moves that are the same as the line's first, by symmetry.
    pub fn mirrors(&self, line: &Line) -> Vec<Point> {
        let mut images = self.keys.images(line.moves[0]);
        images.retain(|&point| point != line.moves[0]);
        images.sort_unstable();
        images
    }

    pub fn json(&self) -> serde_json::Value {
        let line = |line: &Line| LineJson {
            score: line.score.into(),
            moves: self.notation.names(&line.moves),
            mirrors: self.notation.names(&self.mirrors(line)),
            source: self.report.source(line).map(|source| match source {
                Source::Book => "book",
                Source::Mark => "mark",
                Source::Fact(fact) if fact.score.is_proven() => "proof",
                Source::Fact(_) => "score",
            }),
        };
        json!(Lines {
            format: "pentad-analysis",
            version: 1,
            to_move: self.to_move.into(),
            depth: self.report.depth,
            nodes: self.report.nodes,
            seconds: self.report.elapsed.as_secs_f64(),
            best_move: self.notation.name(self.report.best_move()),
            lines: self.report.lines.iter().map(line).collect(),
            opening: self.advice.as_ref().map(|advice| advice.json(self.notation)),
        })
    }
}

/// Whether the decisions need searches of later positions, which then get half of the time.
fn looks_ahead(opening: &Opening, offered: Option<usize>) -> bool {
    let may_place = matches!(opening.task(), Some(Task::Choose { other: Some(_) }));
    opening.rule.is_for_renju() && (offered.is_none() || may_place)
}

fn best_lines(
    position: &Position,
    points: &[Point],
    engine: &mut Engine,
    limits: &Limits,
    progress: &mut dyn FnMut(&Report),
) -> Result<Report> {
    let mut finished = None;
    let last =
        engine.search_among(position, points, limits, &mut |it| progress(finished.insert(it.clone())))?;
    // An iteration that was cut short mixes the scores of two depths, which may be out of order.
    let unmarked = last.lines.iter().filter(|line| last.source(line) != Some(Source::Mark));
    let is_mixed = !unmarked.is_sorted_by(|upper, lower| upper.score >= lower.score);
    Ok(match finished {
        Some(Report { lines, sources, .. }) if is_mixed => Report { lines, sources, ..last },
        _ => last,
    })
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;

    use super::*;
    use crate::rules::notation::parse_game;
    use crate::rules::{Rule, Variant};

    #[test]
    fn the_lines_come_best_first_and_progress_is_told() {
        let position = parse_game("1425", Setting::classic(Variant::TICTACTOE)).unwrap();
        let limits = Limits { depth: Some(9), lines: Some(3), ..Limits::default() };
        let mut depths = Vec::new();
        let note_depth = |so_far: &Analysis| depths.push(so_far.report.depth);
        let json = Analysis::of(
            &position,
            &Scope::default(),
            FirstRow::Top,
            &mut Engine::default(),
            &limits,
            note_depth,
        )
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
            let analysis = Analysis::of(
                &position,
                &Scope::default(),
                FirstRow::Top,
                &mut Engine::default(),
                &limits,
                |_| {},
            )
            .unwrap();
            let keys = Keys::of(&position);
            let after: HashSet<_> =
                analysis.report.lines.iter().map(|it| keys.after(it.moves[0]).canonical().0).collect();
            assert_eq!((analysis.report.lines.len(), after.len()), (count, count));
        }
    }
}
