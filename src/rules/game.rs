//! The interface that every game offers to the search.

use std::ops::Not;

/// One of the two players.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, strum::Display)]
#[strum(serialize_all = "lowercase")]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub enum Side {
    /// Moves first. X in tic-tac-toe.
    Black,
    /// Moves second. O in tic-tac-toe.
    White,
}

impl Side {
    pub(crate) const BOTH: [Side; 2] = [Side::Black, Side::White];

    /// Whose turn it is after `plies` moves of a game.
    pub fn after(plies: usize) -> Side {
        Side::BOTH[plies % 2]
    }

    pub(crate) const fn index(self) -> usize {
        self as usize
    }
}

impl Not for Side {
    type Output = Side;

    fn not(self) -> Side {
        match self {
            Side::Black => Side::White,
            Side::White => Side::Black,
        }
    }
}

/// A cell of a board, counted from 0 at the top left. Displays as the protocol's `x,y`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, derive_more::Display)]
#[display("{x},{y}")]
#[derive(serde::Serialize, serde::Deserialize)]
pub struct Point {
    /// The column.
    pub x: u8,
    /// The row.
    pub y: u8,
}

impl Point {
    /// The larger of the distances in columns and in rows.
    pub(crate) fn distance(self, other: Point) -> u8 {
        self.x.abs_diff(other.x).max(self.y.abs_diff(other.y))
    }

    /// The point in column `x` and row `y`.
    pub const fn new(x: u8, y: u8) -> Point {
        Point { x, y }
    }
}

/// The result of a finished game.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub enum Outcome {
    /// This side has won.
    Win(Side),
    /// Nobody has won, and nobody can move.
    Draw,
}

/// A game of perfect information in which two sides take turns.
pub trait Game: Clone + Send {
    /// What a player does in one turn.
    type Move: Copy + Eq + Send;

    /// The side to move. It changes with every move.
    fn turn(&self) -> Side;

    /// Appends every legal move: at least one while there is no [`outcome`](Game::outcome).
    ///
    /// A position must always give the same order. Likely best moves first makes the search faster.
    fn legal_moves(&self, moves: &mut Vec<Self::Move>);

    /// Plays a legal move.
    fn play(&mut self, mv: Self::Move);

    /// Takes back `mv`, which was the last move played.
    fn undo(&mut self, mv: Self::Move);

    /// The result, once the game is over.
    fn outcome(&self) -> Option<Outcome>;

    /// A guess at how good an unfinished position is for the side to move, within ±20,000.
    fn evaluate(&self) -> i32 {
        0
    }

    /// A well-mixed hash of the position, turn included. With one, the search remembers positions.
    fn key(&self) -> Option<u64> {
        None
    }
}
