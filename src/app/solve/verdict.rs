//! What has been proven of one position.

use std::fmt;

use serde::Serialize;

/// Its fields are those of the JSON form, and it displays as one line of text.
///
/// Results and scores are for the side to move.
#[derive(Default, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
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
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(super) move_scores: Option<Vec<Option<i32>>>,
    /// The opponent's win if the mover passed, which is empty if none was found.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(super) threat: Option<Vec<String>>,
    /// The moves that are not shown to lose to the threat.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(super) defences: Option<Vec<String>>,
    /// Those of them that a limit left open.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(super) undecided: Option<Vec<String>>,
    /// Whether the question has its answer, though the game's result may be unknown.
    #[serde(skip)]
    pub(super) is_exhausted: bool,
    /// Whether the text shows the line after a small game's score.
    #[serde(skip)]
    pub(super) shows_line: bool,
    /// Why the result is unknown.
    pub(super) limit: Option<String>,
    pub(super) nodes: u64,
    pub(super) seconds: f64,
}

#[derive(Clone, Copy, Default, PartialEq, Eq, Serialize, strum::Display)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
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
        let within = self.limit.as_ref().map_or(String::new(), |limit| format!(" within {limit}"));
        match (self.threat.as_deref(), self.defences.as_deref()) {
            (Some([]), _) => return write!(f, " no threat found{within}"),
            (Some(threat), Some([])) => return write!(f, " threat: {}; no defence", threat.join(" ")),
            (Some(threat), Some(defences)) => {
                write!(f, " threat: {}; ", threat.join(" "))?;
                if let Some(undecided @ 1..) = self.undecided.as_ref().map(Vec::len) {
                    write!(f, "{undecided} undecided{within}; ")?;
                }
                return write!(f, "defences: {}", defences.join(" "));
            }
            _ if self.is_exhausted => return f.write_str(" no win by fours"),
            _ => {}
        }
        match (&self.limit, &self.move_scores, self.score) {
            (Some(limit), ..) if self.game == "gomoku" => write!(f, " none found within {limit}"),
            (Some(limit), ..) => write!(f, " unsolved within {limit}"),
            (_, Some(scores), _) => scores.iter().try_for_each(|score| match score {
                Some(score) => write!(f, " {score}"),
                None => f.write_str(" -"),
            }),
            (.., Some(score)) if self.shows_line => write!(f, " {score}: {}", self.line.join(" ")),
            (.., Some(score)) => write!(f, " {score}"),
            _ => match self.plies {
                Some(plies @ 1..) => write!(f, " {} in {plies}: {}", self.result, self.line.join(" ")),
                _ => write!(f, " {}: the game is over", self.result),
            },
        }
    }
}
