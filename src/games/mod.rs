//! The three games: their rules, their notation, and the fast forms that the search uses.

pub(crate) mod gomoku;
pub(crate) mod grid;
pub(crate) mod notation;
mod position;
mod variant;

pub use gomoku::renju::Foul;
pub use gomoku::rule::Rule;
pub use grid::{Cell, Size};
pub use position::{Ending, IllegalMove, Position};
pub use variant::Variant;
