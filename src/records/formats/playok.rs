//! PlayOK's text: tags as in chess's PGN, and then numbered pairs of moves, with rows from the bottom.
//!
//! Its `Black` and `White` are seats. The first word of each pair is the first seat's, whatever its colour.

use anyhow::{Context, Result, bail, ensure};

use super::numbered::{Token, next_token};
use crate::records::note::Note;
use crate::records::record::{Decision, Record};
use crate::records::text::{Text, excerpt};
use crate::records::tree::NodeId;
use crate::rules::notation::{FirstRow, parse_points};
use crate::rules::{Outcome, Point, Rule, Side, Size, Variant};

const GOMOKU_CODES: [&str; 2] = ["60", "61"];

pub(crate) fn fits(head: &str) -> bool {
    head.lines().next().and_then(|line| tag(line.trim())).is_some()
}

/// Reads `[Name "value"]`. A word processor may have curled the quotes.
fn tag(line: &str) -> Option<(&str, &str)> {
    const QUOTES: [char; 3] = ['"', '“', '”'];
    let (name, value) = line.strip_prefix('[')?.strip_suffix(']')?.split_once(char::is_whitespace)?;
    Some((name, value.trim().strip_prefix(QUOTES)?.strip_suffix(QUOTES)?))
}

struct Draft {
    record: Record,
    /// Each stone, with the seat that placed it.
    stones: Vec<(Point, Side)>,
    seat: Side,
    /// By seat.
    outcome: Option<Outcome>,
    has_body: bool,
}

pub(crate) fn read(text: &mut Text) -> Result<Option<Record>> {
    let mut draft = None;
    while let Some(line) = text.next_line()? {
        let game = draft.get_or_insert_with(|| Draft {
            record: Record::new(None, Size::square(15), &[]),
            stones: Vec::new(),
            seat: Side::Black,
            outcome: None,
            has_body: false,
        });
        let taken = match tag(&line.text) {
            Some(_) if game.has_body => {
                text.put_back = Some(line);
                break;
            }
            Some((name, value)) => game.take_tag(name, value),
            None => game.take_moves(&line.text),
        };
        taken.with_context(|| format!("line {}", line.number))?;
    }
    Ok(draft.map(Draft::finish))
}

impl Draft {
    fn take_tag(&mut self, name: &str, value: &str) -> Result<()> {
        let record = &mut self.record;
        let mut keep = |property| record.tree.annotate(NodeId::ROOT, Note::other(property, value));
        match name {
            _ if matches!(value, "" | "?" | "-") => {}
            "Black" => record.names[0] = value.into(),
            "White" => record.names[1] = value.into(),
            "Event" => record.event = value.into(),
            "Date" => record.date = value.replace('.', "-"),
            "Site" => keep("PC"),
            "Round" => keep("RO"),
            "TimeControl" => keep("TM"),
            "Result" => {
                if let Some((Token::Result(outcome), _)) = next_token(value) {
                    self.outcome = outcome;
                }
            }
            "GameType" => {
                let mut parts = value.split(',').map(str::trim);
                let is_gomoku = parts.next().is_some_and(|code| GOMOKU_CODES.contains(&code));
                ensure!(is_gomoku, "the game of type {} is not gomoku", excerpt(value));
                record.size = parts.next().map_or(Ok(record.size), str::parse)?;
            }
            _ => {}
        }
        Ok(())
    }

    fn take_moves(&mut self, mut line: &str) -> Result<()> {
        self.has_body = true;
        while let Some((token, rest)) = next_token(line) {
            line = rest;
            match token {
                Token::Number(_) => self.seat = Side::Black,
                Token::SecondOfPair(_) => self.seat = Side::White,
                Token::Result(outcome) => self.outcome = self.outcome.or(outcome),
                Token::Word(word) => {
                    self.take_word(word)?;
                    self.seat = !self.seat;
                }
            }
        }
        Ok(())
    }

    fn take_word(&mut self, word: &str) -> Result<()> {
        if ["white", "black"].iter().any(|colour| word.eq_ignore_ascii_case(colour)) {
            self.record.opening = self.stones.len();
        } else if !word.chars().all(|letter| matches!(letter, '-' | '–' | '—')) {
            let Ok(&[point]) = parse_points(word, self.record.size, FirstRow::Bottom).as_deref() else {
                bail!("{} is not a move of gomoku on {}", excerpt(word), self.record.size);
            };
            ensure!(self.stones.len() < Record::MOST_MOVES, Record::TOO_MANY_MOVES);
            self.stones.push((point, self.seat));
        }
        Ok(())
    }

    fn finish(mut self) -> Record {
        let mut record = self.record;
        // In renju, two fifth moves are offered, and then the chosen one is named again.
        if let Some(&[first, second, chosen]) = self.stones.get(4..7)
            && [first.0, second.0].contains(&chosen.0)
        {
            self.stones.splice(4..7, [(chosen.0, first.1)]);
            (record.variant, record.opening) = (Some(Variant::Gomoku(Rule::Renju)), 5);
            record.opening_rule = "rif".into();
        }
        let last = self.stones.iter().enumerate().skip(record.opening).next_back();
        let has_swapped = last.is_some_and(|(ply, stone)| stone.1 != Side::after(ply));
        if has_swapped {
            record.names.reverse();
            if let Some(Outcome::Win(seat)) = &mut self.outcome {
                *seat = !*seat;
            }
        }
        record.decision = self.outcome.map(Decision::from);
        record.extend(self.stones.into_iter().map(|(point, _)| (point, None)));
        record
    }
}
