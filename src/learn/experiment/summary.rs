//! What an experiment's games say: each effect in Elo, with its interval.

use std::collections::BTreeMap;

use serde::Serialize;

use super::results::{GameLine, Results};
use super::settings::{Changes, Design};
use crate::statistics::{Observation, PairScore, Pentanomial, Sprt, regression};

#[derive(Debug, Serialize)]
pub(crate) struct Summary {
    /// `factorial`, `spsa` or `test`.
    pub kind: &'static str,
    /// The whole pairs that the effects rest on.
    pub pairs: u64,
    /// All that were played.
    pub games: u64,
    pub time_losses: u64,
    pub nodes_per_move: u64,
    pub effects: Vec<Effect>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub sprt: Option<Sprt>,
    /// SPSA's values, by name.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub values: BTreeMap<String, Tuned>,
}

/// How much stronger `level` plays than `baseline`.
#[derive(Debug, Serialize)]
pub(crate) struct Effect {
    /// A factor or a parameter. In a plain test, `all` or a league.
    pub name: String,
    pub level: String,
    pub baseline: String,
    /// Those in which an engine had this level.
    pub pairs: u64,
    pub elo: f64,
    /// Of 95%. A plain test's may be infinite.
    pub interval: [f64; 2],
    #[serde(skip_serializing_if = "Option::is_none")]
    pub pentanomial: Option<Pentanomial>,
}

#[derive(Debug, Serialize)]
pub(crate) struct Tuned {
    pub start: f64,
    pub value: f64,
}

impl Summary {
    pub fn of(results: &Results) -> Summary {
        let sprt = results.sprt();
        // Other threads may have ended pairs after the one that decided.
        let end = sprt.as_ref().filter(|test| test.verdict.is_some()).map_or(u64::MAX, Sprt::pairs);
        let pairs = Vec::from_iter(results.whole_pairs(..end));
        let label = |factor: &str, changes: &Changes| match &changes.entries(&results.header.networks)[..] {
            [] => "unchanged".to_owned(),
            [(key, value)] if *key == factor => value.clone(),
            entries => Vec::from_iter(entries.iter().map(|(key, value)| format!("{key}={value}"))).join(","),
        };
        let mut values = BTreeMap::new();
        let (kind, effects) = match &results.header.settings.design {
            Design::Factors(factors) => {
                let labels = |(name, levels): (&String, &Vec<Changes>)| {
                    (name.clone(), levels.iter().map(|level| label(name, level)).collect())
                };
                ("factorial", of_factors(factors.iter().map(labels).collect(), &pairs))
            }
            Design::Spsa(spsa) => {
                let mut tuned = spsa.start();
                results.tune(&mut tuned, ..);
                let mut factors = Vec::new();
                for ((name, variable), value) in spsa.parameters.iter().zip(tuned) {
                    values.insert(name.clone(), Tuned { start: variable.start, value });
                    factors.push((
                        name.clone(),
                        [-variable.step, variable.step].map(|step| format!("{step:+}")).into(),
                    ));
                }
                ("spsa", of_factors(factors, &pairs))
            }
            Design::Test { candidate, baseline, .. } => {
                ("test", of_test([candidate, baseline].map(|changes| label("", changes)), &pairs))
            }
        };
        let total =
            |part: fn(&GameLine) -> [u64; 2]| results.games().flat_map(part).fold(0, u64::saturating_add);
        let (nodes, searches) =
            (total(|line| line.game.nodes), total(|line| line.game.searches.map(u64::from)));
        Summary {
            kind,
            pairs: pairs.len() as u64,
            games: results.games().count() as u64,
            time_losses: results.time_losses(),
            nodes_per_move: nodes / searches.max(1),
            effects,
            sprt,
            values,
        }
    }
}

/// Fits all levels at once, each against the first of its factor. `factors` has their names and labels.
fn of_factors(factors: Vec<(String, Vec<String>)>, pairs: &[(&GameLine, u8)]) -> Vec<Effect> {
    let levels = |(factor, (_, labels)): (usize, &(String, Vec<String>))| {
        (1..labels.len()).map(move |level| (factor, level))
    };
    let columns = Vec::from_iter(factors.iter().enumerate().flat_map(levels));
    let observations = Vec::from_iter(pairs.iter().map(|&(line, half_points)| {
        let contrast = |&(factor, level): &(usize, usize)| {
            let [first, second] = line.levels.each_ref().map(|levels| usize::from(levels[factor]) == level);
            i8::from(first) - i8::from(second)
        };
        Observation { contrasts: columns.iter().map(contrast).collect(), score: PairScore::new(half_points) }
    }));
    let fitted = columns.iter().zip(regression(columns.len(), &observations)).enumerate();
    let effects = fitted.map(|(column, (&(factor, level), fit))| {
        let (name, labels) = &factors[factor];
        Effect {
            name: name.clone(),
            level: labels[level].clone(),
            baseline: labels[0].clone(),
            pairs: observations.iter().filter(|pair| pair.contrasts[column] != 0).count() as u64,
            elo: fit.elo,
            interval: [fit.elo - fit.margin, fit.elo + fit.margin],
            pentanomial: None,
        }
    });
    effects.collect()
}

/// Overall, and then by league if there are several.
fn of_test([level, baseline]: [String; 2], pairs: &[(&GameLine, u8)]) -> Vec<Effect> {
    let (mut all, mut leagues) = (Pentanomial::default(), BTreeMap::<_, Pentanomial>::new());
    for &(line, half_points) in pairs {
        all.add(PairScore::new(half_points));
        leagues.entry(line.league.as_str()).or_default().add(PairScore::new(half_points));
    }
    if leagues.len() == 1 {
        leagues.clear();
    }
    let effect = |(name, counts): (&str, Pentanomial)| Effect {
        name: name.into(),
        level: level.clone(),
        baseline: baseline.clone(),
        pairs: counts.pairs(),
        elo: counts.elo(),
        interval: counts.elo_interval(),
        pentanomial: Some(counts),
    };
    [("all", all)].into_iter().chain(leagues).map(effect).collect()
}
