//! The engine: a position and limits in, reports out. Front ends need nothing else.

pub(crate) mod balance;
pub mod bench;
mod connect4;
mod gomoku;
mod keeper;
mod options;
mod player;
mod resources;
mod safety;
mod small_games;
mod strength;
#[cfg(test)]
mod tests;

pub use options::Options;
pub use player::Engine;
pub(crate) use resources::MAX_THREADS;
pub(crate) use strength::MAX_STRENGTH;
