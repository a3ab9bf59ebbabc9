//! The Smart Game Format, with any number of games in a file. It holds all that a record can.
//!
//! These properties are ours, and each starts with its version:
//! - `PENTAD[1 gomoku renju]`, `PENTAD[1 tictactoe 4]` or `PENTAD[1 connect4]` names the game and rule.
//! - `PSQ[1][11:11, 0][-1]` keeps the rest of a psq file's header and trailer.
//! - `SCORE[1 -35 18 3 w]` is a position's value, depth and bound, and perhaps a verdict.

mod read;
mod syntax;
mod values;
mod write;

pub(crate) use read::read;
pub(crate) use syntax::{Scanner, fits};
pub(crate) use values::{is_respelt, point_value};
pub(crate) use write::write;
