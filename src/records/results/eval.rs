//! The score that an engine gave for one of its moves.

use std::str::FromStr;

use anyhow::{Context, Result};
use serde::{Deserialize, Serialize};

/// A score for the side that moves, on the engine's own scale.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, derive_more::Display)]
#[serde(into = "Written", try_from = "Written")]
pub(crate) enum Eval {
    Points(i32),
    #[display("+M{_0}")]
    WinIn(u16),
    #[display("-M{_0}")]
    LossIn(u16),
}

impl Eval {
    /// A forced result lies beyond every number of points.
    pub fn points(self) -> i64 {
        match self {
            Eval::Points(points) => points.into(),
            Eval::WinIn(_) => i64::MAX,
            Eval::LossIn(_) => -i64::MAX,
        }
    }
}

impl FromStr for Eval {
    type Err = anyhow::Error;

    /// Reads `35`, `+M7` or `-M6`.
    fn from_str(text: &str) -> Result<Eval> {
        let eval = match text.split_once(['M', 'm']) {
            None => text.parse().map(Eval::Points).ok(),
            Some(("" | "+", plies)) => plies.parse().map(Eval::WinIn).ok(),
            Some(("-", plies)) => plies.parse().map(Eval::LossIn).ok(),
            Some(_) => None,
        };
        eval.context("a score is a whole number, or like +M7 or -M6")
    }
}

#[derive(Serialize, Deserialize)]
#[serde(untagged)]
enum Written {
    Number(i32),
    Text(String),
}

impl From<Eval> for Written {
    fn from(eval: Eval) -> Written {
        match eval {
            Eval::Points(points) => Written::Number(points),
            proven => Written::Text(proven.to_string()),
        }
    }
}

impl TryFrom<Written> for Eval {
    type Error = anyhow::Error;

    fn try_from(written: Written) -> Result<Eval> {
        match written {
            Written::Number(points) => Ok(Eval::Points(points)),
            Written::Text(text) => text.parse(),
        }
    }
}
