//! Games and openings of one line each: pos notation, offset notation or Connect Four columns.

use anyhow::{Result, bail, ensure};

use super::Record;
use super::text::Text;
use crate::rules::notation::is_separator;

/// In bytes: no notation needs ten for a move.
const LONGEST_LIST: usize = 10 * Record::MOST_MOVES;

/// These follow a `#`, but are no comments.
const SPREADSHEET_ERRORS: [&str; 6] = ["N/A", "NAME?", "VALUE!", "REF!", "NUM!", "DIV/0!"];

/// The next line that holds moves, and its number. `#` starts a comment.
pub(super) fn next_list(text: &mut Text) -> Result<Option<(usize, String)>> {
    while let Some(line) = text.next_line()? {
        let (moves, comment) = line.text.split_once('#').unwrap_or((&line.text, ""));
        if let Some(error) = SPREADSHEET_ERRORS.iter().find(|error| comment.starts_with(*error)) {
            bail!("line {}: a spreadsheet has put #{error} in place of a move", line.number);
        }
        // A spreadsheet quotes cells and pads rows with separators.
        let moves = moves.replace('"', " ");
        let moves = moves.trim_matches(is_separator);
        ensure!(moves.len() <= LONGEST_LIST, "line {}: {}", line.number, Record::TOO_MANY_MOVES);
        if !moves.is_empty() {
            return Ok(Some((line.number, moves.to_owned())));
        }
    }
    Ok(None)
}
