//! The statistics of some standings, shaped as `--json` prints them.

use std::collections::BTreeMap;

use anyhow::{Result, ensure};
use serde::Serialize;

use super::results::Cause;
use super::schedule::GameNumber;
use super::standings::Tally;
use super::{Hypotheses, Sprt, Standings};
use crate::rules::Setting;
use crate::statistics::{Encounter, Pentanomial, ratings};

#[derive(Serialize)]
pub(crate) struct Report {
    format: &'static str,
    version: u32,
    /// `None` if games of several kinds were pooled.
    #[serde(flatten)]
    pub board: Option<Setting>,
    pub games: u64,
    pub scheduled: u64,
    /// Games that were met again, and left out.
    pub duplicates: u64,
    pub engines: Vec<EngineReport>,
    pub pairings: Vec<PairingReport>,
    pub sprt: Option<Sprt>,
}

#[derive(Serialize)]
pub(crate) struct EngineReport {
    pub name: String,
    /// Elo above the mean of all engines. `None` unless games link them all.
    pub rating: Option<f64>,
    #[serde(flatten)]
    pub results: Results,
    pub forfeits: BTreeMap<Cause, u64>,
    /// The first forfeit for each cause, with its reason.
    #[serde(skip)]
    pub examples: BTreeMap<Cause, (GameNumber, String)>,
}

/// Seen from `first`.
#[derive(Serialize)]
pub(crate) struct PairingReport {
    pub first: String,
    pub second: String,
    #[serde(flatten)]
    pub results: Results,
    pub pentanomial: Pentanomial,
    /// NaN without a whole pair. Like the infinities, JSON writes that as null.
    pub elo: f64,
    pub elo_low: f64,
    pub elo_high: f64,
}

#[derive(Clone, Copy, Default, Serialize)]
pub(crate) struct Results {
    pub wins: u64,
    pub losses: u64,
    pub draws: u64,
}

impl Results {
    pub fn games(self) -> u64 {
        self.wins + self.losses + self.draws
    }

    pub fn points(self) -> f64 {
        self.wins as f64 + self.draws as f64 / 2.0
    }

    /// The same games from the opponent's side.
    pub fn reversed(self) -> Results {
        Results { wins: self.losses, losses: self.wins, draws: self.draws }
    }
}

impl From<&Tally> for Results {
    fn from(&Tally { wins, losses, draws, .. }: &Tally) -> Results {
        Results { wins, losses, draws }
    }
}

impl Report {
    pub fn new(standings: &Standings, hypotheses: Option<Hypotheses>) -> Result<Report> {
        let engines = standings.engines.len();
        ensure!(hypotheses.is_none() || engines == 2, "an SPRT compares two engines, not {engines}");
        let encounter = |(&engines, tally)| {
            let results = Results::from(tally);
            Encounter { engines, games: results.games() as f64, points: results.points() }
        };
        let ratings = ratings(engines, &standings.tallies.iter().map(encounter).collect::<Vec<_>>());
        let rating = |index: usize| ratings.as_ref().map(|ratings| ratings[index]);
        Ok(Report {
            format: "pentad-report",
            version: 1,
            board: standings.board(),
            games: standings.games(),
            scheduled: standings.scheduled(),
            duplicates: standings.duplicates,
            engines: (0..engines).map(|index| engine_report(standings, index, rating(index))).collect(),
            pairings: standings
                .tallies
                .iter()
                .map(|(&pair, tally)| pairing_report(standings, pair, tally))
                .collect(),
            sprt: hypotheses.map(|hypotheses| Sprt::over(hypotheses, standings.pair_scores())),
        })
    }
}

fn engine_report(standings: &Standings, index: usize, rating: Option<f64>) -> EngineReport {
    let mut results = Results::default();
    for (engines, tally) in standings.tallies.iter().filter(|(engines, _)| engines.contains(&index)) {
        let own = if engines[0] == index { Results::from(tally) } else { Results::from(tally).reversed() };
        results.wins += own.wins;
        results.losses += own.losses;
        results.draws += own.draws;
    }
    let forfeits = || standings.forfeits.iter().filter(|((engine, _), _)| *engine == index);
    EngineReport {
        name: standings.engines[index].name.clone(),
        rating,
        results,
        forfeits: forfeits().map(|(&(_, cause), forfeits)| (cause, forfeits.count)).collect(),
        examples: forfeits().map(|(&(_, cause), forfeits)| (cause, forfeits.first.clone())).collect(),
    }
}

fn pairing_report(standings: &Standings, engines: [usize; 2], tally: &Tally) -> PairingReport {
    let [first, second] = engines.map(|index| standings.engines[index].name.clone());
    let [elo_low, elo_high] = tally.pairs.elo_interval();
    let results = tally.into();
    PairingReport {
        first,
        second,
        results,
        pentanomial: tally.pairs,
        elo: tally.pairs.elo(),
        elo_low,
        elo_high,
    }
}
