//! What a manager can say.

use super::arguments::{Field, Target};
use super::info::Info;
use super::yixin::command::YixinCommand;
use crate::rules::{Point, Size};

#[derive(Debug, PartialEq, Eq)]
pub(super) enum Command {
    /// START or RECTSTART.
    Start(Size),
    Restart,
    /// BEGIN, TURN or BOARD.
    Move(Request),
    /// SWAP2BOARD, with its stones in order.
    Swap2(Vec<Point>),
    Yixin(YixinCommand),
    Takeback(Target),
    Play(Target),
    Info(Info),
    About,
    Print,
    /// STOP or YXSTOP.
    Stop,
    End,
    /// A known command that cannot be carried out as written, and why.
    Invalid(String),
    /// The first word of a line that is no command, quoted.
    Unknown(String),
}

/// A request for our move, and what happens to the board first.
#[derive(Debug, PartialEq, Eq)]
pub(super) enum Request {
    Begin,
    Turn(Target),
    Board(Vec<(Point, Field)>),
}

impl Command {
    /// Whether it makes the engine think, and so can be interrupted.
    pub fn is_search(&self) -> bool {
        matches!(self, Command::Move(_) | Command::Swap2(_) | Command::Yixin(YixinCommand::Search(_)))
    }

    /// The memory that it holds besides its own size.
    pub fn heap_bytes(&self) -> usize {
        match self {
            Command::Move(Request::Board(cells)) => cells.capacity() * size_of::<(Point, Field)>(),
            Command::Swap2(points) => size_of_val(&points[..]),
            Command::Yixin(command) => command.heap_bytes(),
            Command::Invalid(text)
            | Command::Unknown(text)
            | Command::Info(
                Info::Bad { why: text, .. } | Info::UnknownGame(text) | Info::Parameter(Err(text)),
            ) => text.capacity(),
            _ => 0,
        }
    }
}
