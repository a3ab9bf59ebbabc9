//! The fields of a request that have a shape of their own.

use serde::Deserialize;

use crate::app::play::Player;

/// A word that people also write as a number, such as the size `15` or the level `30`.
#[derive(Deserialize, derive_more::Display)]
#[serde(untagged, expecting = "expected a string or a whole number")]
pub(super) enum Word {
    Text(String),
    Number(u64),
}

/// Some moves, in one text or each in its own.
#[derive(Deserialize)]
#[serde(untagged, expecting = "expected a string or a list of strings")]
pub(super) enum Moves {
    Text(String),
    List(Vec<String>),
}

/// The fields are written as the flags of `pentad database games` are.
#[derive(Deserialize)]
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
#[serde(untagged, expecting = "expected a name, or an object with name and engine")]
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
pub(super) struct Reviewed {
    pub played: String,
    pub best: String,
    pub score: ReviewedScore,
}

#[derive(Deserialize)]
pub(super) struct ReviewedScore {
    pub proven: Option<i32>,
}
