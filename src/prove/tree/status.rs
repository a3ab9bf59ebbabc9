//! How far a proof has come.

use serde::Serialize;

use super::graph::Tree;
use super::node::{Index, State};
use crate::prove::cost::PROVED;
use crate::prove::job::{Line, position_after};
use crate::rules::Point;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, strum::Display)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub(crate) enum Outcome {
    Proved,
    Disproved,
    Unknown,
}

/// The defender's legal moves in one position.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Defences {
    /// The moves to that position.
    pub line: Line,
    /// How many are shown to lose.
    pub closed: usize,
    /// The others, the hardest first.
    pub open: Vec<Point>,
    /// One that is shown not to lose.
    pub holding: Option<Point>,
}

impl Tree {
    pub fn outcome(&self, index: Index) -> Outcome {
        match self.nodes[index].state {
            State::Won(..) => Outcome::Proved,
            State::Disproved(_) => Outcome::Disproved,
            State::New | State::Open(_) => Outcome::Unknown,
        }
    }

    /// The defences in a node, or if the winner is to move there, after the move that is being tried.
    pub fn defences(&self, index: Index) -> Defences {
        let node = &self.nodes[index];
        if node.winner_is_to_move {
            let tried = node.open().and_then(|open| open.edges[open.focus?].child);
            let cheapest =
                node.edges().iter().min_by(|one, other| self.cost_of(one).total_cmp(&self.cost_of(other)));
            let child = tried.or(cheapest.and_then(|edge| edge.child));
            return child.map(|child| self.defences(child as Index)).unwrap_or_default();
        }
        let (line, keys, zone) = (self.line(index), self.keys(index), self.zone_of_pass(index));
        let position = position_after(&self.claim, &line);
        let legal: Vec<Point> =
            position.open_points().filter(|&point| position.foul(point).is_none()).collect();
        let mut edges: Vec<_> = node.edges().iter().filter(|edge| self.cost_of(edge) != PROVED).collect();
        edges.sort_by(|first, second| self.cost_of(second).total_cmp(&self.cost_of(first)));
        let points = edges.into_iter().filter_map(|edge| edge.point).flat_map(|point| keys.images(point));
        let (open, holding) = match node.state {
            State::New => (legal.clone(), None),
            State::Disproved(holding) => return Defences { line, holding, ..Defences::default() },
            _ => (
                points.filter(|&point| zone.as_ref().is_none_or(|zone| zone.contains(point))).collect(),
                None,
            ),
        };
        Defences { line, closed: legal.len() - open.len(), open, holding }
    }
}
