//! The fast path for gomoku, renju and caro: the `board`, the network that evaluates it (`nnue`), and
//! the node `search`. `fours` is a small solver of its own, for study.

pub(crate) mod board;
pub(crate) mod fours;
pub(crate) mod nnue;
pub(crate) mod search;

#[cfg(test)]
pub(crate) mod tests;
