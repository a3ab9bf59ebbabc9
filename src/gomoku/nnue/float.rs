//! The float model in the search. It evaluates each position afresh, so it is several times slower than the
//! fast path, but it plays any architecture.

use std::f32::consts::LOG2_E;

use super::graph::{Graph, Pass};
use super::network::Network;
use super::tensor::Tensor;
use super::units::{BIT, LARGEST_DOWNSIDE, LARGEST_VALUE, USUAL_DOWNSIDE};
use crate::gomoku::board::Board;
use crate::gomoku::board::square::Square;
use crate::gomoku::board::threats::Threat;
use crate::search::{SCORE_PER_LOGIT, Score};

pub(crate) struct Weights(Graph, Vec<Tensor<f32>>);

impl Weights {
    pub fn new(network: &Network) -> Weights {
        Weights(network.architecture().graph(), network.to_floats())
    }
}

pub(crate) struct Evaluator<'a> {
    weights: &'a Weights,
    pass: Box<Pass>,
    /// The key of the last position evaluated, with its value and its downside.
    last: Option<(u64, Score, i32)>,
}

impl<'a> Evaluator<'a> {
    pub fn new(weights: &'a Weights) -> Evaluator<'a> {
        Evaluator { weights, pass: Box::default(), last: None }
    }

    #[cold]
    pub fn value_and_downside(&mut self, board: &Board) -> (Score, i32) {
        match self.last {
            Some((key, value, downside)) if key == board.key() => (value, downside),
            _ => self.evaluate(board, Threat::None, &[], &mut []),
        }
    }

    /// Writes the policy of each square, and returns the value and the downside.
    #[cold]
    pub fn evaluate(
        &mut self,
        board: &Board,
        threat: Threat,
        squares: &[Square],
        policies: &mut [i32],
    ) -> (Score, i32) {
        let Weights(graph, tensors) = self.weights;
        let outputs = graph.forward(&mut self.pass, tensors, board, threat, squares);
        for (policy, logit) in policies.iter_mut().zip(outputs.policy) {
            *policy = (logit * LOG2_E * BIT as f32).floor() as i32;
        }
        let points = |logit: f32| (logit * SCORE_PER_LOGIT as f32) as i32;
        let value = Score::estimate(points(outputs.value).clamp(-LARGEST_VALUE, LARGEST_VALUE));
        let downside = USUAL_DOWNSIDE.saturating_add(points(outputs.downside)).clamp(0, LARGEST_DOWNSIDE);
        self.last = Some((board.key(), value, downside));
        (value, downside)
    }
}
