//! Yixin-Board's commands for the database, and how their lines are read.

use std::path::PathBuf;

use anyhow::{Context, Result, bail};

use crate::protocol::arguments::{first_word, parse_stone};
use crate::rules::Point;

/// What to do with the position whose moves follow the command.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(in crate::protocol) enum Query {
    /// Tell of each move, and with `text` also the position's comment.
    Moves {
        text: bool,
    },
    Value,
    Text,
    SetValue {
        label: Option<Option<char>>,
        value: Option<i16>,
        depth: Option<i16>,
    },
    SetText(String),
    SetLabel(Point, String),
    /// Mark the position as forced, or take that mark away.
    SetForced(bool),
    Delete,
    DeleteAfter {
        filter: Filter,
        is_recursive: bool,
    },
}

/// Which positions to delete, by their verdicts for the side that has just moved.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(in crate::protocol) enum Filter {
    All,
    With(&'static str),
    Without(&'static str),
    /// Won or lost, in at most this many plies, or with `None` in an unknown number.
    Proven(Option<usize>),
}

/// A command whose next line is a path.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(in crate::protocol) enum Transfer {
    Open,
    Import,
    /// All that follows from the position, as a Yixin database.
    Split,
    ToLibrary,
}

#[derive(Debug, PartialEq, Eq)]
pub(in crate::protocol) enum DatabaseCommand {
    Use(bool),
    ReadOnly(bool),
    Save,
    Query(Query, Vec<Point>),
    Transfer(Transfer, PathBuf),
}

impl Query {
    pub fn changes_values(&self) -> bool {
        matches!(self, Query::SetValue { .. } | Query::Delete | Query::DeleteAfter { .. })
    }

    /// `None` if the word, in lower case, is no such command. `yxedittextdatabase` is read by [`unquote`].
    pub fn parse(word: &str, rest: &str) -> Option<Result<Query>> {
        Some(Ok(match word {
            "yxquerydatabaseall" => Query::Moves { text: false },
            "yxquerydatabaseallt" => Query::Moves { text: true },
            "yxquerydatabaseone" => Query::Value,
            "yxquerydatabasetext" => Query::Text,
            "yxsetbestmovedatabase" => Query::SetForced(true),
            "yxclearbestmovedatabase" => Query::SetForced(false),
            "yxdeletedatabaseone" => Query::Delete,
            "yxdeletedatabaseall" => return Some(delete_after(rest)),
            "yxedittvddatabase" => return Some(set_value(rest)),
            "yxeditlabeldatabase" => {
                let (point, text) = first_word(rest);
                return Some(parse_stone(point).map(|point| Query::SetLabel(point, text.into())));
            }
            _ => return None,
        }))
    }
}

/// Reads `mask label value depth`. The mask's bits 1, 2 and 4 say which of the others count.
fn set_value(text: &str) -> Result<Query> {
    let numbers: Option<Vec<i16>> = text.split_whitespace().map(|word| word.parse().ok()).collect();
    let Some(&[mask, label, value, depth]) = numbers.as_deref() else {
        bail!("expected a mask, a label, a value and a depth")
    };
    let label =
        u8::try_from(label).ok().filter(u8::is_ascii_graphic).map(|label| label.to_ascii_lowercase().into());
    let has = |bit: i16| mask & bit != 0;
    Ok(Query::SetValue {
        label: has(1).then_some(label),
        value: has(2).then_some(value),
        depth: has(4).then_some(depth),
    })
}

fn delete_after(text: &str) -> Result<Query> {
    let text = text.to_ascii_lowercase();
    let (word, plies) = first_word(&text);
    let kind = word.strip_suffix("recursive");
    let verdicts = |letters: &str| ["w", "l", "wl", "wld"].into_iter().find(|known| *known == letters);
    let filter = match kind.unwrap_or(word) {
        "" => Some(Filter::All),
        "wlnostep" => Some(Filter::Proven(None)),
        "wlinstep" => plies.parse().ok().map(|plies| Filter::Proven(Some(plies))),
        kind => kind
            .strip_prefix("non")
            .map_or(verdicts(kind).map(Filter::With), |it| verdicts(it).map(Filter::Without)),
    };
    Ok(Query::DeleteAfter {
        filter: filter.context("unknown kind of position to delete")?,
        is_recursive: kind.is_some(),
    })
}

/// Adds one line of a quoted text to `text`. If the quote ends in it, gives what follows that.
pub(in crate::protocol) fn unquote<'a>(line: &'a str, text: &mut String) -> Option<&'a str> {
    let mut letters = line.chars();
    while let Some(letter) = letters.next() {
        match letter {
            '"' => return Some(letters.as_str()),
            '\\' => text.extend(letters.next()),
            _ => text.push(letter),
        }
    }
    text.push('\n');
    None
}
