//! An entry to Gomocup: a ZIP file with one or more programs.

mod archive;
mod programs;
mod rules;

pub(crate) use rules::Entry;
