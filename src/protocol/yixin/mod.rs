//! The Yixin-Board dialect.
//!
//! Its points are `row,column`. We take them as `x,y`, and so play on the transposed board.

pub(super) mod command;
pub(super) mod dialect;
pub(super) mod parser;
pub(super) mod view;
