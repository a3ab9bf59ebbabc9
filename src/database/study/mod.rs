//! Studied positions: the lines that lead to each, its notes, and its value.

mod back_up;
mod entries;
mod entry;
mod json;
mod node;
mod route;

pub(super) use entries::{Coverage, ENTRIES, Entries, load};
pub(crate) use entry::Entry;
pub(super) use node::{Node, for_each_node};
pub(super) use route::Route;
