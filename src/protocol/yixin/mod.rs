//! The Yixin-Board dialect.
//!
//! Its points are `row,column`. We take them as `x,y`, and so play on the transposed board.

pub(super) mod command;
mod database;
pub(super) mod database_command;
mod database_file;
mod database_lines;
pub(super) mod dialect;
mod openings;
pub(super) mod parser;
pub(super) mod view;
