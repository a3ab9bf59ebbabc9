//! The effects of several factors in the same pairs of games, by least squares.
//!
//! Effects add in Elo and not in points, so the fit is logistic, by iteratively reweighted least squares.
//! The variance is measured from the pairs, since draws and paired openings make it less than a coin's.

use super::elo::{ELO_PER_LOGIT, expected_score};
use super::margins::{ERRORS, inverse};
use super::pentanomial::PairScore;
use super::ratings::Rating;

/// Each effect also gets this much of an even pair, which keeps a clean sweep finite.
const EVEN_PAIRS: f64 = 0.5;
/// A few pairs can agree by chance, so the variance of two independent games counts as this many pairs.
const PRIOR_PAIRS: f64 = 4.0;
const MOST_ITERATIONS: usize = 50;

pub(crate) struct Observation {
    /// For each effect: 1 if only the first engine had it, -1 if only the second did, and otherwise 0.
    pub contrasts: Vec<i8>,
    pub score: PairScore,
}

/// Each of `count` effects, with half the width of its 95% interval.
pub(crate) fn regression(count: usize, pairs: &[Observation]) -> Vec<Rating> {
    let even_pair = |effect| (Vec::from_iter((0..count).map(|at| f64::from(at == effect))), 0.5, EVEN_PAIRS);
    let real_pair = |pair: &Observation| {
        (Vec::from_iter(pair.contrasts.iter().map(|&contrast| f64::from(contrast))), pair.score.share(), 1.0)
    };
    let dot = |left: &[f64], right: &[f64]| left.iter().zip(right).map(|(a, b)| a * b).sum::<f64>();
    let (mut elos, mut covariance, mut squares) = (vec![0.0; count], Vec::new(), 0.0);
    for _ in 0..MOST_ITERATIONS {
        let (mut information, mut gradient) = (vec![vec![0.0; count]; count], vec![0.0; count]);
        squares = 0.0;
        for (row, share, weight) in pairs.iter().map(real_pair).chain((0..count).map(even_pair)) {
            let expected = expected_score(dot(&row, &elos)).clamp(1e-9, 1.0 - 1e-9);
            let (error, variance) = (share - expected, expected * (1.0 - expected));
            squares += weight * error * error / variance;
            for ((sums, slope), own) in information.iter_mut().zip(&mut gradient).zip(&row) {
                *slope += weight * own * error;
                sums.iter_mut().zip(&row).for_each(|(sum, other)| *sum += weight * variance * own * other);
            }
        }
        covariance = inverse(information);
        let steps = Vec::from_iter(covariance.iter().map(|row| ELO_PER_LOGIT * dot(row, &gradient)));
        elos.iter_mut().zip(&steps).for_each(|(elo, step)| *elo += step);
        if steps.iter().all(|step| step.abs() < 1e-3) {
            break;
        }
    }
    let dispersion = (squares + PRIOR_PAIRS / 2.0) / (pairs.len().saturating_sub(count) as f64 + PRIOR_PAIRS);
    let margin = |effect: usize| ERRORS * ELO_PER_LOGIT * (dispersion * covariance[effect][effect]).sqrt();
    elos.iter().enumerate().map(|(effect, &elo)| Rating { elo, margin: margin(effect) }).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn fit(half_points: &[u8]) -> Rating {
        let pair = |&half_points| Observation { contrasts: vec![1], score: PairScore::new(half_points) };
        regression(1, &Vec::from_iter(half_points.iter().map(pair))).remove(0)
    }

    #[test]
    fn one_effect_has_the_elo_of_its_score() {
        assert!((fit(&[4, 2].repeat(5_000)).elo - 190.85).abs() < 0.1);
    }

    #[test]
    fn a_clean_sweep_is_finite_and_clear_and_no_pairs_say_nothing() {
        let (sweep, nothing) = (fit(&[4; 30]), fit(&[]));
        assert!(sweep.elo.is_finite() && sweep.elo > sweep.margin, "{} {}", sweep.elo, sweep.margin);
        assert!(nothing.elo == 0.0 && nothing.margin > 500.0);
    }
}
