//! What came of a check, shaped as `--json` prints it.

use serde::Serialize;
use strum::EnumMessage;

use super::mistake::Mistake;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, strum::IntoStaticStr, strum::EnumIter)]
#[strum(serialize_all = "snake_case")]
#[serde(rename_all = "snake_case")]
pub(crate) enum Group {
    /// The files of an entry to Gomocup.
    Entry,
    Protocol,
    Rules,
    Advice,
    /// The protocol's optional commands, and other programs' additions to it.
    Optional,
    Pentad,
    Transcripts,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Status {
    Passed,
    /// The engine does not conform.
    Failed,
    /// It goes against advice.
    Warned,
    /// It lacks something that it need not have.
    Unsupported,
    Skipped,
}

#[derive(Serialize)]
pub(crate) struct Finding {
    pub name: String,
    pub group: Group,
    /// What an engine that passes does.
    pub title: String,
    pub status: Status,
    /// A measurement, or why the check was skipped.
    pub note: Option<String>,
    pub fault: Option<Fault>,
}

#[derive(Clone, Debug, Serialize)]
pub(crate) struct Fault {
    pub(super) mistake: Mistake,
    pub cause: &'static str,
    pub expected: String,
    pub found: String,
    /// The managers under which it loses the game.
    pub forfeits: Vec<&'static str>,
    /// The last lines: `>` to the engine, `<` from it, `!` on its stderr, and `#` for our own remarks.
    pub exchange: Vec<String>,
}

/// How a check, or a step of one, went.
pub(super) type Checked<T = ()> = Result<T, Fault>;

impl Fault {
    pub(super) fn new(mistake: Mistake, expected: String, found: String, exchange: Vec<String>) -> Fault {
        let cause = mistake.get_documentation().expect("each mistake has a doc comment");
        Fault { mistake, cause, expected, found, forfeits: mistake.forfeits().to_vec(), exchange }
    }

    /// The same events, put down to another mistake.
    pub(super) fn due_to(self, mistake: Mistake) -> Fault {
        Fault::new(mistake, self.expected, self.found, self.exchange)
    }

    /// Whether nothing came that could be judged.
    pub(super) fn is_silence(&self) -> bool {
        matches!(self.mistake, Mistake::Silence | Mistake::NoFlush)
    }
}
