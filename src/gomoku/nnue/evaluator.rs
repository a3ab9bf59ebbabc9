//! The network as the search calls it: by the fast path where that fits, and else by the float model.

use super::network::Network;
use super::{fast, float};
use crate::gomoku::board::Board;
use crate::gomoku::board::square::Square;
use crate::gomoku::board::threats::Threat;
use crate::platform::simd::Simd;
use crate::rules::{Rule, Side};
use crate::search::Score;

/// A network's weights, laid out for searching under one rule.
pub(crate) struct Prepared {
    pub rule: Rule,
    weights: Weights,
}

enum Weights {
    Fast(Box<[fast::SideWeights; 2]>),
    Float(float::Weights),
}

impl Network {
    pub fn has_fast_path(&self) -> bool {
        fast::plays(self.architecture())
    }

    pub fn prepare(&self, rule: Rule) -> Prepared {
        if !self.has_fast_path() {
            return self.prepare_floats(rule);
        }
        let sides = Side::BOTH.map(|side| fast::SideWeights::new(self, rule, side));
        Prepared { rule, weights: Weights::Fast(Box::new(sides)) }
    }

    pub fn prepare_floats(&self, rule: Rule) -> Prepared {
        Prepared { rule, weights: Weights::Float(float::Weights::new(self)) }
    }
}

#[allow(clippy::large_enum_variant, reason = "a box would cost the fast path a load")]
pub(crate) enum Evaluator<'a> {
    Fast(fast::Evaluator<'a>),
    Float(float::Evaluator<'a>),
}

impl<'a> Evaluator<'a> {
    /// For a board that has just been set up.
    pub fn new(simd: impl Simd, prepared: &'a Prepared, board: &Board) -> Evaluator<'a> {
        match &prepared.weights {
            Weights::Fast(sides) => Evaluator::Fast(fast::Evaluator::new(simd, sides, board)),
            Weights::Float(weights) => Evaluator::Float(float::Evaluator::new(weights)),
        }
    }

    /// For a board of the same size that has been set up anew, and on which no move will be made.
    pub fn move_to(&mut self, simd: impl Simd, board: &Board) {
        if let Evaluator::Fast(fast) = self {
            fast.move_to(simd, board);
        }
    }

    /// Must follow every [`Board::undo`].
    #[inline(always)]
    pub fn undone(&mut self, board: &Board) {
        if let Evaluator::Fast(fast) = self {
            fast.undone(board);
        }
    }

    /// The position's value for the side to move.
    #[inline(always)]
    pub fn value(&mut self, simd: impl Simd, board: &Board) -> Score {
        match self {
            Evaluator::Fast(fast) => fast.value(simd, board),
            Evaluator::Float(float) => float.value_and_downside(board).0,
        }
    }

    /// How far a search is expected to end below the value. It is at most `LARGEST_DOWNSIDE`.
    #[inline(always)]
    pub fn downside(&mut self, simd: impl Simd, board: &Board) -> i32 {
        match self {
            Evaluator::Fast(fast) => fast.downside(simd, board),
            Evaluator::Float(float) => float.value_and_downside(board).1,
        }
    }

    /// Writes each square's policy, in units of `BIT`. Only differences between them mean anything.
    #[inline(always)]
    pub fn policy(
        &mut self,
        simd: impl Simd,
        board: &Board,
        threat: Threat,
        squares: &[Square],
        policies: &mut [i32],
    ) {
        match self {
            Evaluator::Fast(fast) => fast.policy(simd, board, threat, squares, policies),
            Evaluator::Float(float) => _ = float.evaluate(board, threat, squares, policies),
        }
    }
}
