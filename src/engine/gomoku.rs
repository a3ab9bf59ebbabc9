//! Searches gomoku, with the network laid out for the rule and the fastest instruction set.

use std::sync::Arc;

use super::Engine;
use crate::games::gomoku::eval::{Network, Prepared};
use crate::games::gomoku::search::{Parameters, Searcher};
use crate::games::gomoku::simd::{InstructionSet, with_simd};
use crate::games::{Position, Rule};
use crate::search::Report;
use crate::search::driver::Driver;

#[derive(Default)]
pub(crate) struct Player {
    pub instruction_set: InstructionSet,
    pub parameters: Parameters,
    /// Replaces the embedded network.
    network: Option<Arc<Network>>,
    /// For the rule last played.
    weights: Option<Prepared>,
}

impl Engine {
    pub(crate) fn gomoku(&mut self) -> &mut Player {
        &mut self.gomoku
    }

    /// Plays gomoku with `network` from now on.
    pub(crate) fn use_network(&mut self, network: Arc<Network>) {
        (self.gomoku.network, self.gomoku.weights) = (Some(network), None);
        self.forget();
    }
}

impl Player {
    pub(super) fn search(
        &mut self,
        rule: Rule,
        position: &Position,
        driver: Driver,
        progress: &mut dyn FnMut(&Report),
    ) -> Report {
        self.weights.take_if(|weights| weights.rule != rule);
        let weights = self
            .weights
            .get_or_insert_with(|| self.network.get_or_insert_with(Network::embedded).prepare(rule));
        with_simd!(self.instruction_set, |simd| {
            let searcher = |_| Searcher::new(simd, weights, &self.parameters, position);
            driver.run(&mut (0..driver.threads()).map(searcher).collect::<Vec<_>>(), progress)
        })
    }
}
