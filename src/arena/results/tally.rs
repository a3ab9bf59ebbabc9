//! The games between two engines.

use crate::report::tournament::Results;
use crate::statistics::{Encounter, Pentanomial};

/// Seen from the engine that was listed first.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Tally {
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
