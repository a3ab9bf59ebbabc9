//! Game records: reading and writing them.
//!
//! Every format is read into a [`Record`] and written from one. Readers check only that moves are on
//! the board, so that a game which ended on an illegal move keeps it; [`Record::replay`] applies the rules.

mod contents;
mod dead_ends;
mod encoding;
mod evaluation;
mod format;
mod formats;
pub(crate) mod games_file;
mod main_line;
mod note;
mod openings;
pub(crate) mod played_game;
pub(crate) mod positions;
mod reader;
mod record;
pub(crate) mod results;
mod rule_names;
#[cfg(test)]
pub(crate) mod tests;
pub(crate) mod text;
mod tree;
pub(crate) mod verdict_label;
mod writer;

pub(crate) use contents::Contents;
pub(crate) use dead_ends::DeadEnds;
pub(crate) use evaluation::Evaluation;
pub(crate) use format::{Format, Hints, Warning};
pub(crate) use formats::move_list::MayBeCoordinates;
pub(crate) use formats::proof::unfold as unfold_proof;
pub(crate) use formats::sgf::point_value as sgf_point;
pub(crate) use main_line::MainLine;
pub(crate) use note::{Note, Shape, join_comments, merge_notes};
pub(crate) use openings::{NotOpenings, read_openings};
pub(crate) use reader::Reader;
pub(crate) use record::{Conclusion, Decision, Reason, Record};
pub(crate) use tree::{NodeId, Play, Tree, Visit};
pub(crate) use writer::{Style, Writer, from_sgf, to_sgf};
