//! The five rules, and what each counts as a winning row.

use std::str::FromStr;

use anyhow::Context;

use super::game::{Point, Side};
use super::grid::{Cell, Direction, Grid};

/// What wins a game of gomoku.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, strum::Display, strum::IntoStaticStr)]
#[strum(serialize_all = "lowercase")]
#[non_exhaustive]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub enum Rule {
    /// Five or more in a row. `INFO rule 0`.
    #[default]
    Freestyle,
    /// Exactly five. `INFO rule 1`.
    Standard,
    /// Black needs exactly five and loses by a [`Foul`](crate::Foul). `INFO rule 4`.
    Renju,
    /// Five not closed by enemy stones at both ends, or any six. `INFO rule 8`.
    #[strum(to_string = "caro-overline")]
    Caro,
    /// Exactly five, not closed at both ends: Gomocup's caro league. `INFO rule 9`.
    #[strum(to_string = "caro")]
    CaroExact,
}

impl Rule {
    pub(crate) const ALL: [Rule; 5] =
        [Rule::Freestyle, Rule::Standard, Rule::Renju, Rule::Caro, Rule::CaroExact];

    /// The rule that an `INFO rule` bit set means. Renju outranks the other bits.
    pub fn from_bits(bits: u32) -> Rule {
        match (bits & 4 != 0, bits & 8 != 0, bits & 1 != 0) {
            (true, _, _) => Rule::Renju,
            (false, true, true) => Rule::CaroExact,
            (false, true, false) => Rule::Caro,
            (false, false, true) => Rule::Standard,
            (false, false, false) => Rule::Freestyle,
        }
    }

    /// The number that `INFO rule` gives this rule.
    pub fn bits(self) -> u32 {
        match self {
            Rule::Freestyle => 0,
            Rule::Standard => 1,
            Rule::Renju => 4,
            Rule::Caro => 8,
            Rule::CaroExact => 9,
        }
    }

    pub(crate) fn name(self) -> &'static str {
        self.into()
    }

    pub(crate) fn is_caro(self) -> bool {
        matches!(self, Rule::Caro | Rule::CaroExact)
    }

    pub(crate) fn has_fouls(self, side: Side) -> bool {
        self == Rule::Renju && side == Side::Black
    }

    /// Whether `length` stones of `side` in a row win. `closed`: enemy stones touch both ends.
    pub(crate) fn row_wins(self, side: Side, length: usize, closed: bool) -> bool {
        match length {
            ..5 => false,
            5 => !(closed && self.is_caro()),
            _ => !(matches!(self, Rule::Standard | Rule::CaroExact) || self.has_fouls(side)),
        }
    }

    /// Whether a stone of `side` on `point` makes a winning row in `direction`.
    pub(crate) fn wins_along(self, grid: &Grid, point: Point, side: Side, direction: Direction) -> bool {
        let run = grid.run(point, side, direction);
        let enemy_at = |steps| grid.along(point, direction, steps) == Cell::Stone(!side);
        self.row_wins(side, run.len(), enemy_at(run.first - 1) && enemy_at(run.last + 1))
    }
}

impl FromStr for Rule {
    type Err = anyhow::Error;

    /// Reads a name or a protocol number.
    fn from_str(text: &str) -> anyhow::Result<Rule> {
        let word = text.trim();
        let named = |rule: &Rule| word.eq_ignore_ascii_case(rule.name()) || word.parse() == Ok(rule.bits());
        Rule::ALL.into_iter().find(named).with_context(|| {
            let known = Rule::ALL.map(|rule| format!("{rule} ({})", rule.bits())).join(", ");
            format!("unknown rule {text:?}; the rules are {known}")
        })
    }
}
