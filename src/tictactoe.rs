//! Tic-tac-toe, and any other game of k in a row.
//!
//! A *row* is any k cells in a line. The game counts each side's stones in each row, so that a
//! move touches only the rows through its cell.

use std::cmp::Reverse;
use std::sync::Arc;

use anyhow::{Result, bail};

use crate::rules::grid::DIRECTIONS;
use crate::rules::{Cell, Game, Outcome, Point, Position, Side, Size, Variant};

/// The worth of a row that only one side has stones in, by the stones that it lacks.
const ROW_WORTH: [i32; 6] = [1 << 16, 160, 40, 10, 3, 1];
/// Only this many moves are put in order. Sorting a large board would take longer than searching it.
const SORTED_MOVES: usize = 32;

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
    /// For each cell and side, what a stone there would make of the cell's rows.
    gains: Vec<[i32; 2]>,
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
    /// Each row's cells.
    rows: Vec<Vec<usize>>,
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

    /// Adds or removes a stone. Says whether one of its rows is then full of that side's stones.
    fn change(&mut self, cell: usize, side: Side, stones: i8) -> bool {
        let (layout, mut filled) = (&*self.layout, false);
        for &row in &layout.rows_through[cell] {
            let before = self.counts[usize::from(row)];
            let mut after = before;
            after[side.index()] = before[side.index()].wrapping_add_signed(stones);
            self.counts[usize::from(row)] = after;
            self.balance += layout.balance(after) - layout.balance(before);
            let (old, new) = (layout.gains(before), layout.gains(after));
            if old != new {
                for &cell in &layout.rows[usize::from(row)] {
                    self.gains[cell][0] += new[0] - old[0];
                    self.gains[cell][1] += new[1] - old[1];
                }
            }
            filled |= after[side.index()] == layout.win_length;
        }
        self.empty[cell] = stones < 0;
        self.empty_cells = self.empty_cells.wrapping_add_signed((-stones).into());
        self.key ^= layout.keys[cell][side.index()];
        filled
    }
}

impl Layout {
    fn worth(&self, own: u8, enemy: u8) -> i32 {
        let lacking = usize::from(self.win_length.saturating_sub(own)).min(ROW_WORTH.len() - 1);
        if own > 0 && enemy == 0 { ROW_WORTH[lacking] } else { 0 }
    }

    fn balance(&self, [black, white]: [u8; 2]) -> i32 {
        self.worth(black, white) - self.worth(white, black)
    }

    /// What one more stone would make of a row, for each side.
    fn gains(&self, [black, white]: [u8; 2]) -> [i32; 2] {
        [self.worth(black + 1, white), self.worth(white + 1, black)]
    }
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
        let (mut rows_through, mut rows) = (vec![Vec::new(); size.cells()], Vec::new());
        for (start, direction) in size.points().flat_map(|point| DIRECTIONS.map(|way| (point, way))) {
            let cell =
                |steps| size.step(start, direction, steps).filter(|&at| position.cell(at) != Cell::Dead);
            if let Some(row) = (0..win_length.into()).map(cell).collect::<Option<Vec<_>>>() {
                let cells: Vec<_> = row.into_iter().map(|point| size.index(point)).collect();
                cells.iter().for_each(|&cell| rows_through[cell].push(rows.len() as u16));
                rows.push(cells);
            }
        }
        let mut rng = fastrand::Rng::with_seed(win_length.into());
        let keys: Vec<_> = size.points().map(|_| [rng.u64(..), rng.u64(..)]).collect();
        let dead = size.points().filter(|&point| position.cell(point) == Cell::Dead);
        let layout = Layout { size, win_length, rows, rows_through, keys };
        let empty_row_gain = layout.gains([0, 0])[0];
        let mut game = TicTacToe {
            key: dead.fold(0, |key, point| key ^ layout.keys[size.index(point)][0].rotate_left(1)),
            gains: layout.rows_through.iter().map(|rows| [rows.len() as i32 * empty_row_gain; 2]).collect(),
            empty: size.points().map(|point| position.cell(point) == Cell::Empty).collect(),
            empty_cells: position.empty_cells() + position.stones().len(),
            counts: vec![[0; 2]; layout.rows.len()],
            balance: 0,
            turn: position.turn(),
            winner: position.winner(),
            layout: Arc::new(layout),
        };
        for &point in position.stones() {
            if let Cell::Stone(side) = position.cell(point) {
                game.change(size.index(point), side, 1);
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
        moves.extend(size.points().filter(|&point| self.empty[size.index(point)]));
        let (us, them) = (self.turn.index(), (!self.turn).index());
        // Blocking counts for half as much as building, so that a win comes before a block.
        let rank = |&point: &Point| {
            let gains = self.gains[size.index(point)];
            Reverse(2 * gains[us] + gains[them])
        };
        let mut best = &mut moves[first..];
        if best.len() > SORTED_MOVES {
            best = best.select_nth_unstable_by_key(SORTED_MOVES, rank).0;
        }
        best.sort_by_key(rank);
    }

    fn play(&mut self, point: Point) {
        let cell = self.layout.size.index(point);
        assert!(self.layout.size.contains(point) && self.empty[cell], "{point} is not an empty point");
        self.winner = self.change(cell, self.turn, 1).then_some(self.turn);
        self.turn = !self.turn;
    }

    fn undo(&mut self, point: Point) {
        self.turn = !self.turn;
        self.change(self.layout.size.index(point), self.turn, -1);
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
