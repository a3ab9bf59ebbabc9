//! What results say about strength. Elo is logistic: 400 more means ten times the points.

mod pentanomial;
mod ratings;
#[cfg(test)]
mod simulations;
mod sprt;

pub(crate) use pentanomial::{PairScore, Pentanomial};
pub(crate) use ratings::{Encounter, ratings};
pub(crate) use sprt::{Hypotheses, Sprt, Verdict};

/// The share of the points that an engine `elo` ahead expects.
fn expected_score(elo: f64) -> f64 {
    1.0 / (1.0 + 10f64.powf(-elo / 400.0))
}

fn elo_of_score(score: f64) -> f64 {
    400.0 * (score / (1.0 - score)).log10()
}
