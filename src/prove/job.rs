//! What the two levels of the search say to each other.

use serde::{Deserialize, Serialize};

use super::cost::Cost;
use crate::proof::Claim;
use crate::rules::{Game, Point, Position};

/// What the solver gets for a position, and after a failure, the engine for its first rating of the moves.
pub(super) const JOB_NODES: u64 = 150_000;

/// Moves from the claim's position. `None` is a pass.
pub(crate) type Line = Vec<Option<Point>>;

pub(crate) fn position_after(claim: &Claim, line: &[Option<Point>]) -> Position {
    let mut position = claim.position.clone();
    for &step in line {
        match step {
            Some(point) => position.play(point),
            None => position = position.reopened(!position.turn()),
        }
    }
    position
}

/// What a job has found out about its position.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) enum Finding {
    /// The winner is to move, and wins by this encoded strategy, whose zone has these tolerances.
    Won {
        strategy: Vec<u8>,
        tolerances: Vec<u8>,
    },
    Disproved,
    /// The position is still open. These are all its legal moves, and the defender's pass.
    Open(Vec<Candidate>),
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Candidate {
    pub point: Option<Point>,
    /// The difficulty of the winner's move, or the estimated cost of a reply.
    pub cost: Cost,
}
