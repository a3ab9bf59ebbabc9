//! The statistics of some standings, shaped as `--json` prints them.

use std::collections::BTreeMap;

use anyhow::{Result, ensure};
use serde::{Serialize, Serializer};

use super::entrant::Incidents;
use super::forfeit::Cause;
use super::tally::{Results, Tally};
use super::{Hypotheses, Sprt, Standings, TimeControl};
use crate::rules::Setting;
use crate::statistics::{Pentanomial, Rating, ratings};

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
    /// Games that were played again, move for move. They count, but are no evidence.
    pub repeats: u64,
    /// The first and the last day of play.
    pub dates: Option<[String; 2]>,
    pub engines: Vec<EngineReport>,
    pub pairings: Vec<PairingReport>,
    pub sprt: Option<Sprt>,
}

#[derive(Serialize)]
pub(crate) struct EngineReport {
    pub name: String,
    pub about: Option<String>,
    /// Elo above the mean of all engines, and its 95% interval. NaN unless games link them all.
    pub rating: f64,
    pub rating_low: f64,
    pub rating_high: f64,
    #[serde(flatten)]
    pub results: Results,
    pub forfeits: BTreeMap<Cause, Incidents>,
    pub stray_lines: Incidents,
    #[serde(skip)]
    pub limits: String,
}

/// JSON gives only the count.
impl Serialize for Incidents {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.count.serialize(serializer)
    }
}

/// Seen from `first`.
#[derive(Serialize)]
pub(crate) struct PairingReport {
    pub first: String,
    pub second: String,
    #[serde(flatten)]
    pub results: Results,
    pub repeats: u64,
    pub pentanomial: Pentanomial,
    /// NaN without a whole pair. Like the infinities, JSON writes that as null.
    pub elo: f64,
    pub elo_low: f64,
    pub elo_high: f64,
}

impl Report {
    pub fn new(standings: &Standings, hypotheses: Option<Hypotheses>) -> Result<Report> {
        let engines = standings.engines.len();
        if hypotheses.is_some() {
            ensure!(engines == 2, "an SPRT compares two engines, not {engines}");
            ensure!(!standings.has_imported_games(), "an SPRT needs the pairs that `pentad match` records");
        }
        let tallies = || standings.tallies.iter();
        let ratings = ratings(engines, &Vec::from_iter(tallies().map(|(&pair, it)| it.encounter(pair))));
        let rating = |index: usize| ratings.as_ref().map(|ratings| ratings[index]);
        Ok(Report {
            format: "pentad-report",
            version: 1,
            board: standings.board(),
            games: standings.games(),
            scheduled: standings.scheduled(),
            duplicates: standings.duplicates,
            repeats: tallies().map(|(_, tally)| tally.repeats).sum(),
            dates: standings.dates.clone(),
            engines: (0..engines).map(|index| engine_report(standings, index, rating(index))).collect(),
            pairings: tallies().map(|(&pair, tally)| pairing_report(standings, pair, tally)).collect(),
            sprt: hypotheses.map(|hypotheses| Sprt::over(hypotheses, standings.new_pair_scores())),
        })
    }

    /// The engines by rating, or by their share of the points where there are no ratings.
    pub fn ranking(&self) -> Vec<&EngineReport> {
        let merit = |engine: &EngineReport| match engine.rating.is_nan() {
            true => engine.results.points() / engine.results.games().max(1) as f64,
            false => engine.rating,
        };
        let mut ranking: Vec<_> = self.engines.iter().collect();
        ranking.sort_by(|a, b| merit(b).total_cmp(&merit(a)));
        ranking
    }

    /// Each engine's results against each opponent that it has met, by their names.
    pub fn meetings(&self) -> BTreeMap<(&str, &str), Results> {
        let mut meetings = BTreeMap::new();
        for PairingReport { first, second, results, .. } in &self.pairings {
            meetings.insert((first.as_str(), second.as_str()), *results);
            meetings.insert((second.as_str(), first.as_str()), results.reversed());
        }
        meetings
    }
}

fn engine_report(standings: &Standings, index: usize, rating: Option<Rating>) -> EngineReport {
    let mut results = Results::default();
    for (engines, tally) in standings.tallies.iter().filter(|(engines, _)| engines.contains(&index)) {
        results.merge(if engines[0] == index { tally.results } else { tally.results.reversed() });
    }
    let entrant = &standings.engines[index];
    let Rating { elo, margin } = rating.unwrap_or(Rating { elo: f64::NAN, margin: f64::NAN });
    let limits = entrant.settings.iter().flat_map(|settings| {
        [
            settings.tc.map(TimeControl::in_words),
            settings.nodes.map(|nodes| format!("{nodes} nodes")),
            settings.depth.map(|depth| format!("depth {depth}")),
        ]
    });
    EngineReport {
        name: entrant.name.clone(),
        about: entrant.about.clone(),
        rating: elo,
        rating_low: elo - margin,
        rating_high: elo + margin,
        results,
        forfeits: entrant.forfeits.clone(),
        stray_lines: entrant.stray_lines.clone(),
        limits: limits.flatten().collect::<Vec<_>>().join(", "),
    }
}

fn pairing_report(standings: &Standings, engines: [usize; 2], tally: &Tally) -> PairingReport {
    let [first, second] = engines.map(|index| standings.engines[index].name.clone());
    let [elo_low, elo_high] = tally.samples().discounted_elo_interval(tally.novelty());
    PairingReport {
        first,
        second,
        results: tally.results,
        repeats: tally.repeats,
        pentanomial: tally.pairs,
        elo: tally.samples().elo(),
        elo_low,
        elo_high,
    }
}
