//! Streams the games of a file in any format.

use std::io::Read;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};

use super::contents::Contents;
use super::format::{Format, Hints, Warning};
use super::formats::*;
use super::note::Note;
use super::record::{Decision, Record};

/// The most bytes in a binary file other than a proof. It is read whole.
const BINARY_LIMIT: u64 = 1 << 30;

/// Gives the next game of one file, and keeps the list of warnings up to date.
type NextGame = Box<dyn FnMut(&mut Vec<Warning>) -> Result<Option<Record>>>;

/// Errors name the line, and the caller adds the file's name.
pub(crate) struct Reader {
    next: NextGame,
    format: Format,
    name: PathBuf,
    hints: Hints,
    games: usize,
    warnings: Vec<Warning>,
    /// The encoding of a text, in case it fails on a name.
    encoding: Option<Warning>,
}

impl Reader {
    /// `name` is the file's, or empty.
    pub fn open(source: impl Read + 'static, name: &Path, hints: Hints) -> Result<Reader> {
        Reader::new(Contents::of(source, name, &hints)?, name, hints)
    }

    pub fn new(contents: Contents, name: &Path, hints: Hints) -> Result<Reader> {
        let (format, mut warnings, mut encoding) = (contents.format(), Vec::new(), None);
        let next: NextGame = match contents {
            Contents::Binary(_, source) => all(read_binary(format, source, &hints, &mut warnings)?),
            Contents::Text(known, mut text) => {
                encoding = Some(Warning::Encoding(text.encoding));
                warnings.extend(encoding.clone().filter(|_| text.guessed));
                match format {
                    Format::Psq => all(piskvork::read_psq(&mut text)?),
                    Format::Rec => all(piskvork::read_rec(&mut text, name, &hints)?),
                    Format::YixinSav => all(yixin_sav::read(&mut text)?),
                    Format::C5 => Box::new(move |_| c5::read(&mut text)),
                    Format::PlayOk => Box::new(move |_| playok::read(&mut text)),
                    Format::PlayOkLink => Box::new(move |_| playok_link::read(&mut text)),
                    Format::Bdt => Box::new(move |warnings| bdt::read(&mut text, warnings)),
                    Format::Diagram => all(text_diagram::read(&mut text)?),
                    Format::Sgf => {
                        let mut scanner = sgf::Scanner::new(text);
                        Box::new(move |_| sgf::read(&mut scanner))
                    }
                    Format::RenjuNet => {
                        let mut database = renjunet::Database::new(text);
                        Box::new(move |warnings| database.next_game(warnings))
                    }
                    _ => {
                        let mut lists = move_list::Lists::new(text, known, hints);
                        Box::new(move |warnings| lists.next_game(warnings))
                    }
                }
            }
        };
        Ok(Reader { next, format, name: name.into(), hints, games: 0, warnings, encoding })
    }

    pub fn format(&self) -> Format {
        self.format
    }

    /// What has been guessed or left out so far.
    pub fn warnings(&self) -> &[Warning] {
        &self.warnings
    }

    /// The next game. A file with none at all is an error.
    pub fn next_game(&mut self) -> Result<Option<Record>> {
        let Some(mut record) = (self.next)(&mut self.warnings)? else {
            let skipped = self.warnings.iter().find(|warning| matches!(warning, Warning::Skipped { .. }));
            let why = skipped.map_or(String::new(), |warning| format!(": {warning}"));
            ensure!(self.games > 0, "the file holds no game{why}");
            return Ok(None);
        };
        self.games += 1;
        let stated = record.variant;
        record.variant = stated.filter(|_| self.hints.keeps_stated_rule).or(self.hints.variant).or(stated);
        ensure!(
            self.format != Format::Proof || record.variant == stated,
            "a proof holds under its own rule only"
        );
        let line = record.main_line();
        record.start_of(&line).with_context(|| format!("game {}", self.games))?;
        if self.format == Format::Psq && record.decision.is_none() {
            record.decision = piskvork::unwritten_result(&record, &self.name).map(Decision::from);
        }
        let is_diagram = !line.setup.is_empty() && line.moves.is_empty();
        if let Some(side) = self.hints.to_move.filter(|_| is_diagram) {
            let notes = record.tree.notes_mut(record.last_node());
            notes.retain(|note| !matches!(note, Note::ToMove(_)));
            notes.push(Note::ToMove(side));
        } else if line.is_turn_guessed() {
            self.warn(Some(Warning::ToMove(line.to_move())));
        }
        if record.names.iter().any(|name| name.contains(char::REPLACEMENT_CHARACTER)) {
            self.warn(self.encoding.clone());
        }
        Ok(Some(record))
    }

    fn warn(&mut self, warning: Option<Warning>) {
        let new = warning.filter(|warning| !self.warnings.contains(warning));
        self.warnings.extend(new);
    }
}

fn all(records: impl IntoIterator<Item = Record> + 'static) -> NextGame {
    let mut records = records.into_iter();
    Box::new(move |_| Ok(records.next()))
}

fn read_binary(
    format: Format,
    source: impl Read,
    hints: &Hints,
    warnings: &mut Vec<Warning>,
) -> Result<Vec<Record>> {
    let mut bytes = Vec::new();
    let limit = if format == Format::Proof { u64::MAX - 1 } else { BINARY_LIMIT };
    source.take(limit + 1).read_to_end(&mut bytes)?;
    ensure!(bytes.len() as u64 <= limit, "the file is longer than the limit of 1 GiB");
    match format {
        Format::Proof => Ok(vec![proof::read(&bytes, hints, warnings)?]),
        Format::RenLib => Ok(vec![renlib::read(&bytes, hints.encoding, warnings)?]),
        Format::YixinDatabase => yixin_db::read(&bytes, hints.encoding, warnings),
        _ => Ok(vec![binary_pos::read(&bytes)?]),
    }
}
