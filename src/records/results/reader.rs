//! Reads a results file line by line, and forgives a last line that a kill cut short.

use anyhow::{Context, Result, bail, ensure};
use serde::Deserialize;
use serde::de::{DeserializeOwned, IgnoredAny};

use super::game::GameResult;
use crate::records::Record;
use crate::records::text::{Line, Text};
use crate::rules::Setting;

pub(crate) const FORMAT: &str = "pentad-match";
pub(crate) const VERSION: u32 = 1;

/// The part of a header that a record needs.
#[derive(Deserialize)]
struct ShortHeader {
    settings: Setting,
    date: Option<String>,
}

/// `H` is as much of a header as the caller wants.
pub(crate) enum Item<H> {
    Header(Box<H>),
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
    pub fn for_each<H: DeserializeOwned>(
        &mut self,
        mut take: impl FnMut(Item<H>) -> Result<()>,
    ) -> Result<()> {
        while let Some((number, item)) = self.next_item()? {
            take(item).with_context(|| format!("line {number}"))?;
        }
        Ok(())
    }

    /// The next game as a record.
    pub fn next_record(&mut self) -> Result<Option<Record>> {
        while let Some((number, item)) = self.next_item::<IgnoredAny>()? {
            if let (Item::Game(game), Some(board)) = (item, self.board) {
                let record = game.into_record(board, self.date.as_deref());
                return record.map(Some).with_context(|| format!("line {number}"));
            }
        }
        Ok(None)
    }

    /// The next item, and the number of its line.
    pub fn next_item<H: DeserializeOwned>(&mut self) -> Result<Option<(usize, Item<H>)>> {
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

    fn parse<H: DeserializeOwned>(&mut self, line: &str) -> Result<Item<H>> {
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
                let header = serde_json::from_str(line).map_err(without_line)?;
                let ShortHeader { settings, date } = serde_json::from_str(line).map_err(without_line)?;
                (self.board, self.date) = (Some(settings), date);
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
        ours && !line.ended && serde_json::from_str::<IgnoredAny>(&line.text).is_err()
    }
}

/// The parser sees one line at a time, so its own line number is always 1.
fn without_line(error: serde_json::Error) -> anyhow::Error {
    anyhow::anyhow!(error.to_string().replace(" at line 1 column ", " at column "))
}
