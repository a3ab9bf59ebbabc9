//! The ways to lose by misbehaving.

use std::fmt;

use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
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

impl fmt::Display for Cause {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.serialize(f)
    }
}

pub(crate) struct Forfeit {
    pub cause: Cause,
    /// Completes a sentence that starts with the engine's name.
    pub reason: String,
}
