//! Gomoku's two further questions: whether fours alone win, and what answers the opponent's threat.

use super::verdict::{Finding, Verdict};
use crate::engine::Engine;
use crate::gomoku::fours::{Fours, GaveUp};
use crate::prove::Threat;
use crate::rules::notation::Notation;
use crate::rules::{Game, Point, Position, Rule};
use crate::search::Limits;
use crate::search::clock::Clock;

/// The clock is read once in this many nodes.
const NODES_BETWEEN_LOOKS: u64 = 256;

pub(super) struct Forcing<'a> {
    rule: Rule,
    notation: Notation,
    limits: &'a Limits,
    nodes: u64,
}

impl Forcing<'_> {
    pub fn new(notation: Notation, limits: &Limits) -> Forcing<'_> {
        Forcing { rule: notation.setting.rule(), notation, limits, nodes: 0 }
    }

    fn fours(&mut self, position: &Position) -> Result<Option<Vec<Point>>, GaveUp> {
        let (limits, clock) = (self.limits, Clock::new(self.limits, 1));
        let must_stop = |nodes: u64| {
            limits.nodes.is_some_and(|most| nodes >= most)
                || nodes.is_multiple_of(NODES_BETWEEN_LOOKS) && (clock.is_out() || limits.stop.is_raised())
        };
        Fours::win(self.rule, position, &mut self.nodes, &must_stop)
    }

    pub fn win_by_fours(mut self, position: &Position) -> Verdict {
        let found = self.fours(position);
        let unknown = Verdict { nodes: self.nodes, is_exhausted: found == Ok(None), ..Verdict::default() };
        let Ok(Some(line)) = found else { return unknown };
        Verdict { result: Finding::Win, plies: Some(line.len()), line: self.notation.names(&line), ..unknown }
    }

    /// The moves after which the opponent has no win by fours.
    pub fn defences_to_fours(mut self, position: &Position) -> Verdict {
        let mut answer = || {
            let Some(threat) = self.fours(&position.reopened(!position.turn()))? else {
                return Ok(Default::default());
            };
            let mut defences = Vec::new();
            for point in position.open_points().filter(|&point| position.foul(point).is_none()) {
                defences.extend(self.defends(position, point)?.then_some(point));
            }
            Ok((threat, defences))
        };
        match answer() {
            Ok((threat, defences)) => self.verdict(&threat, &defences),
            Err(GaveUp) => Verdict { nodes: self.nodes, ..Verdict::default() },
        }
    }

    /// A four of our own is a defence only if the threat is gone once it has been blocked.
    fn defends(&mut self, position: &Position, point: Point) -> Result<bool, GaveUp> {
        let mut after = position.clone();
        after.play(point);
        if after.ending().is_some() || self.fours(&after)?.is_some() {
            return Ok(after.ending().is_some());
        }
        let Some(&[five]) = self.fours(&after.reopened(position.turn()))?.as_deref() else { return Ok(true) };
        after.play(five);
        let wins_on = after.winner() == Some(position.turn()) || self.fours(&after)?.is_some();
        Ok(wins_on || self.fours(&after.reopened(!position.turn()))?.is_none())
    }

    /// The moves that the prover's solver cannot show to lose.
    pub fn defences(mut self, position: &Position, engine: &mut Engine) -> Verdict {
        let Threat { line, defences, undecided, ran_out, nodes } =
            Threat::find(position, &engine.gomoku().network(), self.limits);
        self.nodes = nodes;
        let undecided = Some(self.notation.names(&undecided));
        Verdict { undecided, is_exhausted: !ran_out, ..self.verdict(&line, &defences) }
    }

    fn verdict(&self, threat: &[Point], defences: &[Point]) -> Verdict {
        Verdict {
            threat: Some(self.notation.names(threat)),
            defences: Some(self.notation.names(defences)),
            undecided: Some(Vec::new()),
            is_exhausted: true,
            nodes: self.nodes,
            ..Verdict::default()
        }
    }
}
