//! How long a referee waits for an answer, and what its absence counts as.

use std::time::Duration;

use super::stray::{has_keyword, misspelling};
use crate::records::results::{Cause, Forfeit};
use crate::records::text::excerpt;

/// How much longer to wait after a line that was evidently meant as the answer.
const AFTER_MISTAKE: Duration = Duration::from_secs(2);

pub(crate) struct Deadline {
    pub limit: Duration,
    /// Whether the engine is known to reply to INFO.
    pub answers_info: bool,
    /// Whether the engine has shown in this game that it can write a move.
    pub has_moved: bool,
    wanted: &'static str,
    /// How much longer to wait once the engine has said ERROR.
    after_error: Duration,
    /// What mere silence counts as.
    lateness: Cause,
    first_stray: Option<String>,
    /// What the first line that was meant as the answer would cost.
    mistake: Option<Forfeit>,
}

impl Deadline {
    pub fn for_start(limit: Duration) -> Deadline {
        Deadline { wanted: "OK to START", after_error: Duration::ZERO, ..Deadline::off_the_clock(limit) }
    }

    /// An ERROR may be about an INFO key, with a move still to come. Gomocup's judge waits for it too.
    pub fn on_the_clock(limit: Duration) -> Deadline {
        Deadline { after_error: Duration::MAX, lateness: Cause::Time, ..Deadline::off_the_clock(limit) }
    }

    pub fn off_the_clock(limit: Duration) -> Deadline {
        Deadline {
            limit,
            answers_info: false,
            has_moved: false,
            wanted: "move",
            after_error: Duration::from_secs(3),
            lateness: Cause::Hang,
            first_stray: None,
            mistake: None,
        }
    }

    /// Takes a line that is not the answer. One that was meant to be shortens the wait.
    pub fn note_stray(&mut self, line: String, waited: Duration) {
        let protocol = |why: &str| {
            (Cause::Protocol.of(format!("answered {}, but {why}", excerpt(&line))), AFTER_MISTAKE)
        };
        let mistake = if has_keyword(&line, "ERROR") {
            Some((Cause::Error.of(format!("answered {}", excerpt(&line))), self.after_error))
        } else if has_keyword(&line, "UNKNOWN") && !self.answers_info {
            Some(protocol(
                "every engine must know START, BEGIN, TURN and BOARD, and SWAP2BOARD or RECTSTART if the match needs it",
            ))
        } else {
            misspelling(&line).map(protocol)
        };
        if let Some((forfeit, patience)) = mistake {
            self.limit = self.limit.min(waited.saturating_add(patience));
            self.mistake.get_or_insert(forfeit);
        }
        self.first_stray.get_or_insert(line);
    }

    /// `unended` is any output that still lacks its line end.
    pub fn forfeit(self, unended: &str) -> Forfeit {
        let lateness = format!("gave no {} within {} ms", self.wanted, self.limit.as_millis());
        match (self.mistake, self.first_stray) {
            (Some(mistake), _) => mistake,
            _ if !unended.is_empty() && !self.has_moved => {
                Cause::Protocol.of(format!("wrote {}, but did not end the line", excerpt(unended)))
            }
            (None, Some(line)) => {
                let cause = if self.has_moved { self.lateness } else { Cause::Protocol };
                cause.of(format!("{lateness}, only {}", excerpt(&line)))
            }
            (None, None) => self.lateness.of(lateness),
        }
    }
}
