//! Pentad plays gomoku, tic-tac-toe and Connect Four.
//!
//! - To add a game of your own, implement [`Game`] and call [`best_move`].
//! - To use the rules of the three games, start from [`Position`]. [`TicTacToe`] and
//!   [`ConnectFour`] are faster forms of the small ones.
//! - To ask for a strong move in one of them, use [`Engine`].

mod arena;
mod cli;
mod engine;
mod game;
mod games;
mod learn;
mod memory;
mod protocol;
mod records;
mod search;

pub use cli::run as run_cli;
pub use engine::{Engine, Options};
pub use game::{Game, Outcome, Point, Side};
pub use games::{Cell, ConnectFour, Ending, Foul, IllegalMove, Position, Rule, Size, TicTacToe, Variant};
pub use protocol::run as run_protocol;
pub use search::{Limits, Line, Report, Score, Stop, best_move, minimax};
