//! The results file of `pentad match`: JSON Lines, with a header and then one line for each game.
//!
//! A header may come again, for a new plan, on a new day, or where files were joined. It covers the games after it.

mod eval;
mod forfeit;
mod game;
mod reader;

pub(crate) use eval::Eval;
pub(crate) use forfeit::{Cause, Forfeit};
pub(crate) use game::{Finish, GameNumber, GameResult, StrayLines, Winner};
pub(crate) use reader::{FORMAT, Item, ResultsReader, VERSION};
