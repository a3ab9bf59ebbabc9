//! The Smart Game Format, with any number of games in a file.
//!
//! Two root properties are ours, and each starts with its version:
//! - `PENTAD[1 gomoku renju]`, `PENTAD[1 tictactoe 4]` or `PENTAD[1 connect4]` names the game and rule.
//! - `PSQ[1][11:11, 0][-1]` keeps the rest of a psq file's header and trailer.

mod read;
mod syntax;
mod values;
mod write;

pub(super) use read::read;
pub(super) use syntax::Progress;
pub(super) use write::write;
