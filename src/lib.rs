//! Pentad plays gomoku, tic-tac-toe and Connect Four.
//!
//! - To add a game of your own, implement [`Game`] and call [`best_move`].
//! - To use the rules of the three games, start from [`Position`]. [`TicTacToe`] and
//!   [`ConnectFour`] are faster forms of the small ones.
//! - To ask for a strong move in one of them, use [`Engine`].
//! - To read, save and review games, use [`GameRecord`] and [`Engine::review`].
//!
//! The default feature `native` adds the two programs and all that only they need. The feature `engine`
//! adds `pbrain-pentad` alone. Without either, the library also builds for WebAssembly. The feature `serde`
//! makes the plain public types serialisable.

// Much of the library is private, and only the programs call it.
#![cfg_attr(not(feature = "native"), allow(dead_code, unused_imports))]

mod app;
#[cfg(feature = "native")]
mod arena;
#[cfg(feature = "native")]
mod cli;
mod connect4;
#[cfg(feature = "engine")]
mod database;
mod engine;
mod facade;
mod gomoku;
#[cfg(feature = "native")]
mod learn;
mod platform;
mod proof;
#[cfg(feature = "engine")]
mod protocol;
mod prove;
mod records;
mod report;
mod rules;
mod search;
#[cfg(feature = "native")]
mod server;
mod statistics;
#[cfg(feature = "engine")]
mod system;
#[cfg(feature = "native")]
mod terminal;
mod tictactoe;
mod verify;

#[cfg(feature = "native")]
pub use cli::{run as run_cli, run_with as run_cli_with};
pub use connect4::ConnectFour;
#[doc(hidden)]
pub use engine::bench;
pub use engine::{Engine, Evaluation, Options};
pub use facade::{GameRecord, JsonService, MoveReview, verify_proof};
#[cfg(feature = "engine")]
pub use protocol::{run as run_protocol, run_with as run_protocol_with};
pub use rules::notation::FirstRow;
pub use rules::{Cell, Ending, Foul, Game, IllegalMove, Outcome, Point, Position, Rule, Side, Size, Variant};
pub use search::{Limits, Line, Report, Score, Stop, best_move, minimax};
pub use tictactoe::TicTacToe;
