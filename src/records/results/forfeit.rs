//! The ways to lose by misbehaving.

use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, strum::Display)]
#[strum(serialize_all = "snake_case")]
#[serde(rename_all = "snake_case")]
pub(crate) enum Cause {
    /// Overran its clock.
    Time,
    /// Gave no answer where no clock was running.
    Hang,
    Crash,
    Flood,
    IllegalMove,
    Memory,
    /// Answered ERROR, and nothing better.
    Error,
    /// Answered with something that is not a move.
    Protocol,
}

impl Cause {
    pub fn of(self, reason: impl Into<String>) -> Forfeit {
        Forfeit { cause: self, reason: reason.into() }
    }
}

pub(crate) struct Forfeit {
    pub cause: Cause,
    /// Completes a sentence that starts with the engine's name.
    pub reason: String,
}
