//! The results file: JSON Lines, with a header and then one line for each game.
//!
//! A header may come again, for a new plan, on a new day, or where files were joined. It covers the games after it.

use std::collections::BTreeMap;
use std::time::SystemTime;

use anyhow::{Context, Result, bail, ensure};
use serde::{Deserialize, Serialize};

use super::forfeit::Cause;
use super::schedule::GameNumber;
use super::stray::StrayLines;
use super::thought::Eval;
use super::{Plan, Settings};
use crate::records::text::{Line, Text};
use crate::records::{Decision, Manner, Record};
use crate::rules::notation::parse_pos;
use crate::rules::{Ending, Outcome, Setting, Side};

const FORMAT: &str = "pentad-match";
const VERSION: u32 = 1;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Header {
    format: String,
    version: u32,
    pub settings: Settings,
    pub plan: Plan,
    /// The day, in UTC, on which the games after this header ended.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub date: Option<String>,
    /// Each engine's answer to ABOUT, by its name.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub about: BTreeMap<String, String>,
}

impl Header {
    /// A header for today's games.
    pub fn new(settings: Settings, plan: Plan, about: BTreeMap<String, String>) -> Header {
        Header { format: FORMAT.to_owned(), version: VERSION, settings, plan, date: Some(today()), about }
    }
}

/// As `2026-05-17`.
pub(super) fn today() -> String {
    let now = humantime::format_rfc3339_seconds(SystemTime::now()).to_string();
    now.split('T').next().unwrap_or_default().to_owned()
}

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
    fn into_record(self, board: Setting, date: Option<&str>) -> Result<Record> {
        let (points, size) = (parse_pos(&self.moves)?, board.size());
        ensure!(points.iter().all(|&point| size.contains(point)), "a move is outside the {size} board");
        let mut record = Record::new(Some(board.variant()), size, &[]);
        let time = |ply: usize| Some(i64::from(*self.times_ms.get(ply.checked_sub(self.opening)?)?));
        record.extend(points.iter().enumerate().map(|(ply, &point)| (point, time(ply))));
        let manner = match self.ending {
            Finish::Forfeit(Cause::Time) => Manner::Time,
            Finish::Forfeit(_) => Manner::Forfeit,
            _ => Manner::Play,
        };
        record.remark = match (self.forfeit(), &self.reason) {
            (Some((name, _)), Some(reason)) => format!("{name} {reason}"),
            (None, Some(reason)) => reason.clone(),
            (_, None) => String::new(),
        };
        record.decision = Some(Decision { outcome: self.result.into(), manner });
        record.opening = self.opening.min(points.len());
        record.title = self.number.to_string();
        record.date = date.unwrap_or_default().to_owned();
        record.names = [self.black, self.white];
        Ok(record)
    }
}

/// An [`Outcome`] as our JSON spells it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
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
    pub(super) fn on_the_board(ending: Ending) -> (Finish, Option<String>) {
        match ending {
            Ending::Row(_) => (Finish::Row, None),
            Ending::Foul(foul) => (Finish::Foul, Some(foul.to_string())),
            Ending::Full => (Finish::Full, None),
        }
    }
}

pub(crate) enum Item {
    Header(Box<Header>),
    Game(Box<GameResult>),
}

/// Streams a results file. A header always comes before the first game.
pub(crate) struct ResultsReader {
    text: Text,
    /// That of the last header, as is the date.
    board: Option<Setting>,
    date: Option<String>,
    /// Whether the file ended in part of a line, which was skipped.
    pub torn: bool,
}

impl ResultsReader {
    pub const TORN: &str = "the last line is incomplete, and was left out";

    pub fn new(text: Text) -> ResultsReader {
        ResultsReader { text, board: None, date: None, torn: false }
    }

    /// Passes each item to `take`, and adds the line number to any error.
    pub fn for_each(&mut self, mut take: impl FnMut(Item) -> Result<()>) -> Result<()> {
        while let Some((number, item)) = self.next_item()? {
            take(item).with_context(|| format!("line {number}"))?;
        }
        Ok(())
    }

    /// The next game as a record.
    pub fn next_record(&mut self) -> Result<Option<Record>> {
        while let Some((number, item)) = self.next_item()? {
            if let (Item::Game(game), Some(board)) = (item, self.board) {
                let record = game.into_record(board, self.date.as_deref());
                return record.map(Some).with_context(|| format!("line {number}"));
            }
        }
        Ok(None)
    }

    /// The next item, and the number of its line.
    pub fn next_item(&mut self) -> Result<Option<(usize, Item)>> {
        let Some(line) = self.text.next_line()? else { return Ok(None) };
        match self.parse(&line.text) {
            Ok(item) => Ok(Some((line.number, item))),
            Err(_) if self.is_torn(&line) => {
                self.torn = true;
                Ok(None)
            }
            Err(error) => Err(error.context(format!("line {}", line.number))),
        }
    }

    fn parse(&mut self, line: &str) -> Result<Item> {
        #[derive(Deserialize)]
        struct Label {
            format: String,
            version: u32,
        }
        let as_game = serde_json::from_str(line);
        if self.board.is_some()
            && let Ok(game) = as_game
        {
            return Ok(Item::Game(game));
        }
        match (serde_json::from_str::<Label>(line), as_game) {
            (Ok(Label { format, version }), _) if format == FORMAT => {
                ensure!(version == VERSION, "this Pentad reads results of version {VERSION}, not {version}");
                let header: Box<Header> = serde_json::from_str(line).map_err(without_line)?;
                (self.board, self.date) = (Some(header.settings.board), header.date.clone());
                Ok(Item::Header(header))
            }
            (Err(error), _) if line.contains(&format!("\"{FORMAT}\"")) => Err(without_line(error)),
            (_, Err(error)) if self.board.is_some() => Err(without_line(error)),
            _ => bail!("this is not a results file of `pentad match`, or its header is missing"),
        }
    }

    /// Whether `line` is what a cut-off write leaves. Somebody else's file must never pass for that.
    fn is_torn(&self, line: &Line) -> bool {
        let opening = format!(r#"{{"format":"{FORMAT}","#);
        let ours = self.board.is_some() || line.text.starts_with(&opening) || opening.starts_with(&line.text);
        ours && !line.ended && serde_json::from_str::<serde::de::IgnoredAny>(&line.text).is_err()
    }
}

/// The parser sees one line at a time, so its own line number is always 1.
fn without_line(error: serde_json::Error) -> anyhow::Error {
    anyhow::anyhow!(error.to_string().replace(" at line 1 column ", " at column "))
}
