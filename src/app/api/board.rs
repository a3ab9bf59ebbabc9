//! A position as a front end draws it, so that the front end needs no rules of its own.

use std::collections::BTreeMap;

use crate::app::json::{Side, Winner, objects};
use crate::records::Record;
use crate::rules::notation::FirstRow;
use crate::rules::{Ending, Position, SettingFields, Variant};

objects! {
    #[cfg_attr(test, ts(rename = "Position"))]
    Board {
        #[serde(flatten)] setting: SettingFields, stones: Vec<Stone>, last: Option<String>, to_move: Side,
        forbidden: BTreeMap<String, String>, landings: Option<Vec<String>>,
        winning_row: Vec<String>, result: Option<Winner>, summary: Option<String>,
    }
    Stone { point: String, side: Side, number: Option<usize> }
}

/// `position` is where the main line of `record` leads. Points are in letters, in Connect Four too.
pub(super) fn json(record: &Record, position: &Position, first_row: FirstRow) -> Board {
    let (line, notation) = (record.main_line(), record.notation(first_row));
    let letters = |point| notation.letters(point);
    let stone = |(point, (side, number))| Stone { point: letters(point), side: Side::from(side), number };
    let foul = |point| Some((letters(point), position.foul(point)?.to_string()));
    let has_gravity = position.variant() == Variant::ConnectFour;
    Board {
        setting: notation.setting.into(),
        stones: line.stones().into_iter().map(stone).collect(),
        last: line.moves.last().map(|each| letters(each.point)),
        to_move: position.turn().into(),
        forbidden: position.open_points().filter_map(foul).collect(),
        landings: has_gravity.then(|| position.open_points().map(letters).collect()),
        winning_row: position.winning_row().into_iter().map(letters).collect(),
        result: position.ending().map(Ending::outcome).map(Winner::from),
        summary: position.ending().map(|_| record.summary(first_row)),
    }
}
