//! Gomoku, renju and caro.

pub(crate) mod renju;
pub(crate) mod rule;
