//! One line of JSON for each game.

use std::io::{self, Write};

use serde::Serialize;

use crate::app::json;
use crate::records::played_game::{PlayedGame, SearchedMove, WHOLE_SHARE};
use crate::rules::notation::{letters, pos, side_name};
use crate::rules::{Outcome, Point, Setting, Side};

const FORMAT: &str = "pentad-selfplay";
const VERSION: u32 = 1;

#[derive(Serialize)]
struct GameLine {
    format: &'static str,
    version: u32,
    number: u64,
    #[serde(flatten)]
    board: Setting,
    result: &'static str,
    /// How many of the moves are the opening's.
    opening: usize,
    moves: String,
    positions: Vec<Search>,
}

#[derive(Serialize)]
struct Search {
    to_move: &'static str,
    played: String,
    best: String,
    score: json::Score,
    distribution: Vec<Share>,
}

#[derive(Serialize)]
struct Share {
    #[serde(rename = "move")]
    point: String,
    share: f64,
}

pub(super) fn write(out: &mut impl Write, game: &PlayedGame) -> io::Result<()> {
    let name = |side| side_name(game.setting.variant(), side);
    // Three decimals tell all the stored shares apart.
    let share = |&(point, share): &(Point, u8)| Share {
        point: letters(point),
        share: (1000.0 * f64::from(share) / f64::from(WHOLE_SHARE)).round() / 1000.0,
    };
    let search = |(searched, ply): (&SearchedMove, usize)| Search {
        to_move: name(Side::after(ply)),
        played: letters(searched.played),
        best: letters(searched.best),
        score: searched.score.into(),
        distribution: searched.distribution.iter().map(share).collect(),
    };
    let line = GameLine {
        format: FORMAT,
        version: VERSION,
        number: game.number,
        board: game.setting,
        result: if let Outcome::Win(side) = game.outcome { name(side) } else { "draw" },
        opening: game.opening.len(),
        moves: pos(&game.stones().collect::<Vec<_>>()),
        positions: game.moves.iter().zip(game.opening.len()..).map(search).collect(),
    };
    serde_json::to_writer(&mut *out, &line)?;
    writeln!(out)
}
