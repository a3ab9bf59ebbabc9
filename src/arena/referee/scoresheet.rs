//! A game in progress.

use std::time::Duration;

use anyhow::Result;

use crate::arena::engines::reply::Reply;
use crate::arena::engines::search_info::SearchInfo;
use crate::records::results::{Cause, Forfeit};
use crate::rules::notation::letters;
use crate::rules::{IllegalMove, Point, Position, Setting};

pub(crate) struct Scoresheet {
    pub position: Position,
    /// The stones, and an illegal last move if it was on the board.
    pub moves: Vec<Point>,
    /// For each move after the opening, as are `infos`.
    pub times_ms: Vec<u32>,
    pub infos: Vec<SearchInfo>,
}

impl Scoresheet {
    pub fn new(board: Setting, opening: Vec<Point>) -> Result<Scoresheet> {
        let position = Position::from_moves(board.variant(), board.size(), &opening)?;
        Ok(Scoresheet { position, moves: opening, times_ms: Vec::new(), infos: Vec::new() })
    }

    /// Places a move that comes after the opening.
    pub fn play(&mut self, reply: Reply, time: Duration, info: SearchInfo) -> Result<(), Forfeit> {
        let written = self.moves.len();
        let placed = self.place(reply);
        if self.moves.len() > written {
            self.times_ms.push(time.as_millis().try_into().unwrap_or(u32::MAX));
            self.infos.push(info);
        }
        placed
    }

    pub fn place(&mut self, reply: Reply) -> Result<(), Forfeit> {
        let size = self.position.size();
        let illegal = |written: String, why| Cause::IllegalMove.of(format!("played {written}, but {why}"));
        let point = reply.on_board(size);
        let point =
            point.ok_or_else(|| illegal(format!("{},{}", reply.0, reply.1), IllegalMove::OffBoard(size)))?;
        self.moves.push(point);
        self.position.place(point).map_err(|why| illegal(format!("{point} ({})", letters(point)), why))?;
        Ok(())
    }

    /// One field of `infos` for every move, or nothing if no move has it.
    pub fn reported<T>(&self, part: impl Fn(&SearchInfo) -> Option<T>) -> Vec<Option<T>> {
        let parts: Vec<_> = self.infos.iter().map(part).collect();
        if parts.iter().any(Option::is_some) { parts } else { Vec::new() }
    }
}
