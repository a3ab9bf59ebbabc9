//! Results counted by pairs of games.
//!
//! The two games of an opening are not independent: a lopsided opening gives each engine a win. So the
//! unit is the pair, which scores 0, ½, 1, 1½ or 2. Both the interval and the sequential test rest on
//! one function, [`Pentanomial::log_likelihood`].

use serde::{Deserialize, Serialize};

use super::elo::elo_of_score;

/// The share of the points that each kind of pair earns.
const SHARES: [f64; 5] = [0.0, 0.25, 0.5, 0.75, 1.0];

/// One engine's half points from a pair, 0 to 4.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct PairScore(u8);

impl PairScore {
    pub fn new(half_points: u8) -> PairScore {
        assert!(half_points <= 4);
        PairScore(half_points)
    }

    pub(super) fn share(self) -> f64 {
        SHARES[usize::from(self.0)]
    }
}

/// How many pairs ended with each score, lowest first.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Pentanomial(pub [u64; 5]);

impl Pentanomial {
    pub fn add(&mut self, score: PairScore) {
        self.0[usize::from(score.0)] += 1;
    }

    pub fn merge(&mut self, other: Pentanomial) {
        self.0.iter_mut().zip(other.0).for_each(|(count, more)| *count += more);
    }

    pub fn pairs(self) -> u64 {
        self.0.iter().sum()
    }

    fn score(self) -> f64 {
        let points: f64 = self.0.iter().zip(SHARES).map(|(&count, share)| count as f64 * share).sum();
        points / self.pairs() as f64
    }

    /// The sum of the squared differences between each pair's points and what a share of `score` would give.
    pub(super) fn squared_errors(self, score: f64) -> f64 {
        self.0.iter().zip(SHARES).map(|(&count, share)| count as f64 * (2.0 * (share - score)).powi(2)).sum()
    }

    /// Infinite after a clean sweep, and NaN with no pairs.
    pub fn elo(self) -> f64 {
        elo_of_score(self.score())
    }

    /// Whether the first engine is ahead by so many standard errors, as the likelihood ratio measures them.
    pub fn leads_by(self, errors: f64) -> bool {
        self.score() > 0.5 && -2.0 * self.log_likelihood(0.5) >= errors * errors
    }

    /// The 95% interval: every strength that a likelihood-ratio test would not reject.
    ///
    /// With many pairs it is the usual mean ± 1.96 standard errors. Unlike that, it does not shrink to
    /// a point when a few pairs happen to agree.
    pub fn elo_interval(self) -> [f64; 2] {
        self.discounted_elo_interval(1.0)
    }

    /// The interval when each pair is worth only `weight` of an independent one.
    pub fn discounted_elo_interval(self, weight: f64) -> [f64; 2] {
        /// Half the 95th percentile of chi-squared with one degree of freedom.
        const DROP: f64 = 3.841_459 / 2.0;
        /// Bartlett's correction for few pairs, at its value for bell-shaped scores.
        const BARTLETT: f64 = 1.5;
        if self.pairs() == 0 {
            return [f64::NAN; 2];
        }
        let score = self.score();
        let drop = DROP * (1.0 + BARTLETT / (weight * self.pairs() as f64).max(1.0)) / weight;
        let plausible = |other| self.log_likelihood(other) > -drop;
        [0.0, 1.0].map(|end| elo_of_score(if score == end { end } else { boundary(score, end, plausible) }))
    }

    /// The log-likelihood of these counts under the likeliest distribution whose mean is `score`,
    /// relative to the likeliest of all. `score` is strictly between 0 and 1.
    ///
    /// That distribution divides each observed frequency by `1 + tilt × (share − score)`, where `tilt` is
    /// the Lagrange multiplier of the mean. If the multiplier ends at a limit of its range, the rest of
    /// the probability lies on a double win or a double loss that has not been seen yet.
    pub(super) fn log_likelihood(self, score: f64) -> f64 {
        let seen = || {
            let kinds = self.0.into_iter().zip(SHARES).filter(|&(count, _)| count > 0);
            kinds.map(move |(count, share)| (count as f64, share - score))
        };
        let mean_is_too_high =
            |tilt: f64| seen().map(|(count, gap)| count * gap / (1.0 + tilt * gap)).sum::<f64>() > 0.0;
        let tilt = boundary(-1.0 / (1.0 - score), 1.0 / score, mean_is_too_high);
        -seen().map(|(count, gap)| count * (tilt * gap).ln_1p()).sum::<f64>()
    }
}

/// Bisects for the point between `inside` and `outside` at which `holds` stops holding.
fn boundary(mut inside: f64, mut outside: f64, holds: impl Fn(f64) -> bool) -> f64 {
    const HALVINGS: usize = 40;
    for _ in 0..HALVINGS {
        let middle = inside.midpoint(outside);
        *(if holds(middle) { &mut inside } else { &mut outside }) = middle;
    }
    inside.midpoint(outside)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn many_pairs_give_the_textbook_interval() {
        let pairs = Pentanomial([500, 2000, 4000, 2500, 1000]);
        let (mean, variance) = (0.5375, 0.064_218_75_f64);
        let margin = 1.96 * (variance / 10_000.0).sqrt();
        let [low, high] = pairs.elo_interval();
        assert!((pairs.elo() - 26.107).abs() < 0.001, "{}", pairs.elo());
        assert!((low - elo_of_score(mean - margin)).abs() < 0.02, "{low}");
        assert!((high - elo_of_score(mean + margin)).abs() < 0.02, "{high}");
    }

    #[test]
    fn a_clean_sweep_has_only_a_lower_bound() {
        let pairs = Pentanomial([0, 0, 0, 0, 10]);
        let [low, high] = pairs.elo_interval();
        // Ten double wins have probability score^10.
        assert!((low - elo_of_score((-1.920_73_f64 * 1.15 / 10.0).exp())).abs() < 0.01, "{low}");
        assert_eq!([pairs.elo(), high], [f64::INFINITY; 2]);
    }

    #[test]
    fn playing_every_pair_four_times_adds_no_certainty() {
        let once = Pentanomial([3, 5, 20, 9, 6]);
        let repeated = Pentanomial(once.0.map(|count| 4 * count)).discounted_elo_interval(0.25);
        assert!(once.elo_interval().iter().zip(repeated).all(|(one, other)| (one - other).abs() < 1e-6));
    }

    #[test]
    fn a_few_level_pairs_leave_much_doubt() {
        let [low, high] = Pentanomial([0, 0, 5, 0, 0]).elo_interval();
        assert!(high > 100.0 && (low + high).abs() < 1e-6, "{low} {high}");
    }
}
