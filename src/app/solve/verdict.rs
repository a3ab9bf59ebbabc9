//! What has been proven of one position.

use std::fmt;

use serde::Serialize;

/// Its fields are those of the JSON form, and it displays as one line of text.
///
/// Results and scores are for the side to move.
#[derive(Default, Serialize)]
pub(crate) struct Verdict {
    pub(super) format: &'static str,
    pub(super) version: u32,
    pub(super) game: &'static str,
    pub(super) moves: String,
    pub(super) result: Finding,
    /// Never given in gomoku.
    pub(super) score: Option<i32>,
    /// Until the game ends. In gomoku, at most this many.
    pub(super) plies: Option<usize>,
    /// Best play, as far as it is known.
    pub(super) line: Vec<String>,
    /// By column, or by cell in reading order.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) move_scores: Option<Vec<Option<i32>>>,
    /// Why the result is unknown.
    pub(super) limit: Option<String>,
    pub(super) nodes: u64,
    pub(super) seconds: f64,
}

#[derive(Clone, Copy, Default, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub(super) enum Finding {
    Win,
    Draw,
    Loss,
    #[default]
    Unknown,
}

impl fmt::Display for Verdict {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.moves)?;
        match (&self.limit, &self.move_scores, self.score) {
            (Some(limit), ..) if self.game == "gomoku" => write!(f, " none found within {limit}"),
            (Some(limit), ..) => write!(f, " unsolved within {limit}"),
            (_, Some(scores), _) => scores.iter().try_for_each(|score| match score {
                Some(score) => write!(f, " {score}"),
                None => f.write_str(" -"),
            }),
            (.., Some(score)) => write!(f, " {score}"),
            _ => {
                let result = match self.result {
                    Finding::Win => "win",
                    Finding::Loss => "loss",
                    _ => "draw",
                };
                match self.plies {
                    Some(plies @ 1..) => write!(f, " {result} in {plies}: {}", self.line.join(" ")),
                    _ => write!(f, " {result}: the game is over"),
                }
            }
        }
    }
}
