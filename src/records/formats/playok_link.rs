//! Links to PlayOK's viewer, one on a line. Rows count from the bottom, and `#2` only picks the move that is shown.
//!
//! ```text
//! https://www.playok.com/p/?g=gm+h8i9j7#2
//! ```

use anyhow::{Context, Result, ensure};

use super::move_list::begins_with_a_move;
use crate::records::record::Record;
use crate::records::text::{Text, excerpt};
use crate::rules::Size;
use crate::rules::notation::{FirstRow, parse_points};

const SIZE: Size = Size::square(15);
const VIEWER: &str = "playok.com/p/?g=";

/// A title may come first, as it does in a shortcut that Windows has saved.
pub(crate) fn fits(head: &str) -> bool {
    let mut lines = head.lines().map(str::trim).filter(|line| !line.is_empty()).take(3);
    lines.clone().all(|line| !begins_with_a_move(line)) && lines.any(|line| query(line).is_some())
}

/// What follows `g=`, in lower case. A link after a `#` is a comment.
fn query(line: &str) -> Option<String> {
    let line = line.split('#').next()?.to_ascii_lowercase();
    let (_, rest) = line.split_once(VIEWER)?;
    let query = rest.split(['&', '"', '\'', '>', ')', ']', '\t']).next()?;
    Some(query.replace("%2b", "+").replace("%20", "+").replacen("gm ", "gm+", 1))
}

pub(crate) fn read(text: &mut Text) -> Result<Option<Record>> {
    while let Some(line) = text.next_line()? {
        let at_line = || format!("line {}", line.number);
        if let Some(query) = query(&line.text) {
            return parse(&query).map(Some).with_context(at_line);
        }
        ensure!(!begins_with_a_move(&line.text), "{}: moves stand among the links", at_line());
    }
    Ok(None)
}

fn parse(query: &str) -> Result<Record> {
    let game = query.strip_prefix("gm").with_context(|| format!("g={} is not gomoku", excerpt(query)))?;
    let moves = game.strip_prefix('+').context(
        "the link has a game's number, and no moves; put .txt after the number, and save the text that PlayOK gives",
    )?;
    let moves = moves.split_whitespace().next().unwrap_or_default().trim_end_matches('.');
    let points = parse_points(&moves.replace('+', " "), SIZE, FirstRow::Bottom)?;
    ensure!(points.len() <= Record::MOST_MOVES, Record::TOO_MANY_MOVES);
    Ok(Record::new(None, SIZE, &points))
}
