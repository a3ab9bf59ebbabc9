//! Game records: reading, writing and drawing them.
//!
//! Every format is read into a [`Record`] and written from one. Readers check only that moves are on
//! the board, so that a game which ended on an illegal move keeps it; [`Record::replay`] applies the rules.

pub(crate) mod diagram;
mod encoding;
mod format;
mod move_list;
mod openings;
mod piskvork;
mod record;
mod sgf;
pub(crate) mod svg;
#[cfg(test)]
pub(crate) mod tests;
pub(crate) mod text;

pub(crate) use format::{Format, Hints, Reader};
pub(crate) use openings::{NotOpenings, read_openings};
pub(crate) use record::{Conclusion, Decision, Manner, Move, Record};
