//! What the database knows of a position, as JSON.

use std::collections::BTreeMap;

use super::json::{Score, Side, objects};
use crate::database::{self, Entry, Tally};
use crate::records::{Record, to_sgf};
use crate::rules::Position;
use crate::rules::notation::{FirstRow, Notation};

objects! {
    Findings {
        format: &'static str, version: u32, to_move: Side, games: u32, results: Results,
        stored: Option<Stored>, moves: Vec<Continuation>, newest_games: Vec<StoredGame>,
    }
    Results { black: u32, white: u32, draws: u32, unknown: u32 }
    Stored {
        score: Option<Score>, depth: Option<i16>, line: Vec<String>, backed_up: bool, note: String,
        labels: BTreeMap<String, String>,
        /// The position's own score, which is that of `depth` and `line`, and the depth of one that is backed up.
        searched: Option<Score>, tree_depth: Option<u32>,
        /// The moves that the note was written after, if the board was turned another way.
        note_moves: Option<String>,
    }
    Continuation {
        r#move: String, mirrors: Vec<String>, games: u32, results: Results, score: Option<Score>,
        depth: Option<u32>, note: String,
    }
    StoredGame { number: u32, black: String, white: String, moves: String, summary: String, sgf: String }
}

fn results(&Tally { results: [black, white, draws, unknown], .. }: &Tally) -> Results {
    Results { black, white, draws, unknown }
}

/// The stored analysis and notes.
pub(crate) fn stored(entry: &Entry, notation: Notation) -> Stored {
    Stored {
        score: entry.value().map(|fact| fact.score.into()),
        depth: entry.evaluation().map(|evaluation| evaluation.depth),
        line: notation.names(entry.own_line()),
        backed_up: entry.backed_up.is_some(),
        note: entry.comment(),
        labels: entry
            .labels()
            .into_iter()
            .map(|(point, text)| (notation.letters(point), text.into()))
            .collect(),
        searched: entry.own_value().map(|fact| fact.score.into()),
        tree_depth: entry.backed_up.map(|fact| fact.depth),
        note_moves: entry.comment_turned_from().map(|moves| notation.pos(&moves)),
    }
}

pub(crate) fn stored_game(number: u32, record: &Record, first_row: FirstRow) -> StoredGame {
    let ([black, white], moves) = (record.names.clone(), record.notation(first_row).pos(&record.points()));
    StoredGame { number, black, white, moves, summary: record.summary(first_row), sgf: to_sgf(record) }
}

pub(crate) fn json(found: &database::Findings, position: &Position, notation: Notation) -> Findings {
    let continuation = |each: &database::Continuation| Continuation {
        r#move: notation.name(each.points[0]),
        mirrors: notation.names(&each.points[1..]),
        games: each.tally.games(),
        results: results(&each.tally),
        score: each.value().map(|fact| fact.score.into()),
        depth: each.depth(),
        note: each.entry.as_ref().map(Entry::comment).unwrap_or_default(),
    };
    Findings {
        format: "pentad-position",
        version: 1,
        to_move: position.turn().into(),
        games: found.tally.games(),
        results: results(&found.tally),
        stored: found.entry.as_ref().map(|entry| stored(entry, notation)),
        moves: found.moves.iter().map(continuation).collect(),
        newest_games: found
            .games
            .iter()
            .map(|(number, record)| stored_game(*number, record, notation.first_row))
            .collect(),
    }
}
