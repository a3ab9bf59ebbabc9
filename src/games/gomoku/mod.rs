//! Gomoku, renju and caro.
//!
//! `rule` and `renju` state the rules plainly. The rest is the fast path, each part built on the
//! one before: `lines`, `shape`, `patterns`, `board`, `fouls` and `threats`, `eval`, `search`.

pub(crate) mod board;
pub(crate) mod book;
pub(crate) mod eval;
mod fouls;
mod lines;
pub(crate) mod patterns;
pub(crate) mod renju;
pub(crate) mod rule;
pub(crate) mod search;
pub(crate) mod shape;
pub(crate) mod simd;
pub(crate) mod square;
pub(crate) mod threats;

#[cfg(test)]
pub(crate) mod tests;
