//! The figures of a tournament, shaped as `--json` prints them.

use std::collections::BTreeMap;

use serde::{Serialize, Serializer};

use crate::records::results::{Cause, GameNumber, Winner};
use crate::rules::Setting;
use crate::statistics::{Pentanomial, Sprt};

#[derive(Serialize)]
pub(crate) struct Report {
    pub format: &'static str,
    pub version: u32,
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
    /// The engine whose rating was given.
    pub anchor: Option<String>,
    /// The engines that chains of games connect.
    pub groups: Vec<Vec<String>>,
    pub colours: Colours,
    /// In the order of the schedule.
    pub openings: Vec<OpeningReport>,
}

/// Some games, by who won them.
#[derive(Clone, Copy, Debug, Default, Serialize)]
pub(crate) struct Colours {
    pub black: u64,
    pub white: u64,
    pub draws: u64,
}

impl Colours {
    pub fn add(&mut self, winner: Winner) {
        *match winner {
            Winner::Black => &mut self.black,
            Winner::White => &mut self.white,
            Winner::Draw => &mut self.draws,
        } += 1;
    }

    pub fn for_black(self) -> Results {
        Results { wins: self.black, losses: self.white, draws: self.draws }
    }
}

#[derive(Serialize)]
pub(crate) struct OpeningReport {
    /// As its first game has it. Its mirror images count with it.
    pub moves: String,
    #[serde(flatten)]
    pub colours: Colours,
    /// Whether two engines have played it with both colours, and all its games ended alike, whoever had black.
    pub decides_nothing: bool,
}

#[derive(Serialize)]
pub(crate) struct EngineReport {
    pub name: String,
    pub about: Option<String>,
    /// Elo and its 95% interval. NaN unless games link it to the anchor, or without one, link all the engines.
    pub rating: f64,
    pub rating_low: f64,
    pub rating_high: f64,
    #[serde(flatten)]
    pub results: Results,
    pub as_black: Results,
    pub as_white: Results,
    pub forfeits: BTreeMap<Cause, Incidents>,
    pub stray_lines: Incidents,
    #[serde(skip)]
    pub limits: String,
}

/// How often something happened, and its first time in the schedule.
#[derive(Clone, Default)]
pub(crate) struct Incidents {
    pub count: u64,
    pub first: Option<(GameNumber, String)>,
}

impl Incidents {
    pub fn add(&mut self, count: u64, game: GameNumber, text: &str) {
        self.count = self.count.saturating_add(count);
        let this = (game, text.to_owned());
        if self.first.as_ref().is_none_or(|first| this < *first) {
            self.first = Some(this);
        }
    }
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
    /// The engines by rating, or by their share of the points where there are no ratings.
    pub fn ranking(&self) -> Vec<&EngineReport> {
        let merit = |engine: &EngineReport| match engine.rating.is_nan() {
            true => engine.results.points() / engine.results.games().max(1) as f64,
            false => engine.rating,
        };
        let mut ranking: Vec<_> = self.engines.iter().collect();
        ranking.sort_by(|a, b| a.rating.is_nan().cmp(&b.rating.is_nan()).then(merit(b).total_cmp(&merit(a))));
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

#[derive(Clone, Copy, Debug, Default, Serialize)]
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

    pub fn merge(&mut self, other: Results) {
        self.wins += other.wins;
        self.losses += other.losses;
        self.draws += other.draws;
    }

    pub fn add(&mut self, half_points: u8) {
        *[&mut self.losses, &mut self.draws, &mut self.wins][usize::from(half_points)] += 1;
    }
}
