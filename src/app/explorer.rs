//! What the database knows of a position, as JSON.

use serde_json::{Value, json};

use super::assessment::Assessment;
use crate::database::{Continuation, Entry, Findings, Tally};
use crate::records::Record;
use crate::rules::Position;
use crate::rules::notation::Notation;

fn results(tally: &Tally) -> Value {
    let [black, white, draws, unknown] = tally.results;
    json!({ "black": black, "white": white, "draws": draws, "unknown": unknown })
}

/// The stored analysis and notes.
pub(crate) fn entry_json(entry: &Entry, notation: Notation) -> Value {
    let label = |(point, text): (_, &str)| (notation.letters(point), Value::from(text));
    json!({
        "score": entry.score().map(Assessment::from),
        "depth": entry.evaluation().map(|evaluation| evaluation.depth),
        "line": notation.names(&entry.line),
        "backed_up": entry.backed_up.is_some(),
        "note": entry.comment(),
        "labels": entry.labels().map(label).collect::<serde_json::Map<_, _>>(),
    })
}

pub(crate) fn json(found: &Findings, position: &Position, notation: Notation) -> Value {
    let continuation = |each: &Continuation| {
        json!({
            "move": notation.name(each.points[0]),
            "mirrors": notation.names(&each.points[1..]),
            "games": each.tally.games(),
            "results": results(&each.tally),
            "score": each.score().map(Assessment::from),
            "note": each.entry.as_ref().map_or("", Entry::comment),
        })
    };
    let game = |(number, record): &(u32, Record)| {
        json!({
            "number": number,
            "black": record.names[0],
            "white": record.names[1],
            "moves": notation.pos(&record.points()),
            "summary": record.summary(notation.first_row),
        })
    };
    json!({
        "format": "pentad-position",
        "version": 1,
        "to_move": position.turn().to_string(),
        "games": found.tally.games(),
        "results": results(&found.tally),
        "stored": found.entry.as_ref().map(|entry| entry_json(entry, notation)),
        "moves": found.moves.iter().map(continuation).collect::<Vec<_>>(),
        "newest_games": found.games.iter().map(game).collect::<Vec<_>>(),
    })
}
