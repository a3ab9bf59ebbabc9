//! A game as a viewer needs it. The viewer knows no rules, so all that follows from them is spelt out.

use anyhow::{Result, ensure};
use serde::Serialize;

use crate::records::results::{Eval, Finish, GameNumber, GameResult, Winner};
use crate::records::text::printable;
use crate::rules::notation::parse_pos;
use crate::rules::{Point, Setting};

#[derive(Serialize)]
pub(crate) struct Replay {
    pub number: GameNumber,
    black: String,
    white: String,
    result: Winner,
    /// How the game ended, in words.
    ending: String,
    date: Option<String>,
    width: u8,
    height: u8,
    game: &'static str,
    opening: usize,
    /// Cells in reading order, from 0.
    moves: Vec<u16>,
    winning_row: Vec<u16>,
    times_ms: Vec<u32>,
    scores: Vec<Option<Eval>>,
    depths: Vec<Option<u32>>,
}

impl Replay {
    pub fn new(game: GameResult, board: Setting, date: Option<&str>) -> Result<Replay> {
        let (points, size) = (parse_pos(&game.moves)?, board.size());
        ensure!(points.iter().all(|&point| size.contains(point)), "a move is outside the {size} board");
        let mut position = board.empty_position();
        let is_legal = points.iter().all(|&point| position.place(point).is_ok());
        let cell = |point: &Point| size.index(*point) as u16;
        Ok(Replay {
            number: game.number,
            ending: printable(&in_words(&game)),
            black: printable(&game.black),
            white: printable(&game.white),
            result: game.result,
            date: date.map(printable),
            width: size.width,
            height: size.height,
            game: board.variant().name(),
            opening: game.opening,
            moves: points.iter().map(cell).collect(),
            winning_row: position.winning_row().iter().filter(|_| is_legal).map(cell).collect(),
            times_ms: game.times_ms,
            scores: game.scores,
            depths: game.depths,
        })
    }
}

fn in_words(game: &GameResult) -> String {
    let reason = game.reason.as_deref();
    match game.ending {
        Finish::Row => "a winning row".to_owned(),
        Finish::Foul => format!("a foul: {}", reason.unwrap_or_default()),
        Finish::Full => "a full board".to_owned(),
        Finish::DrawLimit => "the limit on stones".to_owned(),
        Finish::Adjudicated => format!("adjudicated: {}", reason.unwrap_or_default()),
        Finish::Stated => reason.unwrap_or("decided by the manager").to_owned(),
        Finish::Forfeit(cause) => {
            let name = game.forfeit().map_or("", |(name, _)| name);
            format!("forfeit ({cause}): {name} {}", reason.unwrap_or_default())
        }
    }
}
