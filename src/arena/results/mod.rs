//! Adds games up into standings and ratings.

pub(super) mod collection;
pub(super) mod header;
pub(super) mod imported;
mod openings;
mod ratings;
pub(super) mod repeats;
pub(super) mod standings;
mod tally;
#[cfg(test)]
mod tests;
