//! Judges a move in a puzzle, or a second try at a move of a game.
//!
//! A move is right, wrong or undecided. The searches are bounded by nodes and run on one thread, in rounds that
//! grow fourfold. So a verdict is the same on every machine, and looking further only settles what was undecided.

mod examiner;
mod puzzle;
mod retry;
#[cfg(test)]
mod tests;

pub(crate) use examiner::{Examiner, Judgement, Ruling};
pub(crate) use puzzle::start_of_puzzle;
pub(crate) use retry::Mistake;
