//! Experiments: pairs of games between two versions of the engine in one process, and what they show.
//!
//! `file` reads a TOML file into an [`Experiment`]. That deals settings to the engines of each pair, has
//! the `runner` play them, and appends each game to the [`Results`]. A [`Summary`] comes from those alone.

mod deal;
mod file;
mod game;
mod plan;
mod results;
mod runner;
mod settings;
pub(crate) mod spsa;
mod summary;

pub(crate) use file::{MOST_PAIRS, read};
pub(super) use game::{Budget, Player};
pub(crate) use plan::{Experiment, Progress};
pub(crate) use results::Results;
pub(super) use runner::{Event, Pairing, Runner};
pub(crate) use summary::{Effect, Summary};
