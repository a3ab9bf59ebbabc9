//! A position as a front end draws it, so that the front end needs no rules of its own.

use serde_json::{Value, json};

use crate::records::Record;
use crate::rules::notation::FirstRow;
use crate::rules::{Ending, Outcome, Point, Position, Side, Variant};

/// `position` is where the main line of `record` leads. Points are in letters, in Connect Four too.
pub(super) fn json(record: &Record, position: &Position, first_row: FirstRow) -> Value {
    let (line, notation) = (record.main_line(), record.notation(first_row));
    let letters =
        |points: Vec<Point>| points.into_iter().map(|point| notation.letters(point)).collect::<Vec<_>>();
    let stone = |(point, (side, number)): (Point, (Side, Option<usize>))| json!({ "point": notation.letters(point), "side": format!("{side}"), "number": number });
    let forbidden = position
        .open_points()
        .filter_map(|point| Some((notation.letters(point), position.foul(point)?.to_string().into())));
    let stones: Vec<Value> = line.stones().into_iter().map(stone).collect();
    let mut fields = json!(notation.setting);
    let more = json!({
        "stones": stones,
        "last": line.moves.last().map(|each| notation.letters(each.point)),
        "to_move": position.turn().to_string(),
        "forbidden": forbidden.collect::<serde_json::Map<_, _>>(),
        "landings": (position.variant() == Variant::ConnectFour).then(|| letters(position.open_points().collect())),
        "winning_row": letters(position.winning_row()),
        "result": position.ending().map(Ending::outcome).map(result_name),
        "summary": position.ending().map(|_| record.summary(first_row)),
    });
    more.as_object().into_iter().flatten().for_each(|(key, value)| fields[key] = value.clone());
    fields
}

pub(super) fn result_name(outcome: Outcome) -> String {
    if let Outcome::Win(side) = outcome { side.to_string() } else { "draw".into() }
}
