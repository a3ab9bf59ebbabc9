//! The test that a candidate must pass: one SPRT against the best network, over all the boards.

use std::sync::Arc;

use anyhow::Result;

use super::state::{Results, Stage};
use crate::engine::parameters::Assignment;
use crate::gomoku::nnue::Network;
use crate::learn::experiment::{Budget, Event, Pairing, Player, Runner};
use crate::rules::Setting;
use crate::search::Stop;
use crate::statistics::{Hypotheses, PairScore, Sprt, Verdict};

const HYPOTHESES: Hypotheses = Hypotheses { elo0: 0.0, elo1: 15.0, alpha: 0.05, beta: 0.05 };
/// If the SPRT is undecided at the end, a lead of this many standard errors is a gain: 90% confidence.
const UNDECIDED_LEAD: f64 = 1.28;

pub(super) struct Gating {
    /// The candidate, and the best network.
    pub networks: [Arc<Network>; 2],
    pub boards: Vec<Setting>,
    pub parameters: Vec<Assignment>,
    pub nodes: u64,
    pub most_pairs: u64,
    pub seed: u64,
}

impl Gating {
    /// Adds pairs to `results`, on the current rayon pool, until the test is over or `must_stop` says so.
    ///
    /// Pairs count in the order of their numbers, so the result depends on neither threads nor kills.
    pub fn run(
        &self,
        results: &mut Results,
        mut must_stop: impl FnMut(&Results) -> Result<bool> + Send,
    ) -> Result<()> {
        if self.is_over(results) {
            return Ok(());
        }
        let (runner, stop) = (Runner::new(self.boards.clone(), self.seed), Stop::default());
        let player = |network| Player {
            network,
            parameters: self.parameters.clone(),
            budget: Budget::Nodes(self.nodes),
        };
        let pairing =
            |number| Pairing { number, players: self.networks.clone().map(player), played: [None; 2] };
        runner.run((results.total().pairs()..self.most_pairs).map(pairing), &stop, |event| {
            if let Event::Pair { pair, half_points } = event {
                let rule = runner.board(pair).rule();
                results.0.entry(rule.to_string()).or_default().add(PairScore::new(half_points));
                if must_stop(results)? || self.is_over(results) {
                    stop.raise();
                }
            }
            Ok(())
        })
    }

    pub fn is_over(&self, results: &Results) -> bool {
        results.total().pairs() >= self.most_pairs || Sprt::of(HYPOTHESES, results.total()).verdict.is_some()
    }
}

/// One network serves every rule, so it must gain overall, and no rule's interval may lie below zero.
pub(super) fn verdict(results: &Results) -> Stage {
    let gains = match Sprt::of(HYPOTHESES, results.total()).verdict {
        Some(verdict) => verdict == Verdict::H1,
        None => results.total().leads_by(UNDECIDED_LEAD),
    };
    if !gains {
        Stage::NoGain
    } else if results.0.values().any(|pairs| pairs.elo_interval()[1] < 0.0) {
        Stage::WorseInOneRule
    } else {
        Stage::Promoted
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::statistics::Pentanomial;

    fn judge(freestyle: [u64; 5], renju: [u64; 5]) -> Stage {
        verdict(&Results(
            [("freestyle".into(), Pentanomial(freestyle)), ("renju".into(), Pentanomial(renju))].into(),
        ))
    }

    #[test]
    fn a_candidate_must_gain_overall_and_be_clearly_worse_nowhere() {
        let (far_ahead, level) = ([10, 10, 100, 30, 150], [20, 10, 40, 10, 20]);
        assert_eq!(judge(far_ahead, level), Stage::Promoted);
        assert_eq!(judge(far_ahead, [22, 10, 40, 10, 18]), Stage::Promoted);
        assert_eq!(judge(far_ahead, [35, 10, 40, 10, 5]), Stage::WorseInOneRule);
        assert_eq!(judge(level, level), Stage::NoGain);
    }

    #[test]
    fn an_undecided_test_needs_a_likely_lead() {
        assert_eq!(judge([20, 10, 40, 10, 23], [0, 0, 1, 0, 0]), Stage::NoGain);
        assert_eq!(judge([20, 10, 40, 10, 33], [0, 0, 1, 0, 0]), Stage::Promoted);
        assert_eq!(judge([33, 10, 40, 10, 20], [0, 0, 1, 0, 0]), Stage::NoGain);
    }
}
