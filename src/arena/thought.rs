//! The score and the depth that an engine reports in its messages. The protocol gives them no form.

use std::fmt;
use std::str::FromStr;

use anyhow::{Context, Result};
use serde::{Deserialize, Serialize};

/// A score for the side that moves, on the engine's own scale.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(into = "Written", try_from = "Written")]
pub(crate) enum Eval {
    Points(i32),
    WinIn(u16),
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

impl fmt::Display for Eval {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Eval::Points(points) => write!(f, "{points}"),
            Eval::WinIn(plies) => write!(f, "+M{plies}"),
            Eval::LossIn(plies) => write!(f, "-M{plies}"),
        }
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
        if let Eval::Points(points) = eval {
            Written::Number(points)
        } else {
            Written::Text(eval.to_string())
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

/// What an engine has said of one search.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Thought {
    pub score: Option<Eval>,
    pub depth: Option<u32>,
}

impl Thought {
    /// Takes what one message says, unless it is about a second-best line or the opponent's time.
    pub fn hear(&mut self, message: &str) {
        let mut heard = *self;
        let words = message.split([' ', '\t', '|', ',', ';', ':', '=']).filter(|word| !word.is_empty());
        for (key, value) in words.clone().zip(words.skip(1)) {
            let is = |names: &[&str]| names.iter().any(|name| key.eq_ignore_ascii_case(name));
            if is(&["ev", "eval", "evaluation", "score", "cp"]) {
                heard.score = value.parse().ok().or(heard.score);
            } else if is(&["depth"]) {
                heard.depth = value.split(['-', '/']).next().and_then(|it| it.parse().ok()).or(heard.depth);
            } else if is(&["[pondering]"]) || (is(&["multipv"]) && value != "1") {
                return;
            }
        }
        *self = heard;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_last_word_on_the_best_line_counts() {
        let mut thought = Thought::default();
        for (message, score, depth) in [
            ("playing gomoku, freestyle rule, on 15x15", None, None),
            ("depth 12-20 ev 35 n 1500K n/ms 900 tm 1650 pv h8 i9", Some(Eval::Points(35)), Some(12)),
            ("depth 13-20 multipv 2 ev -90 pv h7", Some(Eval::Points(35)), Some(12)),
            ("Speed 700K | Depth 14-22 | Eval -M6 | Node 70K", Some(Eval::LossIn(6)), Some(14)),
            ("[Pondering] Depth 3-4 | Eval 7", Some(Eval::LossIn(6)), Some(14)),
            ("DEPTH=3, score: +M7", Some(Eval::WinIn(7)), Some(3)),
            ("score unknown at depth many", Some(Eval::WinIn(7)), Some(3)),
        ] {
            thought.hear(message);
            assert_eq!(thought, Thought { score, depth }, "{message}");
        }
    }
}
