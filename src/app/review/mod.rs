//! A game's review: each move against the best, where the game was lost, and the lines that show why.

mod annotation;
mod judge;
#[cfg(test)]
mod tests;

#[cfg(test)]
pub(crate) use annotation::MoveJson;
pub(crate) use annotation::ReviewJson;
pub(crate) use judge::{REVIEW_TIME, Review, ReviewedMove};
