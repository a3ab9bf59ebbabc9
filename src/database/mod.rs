//! The position database: games and their results by position, with analysis, proofs and notes.
//!
//! A position is keyed by its rule, its size and its stones under symmetry. The `store` is transactional,
//! and is opened for one transaction at a time, so that several programs can share it.

mod entry;
mod explore;
mod export;
mod grow;
mod import;
mod notes;
mod store;
#[cfg(test)]
mod tests;

pub(crate) use entry::Entry;
pub(crate) use explore::{Continuation, Findings};
pub(crate) use grow::TreeBuilder;
pub(crate) use import::{Imported, Importer};
pub(crate) use store::{Database, Tally};
