//! The bytes that the reader and the writer must agree on.

use crate::rules::Rule;

/// By their numbers in a key.
pub(super) const RULES: [Rule; 3] = [Rule::Freestyle, Rule::Standard, Rule::Renju];
/// Stands among one colour's stones where it has too few for the side to move.
pub(super) const PASS: [u8; 2] = [0xff; 2];
/// The key of the record that is no position, and its text.
pub(super) const HEADER_KEY: [u8; 3] = [0; 3];
pub(super) const UTF8_HEADER: &str = "charset=\"UTF-8\"";
/// The label of a position that has no verdict.
pub(super) const UNDECIDED: u8 = 0xff;
/// Begins a text that has labels for cells, one a line, each after a digit for x and one for y.
pub(super) const LABELS_START: &str = "@BTXT@";
pub(super) const DIGITS_BASE: u32 = 36;
/// Ends the labels, and stands for a line end in the comment.
pub(super) const BREAK: char = '\x08';
