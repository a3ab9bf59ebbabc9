//! The mistakes that engines make, and the managers under which each loses a game.

use serde::Serialize;

pub(super) const PISKVORK: &str = "Piskvork";
pub(super) const JUDGE: &str = "Gomocup's judge";
pub(super) const CLI: &str = "c-gomoku-cli";
pub(super) const QPISKVORK: &str = "qpiskvork";
pub(super) const EVERY_MANAGER: &[&str] = &[PISKVORK, JUDGE, CLI, QPISKVORK];

/// Each one's doc comment, which must be one line, is shown to users: the likely cause, and where it helps the cure.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, strum::EnumMessage)]
#[serde(rename_all = "snake_case")]
#[deny(clippy::missing_docs_in_private_items)]
pub(super) enum Mistake {
    /// The engine does not flush its output after each line. Or it thought on until it was told to end.
    NoFlush,
    /// The engine does not end its reply with a line feed.
    NoLineEnd,
    /// The engine takes the CR of a CRLF line end for part of the command. With LF alone it passes, as it may on Windows if its runtime drops the CR.
    CarriageReturn,
    /// The engine ignores this command, waits for more input, or thinks without a limit.
    Silence,
    /// The engine crashed or exited. Its stderr, if any, is in the exchange.
    Crash,
    /// The engine writes without end, or does not read its input.
    Flood,
    /// The engine does not implement this command.
    UnknownCommand,
    /// The engine refuses a request that is valid.
    Refusal,
    /// The engine's reply is not the one that this command calls for.
    WrongReply,
    /// The engine sends a reply to INFO. It must stay silent, also for a key that it does not know.
    ReplyToInfo,
    /// The engine prints a banner, a log line or a second reply. Start such lines with "MESSAGE " or "DEBUG ".
    StrayLine,
    /// The engine writes to stderr, which Piskvork reads as a reply. Start such lines with "DEBUG ".
    Stderr,
    /// The engine writes OK in lower case.
    LowerCase,
    /// The engine writes more than OK on the line.
    InexactOk,
    /// The engine writes spaces or words on the line of its move.
    InexactMove,
    /// The engine writes its move in the wrong form. It must be x,y and nothing else.
    MisspeltMove,
    /// The engine answers with SUGGEST, which only Piskvork understands.
    Suggest,
    /// The engine has x and y swapped when it reads or writes a point. The column comes first.
    SwappedAxes,
    /// The engine is counting from 1. Columns and rows count from 0.
    CountsFromOne,
    /// The engine does not use the board size that START gave it.
    OffBoard,
    /// The engine does not place the stones that BOARD lists, or plays without looking at them.
    IgnoresBoard,
    /// The engine does not place its own moves. A manager never sends them back.
    ForgetsOwnMove,
    /// The engine does not place the opponent's move that TURN gives.
    ForgetsTurn,
    /// The engine keeps stones that this command should have removed.
    KeepsOldStones,
    /// The engine takes BOARD's 1 and 2 for black and white. They mean its own and the opponent's.
    FieldsAsColours,
    /// The engine does not look for a winning move. Gomocup's organisers test every entry for this.
    MissesFive,
    /// The engine does not play by this INFO rule.
    WrongRule,
    /// The engine does not know the points that renju forbids to black.
    Foul,
    /// The engine does not keep to INFO timeout_turn, which is in milliseconds.
    IgnoresTurnTime,
    /// The engine does not keep to INFO time_left, which can be less than the limit for a move.
    IgnoresTimeLeft,
    /// The engine takes timeout_turn 0 for no limit. It means to move at once.
    ZeroAsUnlimited,
    /// The engine reads only one word of INFO folder. The path is the rest of the line.
    SplitsFolder,
    /// The engine drops a command that comes just after its move, as if it were still thinking.
    DropsCommand,
    /// The engine does not keep to INFO max_memory, which is in bytes and covers the whole process.
    Memory,
    /// The engine does not exit on END. On Unix, c-gomoku-cli then waits for ever.
    IgnoresEnd,
    /// The engine sends a reply to END.
    OutputAfterEnd,
    /// The engine does not exit at the end of its input, so it outlives a manager that dies.
    IgnoresEndOfInput,
}

impl Mistake {
    /// Whether an engine that makes it once will make it in every game.
    pub fn is_pervasive(self) -> bool {
        matches!(self, Mistake::NoFlush | Mistake::NoLineEnd | Mistake::MisspeltMove | Mistake::OffBoard)
    }

    /// Whether it is how an engine behaves that has not recognised a command.
    pub fn is_incomprehension(self) -> bool {
        use Mistake::*;
        matches!(self, Silence | Crash | UnknownCommand | Refusal | WrongReply | IgnoresEnd | OutputAfterEnd)
    }

    /// The managers under which it loses the game, if they send what brings it out.
    pub fn forfeits(self) -> &'static [&'static str] {
        use Mistake::*;
        match self {
            ReplyToInfo | StrayLine | Stderr => &[PISKVORK],
            InexactOk => &[PISKVORK, CLI],
            LowerCase => &[CLI, QPISKVORK],
            InexactMove => &[CLI],
            Suggest => &[JUDGE, CLI, QPISKVORK],
            IgnoresTurnTime | ZeroAsUnlimited => &[PISKVORK, JUDGE, CLI],
            Memory => &[PISKVORK, JUDGE],
            FieldsAsColours | MissesFive | WrongRule | IgnoresEnd | OutputAfterEnd | IgnoresEndOfInput => &[],
            _ => EVERY_MANAGER,
        }
    }
}

/// Whether qpiskvork, which goes by a line's first character, would end the game or hear SWAP.
pub(super) fn upsets_qpiskvork(line: &str) -> bool {
    line.starts_with(['E', 'R', 'U', 'N', 'W', ' ', 'S', 'A', 'P'])
}
