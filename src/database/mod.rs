//! The position database: games and their results by position, with analysis, proofs and notes.
//!
//! A position is keyed by its rule, its size and its stones under symmetry. Its `entry` holds a `node` for each
//! line that has been entered to it, just as that was written, and what searches have found. The `store` is
//! opened for one transaction at a time, so that several programs can share it.

mod deletion;
mod explore;
mod export;
mod file;
mod filter;
mod games;
mod grow;
mod import;
mod notes;
mod probe;
mod salvage;
mod study;
#[cfg(test)]
mod tests;

pub(crate) use explore::{Continuation, Findings};
pub(crate) use file::{Damaged, Database, Import, Tally};
pub(crate) use filter::{Dates, Filter, Name, Wanted};
pub(crate) use games::Removed;
pub(crate) use grow::TreeBuilder;
pub(crate) use import::{Imported, Importer};
pub(crate) use salvage::Salvaged;
pub(crate) use study::Entry;
