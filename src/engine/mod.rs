//! The engine: a position and limits in, reports out. Front ends need nothing else.

pub(crate) mod balance;
pub mod bench;
mod connect4;
mod gomoku;
mod keeper;
mod levels;
mod opening;
mod options;
mod player;
mod resources;
mod safety;
mod small_games;
mod strength;
mod tactics;
#[cfg(test)]
mod tests;

pub(crate) use levels::{MAX_STRENGTH, NAMED_LEVELS, describe_level, parse_level};
pub use options::Options;
pub use player::Engine;
pub(crate) use resources::MAX_THREADS;
pub(crate) use tactics::Tactic;
