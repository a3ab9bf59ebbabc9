//! Grows an opening tree by drop-out expansion.
//!
//! The next position to be analysed is the end of the cheapest line. Each move of a line costs a little,
//! and also as much as it is worse than the best move beside it. So good lines grow deep, and doubtful
//! ones drop out. Each position is committed with the scores that it changes, so a later run goes on.

mod builder;
mod opening;
mod tree;

pub(crate) use builder::TreeBuilder;
