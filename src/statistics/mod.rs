//! What results say about strength. Elo is logistic: 400 more means ten times the points.

mod elo;
mod pentanomial;
mod ratings;
#[cfg(test)]
mod simulations;
mod sprt;

pub(crate) use pentanomial::{PairScore, Pentanomial};
pub(crate) use ratings::{Encounter, ratings};
pub(crate) use sprt::{Hypotheses, Sprt, Verdict};
