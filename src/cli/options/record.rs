//! The flags that say how to read a file of games.

use std::io::Cursor;
use std::path::Path;

use anyhow::{Context, Result, bail};
use clap::builder::{PossibleValuesParser, TypedValueParser};
use encoding_rs::Encoding;

use super::game::GameOptions;
use crate::app::files::Games;
use crate::cli::output::{tell, warn_of};
use crate::records::{Conclusion, Format, Hints, Record};
use crate::rules::notation::{self, FirstRow, NO_MOVES, Notation};
use crate::rules::opening::OpeningRule;
use crate::rules::{Position, Side};

#[derive(clap::Args, Clone, Copy)]
#[command(next_help_heading = "Input")]
pub(in crate::cli) struct RecordOptions {
    /// The input's format [default: from its contents and extension]
    #[arg(long, value_name = "FORMAT", ignore_case = true, value_parser = formats())]
    pub from: Option<Format>,
    /// The input's encoding, such as gbk or windows-1250 [default: detected]
    #[arg(long, value_name = "NAME", value_parser = encoding)]
    encoding: Option<&'static Encoding>,
    /// Who is to move in a diagram: black or white [default: as the file says]
    #[arg(long, value_name = "SIDE", value_parser = side)]
    to_move: Option<Side>,
    /// Where row 1 is, in boards and moves: at the top, or at the bottom as players count
    #[arg(long, value_name = "top|bottom", env = "PENTAD_FIRST_ROW", default_value = "top")]
    pub first_row: FirstRow,
    #[command(flatten)]
    pub game: GameOptions,
    /// Whether `game` applies only to the records that name none.
    #[arg(skip)]
    keeps_stated_rule: bool,
}

fn formats() -> impl TypedValueParser<Value = Format> {
    PossibleValuesParser::new(Format::all().map(Format::name))
        .try_map(|name| Format::named(&name).context("unknown format"))
}

pub(in crate::cli) fn encoding(label: &str) -> Result<&'static Encoding> {
    Encoding::for_label_no_replacement(label.as_bytes()).context(
        "known encodings include utf-8, utf-16, gbk, big5, shift_jis and windows-1250 to windows-1258",
    )
}

pub(in crate::cli) fn side(name: &str) -> Result<Side> {
    let side = Side::BOTH.into_iter().find(|side| side.to_string().eq_ignore_ascii_case(name));
    side.context("it is black or white")
}

/// The position at the end of the main line. Refuses moves that go on where the rule allows none.
pub(in crate::cli) fn final_position(record: &Record) -> Result<Position> {
    let (position, conclusion) = record.replay();
    if let Conclusion::Contradicted { legal, why } = conclusion {
        bail!("as {}, at move {} {why}; --rule names another rule", position.variant(), legal + 1);
    }
    Ok(position)
}

impl RecordOptions {
    pub fn hints(&self) -> Result<Hints> {
        let RecordOptions { from: format, encoding, to_move, first_row, game, keeps_stated_rule } = *self;
        Ok(Hints {
            format,
            encoding,
            variant: game.variant()?,
            size: game.size,
            first_row,
            to_move,
            keeps_stated_rule,
            most_answers: None,
        })
    }

    /// With the rule that an opening rule implies, unless a flag names one.
    pub fn opened_by(mut self, rule: Option<&OpeningRule>) -> RecordOptions {
        self.game.rule = self.game.rule.or(rule.and_then(|rule| rule.implied_rule(self.game.game)));
        self
    }

    pub fn keeping_stated_rules(self) -> RecordOptions {
        RecordOptions { keeps_stated_rule: true, ..self }
    }

    /// The board that the flags name.
    pub fn notation(&self) -> Result<Notation> {
        Ok(Notation::new(self.game.setting()?, self.first_row))
    }

    /// Errors do not name the file.
    pub fn open(&self, path: &Path) -> Result<Games> {
        Games::open(path, self.hints()?)
    }

    /// One game of a file. The user is told of what was guessed, and of games that were passed over unasked.
    pub fn pick(&self, path: &Path, number: Option<u64>) -> Result<Record> {
        let pick = || {
            let mut games = self.open(path)?;
            let record = games.find(number)?;
            warn_of(&games, path);
            if number.is_none() && !matches!(games.next_game(), Ok(None)) {
                tell("The file holds more games; --number picks one");
            }
            anyhow::Ok(record)
        };
        pick().with_context(|| path.display().to_string())
    }

    /// Passes on every game of the files, with its file's format.
    pub fn for_each_game(
        &self,
        path: &Path,
        mut take: impl FnMut(Record, Option<Format>) -> Result<()>,
    ) -> Result<()> {
        let name = || path.display().to_string();
        let mut games = self.open(path).with_context(name)?;
        while let Some(record) = games.next_game().with_context(name)? {
            take(record, games.format())?;
        }
        warn_of(&games, path);
        Ok(())
    }

    /// The legal game that `--moves` gives. Its numbers are coordinates, unless `--from` says otherwise.
    pub fn game_of(&self, moves: &str) -> Result<Record> {
        let (moves, setting) = (moves.trim(), self.game.setting()?);
        let is_numbered_or_a_link = moves.starts_with("1.") || moves.contains('?');
        if self.from.is_some() || is_numbered_or_a_link {
            let record = self.read_text(moves)?;
            return Ok(Record { variant: Some(record.variant.unwrap_or(setting.variant())), ..record });
        }
        let position = notation::parse_game(if moves == NO_MOVES { "" } else { moves }, self.notation()?);
        Ok(Record::new(Some(setting.variant()), setting.size(), position.context("--moves")?.stones()))
    }

    /// The first game of a text that `--moves` gives.
    pub fn read_text(&self, text: &str) -> Result<Record> {
        let source = Box::new(Cursor::new(text.to_owned()));
        Games::of(source, Path::new(""), self.hints()?)
            .and_then(|mut games| games.find(None))
            .context("--moves")
    }
}
