//! What results say about strength. Elo is logistic: 400 more means ten times the points.

mod elo;
mod encounter;
mod margins;
mod pentanomial;
mod ratings;
mod regression;
#[cfg(test)]
mod simulations;
mod sprt;

pub(crate) use encounter::Encounter;
pub(crate) use pentanomial::{PairScore, Pentanomial};
pub(crate) use ratings::{Rating, anchored_ratings, groups, ratings};
pub(crate) use regression::{Observation, regression};
pub(crate) use sprt::{Hypotheses, Sprt, Verdict};
