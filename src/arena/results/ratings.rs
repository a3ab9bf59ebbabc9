//! Works out the ratings and intervals of some standings.

use anyhow::{Context, Result, ensure};
use itertools::Itertools;

use super::tally::Tally;
use crate::arena::{Hypotheses, Sprt, Standings, TimeControl};
use crate::report::tournament::{EngineReport, PairingReport, Report, Results};
use crate::statistics::{Rating, anchored_ratings, groups, ratings};

impl Standings {
    pub fn report(&self, hypotheses: Option<Hypotheses>) -> Result<Report> {
        self.anchored_report(hypotheses, None)
    }

    /// The `anchor` is an engine's name and its rating.
    pub fn anchored_report(
        &self,
        hypotheses: Option<Hypotheses>,
        anchor: Option<&(String, f64)>,
    ) -> Result<Report> {
        let engines = self.engines.len();
        if hypotheses.is_some() {
            ensure!(engines == 2, "an SPRT compares two engines, not {engines}");
            ensure!(!self.has_imported_games(), "an SPRT needs the pairs that `pentad match` records");
        }
        let tallies = || self.tallies.iter();
        let encounters = Vec::from_iter(tallies().map(|(&pair, it)| it.encounter(pair)));
        let names =
            |group: Vec<usize>| group.into_iter().map(|index| self.engines[index].name.clone()).collect_vec();
        let ratings = match anchor {
            None => ratings(engines, &encounters)
                .map_or(vec![None; engines], |all| all.into_iter().map(Some).collect()),
            Some((name, _)) => {
                let unknown =
                    || format!("the anchor {name:?} is none of {}", names((0..engines).collect()).join(", "));
                let index =
                    self.engines.iter().position(|engine| engine.name == *name).with_context(unknown)?;
                anchored_ratings(engines, &encounters, index)
            }
        };
        let base = anchor.map_or(0.0, |anchor| anchor.1);
        let rating = |index: usize| ratings[index].map(|it| Rating { elo: it.elo + base, ..it });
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
            anchor: anchor.map(|anchor| anchor.0.clone()),
            groups: groups(engines, &encounters).into_iter().map(names).collect(),
            colours: self.colours,
            openings: self.openings.report(),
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
        as_black: entrant.by_colour[0].for_black(),
        as_white: entrant.by_colour[1].for_black().reversed(),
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
