//! Works out the ratings and intervals of some standings.

use anyhow::{Result, ensure};
use itertools::Itertools;

use super::tally::Tally;
use crate::arena::{Hypotheses, Sprt, Standings, TimeControl};
use crate::report::tournament::{EngineReport, PairingReport, Report, Results};
use crate::statistics::{Rating, ratings};

impl Standings {
    pub fn report(&self, hypotheses: Option<Hypotheses>) -> Result<Report> {
        let engines = self.engines.len();
        if hypotheses.is_some() {
            ensure!(engines == 2, "an SPRT compares two engines, not {engines}");
            ensure!(!self.has_imported_games(), "an SPRT needs the pairs that `pentad match` records");
        }
        let tallies = || self.tallies.iter();
        let ratings = ratings(engines, &Vec::from_iter(tallies().map(|(&pair, it)| it.encounter(pair))));
        let rating = |index: usize| ratings.as_ref().map(|ratings| ratings[index]);
        Ok(Report {
            format: "pentad-report",
            version: 1,
            board: self.board(),
            games: self.games(),
            scheduled: self.scheduled(),
            duplicates: self.duplicates,
            repeats: tallies().map(|(_, tally)| tally.repeats).sum(),
            dates: self.dates.clone(),
            engines: (0..engines).map(|index| engine_report(self, index, rating(index))).collect(),
            pairings: tallies().map(|(&pair, tally)| pairing_report(self, pair, tally)).collect(),
            sprt: hypotheses.map(|hypotheses| Sprt::over(hypotheses, self.new_pair_scores())),
        })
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
        limits: limits.flatten().join(", "),
    }
}

fn pairing_report(standings: &Standings, engines: [usize; 2], tally: &Tally) -> PairingReport {
    let [first, second] = engines.map(|index| standings.engines[index].name.clone());
    let [elo_low, elo_high] = tally.samples.discounted_elo_interval(tally.novelty());
    PairingReport {
        first,
        second,
        results: tally.results,
        repeats: tally.repeats,
        pentanomial: tally.pairs,
        elo: tally.samples.elo(),
        elo_low,
        elo_high,
    }
}
