//! The games between two engines.

use serde::Serialize;

use crate::statistics::{Encounter, Pentanomial};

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

    pub(super) fn merge(&mut self, other: Results) {
        self.wins += other.wins;
        self.losses += other.losses;
        self.draws += other.draws;
    }

    pub(super) fn add(&mut self, half_points: u8) {
        *[&mut self.losses, &mut self.draws, &mut self.wins][usize::from(half_points)] += 1;
    }
}

/// Seen from the engine that was listed first.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Tally {
    pub results: Results,
    pub pairs: Pentanomial,
    /// Other managers' games, whose pairs we cannot tell.
    pub singles: Results,
    /// The games that repeat an earlier one.
    pub repeats: u64,
}

impl Tally {
    /// The independent samples. A single game has the same share of the points as a pair of its like.
    pub fn samples(&self) -> Pentanomial {
        let Results { wins, losses, draws } = self.singles;
        let mut samples = Pentanomial([losses, 0, draws, 0, wins]);
        samples.merge(self.pairs);
        samples
    }

    /// The share of the games that are not repeats.
    pub fn novelty(&self) -> f64 {
        1.0 - self.repeats as f64 / self.results.games() as f64
    }

    pub fn encounter(&self, engines: [usize; 2]) -> Encounter {
        let (games, points) = (self.results.games() as f64, self.results.points());
        Encounter { engines, games, points, pairs: self.pairs, novelty: self.novelty() }
    }
}
