//! The database's file: its pages, its tables, transactions on it, and its older version.

mod migration;
mod pages;
mod store;
mod tables;

pub(super) use migration::{Old, add_old_entries};
pub(super) use pages::readable_bytes;
pub(crate) use store::{Damaged, Database};
pub(super) use tables::*;
pub(crate) use tables::{Import, Tally};
