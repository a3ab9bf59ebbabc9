//! Connect Four on bitboards: the game for the ordinary search, a perfect solver, and its book.

mod bitboard;
pub(crate) mod book;
pub(crate) mod book_builder;
mod game;
mod layout;
mod order;
pub(crate) mod solver;
mod value;

pub use game::ConnectFour;
pub(crate) use value::Value;
