//! The engine: a position and limits in, reports out. Front ends need nothing else.

pub(crate) mod balance;
pub mod bench;
mod book;
mod connect4;
#[allow(clippy::module_inception, reason = "the file is named after its one type")]
mod engine;
mod evenest;
mod gomoku;
mod levels;
mod opening;
mod options;
pub(crate) mod parameters;
mod proof_cache;
mod resources;
mod safety;
mod small_games;
mod stored;
mod strength;
mod tactics;
#[cfg(test)]
mod tests;

pub use engine::Engine;
pub use gomoku::evaluation::Evaluation;
pub(crate) use levels::{FULL_STRENGTH, MAX_STRENGTH, NAMED_LEVELS, describe_level, parse_level};
pub(crate) use opening::{Decision, for_side};
pub use options::Options;
pub(crate) use resources::MAX_THREADS;
pub(crate) use stored::Probe;
pub(crate) use tactics::{Tactic, Threat};
