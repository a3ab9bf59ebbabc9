//! The three games: their rules, their notation, and the fast forms that the search uses.

pub(crate) mod connect4;
pub(crate) mod gomoku;
pub(crate) mod grid;
pub(crate) mod notation;
mod position;
mod tictactoe;
mod variant;

pub use connect4::ConnectFour;
pub use gomoku::renju::Foul;
pub use gomoku::rule::Rule;
pub use grid::{Cell, Size};
pub use position::{Ending, IllegalMove, Position};
pub use tictactoe::TicTacToe;
pub use variant::Variant;
