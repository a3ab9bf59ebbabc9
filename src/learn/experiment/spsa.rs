//! SPSA: nudge all parameters at random, play the nudge against its opposite, and move towards the winner.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::deal::{Levels, deal};
use crate::engine::parameters::{self, Assignment};
use crate::search::Parameter;

pub(crate) const DEFAULT_RATE: f64 = 0.04;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Spsa {
    /// The share of its step by which a parameter moves for a won pair. It falls to a fifth of this.
    pub rate: f64,
    /// So many pairs are played round the same values, so that the result does not depend on the threads.
    pub batch: u64,
    pub parameters: BTreeMap<String, Variable>,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct Variable {
    pub start: f64,
    pub min: i32,
    pub max: i32,
    pub step: i32,
}

impl Variable {
    pub fn new(&Parameter { min, max, step, .. }: &Parameter, start: f64) -> Variable {
        Variable { start, min, max, step }
    }
}

/// Those that have a say in a game. It ends at the first proof, and by nodes it has no time to manage.
pub(crate) fn tunable(on_a_clock: bool) -> impl Iterator<Item = &'static Parameter> {
    let is_idle =
        move |name: &str| name == "iterations_after_proof" || !on_a_clock && name.starts_with("time_");
    parameters::all().filter(move |parameter| !is_idle(parameter.name))
}

/// Values are in the order of the parameters' names. Level 0 is a step down, and level 1 a step up.
impl Spsa {
    pub fn start(&self) -> Vec<f64> {
        self.parameters.values().map(|variable| variable.start).collect()
    }

    pub fn deal(&self, seed: u64, pair: u64) -> Levels {
        deal(self.parameters.values().map(|_| 2), seed, pair)
    }

    /// In millionths, which a results file gives back exactly.
    pub fn rate_at(&self, pair: u64, pairs: u64) -> f64 {
        (self.rate * (1.0 - 0.8 * pair as f64 / pairs as f64) * 1e6).round() / 1e6
    }

    pub fn nudged(&self, values: &[f64], levels: &[u8]) -> Vec<Assignment> {
        let nudged = |((name, variable), (value, &level)): ((&String, &Variable), (&f64, &u8))| {
            nearest(name, value + sign(level) * f64::from(variable.step))
        };
        self.parameters.iter().zip(values.iter().zip(levels)).map(nudged).collect()
    }

    /// Learns from a pair in which the engine with these `levels` has scored `half_points`.
    pub fn learn(&self, values: &mut [f64], levels: &[u8], rate: f64, half_points: u8) {
        let lead = (f64::from(half_points) - 2.0) / 2.0;
        for ((value, variable), &level) in values.iter_mut().zip(self.parameters.values()).zip(levels) {
            let moved = *value + rate * f64::from(variable.step) * sign(level) * lead;
            *value = moved.max(variable.min.into()).min(variable.max.into());
        }
    }
}

/// `name` has been checked.
pub(super) fn nearest(name: &str, value: f64) -> Assignment {
    Assignment::nearest(parameters::named(name).expect("the parameter exists"), value)
}

fn sign(level: u8) -> f64 {
    2.0 * f64::from(level) - 1.0
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn simulated_games_lead_to_the_best_values_within_the_ranges() {
        let variable = |start| Variable { start, min: 0, max: 400, step: 20 };
        let parameters = [("lmp_moves".into(), variable(100.0)), ("lmr_per_bit".into(), variable(30.0))];
        let spsa = Spsa { rate: 0.1, batch: 1, parameters: parameters.into() };
        let (mut values, mut rng) = (spsa.start(), fastrand::Rng::with_seed(1));
        for pair in 0..10_000 {
            let levels = spsa.deal(1, pair);
            let [first, second] = levels.each_ref().map(|levels| {
                let nudged = |index: usize| values[index] + 20.0 * sign(levels[index]);
                -((nudged(0) - 200.0).abs() + (nudged(1) + 100.0).abs()) / 100.0
            });
            let wins = (0..2).filter(|_| rng.f64() < 1.0 / (1.0 + (second - first).exp())).count();
            spsa.learn(&mut values, &levels[0], spsa.rate_at(pair, 10_000), 2 * wins as u8);
        }
        assert!((190.0..210.0).contains(&values[0]) && (0.0..5.0).contains(&values[1]), "{values:?}");
    }
}
