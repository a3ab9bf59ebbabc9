//! A game together with the size of its board.

use anyhow::Result;
use serde::{Deserialize, Serialize};

use super::grid::Size;
use super::position::Position;
use super::rule::Rule;
use super::variant::Variant;

/// A game on a board that it can use.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, derive_more::Display)]
#[display("{variant}, {size}")]
#[serde(into = "SettingFields", try_from = "SettingFields")]
pub(crate) struct Setting {
    variant: Variant,
    size: Size,
}

impl Setting {
    pub fn new(variant: Variant, size: Size) -> Result<Setting> {
        variant.check_size(size)?;
        Ok(Setting { variant, size })
    }

    /// The game on its usual board.
    pub fn classic(variant: Variant) -> Setting {
        Setting::new(variant, variant.classic_size()).expect("the game fits its usual board")
    }

    pub fn of(position: &Position) -> Setting {
        Setting { variant: position.variant(), size: position.size() }
    }

    pub fn gomoku(rule: Rule, size: Size) -> Result<Setting> {
        Setting::new(Variant::Gomoku(rule), size)
    }

    /// Reads a gomoku setting written as `RULE:SIZE`, or as `RULE` alone for 15×15.
    pub fn parse_gomoku(text: &str) -> Result<Setting> {
        let (rule, size) = text.split_once(':').unwrap_or((text, "15"));
        Setting::gomoku(rule.parse()?, size.parse()?)
    }

    /// What [`Setting::parse_gomoku`] reads.
    pub fn gomoku_name(self) -> String {
        format!("{}:{}", self.rule(), self.size)
    }

    /// Gomoku's rule. The other games count as freestyle: a longer row wins too, and nothing is forbidden.
    pub fn rule(self) -> Rule {
        match self.variant {
            Variant::Gomoku(rule) => rule,
            _ => Rule::Freestyle,
        }
    }

    pub fn variant(self) -> Variant {
        self.variant
    }

    pub fn size(self) -> Size {
        self.size
    }

    pub fn empty_position(self) -> Position {
        Position::new(self.variant, self.size).expect("the size was checked")
    }
}

#[derive(Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(rename = "Setting", optional_fields))]
pub(crate) struct SettingFields {
    #[cfg_attr(test, ts(type = "Game"))]
    game: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    rule: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    win_length: Option<u8>,
    size: String,
}

impl From<Setting> for SettingFields {
    fn from(Setting { variant, size }: Setting) -> SettingFields {
        let (rule, win_length) = match variant {
            Variant::Gomoku(rule) => (Some(rule.to_string()), None),
            Variant::TicTacToe { win_length } => (None, Some(win_length)),
            Variant::ConnectFour => (None, None),
        };
        SettingFields { game: variant.name().to_owned(), rule, win_length, size: size.to_string() }
    }
}

impl TryFrom<SettingFields> for Setting {
    type Error = anyhow::Error;

    fn try_from(fields: SettingFields) -> Result<Setting> {
        let variant = match (fields.game.parse()?, fields.rule, fields.win_length) {
            (Variant::Gomoku(_), Some(rule), _) => Variant::Gomoku(rule.parse()?),
            (Variant::TicTacToe { .. }, _, Some(win_length)) => Variant::TicTacToe { win_length },
            (usual, ..) => usual,
        };
        Setting::new(variant, fields.size.parse()?)
    }
}
