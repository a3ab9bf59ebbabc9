//! Pentad plays gomoku, tic-tac-toe and Connect Four.
//!
//! - To add a game of your own, implement [`Game`] and call [`best_move`].
//! - To use the rules of the three games, start from [`Position`]. [`TicTacToe`] and
//!   [`ConnectFour`] are faster forms of the small ones.
//! - To ask for a strong move in one of them, use [`Engine`].

mod app;
mod arena;
mod cli;
mod connect4;
mod engine;
mod gomoku;
mod learn;
mod platform;
mod protocol;
mod records;
mod rules;
mod search;
mod statistics;
mod tictactoe;

pub use cli::run as run_cli;
pub use connect4::ConnectFour;
pub use engine::{Engine, Options};
pub use protocol::run as run_protocol;
pub use rules::{Cell, Ending, Foul, Game, IllegalMove, Outcome, Point, Position, Rule, Side, Size, Variant};
pub use search::{Limits, Line, Report, Score, Stop, best_move, minimax};
pub use tictactoe::TicTacToe;
