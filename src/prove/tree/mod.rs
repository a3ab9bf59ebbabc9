//! The upper level of the proof search: a graph of the positions that one job could not settle.
//!
//! It holds nothing but what jobs have found, so replaying their findings restores it, in any order.
//! `graph` takes findings in, `selection` picks the next job, and `assembly` writes the proof.

mod assembly;
mod graph;
mod node;
mod selection;
mod status;

pub(super) use graph::Tree;
pub(super) use node::{Index, Place};
pub(crate) use selection::Book;
pub(super) use selection::{Selected, Selection};
pub(crate) use status::{Defences, Outcome};
