//! How far fitted ratings may be from the truth.
//!
//! The model takes games for independent wins and losses, but draws and paired openings make scores vary
//! less than that. So this is the sandwich estimate: the model says how a rating responds to each
//! encounter's points, and the pairs say how much those points vary.

use super::elo::{ELO_PER_LOGIT, expected_score};
use super::encounter::{EXTRA_DRAWS, Encounter};

/// A few pairs can agree by chance, so the model's own variance counts as this many games.
const PRIOR_GAMES: f64 = 8.0;
/// Standard errors on either side of a 95% interval.
pub(super) const ERRORS: f64 = 1.96;

/// Half the width of each rating's 95% interval, about the `anchor` or else the mean of all. The encounters link
/// all engines.
pub(super) fn margins(elos: &[f64], encounters: &[Encounter], anchor: Option<usize>) -> Vec<f64> {
    let count = elos.len();
    // Games fix only differences. Adding a constant fixes the mean too, and cancels in the differences below.
    let mut information = vec![vec![1.0 / count as f64; count]; count];
    let mut variances = Vec::new();
    for &Encounter { engines: [first, second], games, pairs, novelty, .. } in encounters {
        let score = expected_score(elos[first] - elos[second]);
        let modelled = score * (1.0 - score);
        let observed = (pairs.squared_errors(score) + PRIOR_GAMES * modelled)
            / (2.0 * pairs.pairs() as f64 + PRIOR_GAMES);
        variances.push((games + EXTRA_DRAWS) * observed / novelty);
        for (engine, other) in [(first, second), (second, first)] {
            information[engine][engine] += (games + EXTRA_DRAWS) * modelled;
            information[engine][other] -= (games + EXTRA_DRAWS) * modelled;
        }
    }
    let responses = inverse(information);
    let margin = |response: &Vec<f64>| {
        let response =
            |engine: usize| response[engine] - anchor.map_or(0.0, |anchor| responses[anchor][engine]);
        let part = |(encounter, variance): (&Encounter, &f64)| {
            variance * (response(encounter.engines[0]) - response(encounter.engines[1])).powi(2)
        };
        ERRORS * encounters.iter().zip(&variances).map(part).sum::<f64>().sqrt() * ELO_PER_LOGIT
    };
    responses.iter().map(margin).collect()
}

/// Gauss-Jordan elimination in place. The matrix is positive definite, so it needs no pivoting.
pub(super) fn inverse(mut matrix: Vec<Vec<f64>>) -> Vec<Vec<f64>> {
    for step in 0..matrix.len() {
        let mut pivot_row = std::mem::take(&mut matrix[step]);
        let pivot = std::mem::replace(&mut pivot_row[step], 1.0);
        pivot_row.iter_mut().for_each(|cell| *cell /= pivot);
        for row in matrix.iter_mut().filter(|row| !row.is_empty()) {
            let factor = std::mem::take(&mut row[step]);
            row.iter_mut().zip(&pivot_row).for_each(|(cell, above)| *cell -= factor * above);
        }
        matrix[step] = pivot_row;
    }
    matrix
}
