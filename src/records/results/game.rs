//! One line of a results file: a finished game.

use std::collections::BTreeMap;

use anyhow::{Result, ensure};
use derive_more::Display;
use serde::{Deserialize, Serialize};

use super::eval::Eval;
use super::forfeit::Cause;
use crate::records::{Decision, Reason, Record};
use crate::rules::notation::parse_pos;
use crate::rules::{Ending, Outcome, Setting, Side};

/// One finished game.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct GameResult {
    pub number: GameNumber,
    pub black: String,
    pub white: String,
    pub result: Winner,
    pub ending: Finish,
    /// What the loser did, for a foul or a forfeit; or what the engines agreed on.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub reason: Option<String>,
    /// How many of the moves are the opening's.
    pub opening: usize,
    /// In pos notation.
    pub moves: String,
    /// For each move after the opening.
    pub times_ms: Vec<u32>,
    /// For each move after the opening, as its engine reported it. Empty if neither engine reports any.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub scores: Vec<Option<Eval>>,
    /// Like `scores`.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub depths: Vec<Option<u32>>,
    /// By the name of the engine that wrote them.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub stray_lines: BTreeMap<String, StrayLines>,
}

impl GameResult {
    /// The name of the engine that forfeited, and the cause.
    pub fn forfeit(&self) -> Option<(&str, Cause)> {
        let Finish::Forfeit(cause) = self.ending else { return None };
        Some((if self.result == Winner::Black { &self.white } else { &self.black }, cause))
    }

    /// The record's title is the game's number.
    pub(super) fn into_record(self, board: Setting, date: Option<&str>) -> Result<Record> {
        let (points, size) = (parse_pos(&self.moves)?, board.size());
        ensure!(points.iter().all(|&point| size.contains(point)), "a move is outside the {size} board");
        let mut record = Record::new(Some(board.variant()), size, &[]);
        let time = |ply: usize| Some(i64::from(*self.times_ms.get(ply.checked_sub(self.opening)?)?));
        record.extend(points.iter().enumerate().map(|(ply, &point)| (point, time(ply))));
        let reason = match self.ending {
            Finish::Forfeit(Cause::Time) => Reason::Time,
            Finish::Forfeit(_) => Reason::Forfeit,
            _ => Reason::Play,
        };
        record.remark = match (self.forfeit(), &self.reason) {
            (Some((name, _)), Some(reason)) => format!("{name} {reason}"),
            (None, Some(reason)) => reason.clone(),
            (_, None) => String::new(),
        };
        record.decision = Some(Decision { outcome: self.result.into(), reason });
        record.opening = self.opening.min(points.len());
        record.title = self.number.to_string();
        record.date = date.unwrap_or_default().to_owned();
        record.names = [self.black, self.white];
        Ok(record)
    }
}

/// An [`Outcome`] as our JSON spells it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "snake_case")]
pub(crate) enum Winner {
    Black,
    White,
    Draw,
}

impl From<Outcome> for Winner {
    fn from(outcome: Outcome) -> Winner {
        match outcome {
            Outcome::Win(Side::Black) => Winner::Black,
            Outcome::Win(Side::White) => Winner::White,
            Outcome::Draw => Winner::Draw,
        }
    }
}

impl From<Winner> for Outcome {
    fn from(winner: Winner) -> Outcome {
        match winner {
            Winner::Black => Outcome::Win(Side::Black),
            Winner::White => Outcome::Win(Side::White),
            Winner::Draw => Outcome::Draw,
        }
    }
}

/// How a game came to its result.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Finish {
    Row,
    Foul,
    Full,
    DrawLimit,
    /// The engines' scores agreed.
    Adjudicated,
    /// Another manager's record gives the result, and the board does not show it.
    Stated,
    #[serde(untagged)]
    Forfeit(Cause),
}

impl Finish {
    /// With its reason, if it has one.
    pub fn on_the_board(ending: Ending) -> (Finish, Option<String>) {
        match ending {
            Ending::Row(_) => (Finish::Row, None),
            Ending::Foul(foul) => (Finish::Foul, Some(foul.to_string())),
            Ending::Full => (Finish::Full, None),
        }
    }
}

/// A game's place in the schedule, from 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, Display)]
pub(crate) struct GameNumber(std::num::NonZeroU64);

impl GameNumber {
    /// The two games of the pair with this index, from 0.
    pub fn of_pair(pair: u64) -> [GameNumber; 2] {
        [0, 1].map(|second| GameNumber::after(2 * pair + second))
    }

    /// The game that follows this many others.
    pub fn after(games: u64) -> GameNumber {
        GameNumber(std::num::NonZeroU64::MIN.saturating_add(games))
    }

    pub fn pair(self) -> u64 {
        (self.0.get() - 1) / 2
    }
}

/// An engine's lines that were neither an answer nor a MESSAGE or DEBUG line.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct StrayLines {
    pub count: u64,
    /// Only its start, if it was long.
    pub first: String,
}

impl StrayLines {
    pub fn add(&mut self, line: &str) {
        const KEPT: usize = 200;
        if self.count == 0 {
            self.first = line.chars().take(KEPT).collect();
        }
        self.count += 1;
    }
}
