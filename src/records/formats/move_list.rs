//! Lists of moves: one game a line in pos notation or in numbers, or numbered moves over many lines.

use anyhow::{Context, Result, bail, ensure};

use super::numbered::{NumberedGame, Token, next_token};
use crate::records::format::{Format, Hints, Warning};
use crate::records::record::Record;
use crate::records::text::{Line, Text, excerpt};
use crate::rules::notation::{self, is_separator};
use crate::rules::{Point, Size, Variant};

/// In bytes: no notation needs ten for a move.
const LONGEST_LIST: usize = 10 * Record::MOST_MOVES;

/// These follow a `#`, but are no comments.
const SPREADSHEET_ERRORS: [&str; 6] = ["N/A", "NAME?", "VALUE!", "REF!", "NUM!", "DIV/0!"];

/// Numbers that leave the board as offsets, but would fit it as coordinates.
#[derive(Debug, thiserror::Error)]
#[error("its numbers were read as offsets")]
pub(crate) struct MayBeCoordinates;

/// The next line that holds moves. `#` starts a comment.
pub(crate) fn next_list(text: &mut Text) -> Result<Option<Line>> {
    while let Some(line) = text.next_line()? {
        let (moves, comment) = line.text.split_once('#').unwrap_or((&line.text, ""));
        if let Some(error) = SPREADSHEET_ERRORS.iter().find(|error| comment.starts_with(*error)) {
            bail!("line {}: a spreadsheet has put #{error} in place of a move", line.number);
        }
        // A spreadsheet quotes cells and pads rows with separators.
        let moves = moves.replace('"', " ");
        let moves = moves.trim_matches(is_separator);
        ensure!(moves.len() <= LONGEST_LIST, "line {}: {}", line.number, Record::TOO_MANY_MOVES);
        if !moves.is_empty() {
            return Ok(Some(Line { text: moves.to_owned(), ..line }));
        }
    }
    Ok(None)
}

/// The games of one file.
pub(crate) struct Lists {
    text: Text,
    /// `None` if only the lack of any other format's mark has led here.
    format: Option<Format>,
    hints: Hints,
    variant: Variant,
    size: Size,
    has_games: bool,
    /// Whether a line could be nothing but offsets, which settles the others.
    has_sure_offsets: bool,
}

impl Lists {
    pub fn new(text: Text, format: Option<Format>, hints: Hints) -> Lists {
        let variant = hints.variant.unwrap_or_default();
        let size = hints.size.unwrap_or(variant.classic_size());
        Lists { text, format, hints, variant, size, has_games: false, has_sure_offsets: false }
    }

    pub fn next_game(&mut self, warnings: &mut Vec<Warning>) -> Result<Option<Record>> {
        let Some(line) = next_list(&mut self.text)? else { return Ok(None) };
        let is_first = !std::mem::replace(&mut self.has_games, true);
        // A lone number is a list only of Connect Four's columns.
        let is_number = line.text.bytes().all(|byte| byte.is_ascii_digit());
        let is_list = begins_with_a_move(&line.text) && (!is_number || self.variant == Variant::ConnectFour);
        ensure!(
            !is_first || self.format.is_some() || is_list,
            "line {}: its format is unknown, for {} is no list of moves; Pentad reads {}",
            line.number,
            excerpt(&line.text),
            Format::IN_WORDS
        );
        if matches!(next_token(&line.text), Some((Token::Number(_) | Token::SecondOfPair(_), _))) {
            return self.numbered_game(line, warnings).map(Some);
        }
        let points = self.points(&line.text, warnings).with_context(|| format!("line {}", line.number))?;
        Ok(Some(Record::new(None, self.size, &points)))
    }

    fn points(&mut self, line: &str, warnings: &mut Vec<Warning>) -> Result<Vec<Point>> {
        let points = match self.format {
            Some(Format::Offset) => return notation::parse_offsets(line, self.size),
            Some(Format::Coordinates) => return notation::parse_coordinates(line, self.size),
            _ => notation::parse_list(line, self.variant, self.size, self.hints.first_row),
        };
        if line.starts_with(char::is_alphabetic)
            || line == notation::NO_MOVES
            || self.variant == Variant::ConnectFour
        {
            return points;
        }
        self.has_sure_offsets |= notation::parse_coordinates(line, self.size).is_err();
        warnings.retain(|warning| *warning != Warning::Offsets);
        if self.has_sure_offsets {
            return points;
        }
        warnings.push(Warning::Offsets);
        points.context(MayBeCoordinates)
    }

    /// Reads to a result, the next `1.`, a line that is a game in pos notation, or the end of the file.
    /// A bad move is reported only then, so that the next game can still be read.
    fn numbered_game(&mut self, first: Line, warnings: &mut Vec<Warning>) -> Result<Record> {
        let (mut next, mut game) = (Some(first), NumberedGame::new(self.size, self.hints.first_row));
        while let Some(line) = next {
            if let Some(unread) = game.take_line(&line) {
                self.text.put_back = Some(Line { text: unread.to_owned(), ..line });
                break;
            }
            next = next_list(&mut self.text)?;
        }
        if !warnings.iter().any(|warning| matches!(warning, Warning::Numbering { .. })) {
            warnings.extend(game.warning());
        }
        game.into_record()
    }
}

pub(crate) fn begins_with_a_move(line: &str) -> bool {
    match line.as_bytes() {
        [letter, digit, ..] if letter.is_ascii_alphabetic() => digit.is_ascii_digit(),
        _ => line.starts_with(|first: char| first.is_ascii_digit() || "-+−–".contains(first)),
    }
}
