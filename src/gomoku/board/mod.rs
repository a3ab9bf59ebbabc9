//! The search's board. Each file builds on the one before: `square`, `lines`, `shape`, `fans`,
//! `patterns`, `keys`, `knights`, `state`, `fouls`, `threats` and `links`.

mod fans;
mod fouls;
pub(crate) mod keys;
pub(crate) mod knights;
mod lines;
pub(crate) mod links;
pub(crate) mod patterns;
pub(crate) mod shape;
pub(crate) mod square;
mod state;
pub(crate) mod threats;

pub(crate) use state::{Board, MAX_PLY};
