//! A numbered list of moves, such as `1. h8 i9 2.j10 1-0`.

use anyhow::{Context, Result, ensure};

use crate::records::format::Warning;
use crate::records::record::{Decision, Record};
use crate::records::text::{Line, excerpt};
use crate::rules::notation::{FirstRow, is_separator, parse_points};
use crate::rules::{Outcome, Point, Side, Size};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Token<'a> {
    Number(usize),
    /// As in `1... i9`, where the second move of a pair stands apart.
    SecondOfPair(usize),
    /// Ends the game. `1-0` is a win for whoever moves first, and `*` is no result.
    Result(Option<Outcome>),
    Word(&'a str),
}

/// The first token of `text`, and what follows it.
pub(super) fn next_token(text: &str) -> Option<(Token<'_>, &str)> {
    let text = text.trim_start_matches(is_separator);
    let after_digits = text.trim_start_matches(|letter: char| letter.is_ascii_digit());
    if let Some(rest) = after_digits.strip_prefix(['.', '．'])
        && let Ok(number) = text[..text.len() - after_digits.len()].parse()
    {
        let token = if rest.starts_with('.') { Token::SecondOfPair } else { Token::Number };
        return Some((token(number), rest.trim_start_matches('.')));
    }
    let (word, rest) = text.split_at(text.find(is_separator).unwrap_or(text.len()));
    let token = match word.replace(['–', '−', ':'], "-").as_str() {
        "" => return None,
        "1-0" => Token::Result(Some(Outcome::Win(Side::Black))),
        "0-1" => Token::Result(Some(Outcome::Win(Side::White))),
        "1/2-1/2" | "½-½" => Token::Result(Some(Outcome::Draw)),
        "*" => Token::Result(None),
        _ => Token::Word(word),
    };
    Some((token, rest))
}

/// A game that is being read. Its numbers may count moves, or pairs of moves.
pub(super) struct NumberedGame {
    size: Size,
    first_row: FirstRow,
    points: Result<Vec<Point>>,
    /// Goes on after a bad move.
    has_moves: bool,
    outcome: Option<Outcome>,
    /// The first line with a number that does not fit: as a count of moves, and as one of pairs.
    misfits: [Option<usize>; 2],
}

impl NumberedGame {
    pub fn new(size: Size, first_row: FirstRow) -> NumberedGame {
        NumberedGame {
            size,
            first_row,
            points: Ok(Vec::new()),
            has_moves: false,
            outcome: None,
            misfits: [None; 2],
        }
    }

    /// If the game ends in or before this line, gives the part of it that is left.
    pub fn take_line<'a>(&mut self, line: &'a Line) -> Option<&'a str> {
        let mut rest = line.text.as_str();
        let is_one_word = !rest.contains(is_separator);
        if is_one_word
            && self.has_moves
            && parse_points(rest, self.size, self.first_row).is_ok_and(|it| it.len() > 1)
        {
            return Some(rest);
        }
        while let Some((token, after)) = next_token(rest) {
            match token {
                Token::Number(1) if self.has_moves => return Some(rest),
                Token::Number(number) => self.check_number(number, 0, line),
                Token::SecondOfPair(number) => self.check_number(number, 1, line),
                Token::Result(outcome) => {
                    self.outcome = outcome;
                    return Some(after);
                }
                Token::Word(word) => {
                    if let Err(why) = self.take_word(word) {
                        self.points = Err(why.context(format!("line {}", line.number)));
                    }
                }
            }
            rest = after;
        }
        None
    }

    fn take_word(&mut self, word: &str) -> Result<()> {
        self.has_moves = true;
        let Ok(points) = &mut self.points else { return Ok(()) };
        points.extend(parse_points(word, self.size, self.first_row).with_context(|| excerpt(word))?);
        ensure!(points.len() <= Record::MOST_MOVES, Record::TOO_MANY_MOVES);
        Ok(())
    }

    fn check_number(&mut self, number: usize, place_in_pair: usize, line: &Line) {
        let played = self.points.as_ref().map_or(0, Vec::len);
        let fits = [number == played + 1, number == played / 2 + 1 && played % 2 == place_in_pair];
        for (misfit, fits) in self.misfits.iter_mut().zip(fits) {
            *misfit = misfit.or((!fits).then_some(line.number));
        }
    }

    pub fn warning(&self) -> Option<Warning> {
        let [as_moves, as_pairs] = self.misfits;
        Some(Warning::Numbering { line: as_moves?.max(as_pairs?) }).filter(|_| self.points.is_ok())
    }

    pub fn into_record(self) -> Result<Record> {
        let decision = self.outcome.map(Decision::from);
        Ok(Record { decision, ..Record::new(None, self.size, &self.points?) })
    }
}
