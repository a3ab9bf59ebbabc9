//! The fields of a request that have a shape of their own.

use anyhow::{Context, Result};
use serde::Deserialize;

use crate::app::play::Player;
use crate::rules::Position;
use crate::rules::notation::{NO_MOVES, Notation, parse_game, parse_move};

/// A word that people also write as a number, such as the size `15` or the level `30`.
#[derive(Deserialize, derive_more::Display)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(untagged)]
#[serde(expecting = "expected a string or a whole number")]
pub(super) enum Word {
    Text(String),
    Number(u64),
}

/// Some moves, in one text or each in its own.
#[derive(Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(untagged)]
#[serde(expecting = "expected a string or a list of strings")]
pub(super) enum Moves {
    Text(String),
    List(Vec<String>),
}

impl Moves {
    /// The position after them.
    pub fn game(&self, notation: Notation) -> Result<Position> {
        let words = match self {
            Moves::Text(text) => {
                return parse_game(if text.trim() == NO_MOVES { "" } else { text.trim() }, notation);
            }
            Moves::List(words) => words,
        };
        let mut position = notation.setting.empty_position();
        for (number, word) in (1..).zip(words) {
            let mut play = || {
                let point = parse_move(word, &position, notation.first_row)?.context("it is not one move")?;
                anyhow::Ok(position.place(point)?)
            };
            play().with_context(|| format!("move {number} ({})", crate::records::text::excerpt(word)))?;
        }
        Ok(position)
    }
}

/// The fields are written as the flags of `pentad database games` are.
#[derive(Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(optional_fields = nullable))]
#[serde(deny_unknown_fields)]
pub(super) struct GameFilter {
    pub player: Option<String>,
    pub black: Option<String>,
    pub white: Option<String>,
    pub event: Option<String>,
    pub date: Option<String>,
    pub result: Option<String>,
}

/// A name, or a seat as the answer gives it, in which a person may have any name.
#[derive(Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(untagged)]
#[serde(expecting = "expected a name, or an object with name and engine")]
pub(super) enum Entrant {
    Name(String),
    Seat { name: String, engine: bool },
}

impl Entrant {
    pub fn player(&self) -> Player {
        match self {
            Entrant::Name(name) => Player::named(name),
            Entrant::Seat { engine: true, .. } => Player::Engine,
            Entrant::Seat { name, .. } => Player::Person(name.clone()),
        }
    }
}

#[derive(Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(optional_fields = nullable))]
#[serde(deny_unknown_fields)]
pub(super) struct ClockFields {
    /// Of the first and the second player.
    pub start_ms: [u64; 2],
    pub increment_ms: u64,
    /// On each act, and then on the turn that is under way. An act with none was not on the clock.
    pub spent_ms: Vec<Option<u64>>,
}

/// A move of a review, of which only these fields matter.
#[derive(Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(optional_fields = nullable))]
pub(super) struct Reviewed {
    pub played: String,
    pub best: String,
    pub score: ReviewedScore,
}

#[derive(Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(optional_fields = nullable))]
pub(super) struct ReviewedScore {
    pub proven: Option<i32>,
}
