//! Turns a game into a record, and a record back into a game.

use anyhow::{Result, bail};

use super::game_state::GameState;
use super::seats::{Player, Seats};
use crate::records::{Conclusion, Decision, Manner, Record};
use crate::rules::{Outcome, Side};

/// The record of `game`, in which the engine's name carries its `level`.
pub(super) fn record_of(game: &GameState, level: u8) -> Record {
    let position = game.position();
    let mut record = Record::new(Some(position.variant()), position.size(), position.stones());
    record.names = Side::BOTH.map(|side| game.seats.player(side).recorded_name(level));
    record.opening = game.opening_stones;
    let manner = if game.resigned.is_some() { Manner::Resignation } else { Manner::Play };
    record.decision = game.outcome().map(|outcome| Decision { outcome, manner });
    record
}

/// The game that `record` holds, and the engine's level if it names one.
///
/// The record's players take their seats again if `is_ours`, or if one of them is our engine. Any other
/// game is left to the players who are `present`.
pub(super) fn restore(record: &Record, is_ours: bool, present: Seats) -> Result<(GameState, Option<u8>)> {
    let (position, conclusion) = record.replay();
    if let Conclusion::Contradicted { legal, why } = conclusion {
        bail!("at move {}, {why}", legal + 1);
    }
    let mut game = GameState::new(position, present);
    if let Some(Decision { outcome: Outcome::Win(side), manner: Manner::Resignation }) = record.decision {
        game.resigned = Some(!side);
    }
    let levels = record.names.each_ref().map(|name| Player::recorded_level(name));
    let level = levels[0].or(levels[1]);
    if level.is_some() || is_ours && record.names.iter().all(|name| !name.is_empty()) {
        game.seats.replace([0, 1].map(|seat| match levels[seat] {
            Some(_) => Some(Player::Engine),
            None => Some(Player::Person(record.names[seat].clone())),
        }));
        game.opening_stones = record.opening;
    }
    Ok((game, level))
}

/// What is left of `record` once it has been loaded and saved again.
///
/// A file that holds no more than this loses nothing when a later state of its game replaces it.
pub(crate) fn as_rewritten(record: &Record) -> Result<Record> {
    let (game, _) = restore(record, false, Seats::new([None, None]))?;
    let mut rewritten = record_of(&game, 0);
    (rewritten.names, rewritten.opening) = (record.names.clone(), record.opening);
    Ok(rewritten)
}
