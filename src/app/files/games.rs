//! Opens any file of games, a match's results and self-play included.

use std::fs::File;
use std::io::{self, BufReader, Cursor, Read};
use std::path::Path;

use anyhow::{Result, bail};

use crate::records::games_file::{self, GamesReader};
use crate::records::played_game::PlayedGame;
use crate::records::results::ResultsReader;
use crate::records::{Contents, Format, Hints, Reader, Record, Warning};

/// Stands for stdin or stdout.
pub(crate) const STANDARD_STREAM: &str = "-";

/// The games of one file.
pub(crate) enum Games {
    Records(Reader),
    Results(ResultsReader),
    SelfPlay(GamesReader<BufReader<Box<dyn Read>>>),
}

impl Games {
    /// Errors do not name the file.
    pub fn open(path: &Path, hints: Hints) -> Result<Games> {
        let is_stdin = path == Path::new(STANDARD_STREAM);
        Games::of(if is_stdin { Box::new(io::stdin()) } else { Box::new(File::open(path)?) }, path, hints)
    }

    pub fn of(mut source: Box<dyn Read>, path: &Path, hints: Hints) -> Result<Games> {
        let mut start = Vec::new();
        source.by_ref().take(games_file::MAGIC.len() as u64).read_to_end(&mut start)?;
        let is_selfplay = start == games_file::MAGIC;
        let source: Box<dyn Read> = Box::new(Cursor::new(start).chain(source));
        if is_selfplay {
            return Ok(Games::SelfPlay(GamesReader::new(BufReader::new(source))?));
        }
        let mut contents = Contents::of(source, path, &hints)?;
        let is_json = match &mut contents {
            Contents::Text(format, text) if hints.format.is_none() && *format != Some(Format::C5) => {
                text.peek()?.trim_ascii_start().starts_with(b"{")
            }
            _ => false,
        };
        Ok(match contents {
            Contents::Text(_, text) if is_json => Games::Results(ResultsReader::new(text)),
            contents => Games::Records(Reader::new(contents, path, hints)?),
        })
    }

    /// `None` for Pentad's own files of results and of self-play.
    pub fn format(&self) -> Option<Format> {
        if let Games::Records(reader) = self { Some(reader.format()) } else { None }
    }

    pub fn next_game(&mut self) -> Result<Option<Record>> {
        match self {
            Games::Records(reader) => reader.next_game(),
            Games::Results(reader) => reader.next_record(),
            Games::SelfPlay(reader) => Ok(reader.next_game()?.as_ref().map(PlayedGame::record)),
        }
    }

    /// The next game with its searches, which only self-play records.
    pub fn next_played(&mut self) -> Result<Option<PlayedGame>> {
        let Games::SelfPlay(reader) = self else {
            bail!("it is not a file from `pentad selfplay`, so it has no searches to export")
        };
        reader.next_game()
    }

    /// A match numbers its own games, which end in any order.
    pub fn own_number(&self, record: &Record) -> Option<u64> {
        record.title.parse().ok().filter(|_| matches!(self, Games::Results(_)))
    }

    /// The game of this number, or else the first.
    pub fn find(&mut self, number: Option<u64>) -> Result<Record> {
        let title = number.filter(|_| matches!(self, Games::Results(_))).map(|number| number.to_string());
        let number = number.unwrap_or(1);
        let is_wanted =
            |count, record: &Record| title.as_ref().map_or(count == number, |title| *title == record.title);
        seek(number, || self.next_game(), is_wanted)
    }

    pub fn find_played(&mut self, number: u64) -> Result<PlayedGame> {
        seek(number, || self.next_played(), |count, _| count == number)
    }

    /// What was guessed or left out, each with the flag that would help.
    pub fn warnings(&self) -> Vec<String> {
        let with_flag = |doubt: &Warning| {
            let flag = match doubt {
                Warning::Encoding(_) => "; --encoding names another",
                Warning::Offsets => {
                    "; --from coordinates counts from the top left, and --from offset confirms it"
                }
                Warning::ToMove(_) => "; --to-move names the side",
                Warning::UnknownRule(_) => "; --rule names it",
                Warning::Numbering { .. } | Warning::Pruned { .. } | Warning::Skipped { .. } => "",
            };
            format!("{doubt}{flag}")
        };
        match self {
            Games::Records(reader) => reader.warnings().iter().map(with_flag).collect(),
            Games::Results(reader) => Vec::from_iter(reader.torn.then(|| ResultsReader::TORN.to_owned())),
            Games::SelfPlay(reader) => Vec::from_iter(
                reader.torn.then(|| "it ends in an unfinished game, which was left out".to_owned()),
            ),
        }
    }
}

/// The first game that `is_wanted`, which is told how many have been read.
fn seek<G>(
    number: u64,
    mut next: impl FnMut() -> Result<Option<G>>,
    is_wanted: impl Fn(u64, &G) -> bool,
) -> Result<G> {
    let mut count = 0;
    while let Some(game) = next()? {
        count += 1;
        if is_wanted(count, &game) {
            return Ok(game);
        }
    }
    bail!("there is no game {number} among its {count}")
}
