//! What a run has done so far, as its JSON file holds it.

use std::collections::BTreeMap;

use anyhow::{Result, ensure};
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::settings::Settings;
use crate::learn::train::Epoch;
use crate::statistics::Pentanomial;

const FORMAT: &str = "pentad-learning";
const VERSION: u32 = 1;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct State {
    format: String,
    version: u32,
    pub settings: Settings,
    /// They count from 1. The last one, and only that, is unfinished.
    pub generations: Vec<Generation>,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Generation {
    pub number: usize,
    /// The generation whose network was the best when this one began. Zero is the run's first network.
    pub parent: usize,
    pub stage: Stage,
    /// The new ones, of all shards.
    pub games: u64,
    pub positions: u64,
    /// New and old together, less those that training leaves out.
    pub training_positions: u64,
    pub epochs: Vec<Epoch>,
    /// The candidate's results against its parent.
    pub test: Results,
    pub seconds: Seconds,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, strum::Display)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "lowercase")]
pub(crate) enum Stage {
    #[default]
    Playing,
    Training,
    Testing,
    Promoted,
    #[strum(to_string = "no gain shown")]
    NoGain,
    #[strum(to_string = "worse in one rule")]
    WorseInOneRule,
}

/// The pairs of a test, by the name of their rule.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Results(pub BTreeMap<String, Pentanomial>);

/// The leader's time in each stage.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Seconds {
    pub playing: f64,
    pub training: f64,
    pub testing: f64,
}

impl Stage {
    pub fn is_verdict(self) -> bool {
        !matches!(self, Stage::Playing | Stage::Training | Stage::Testing)
    }
}

impl Results {
    pub fn total(&self) -> Pentanomial {
        let mut total = Pentanomial::default();
        self.0.values().for_each(|&pairs| total.merge(pairs));
        total
    }
}

impl State {
    pub(super) fn new(settings: Settings) -> State {
        let generations = vec![Generation { number: 1, ..Generation::default() }];
        State { format: FORMAT.into(), version: VERSION, settings, generations }
    }

    pub(super) fn parse(bytes: &[u8]) -> Result<State> {
        let value: Value = serde_json::from_slice(bytes)?;
        ensure!(value["format"] == FORMAT, "it is not a file from `pentad learn`");
        let version = &value["version"];
        ensure!(
            *version == VERSION,
            "it has format version {version}, and this program reads version {VERSION}"
        );
        let state: State = serde_json::from_value(value)?;
        state.settings.check()?;
        let count = state.generations.len();
        let is_in_place = |(generation, number): (&Generation, usize)| {
            generation.number == number
                && generation.parent < number
                && generation.stage.is_verdict() == (number < count)
        };
        ensure!(
            count > 0 && state.generations.iter().zip(1..).all(is_in_place),
            "its generations are out of order"
        );
        Ok(state)
    }

    pub fn current(&self) -> &Generation {
        self.generations.last().expect("there is always an unfinished generation")
    }

    pub(super) fn current_mut(&mut self) -> &mut Generation {
        self.generations.last_mut().expect("there is always an unfinished generation")
    }

    pub fn finished(&self) -> &[Generation] {
        &self.generations[..self.generations.len() - 1]
    }

    /// The generation whose network is the best.
    pub fn best(&self) -> usize {
        self.current().parent
    }

    /// The generation that new games belong to.
    pub(super) fn playing(&self) -> usize {
        self.current().number + usize::from(self.current().stage != Stage::Playing)
    }

    /// Ends the current generation, and begins the next.
    pub(super) fn conclude(&mut self, verdict: Stage) {
        let ended = self.current_mut();
        ended.stage = verdict;
        let parent = if verdict == Stage::Promoted { ended.number } else { ended.parent };
        let number = ended.number + 1;
        self.generations.push(Generation { number, parent, ..Generation::default() });
    }

    /// The newest generations, promoted or not, that together fill the window.
    pub(super) fn window(&self) -> &[Generation] {
        let mut positions = 0u64;
        let fills = |generation: &Generation| {
            positions = positions.saturating_add(generation.positions);
            positions >= self.settings.window
        };
        &self.generations[self.generations.iter().rposition(fills).unwrap_or(0)..]
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_failed_generation_keeps_the_best_network_and_stays_in_the_window() {
        let mut state = State::new(Settings { window: 250, ..Settings::default() });
        for verdict in [Stage::NoGain, Stage::Promoted, Stage::WorseInOneRule] {
            state.current_mut().positions = 100;
            state.conclude(verdict);
        }
        assert_eq!((state.best(), state.playing(), state.window().len()), (2, 4, 4));
        (state.current_mut().positions, state.current_mut().stage) = (100, Stage::Training);
        assert_eq!((state.playing(), state.window()[0].number), (5, 2));
    }
}
