//! `pentad tune`: SPSA over all parameters by nodes, with a file that holds only the values so far.

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::Arc;

use anyhow::{Context, Result, ensure};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::experiment::spsa::{Spsa, Variable, tunable};
use super::experiment::{Budget, Event, Pairing, Player, Runner};
use super::{differences, replace_file};
use crate::engine::parameters::{Assignment, non_default};
use crate::gomoku::nnue::Network;
use crate::rules::Setting;
use crate::search::{Parameter, Stop};

const VERSION: u32 = 2;
const SAVE_EVERY: u64 = 50;
/// In a batch. Threads wait for each other at its end.
const PAIRS_PER_THREAD: u64 = 16;
/// The parameters that had other names in version 1, as `old:new`.
const RENAMED: &str = "
    futility:rfp_margin futility_per_ply:rfp_margin_per_ply futility_threatened:rfp_margin_under_threat
    futility_softening:rfp_softening razor:razoring_margin razor_per_ply:razoring_margin_per_ply
    width:lmp_moves width_per_ply:lmp_per_ply width_per_ply_squared:lmp_per_ply_squared
    width_at_pv_node:lmp_at_pv_node width_at_cut_node:lmp_at_cut_node width_under_threat:lmp_under_threat
    width_when_behind:lmp_when_behind width_when_losing:lmp_when_losing root_widening:lmp_root_factor
    reduction:lmr_base reduction_per_bit:lmr_per_bit reduction_per_bit_by_depth:lmr_per_bit_by_depth
    reduction_by_rank_and_depth:lmr_by_rank_and_depth reduction_at_cut_node:lmr_at_cut_node
    reduction_at_pv_node:lmr_at_pv_node reduction_at_root:lmr_at_root reduction_of_four:lmr_of_four
    reduction_of_three:lmr_of_three reduction_of_delay:lmr_of_delay reduction_when_behind:lmr_when_behind
    reduction_when_losing_ground:lmr_when_losing_ground reduction_without_stored_move:iir_reduction
    depth_of_stored_move:iir_depth second_look:lmr_research second_look_by_margin:lmr_research_by_margin
    horizon_under_threat:quiescence_delay depth_kept:tt_depth_kept aspiration:aspiration_window
    fours_budget:vcf_nodes threats_share:vct_share threats_floor:vct_floor threats_cost:vct_cost
    threats_cost_per_bit:vct_cost_per_bit threats_doubt:vct_doubt threats_trust:vct_trust";

pub(crate) struct Tuning {
    pub settings: Vec<Setting>,
    pub network: Arc<Network>,
    /// Where a new file starts from, if not from the defaults.
    pub start: Vec<Assignment>,
    pub nodes: u64,
    pub pairs: u64,
    /// The share of its step by which a parameter moves for a won pair. It falls to a fifth of this.
    pub rate: f64,
    pub seed: u64,
}

/// The state of a run, as its JSON file holds it.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Tuned {
    version: u32,
    /// Those of the latest run. Early files lack them.
    #[serde(default)]
    settings: Value,
    pub pairs: u64,
    pub values: BTreeMap<String, f64>,
}

impl Tuned {
    /// Parameters that the file lacks begin at `start`, or else at their defaults.
    fn load(path: &Path, start: &[Assignment]) -> Result<Tuned> {
        let mut tuned = Tuned { version: VERSION, settings: Value::Null, pairs: 0, values: BTreeMap::new() };
        if path.exists() {
            let read = || serde_json::from_slice::<Tuned>(&std::fs::read(path)?)?.migrated();
            tuned = read().with_context(|| format!("cannot resume from {}", path.display()))?;
        }
        let start = non_default(start);
        for &Parameter { name, value, .. } in tunable(false) {
            tuned.values.entry(name.into()).or_insert((*start.get(name).unwrap_or(&value)).into());
        }
        Ok(tuned)
    }

    /// A value whose parameter no longer exists stays in the file, unused.
    fn migrated(mut self) -> Result<Tuned> {
        let version = self.version;
        ensure!((1..=VERSION).contains(&version), "it has format version {version}, not 1 to {VERSION}");
        for (old, new) in RENAMED.split_whitespace().filter_map(|names| names.split_once(':')) {
            if version == 1
                && let Some(value) = self.values.remove(old)
            {
                self.values.insert(new.into(), value);
            }
        }
        Ok(Tuned { version: VERSION, ..self })
    }

    fn save(&self, path: &Path) -> Result<()> {
        replace_file(path, &serde_json::to_vec_pretty(self)?)
    }
}

impl Tuning {
    /// How the settings that the file at `path` was tuned with differ from these. `None` if it does not say.
    pub fn changes(&self, path: &Path) -> Result<Option<Vec<String>>> {
        let Tuned { settings, pairs, .. } = Tuned::load(path, &self.start)?;
        Ok(match pairs {
            0 => Some(Vec::new()),
            _ => (!settings.is_null()).then(|| differences(&settings, &self.description())),
        })
    }

    /// Plays the pairs that the file at `path` has not had, on the current rayon pool.
    pub fn run(&self, path: &Path, progress: impl Fn(u64) + Sync) -> Result<Tuned> {
        let mut tuned = Tuned { settings: self.description(), ..Tuned::load(path, &self.start)? };
        tuned.save(path)?;
        let variable = |it: &Parameter| (it.name.into(), Variable::new(it, tuned.values[it.name]));
        let batch = PAIRS_PER_THREAD * rayon::current_num_threads() as u64;
        let spsa = Spsa { rate: self.rate, batch, parameters: tunable(false).map(variable).collect() };
        let (runner, mut values) = (Runner::new(self.settings.clone(), self.seed), spsa.start());
        while tuned.pairs < self.pairs {
            let centre = values.clone();
            let player = |levels: Vec<u8>| Player {
                network: self.network.clone(),
                parameters: spsa.nudged(&centre, &levels),
                budget: Budget::Nodes(self.nodes),
            };
            let pairing = |number| Pairing {
                number,
                players: spsa.deal(self.seed, number).map(player),
                played: [None; 2],
            };
            let pairs = tuned.pairs..self.pairs.min(tuned.pairs.saturating_add(batch));
            runner.run(pairs.map(pairing), &Stop::default(), |event| {
                let Event::Pair { pair, half_points } = event else { return Ok(()) };
                let [levels, _] = spsa.deal(self.seed, pair);
                spsa.learn(&mut values, &levels, spsa.rate_at(pair, self.pairs), half_points);
                tuned.values.extend(spsa.parameters.keys().cloned().zip(values.iter().copied()));
                tuned.pairs += 1;
                progress(tuned.pairs);
                if tuned.pairs.is_multiple_of(SAVE_EVERY) { tuned.save(path) } else { Ok(()) }
            })?;
        }
        tuned.save(path).map(|()| tuned)
    }

    /// The number of pairs is not part of it, so that a run can be extended.
    fn description(&self) -> Value {
        json!({
            "boards": self.settings.iter().map(|setting| setting.gomoku_name()).collect::<Vec<_>>(),
            "network": format!("{:08x}", self.network.checksum()),
            "nodes": self.nodes,
            "rate": self.rate.to_string(),
            "seed": self.seed,
        })
    }
}
