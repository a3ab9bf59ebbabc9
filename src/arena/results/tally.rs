//! The games between two engines.

use crate::report::tournament::Results;
use crate::statistics::{Encounter, Pentanomial};

/// Seen from the engine that was listed first.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Tally {
    pub results: Results,
    pub pairs: Pentanomial,
    /// The independent samples: the pairs, and other managers' games, whose pairs we cannot tell. Such a
    /// game has the same share of the points as a pair of its like.
    pub samples: Pentanomial,
    /// The games that repeat an earlier one.
    pub repeats: u64,
}

impl Tally {
    /// The share of the games that are not repeats.
    pub fn novelty(&self) -> f64 {
        1.0 - self.repeats as f64 / self.results.games() as f64
    }

    pub fn encounter(&self, engines: [usize; 2]) -> Encounter {
        let (games, points) = (self.results.games() as f64, self.results.points());
        Encounter { engines, games, points, pairs: self.pairs, novelty: self.novelty() }
    }
}
