//! A game's review: each move against the best, where the game was lost, and the lines that show why.

mod annotation;
mod cost;
mod judge;
#[cfg(test)]
mod tests;

#[cfg(test)]
pub(crate) use annotation::MoveJson;
pub(crate) use annotation::{ReviewJson, moves_to_end};
pub(crate) use cost::{Cost, HOPELESS};
pub(crate) use judge::{Review, ReviewedMove, review_nodes};
