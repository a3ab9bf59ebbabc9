//! The mistakes that engines make, and the managers under which each loses a game.

use serde::Serialize;

pub(super) const PISKVORK: &str = "Piskvork";
pub(super) const JUDGE: &str = "Gomocup's judge";
pub(super) const CLI: &str = "c-gomoku-cli";
pub(super) const QPISKVORK: &str = "qpiskvork";
pub(super) const EVERY_MANAGER: &[&str] = &[PISKVORK, JUDGE, CLI, QPISKVORK];

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Mistake {
    NoFlush,
    NoLineEnd,
    CarriageReturn,
    Silence,
    Crash,
    Flood,
    UnknownCommand,
    Refusal,
    WrongReply,
    ReplyToInfo,
    StrayLine,
    Stderr,
    LowerCase,
    InexactOk,
    InexactMove,
    MisspeltMove,
    Suggest,
    SwappedAxes,
    CountsFromOne,
    OffBoard,
    IgnoresBoard,
    ForgetsOwnMove,
    ForgetsTurn,
    KeepsOldStones,
    FieldsAsColours,
    MissesFive,
    WrongRule,
    Foul,
    IgnoresTurnTime,
    IgnoresTimeLeft,
    ZeroAsUnlimited,
    SplitsFolder,
    DropsCommand,
    Memory,
    IgnoresEnd,
    OutputAfterEnd,
    IgnoresEndOfInput,
}

impl Mistake {
    /// The likely cause, and where it helps the cure.
    pub fn cause(self) -> &'static str {
        use Mistake::*;
        match self {
            NoFlush => {
                "The engine does not flush its output after each line. Or it thought on until it was told to end."
            }
            NoLineEnd => "The engine does not end its reply with a line feed.",
            CarriageReturn => {
                "The engine takes the CR of a CRLF line end for part of the command. With LF alone it passes, as it may on Windows if its runtime drops the CR."
            }
            Silence => "The engine ignores this command, waits for more input, or thinks without a limit.",
            Crash => "The engine crashed or exited. Its stderr, if any, is in the exchange.",
            Flood => "The engine writes without end, or does not read its input.",
            UnknownCommand => "The engine does not implement this command.",
            Refusal => "The engine refuses a request that is valid.",
            WrongReply => "The engine's reply is not the one that this command calls for.",
            ReplyToInfo => {
                "The engine sends a reply to INFO. It must stay silent, also for a key that it does not know."
            }
            StrayLine => {
                "The engine prints a banner, a log line or a second reply. Start such lines with \"MESSAGE \" or \"DEBUG \"."
            }
            Stderr => {
                "The engine writes to stderr, which Piskvork reads as a reply. Start such lines with \"DEBUG \"."
            }
            LowerCase => "The engine writes OK in lower case.",
            InexactOk => "The engine writes more than OK on the line.",
            InexactMove => "The engine writes spaces or words on the line of its move.",
            MisspeltMove => "The engine writes its move in the wrong form. It must be x,y and nothing else.",
            Suggest => "The engine answers with SUGGEST, which only Piskvork understands.",
            SwappedAxes => {
                "The engine has x and y swapped when it reads or writes a point. The column comes first."
            }
            CountsFromOne => "The engine is counting from 1. Columns and rows count from 0.",
            OffBoard => "The engine does not use the board size that START gave it.",
            IgnoresBoard => {
                "The engine does not place the stones that BOARD lists, or plays without looking at them."
            }
            ForgetsOwnMove => "The engine does not place its own moves. A manager never sends them back.",
            ForgetsTurn => "The engine does not place the opponent's move that TURN gives.",
            KeepsOldStones => "The engine keeps stones that this command should have removed.",
            FieldsAsColours => {
                "The engine takes BOARD's 1 and 2 for black and white. They mean its own and the opponent's."
            }
            MissesFive => {
                "The engine does not look for a winning move. Gomocup's organisers test every entry for this."
            }
            WrongRule => "The engine does not play by this INFO rule.",
            Foul => "The engine does not know the points that renju forbids to black.",
            IgnoresTurnTime => "The engine does not keep to INFO timeout_turn, which is in milliseconds.",
            IgnoresTimeLeft => {
                "The engine does not keep to INFO time_left, which can be less than the limit for a move."
            }
            ZeroAsUnlimited => "The engine takes timeout_turn 0 for no limit. It means to move at once.",
            SplitsFolder => {
                "The engine reads only one word of INFO folder. The path is the rest of the line."
            }
            DropsCommand => {
                "The engine drops a command that comes just after its move, as if it were still thinking."
            }
            Memory => {
                "The engine does not keep to INFO max_memory, which is in bytes and covers the whole process."
            }
            IgnoresEnd => "The engine does not exit on END. On Unix, c-gomoku-cli then waits for ever.",
            OutputAfterEnd => "The engine sends a reply to END.",
            IgnoresEndOfInput => {
                "The engine does not exit at the end of its input, so it outlives a manager that dies."
            }
        }
    }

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
