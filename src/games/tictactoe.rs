//! Tic-tac-toe, and any other game of k in a row.
//!
//! A *row* is any k cells in a line. The game counts each side's stones in each row, so that a
//! move touches only the rows through its cell.

use std::cmp::Reverse;
use std::sync::Arc;

use anyhow::{Result, bail};

use super::grid::DIRECTIONS;
use super::{Cell, Position, Size, Variant};
use crate::game::{Game, Outcome, Point, Side};

/// The worth of a row that only one side has stones in, by the stones that it lacks.
const ROW_WORTH: [i32; 6] = [0, 160, 40, 10, 3, 1];
/// What filling a row does for a move's place in the order; blocking one does half as much.
const WINNING_URGENCY: i32 = 1 << 24;

/// K or more in a row wins. The default is the classic game: three in a row on 3×3.
///
/// ```
/// use pentad::{Game, Point, TicTacToe, best_move};
///
/// let mut game = TicTacToe::default();
/// game.play(Point::new(0, 0));
/// assert_eq!(best_move(&game, 9).unwrap().0, Point::new(1, 1));
/// ```
#[derive(Clone, Debug)]
pub struct TicTacToe {
    layout: Arc<Layout>,
    /// In reading order.
    empty: Vec<bool>,
    empty_cells: usize,
    /// Each side's stones in each row.
    counts: Vec<[u8; 2]>,
    /// The worth of black's rows, less that of white's.
    balance: i32,
    turn: Side,
    winner: Option<Side>,
    key: u64,
}

/// What never changes during a game.
#[derive(Debug)]
struct Layout {
    size: Size,
    win_length: u8,
    /// For each cell, the rows that it is in.
    rows_through: Vec<Vec<u16>>,
    /// For each cell, a random number for each side.
    keys: Vec<[u64; 2]>,
}

impl TicTacToe {
    /// An empty board with X to move. Sides run from 3 to 26, and a row must fit the board.
    pub fn new(size: Size, win_length: u8) -> Result<TicTacToe> {
        TicTacToe::try_from(&Position::new(Variant::TicTacToe { win_length }, size)?)
    }

    fn worth(&self, own: u8, enemy: u8) -> i32 {
        let lacking = usize::from(self.layout.win_length - own).min(ROW_WORTH.len() - 1);
        if own > 0 && enemy == 0 { ROW_WORTH[lacking] } else { 0 }
    }

    /// Adds or removes a stone. Says whether one of its rows is then full of that side's stones.
    fn change(&mut self, cell: usize, side: Side, stones: i8) -> bool {
        let mut filled = false;
        for &row in &self.layout.rows_through[cell] {
            let before = self.counts[usize::from(row)];
            let mut after = before;
            after[side.index()] = before[side.index()].wrapping_add_signed(stones);
            let balance = |[black, white]: [u8; 2]| self.worth(black, white) - self.worth(white, black);
            self.balance += balance(after) - balance(before);
            self.counts[usize::from(row)] = after;
            filled |= after[side.index()] == self.layout.win_length;
        }
        self.empty[cell] = stones < 0;
        self.empty_cells = self.empty_cells.wrapping_add_signed((-stones).into());
        self.key ^= self.layout.keys[cell][side.index()];
        filled
    }

    /// How much a stone on `cell` would build and block.
    fn urgency(&self, cell: usize) -> i32 {
        let gain = |own: u8, enemy: u8| match enemy {
            0 if own + 1 == self.layout.win_length => WINNING_URGENCY,
            _ => self.worth(own + 1, enemy),
        };
        let rows = self.layout.rows_through[cell].iter().map(|&row| self.counts[usize::from(row)]);
        let (us, them) = (self.turn.index(), (!self.turn).index());
        rows.map(|row| gain(row[us], row[them]) + gain(row[them], row[us]) / 2).fold(0, i32::saturating_add)
    }
}

fn index(size: Size, point: Point) -> usize {
    usize::from(point.y) * usize::from(size.width) + usize::from(point.x)
}

impl Default for TicTacToe {
    fn default() -> TicTacToe {
        TicTacToe::new(Size::square(3), 3).expect("the classic board is valid")
    }
}

/// Fails for a position of another game.
impl TryFrom<&Position> for TicTacToe {
    type Error = anyhow::Error;

    fn try_from(position: &Position) -> Result<TicTacToe> {
        let (Variant::TicTacToe { win_length }, size) = (position.variant(), position.size()) else {
            bail!("the position is of {}, not of tictactoe", position.variant().name());
        };
        let (mut rows_through, mut rows) = (vec![Vec::new(); size.cells()], 0);
        for (start, direction) in size.points().flat_map(|point| DIRECTIONS.map(|way| (point, way))) {
            let cell =
                |steps| size.step(start, direction, steps).filter(|&at| position.cell(at) != Cell::Dead);
            if let Some(row) = (0..win_length.into()).map(cell).collect::<Option<Vec<_>>>() {
                row.into_iter().for_each(|point| rows_through[index(size, point)].push(rows));
                rows += 1;
            }
        }
        let mut rng = fastrand::Rng::with_seed(win_length.into());
        let keys: Vec<_> = size.points().map(|_| [rng.u64(..), rng.u64(..)]).collect();
        let dead = size.points().filter(|&point| position.cell(point) == Cell::Dead);
        let mut game = TicTacToe {
            key: dead.fold(0, |key, point| key ^ keys[index(size, point)][0].rotate_left(1)),
            layout: Arc::new(Layout { size, win_length, rows_through, keys }),
            empty: size.points().map(|point| position.cell(point) == Cell::Empty).collect(),
            empty_cells: position.empty_cells() + position.stones().len(),
            counts: vec![[0; 2]; rows.into()],
            balance: 0,
            turn: position.turn(),
            winner: position.winner(),
        };
        for &point in position.stones() {
            if let Cell::Stone(side) = position.cell(point) {
                game.change(index(size, point), side, 1);
            }
        }
        Ok(game)
    }
}

impl Game for TicTacToe {
    type Move = Point;

    fn turn(&self) -> Side {
        self.turn
    }

    fn legal_moves(&self, moves: &mut Vec<Point>) {
        let (first, size) = (moves.len(), self.layout.size);
        moves.extend(size.points().filter(|&point| self.empty[index(size, point)]));
        moves[first..].sort_by_cached_key(|&point| Reverse(self.urgency(index(size, point))));
    }

    fn play(&mut self, point: Point) {
        let cell = index(self.layout.size, point);
        assert!(self.layout.size.contains(point) && self.empty[cell], "{point} is not an empty point");
        self.winner = self.change(cell, self.turn, 1).then_some(self.turn);
        self.turn = !self.turn;
    }

    fn undo(&mut self, point: Point) {
        self.turn = !self.turn;
        self.change(index(self.layout.size, point), self.turn, -1);
        self.winner = None;
    }

    fn outcome(&self) -> Option<Outcome> {
        self.winner.map(Outcome::Win).or((self.empty_cells == 0).then_some(Outcome::Draw))
    }

    fn evaluate(&self) -> i32 {
        if self.turn == Side::Black { self.balance } else { -self.balance }
    }

    fn key(&self) -> Option<u64> {
        Some(if self.turn == Side::Black { self.key } else { !self.key })
    }
}
