//! Connect Four for the ordinary search, which plays when there is no time to solve.

use anyhow::{Context, Result, ensure};

use super::bitboard::Bitboard;
use super::layout::{Bits, Custom, Layout};
use super::order::{open_rows, ranked_columns};
use crate::rules::{Game, Outcome, Point, Position, Side, Size, Variant};

/// A row that a side can still complete and has a stone in, and what a second stone adds.
const OPEN_ROW: [i32; 2] = [4, 10];
const THREAT: i32 = 30;
/// Added for a threat on a cell that its owner gets if the board fills up in turn.
const TIMELY_THREAT: i32 = 90;
/// The side to move wins at once, or cannot stop the opponent from doing so.
const DECISIVE: i32 = 5_000;

/// Four in a row, with stones that fall. A move is a column, from 0. The default board is 7×6.
///
/// ```
/// use pentad::{ConnectFour, Game, Score, best_move};
///
/// let mut game = ConnectFour::default();
/// for column in [2, 2, 3, 3] {
///     game.play(column);
/// }
/// assert_eq!(best_move(&game, 6).unwrap().1, Score::win_in(3));
/// ```
#[derive(Clone, Debug)]
pub struct ConnectFour {
    layout: Custom<u128>,
    board: Bitboard<u128>,
    turn: Side,
    winner: Option<Side>,
}

impl ConnectFour {
    /// An empty board. Sides run from 4 to 26, and width × (height + 1) is at most 128.
    pub fn new(size: Size) -> Result<ConnectFour> {
        ConnectFour::try_from(&Position::new(Variant::ConnectFour, size)?)
    }

    /// Where a stone dropped in `column` lands; `None` if the column is full or not on the board.
    pub fn landing(&self, column: u8) -> Option<Point> {
        let empty = (self.layout.columns().get(usize::from(column))? & !self.board.filled()).count() as u8;
        Some(Point::new(column, empty.checked_sub(1)?))
    }

    /// What one side's rows and threats are worth. `timely` are the cells that fall to it.
    fn prospects(&self, [stones, enemy]: [u128; 2], threats: u128, timely: u128) -> i32 {
        let rows = open_rows(&self.layout, stones, enemy);
        OPEN_ROW[0] * rows[0]
            + OPEN_ROW[1] * rows[1]
            + THREAT * threats.count()
            + TIMELY_THREAT * (threats & timely).count()
    }
}

impl Default for ConnectFour {
    fn default() -> ConnectFour {
        ConnectFour::new(Variant::ConnectFour.classic_size()).expect("the classic board is valid")
    }
}

/// Fails for a position of another game, or one with dead cells.
impl TryFrom<&Position> for ConnectFour {
    type Error = anyhow::Error;

    fn try_from(position: &Position) -> Result<ConnectFour> {
        let variant = position.variant();
        ensure!(variant == Variant::ConnectFour, "the position is of {}, not of connect4", variant.name());
        let layout = Custom::new(position.size()).expect("every valid board fits 128 bits");
        let board = Bitboard::from_position(&layout, position).context("connect4 has no dead cells")?;
        Ok(ConnectFour { layout, board, turn: position.turn(), winner: position.winner() })
    }
}

impl Game for ConnectFour {
    type Move = u8;

    fn turn(&self) -> Side {
        self.turn
    }

    fn legal_moves(&self, columns: &mut Vec<u8>) {
        ranked_columns(&self.layout, &self.board, columns);
    }

    fn play(&mut self, column: u8) {
        let cell = self.layout.playable(self.board.filled()) & self.layout.columns()[usize::from(column)];
        assert!(cell.any(), "column {column} has no room");
        self.winner = (cell & self.board.own_threats).any().then_some(self.turn);
        self.board = self.board.after(&self.layout, cell);
        self.turn = !self.turn;
    }

    fn undo(&mut self, column: u8) {
        let pile = self.board.filled() & self.layout.columns()[usize::from(column)];
        let top = pile & !(pile >> 1);
        self.board = Bitboard::new(&self.layout, self.board.other ^ top, self.board.own);
        (self.turn, self.winner) = (!self.turn, None);
    }

    fn outcome(&self) -> Option<Outcome> {
        self.winner.map(Outcome::Win).or((self.board.empty == 0).then_some(Outcome::Draw))
    }

    fn evaluate(&self) -> i32 {
        let (layout, board) = (&self.layout, &self.board);
        if board.winning_moves(layout).any() {
            return DECISIVE;
        }
        if !board.safe_moves(layout).any() {
            return -DECISIVE;
        }
        // Whoever makes the last move of a full board gets the top cells, and every second one below.
        let ours = if board.empty % 2 == 1 { layout.even_cells() } else { !layout.even_cells() };
        let (own, other) = (board.own_threats, board.other_threats);
        self.prospects([board.own, board.other], own & !(other << 1), ours)
            - self.prospects([board.other, board.own], other & !(own << 1), !ours)
    }

    fn key(&self) -> Option<u64> {
        let mix = |word: u64| {
            let product = u128::from(word) * 0x9e37_79b9_7f4a_7c15;
            product as u64 ^ (product >> 64) as u64
        };
        let key = self.board.key(&self.layout);
        Some(mix(mix(key as u64) ^ mix(mix(!(key >> 64) as u64 ^ self.turn as u64))))
    }
}
