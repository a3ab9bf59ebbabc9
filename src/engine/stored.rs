//! Chooses the first move with what a database knows: its marks, its proofs and its deeper scores.

use std::cmp::Reverse;
use std::time::Duration;

use anyhow::Result;
use itertools::Itertools;

use crate::rules::{Point, Position};
use crate::search::clock::Clock;
use crate::search::stored::{Mark, Stored};
use crate::search::{Limits, Line, Report, Source, Stop, retain_unless_all_go};

/// The nodes of a search that only looks for a faster win than a stored one, or scores a marked move in passing.
const BRIEF_NODES: u64 = 20_000;

/// A database, as the engine sees it.
pub(crate) trait Probe: Send + Sync {
    /// What is known near `position`, as far as can be read in about this much `time`.
    fn probe(&self, position: &Position, time: Option<Duration>, stop: &Stop) -> Result<Stored>;
}

type Progress<'a> = &'a mut dyn FnMut(&Report);
/// Searches these first moves for this many lines.
type Search<'a> = &'a mut dyn FnMut(&[Point], &Limits, usize, Progress) -> Report;

pub(super) struct WithStored<'a> {
    pub stored: &'a Stored,
    pub clock: Clock,
    pub search: Search<'a>,
}

impl WithStored<'_> {
    /// Marked moves come first, unless they are known to lose. The others follow, best first.
    pub fn run(
        &mut self,
        position: &Position,
        excluded: &[Point],
        limits: &Limits,
        lines: usize,
        progress: Progress,
    ) -> Report {
        let (stored, mut points) = (self.stored, position.open_points().collect_vec());
        let loses = |point| stored.fact([point]).is_some_and(|fact| fact.score.is_win());
        retain_unless_all_go(&mut points, |&point| position.foul(point).is_none());
        retain_unless_all_go(&mut points, |point| !excluded.contains(point));
        let (marked, others): (Vec<_>, Vec<_>) =
            points.into_iter().partition(|&point| stored.mark(point) == Some(Mark::Forced) && !loses(point));
        let marked = marked.into_iter().unique_by(|&point| stored.key_after(point)).collect_vec();
        if marked.is_empty() {
            return self.best_unless_blocked(&others, limits, lines, progress);
        }
        let as_marked = |mut report: Report| {
            report.sources = report.lines.iter().map(|line| (line.moves[0], Source::Mark)).collect();
            report
        };
        if lines <= marked.len() && !limits.analysis || others.is_empty() {
            return as_marked(
                self.best_of(&marked, limits, lines, &mut |it| progress(&as_marked(it.clone()))),
            );
        }
        let first = as_marked(self.best_of(&marked, &briefly(limits), lines, &mut |_| {}));
        let after_first = |mut report: Report| {
            report.lines.splice(..0, first.lines.clone());
            report.sources.extend(&first.sources);
            report.nodes += first.nodes;
            report
        };
        // An analysis also shows the best of the other moves, which the position's value depends on.
        let lines = lines.saturating_sub(first.lines.len()).max(1);
        after_first(
            self.best_unless_blocked(&others, limits, lines, &mut |it| progress(&after_first(it.clone()))),
        )
    }

    /// A blocked move is still better than a lost one, and no loss is proved without it.
    fn best_unless_blocked(
        &mut self,
        points: &[Point],
        limits: &Limits,
        lines: usize,
        progress: Progress,
    ) -> Report {
        let mut allowed = points.to_vec();
        retain_unless_all_go(&mut allowed, |&point| self.stored.mark(point) != Some(Mark::Blocked));
        let report = self.best_of(&allowed, limits, lines, progress);
        if report.score().is_loss() && allowed.len() < points.len() {
            self.best_of(points, limits, lines, progress)
        } else {
            report
        }
    }

    /// The moves whose results are stored need no search.
    fn best_of(&mut self, points: &[Point], limits: &Limits, lines: usize, progress: Progress) -> Report {
        let stored = self.stored;
        let proof = |point| stored.line(&[point]).map(|(line, _)| line).filter(|line| line.score.is_proven());
        let proven = points.iter().filter_map(|&point| proof(point)).collect_vec();
        let open = points.iter().copied().filter(|&point| proof(point).is_none()).collect_vec();
        let with_stored = |mut report: Report| {
            report.lines.extend(proven.iter().cloned());
            complete(stored, points, &mut report);
            report.lines.truncate(lines.max(1));
            report
        };
        if open.is_empty() {
            let report = with_stored(Report::new(Vec::new(), 1, self.clock.elapsed()));
            progress(&report);
            return report;
        }
        let is_settled = proven.iter().filter(|line| line.score.is_win()).count() >= lines;
        let limits = &if is_settled { briefly(limits) } else { limits.clone() };
        with_stored((self.search)(&open, limits, lines, &mut |it| progress(&with_stored(it.clone()))))
    }
}

/// Says which lines are stored, lets a deeper search of the root outrank this one, and sorts the lines.
fn complete(stored: &Stored, points: &[Point], report: &mut Report) {
    let deeper =
        stored.of_root.filter(|(fact, _)| fact.holds_at(report.depth + 1)).and_then(|(fact, best)| {
            let best = points.iter().find(|&&point| stored.key_after(point) == stored.key_after(best))?;
            Some((fact.score, stored.line(&[*best])?.0))
        });
    if let Some((_, best)) = &deeper
        && report.lines.iter().all(|line| line.moves[0] != best.moves[0])
    {
        report.lines.push(best.clone());
    }
    for line in &mut report.lines {
        if let Some((whole, fact)) = stored.source_of(line, report.depth) {
            report.sources.push((line.moves[0], stored.source(line.moves[0], fact)));
            *line = whole;
        } else if let Some((most, _)) = deeper.as_ref().filter(|_| !line.score.is_win()) {
            // The deeper search has seen that this move is no better than its own choice.
            line.score = line.score.min(*most);
        }
    }
    let is_own = |line: &Line| report.sources.iter().all(|source| source.0 != line.moves[0]);
    report.lines.sort_by_key(|line| (Reverse(line.score), is_own(line)));
}

fn briefly(limits: &Limits) -> Limits {
    Limits { nodes: Some(limits.nodes.map_or(BRIEF_NODES, |nodes| nodes.min(BRIEF_NODES))), ..limits.clone() }
}
