//! The commands that Yixin-Board adds to the protocol.

use super::database_command::{DatabaseCommand, Query};
use crate::protocol::arguments::Field;
use crate::rules::{Point, Size};

#[derive(Debug, PartialEq, Eq)]
pub(in crate::protocol) enum YixinCommand {
    ShowInfo,
    /// `INFO show_detail`, as a set of bits.
    Detail(u32),
    /// START, once the dialect is in use.
    Start(Size),
    Board(Vec<(Point, Field)>),
    ShowForbidden,
    Block(Vec<Point>),
    Unblock(Vec<Point>),
    UnblockAll,
    ClearHash,
    ShowHashUsage,
    Search(Search),
    Database(DatabaseCommand),
}

/// The commands that think.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(in crate::protocol) enum Search {
    BestLines(usize),
    Defences,
    /// This many stones that bring the mover's score near `target`.
    Balance {
        stones: usize,
        target: i32,
    },
    /// Step 1, 2 or 3.
    Swap2(usize),
    /// A step from 1 to 6, the declared number of fifth moves, and the stones.
    Soosyrv(usize, usize, Vec<Point>),
}

impl YixinCommand {
    pub fn heap_bytes(&self) -> usize {
        match self {
            YixinCommand::Board(cells) => size_of_val(&cells[..]),
            YixinCommand::Block(points) | YixinCommand::Unblock(points) => size_of_val(&points[..]),
            YixinCommand::Search(Search::Soosyrv(.., points)) => size_of_val(&points[..]),
            YixinCommand::Database(DatabaseCommand::Transfer(_, path)) => path.capacity(),
            YixinCommand::Database(DatabaseCommand::Query(query, points)) => match query {
                Query::SetText(text) | Query::SetLabel(_, text) => text.capacity() + size_of_val(&points[..]),
                _ => size_of_val(&points[..]),
            },
            _ => 0,
        }
    }
}
