//! All that decides an experiment's games, as its results file records it.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::deal::{Levels, deal};
use super::game::{Budget, Conditions};
use super::spsa::Spsa;
use crate::arena::TimeControl;
use crate::statistics::Hypotheses;

/// The number of pairs and the shard are not part of it, so that a run can be extended and shared out.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Settings {
    /// The bench signature, and a checksum of the parameters' defaults: another build plays other games.
    pub signature: u64,
    pub defaults: String,
    pub seed: u64,
    /// As `RULE:SIZE`.
    pub leagues: Vec<String>,
    /// By league, the size and checksum of its book.
    pub openings: BTreeMap<String, String>,
    #[serde(flatten)]
    pub conditions: Conditions,
    /// What both engines start from.
    pub engine: Changes,
    #[serde(flatten)]
    pub design: Design,
}

impl Settings {
    /// Whether any engine may play on a clock.
    pub fn has_clock(&self) -> bool {
        let dealt = match &self.design {
            Design::Factors(factors) => factors.values().flatten().collect(),
            Design::Spsa(_) => Vec::new(),
            Design::Test { candidate, baseline, .. } => vec![candidate, baseline],
        };
        dealt.into_iter().chain([&self.engine]).any(|changes| changes.clock.is_some())
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[allow(clippy::large_enum_variant, reason = "an experiment has only one")]
pub(crate) enum Design {
    /// By name, each factor's levels. The first level is the one that the others are measured against.
    Factors(BTreeMap<String, Vec<Changes>>),
    Spsa(Spsa),
    Test {
        candidate: Changes,
        baseline: Changes,
        sprt: Option<Hypotheses>,
    },
}

impl Design {
    /// Each factor's number of levels.
    pub fn level_counts(&self) -> Vec<u8> {
        match self {
            Design::Factors(factors) => factors.values().map(|levels| levels.len() as u8).collect(),
            Design::Spsa(spsa) => vec![2; spsa.parameters.len()],
            Design::Test { .. } => Vec::new(),
        }
    }

    pub fn deal(&self, seed: u64, pair: u64) -> Levels {
        deal(self.level_counts().into_iter(), seed, pair)
    }

    pub fn hypotheses(&self) -> Option<Hypotheses> {
        if let Design::Test { sprt, .. } = self { *sprt } else { None }
    }

    /// What engine number `side` has on top of the common settings, if it is dealt `levels`.
    pub fn changes(&self, side: usize, levels: &[u8]) -> Vec<&Changes> {
        match self {
            Design::Factors(factors) => {
                factors.values().zip(levels).map(|(factor, &level)| &factor[usize::from(level)]).collect()
            }
            Design::Spsa(_) => Vec::new(),
            Design::Test { candidate, baseline, .. } => vec![[candidate, baseline][side]],
        }
    }
}

/// Settings of one engine. Those that it lacks stay as they were.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Changes {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub nodes: Option<u64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub clock: Option<TimeControl>,
    /// Its checksum.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub network: Option<String>,
    #[serde(flatten)]
    pub parameters: BTreeMap<String, i32>,
}

impl Changes {
    pub fn budget(&self) -> Option<Budget> {
        self.nodes.map(Budget::Nodes).or(self.clock.map(Budget::Clock))
    }

    /// Each key with its value. `networks` has the names for their checksums.
    pub fn entries(&self, networks: &BTreeMap<String, String>) -> Vec<(&str, String)> {
        let network = self.network.as_ref().map(|checksum| networks.get(checksum).unwrap_or(checksum));
        let others = [
            self.nodes.map(|nodes| ("nodes", nodes.to_string())),
            self.clock.map(|clock| ("clock", clock.into())),
            network.map(|name| ("network", name.clone())),
        ];
        let parameters = self.parameters.iter().map(|(name, value)| (name.as_str(), value.to_string()));
        others.into_iter().flatten().chain(parameters).collect()
    }
}
