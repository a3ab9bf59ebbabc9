//! Picks games by their players, event, date, result and position.

use std::str::FromStr;

use anyhow::{Error, Result, ensure};

use super::file::position_keys;
use crate::records::Record;
use crate::rules::symmetry::PositionKey;
use crate::rules::{Outcome, Side, Size, Variant};

/// A game must meet all that is set.
#[derive(Clone, Debug, Default)]
pub(crate) struct Filter {
    /// With either colour.
    pub player: Option<Name>,
    /// Black and white.
    pub names: [Option<Name>; 2],
    pub event: Option<Name>,
    pub dates: Option<Dates>,
    pub result: Option<Wanted>,
    pub variant: Option<Variant>,
    pub size: Option<Size>,
    pub reaching: Option<PositionKey>,
}

impl Filter {
    /// Whether it asks anything of who played, where, when, or with what result.
    pub fn has_details(&self) -> bool {
        self.all_names().next().is_some() || self.dates.is_some() || self.result.is_some()
    }

    pub fn check(&self) -> Result<()> {
        let is_personal = matches!(self.result, Some(Wanted::Win | Wanted::Loss));
        ensure!(!is_personal || self.player.is_some(), "a win or a loss needs a player, whose it is");
        Ok(())
    }

    fn all_names(&self) -> impl Iterator<Item = &Name> {
        [&self.player, &self.names[0], &self.names[1], &self.event].into_iter().flatten()
    }

    /// A quick test that spares most games their parsing. The first line of our SGF has the names and the event.
    pub(super) fn may_match(&self, sgf: &str) -> bool {
        let mut words = self.all_names().flat_map(|name| &name.0).peekable();
        words.peek().is_none() || {
            let details = sgf.lines().next().unwrap_or_default().to_lowercase();
            words.all(|word| details.contains(word.trim_matches(WILDCARD)))
        }
    }

    pub fn has_board_of(&self, record: &Record) -> bool {
        self.variant.is_none_or(|variant| variant == record.assumed_variant())
            && self.size.is_none_or(|size| size == record.size)
    }

    pub(super) fn matches(&self, game: &Record) -> bool {
        let fits = |name: &Option<Name>, text: &str| name.as_ref().is_none_or(|name| name.is_in(text));
        let has_result = |side| self.result.is_none_or(|it| it.is(game.result().map(|it| it.outcome), side));
        Side::BOTH.into_iter().all(|side| fits(&self.names[side.index()], &game.names[side.index()]))
            && Side::BOTH
                .into_iter()
                .any(|side| fits(&self.player, &game.names[side.index()]) && has_result(side))
            && fits(&self.event, &game.event)
            && self.dates.as_ref().is_none_or(|dates| dates.contain(&game.date))
            && self.has_board_of(game)
            && self.reaching.is_none_or(|key| position_keys(game).contains(&key.0))
    }
}

const WILDCARD: char = '*';

/// Words that must all be in a text, in any order and letter case. A `*` at either end of one stands for more letters.
#[derive(Clone, Debug)]
pub(crate) struct Name(Vec<String>);

fn words(text: &str) -> Vec<String> {
    let text = text.to_lowercase();
    let words = text.split(|letter: char| !letter.is_alphanumeric() && letter != WILDCARD);
    words.filter(|word| !word.is_empty()).map(String::from).collect()
}

impl Name {
    fn is_in(&self, text: &str) -> bool {
        let fits = |wanted: &str, word: &str| {
            let letters = wanted.trim_matches(WILDCARD);
            match (wanted.starts_with(WILDCARD), wanted.ends_with(WILDCARD)) {
                (true, true) => word.contains(letters),
                (true, false) => word.ends_with(letters),
                (false, true) => word.starts_with(letters),
                (false, false) => word == letters,
            }
        };
        let words = words(text);
        self.0.iter().all(|wanted| words.iter().any(|word| fits(wanted, word)))
    }
}

impl FromStr for Name {
    type Err = Error;

    fn from_str(text: &str) -> Result<Name> {
        let words = words(text);
        ensure!(!words.is_empty(), "a name needs a letter or a digit");
        let is_plain = |word: &String| !word.trim_matches(WILDCARD).contains(WILDCARD);
        ensure!(words.iter().all(is_plain), "a * can stand only at the start or the end of a word");
        Ok(Name(words))
    }
}

/// The first and the last, each as a year and perhaps its month and day. An open end is empty.
#[derive(Clone, Debug)]
pub(crate) struct Dates([Vec<u32>; 2]);

/// Only the year is taken from a date that does not begin with it, since day and month could be in either order.
fn numbers_of(date: &str) -> Vec<u32> {
    let groups: Vec<&str> = date.split(|it: char| !it.is_ascii_digit()).filter(|it| !it.is_empty()).collect();
    let groups = match groups[..] {
        [joined, ..] if joined.len() == 8 => vec![&joined[..4], &joined[4..6], &joined[6..]],
        [year, ..] if year.len() == 4 => groups.iter().copied().take(3).collect(),
        _ => groups.iter().copied().filter(|group| group.len() == 4).take(1).collect(),
    };
    groups.into_iter().map_while(|group| group.parse().ok().filter(|&number| number > 0)).collect()
}

impl Dates {
    /// A game of which only the year is known is in no range that leaves part of that year out.
    fn contain(&self, date: &str) -> bool {
        let (date, [first, last]) = (numbers_of(date), &self.0);
        let filled =
            |date: &[u32], ends: [u32; 3]| [0, 1, 2].map(|at| date.get(at).copied().unwrap_or(ends[at]));
        let (earliest, latest) = ([0, 1, 1], [u32::MAX, 12, 31]);
        !date.is_empty()
            && filled(first, earliest) <= filled(&date, earliest)
            && filled(&date, latest) <= filled(last, latest)
    }
}

impl FromStr for Dates {
    type Err = Error;

    fn from_str(text: &str) -> Result<Dates> {
        let (first, last) = text.split_once("..").unwrap_or((text, text));
        let is_date = |end: &str| {
            let numbers = numbers_of(end);
            end.trim().split(['-', '.', '/']).count() == numbers.len()
                && numbers.iter().zip([9999, 12, 31]).all(|(&number, most)| number <= most)
        };
        ensure!(
            [first, last].iter().all(|end| is_date(end) || end.is_empty() && text.len() > 2),
            "write a date as 2026, 2026-03 or 2026-03-14, or a range as 2024..2026-03"
        );
        Ok(Dates([first, last].map(numbers_of)))
    }
}

/// A result. A win and a loss are those of the filter's player.
#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::EnumString)]
#[strum(serialize_all = "lowercase", ascii_case_insensitive, parse_err_ty = Error, parse_err_fn = unknown_result)]
pub(crate) enum Wanted {
    Black,
    White,
    Draw,
    Unknown,
    Win,
    Loss,
}

fn unknown_result(_: &str) -> Error {
    Error::msg("a result is black, white, draw or unknown, or a player's win or loss")
}

impl Wanted {
    fn is(self, outcome: Option<Outcome>, player: Side) -> bool {
        outcome
            == match self {
                Wanted::Black => Some(Outcome::Win(Side::Black)),
                Wanted::White => Some(Outcome::Win(Side::White)),
                Wanted::Win => Some(Outcome::Win(player)),
                Wanted::Loss => Some(Outcome::Win(!player)),
                Wanted::Draw => Some(Outcome::Draw),
                Wanted::Unknown => None,
            }
    }
}
