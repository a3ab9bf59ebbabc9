//! Proves who wins: exactly in tic-tac-toe and Connect Four, and by a forced win in gomoku.

mod forcing;
mod prover;
mod verdict;

pub(crate) use prover::Question;
pub(crate) use verdict::Verdict;
