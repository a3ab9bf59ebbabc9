//! What ratings are fitted to.

use super::Pentanomial;

/// Each encounter counts one extra draw, which keeps the rating of a clean sweep finite.
pub(super) const EXTRA_DRAWS: f64 = 1.0;

/// The games between two engines, seen from the first.
pub(crate) struct Encounter {
    pub engines: [usize; 2],
    pub games: f64,
    pub points: f64,
    /// Those of the games that are known to form pairs.
    pub pairs: Pentanomial,
    /// The share of the games that do not repeat another.
    pub novelty: f64,
}
