//! A position in any of the three games, with the rules that judge its moves.

use anyhow::{Result, ensure};

use super::game::{Game, Outcome, Point, Side};
use super::grid::{Cell, DIRECTIONS, Direction, Grid, Size};
use super::renju::{self, Foul};
use super::variant::Variant;

/// How a game ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub enum Ending {
    /// This side made a winning row.
    Row(Side),
    /// Black played a forbidden point, and so lost.
    Foul(Foul),
    /// The board is full.
    Full,
}

impl Ending {
    /// Who won.
    pub fn outcome(self) -> Outcome {
        match self {
            Ending::Row(side) => Outcome::Win(side),
            Ending::Foul(_) => Outcome::Win(Side::White),
            Ending::Full => Outcome::Draw,
        }
    }
}

/// Why a stone cannot be placed. A renju foul can be placed: it ends the game.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum IllegalMove {
    /// The point is not on a board of this size.
    #[error("the point is outside the {0} board")]
    OffBoard(Size),
    /// The point is taken.
    #[error("the point is occupied")]
    Occupied,
    /// In Connect Four, the cell below the point is empty.
    #[error("the cell below the point is empty")]
    Floating,
    /// The game has ended.
    #[error("the game is over")]
    GameOver,
}

/// A board, the side to move, and the order in which the stones came.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Position {
    variant: Variant,
    grid: Grid,
    stones: Vec<Point>,
    empty_cells: usize,
    turn: Side,
    ending: Option<Ending>,
}

impl Position {
    /// An empty board with black to move. Fails if the game cannot use this size.
    pub fn new(variant: Variant, size: Size) -> Result<Position> {
        variant.check_size(size)?;
        let (grid, empty_cells) = (Grid::new(size), size.cells());
        Ok(Position { variant, grid, stones: Vec::new(), empty_cells, turn: Side::Black, ending: None })
    }

    /// The position after `moves`, black first.
    pub fn from_moves(variant: Variant, size: Size, moves: &[Point]) -> Result<Position> {
        let mut position = Position::new(variant, size)?;
        for (number, &point) in (1..).zip(moves) {
            position.place(point).map_err(|why| anyhow::anyhow!("move {number} ({point}): {why}"))?;
        }
        Ok(position)
    }

    /// A diagram: any stones and dead cells, with `turn` to move. Rows already on it end nothing.
    pub fn from_diagram(
        variant: Variant,
        size: Size,
        cells: &[(Point, Cell)],
        turn: Side,
    ) -> Result<Position> {
        let mut position = Position { turn, ..Position::new(variant, size)? };
        for &(point, cell) in cells.iter().filter(|(_, cell)| *cell != Cell::Empty) {
            ensure!(size.contains(point), "{point}: {}", IllegalMove::OffBoard(size));
            ensure!(position.grid.get(point) == Cell::Empty, "{point}: {}", IllegalMove::Occupied);
            position.grid.set(point, cell);
            position.empty_cells -= 1;
            if cell != Cell::Dead {
                position.stones.push(point);
            }
        }
        for &(point, cell) in cells {
            ensure!(cell == Cell::Empty || !position.floats(point), "{point}: {}", IllegalMove::Floating);
        }
        position.ending = (position.empty_cells == 0).then_some(Ending::Full);
        Ok(position)
    }

    /// Ends the game if a row stands on a diagram. A stone of that row then counts as the newest.
    pub(crate) fn end_by_standing_row(&mut self) {
        let winner = |&point: &Point| match self.grid.get(point) {
            Cell::Stone(side) => self.winning_direction(point, side).map(|_| side),
            _ => None,
        };
        let found = self.stones.iter().enumerate().find_map(|(place, point)| Some((place, winner(point)?)));
        if let Some((place, side)) = found {
            self.stones[place..].rotate_left(1);
            self.ending = Some(Ending::Row(side));
        }
    }

    /// The same stones with `turn` to move, and the game going on if the board has room.
    pub(crate) fn reopened(&self, turn: Side) -> Position {
        Position { turn, ending: (self.empty_cells == 0).then_some(Ending::Full), ..self.clone() }
    }

    /// The game and its rule.
    pub fn variant(&self) -> Variant {
        self.variant
    }

    /// The board's size.
    pub fn size(&self) -> Size {
        self.grid.size()
    }

    /// The side to move.
    pub fn turn(&self) -> Side {
        self.turn
    }

    /// What stands on `point`. Beyond the edge, cells are [`Cell::Dead`].
    pub fn cell(&self, point: Point) -> Cell {
        if self.size().contains(point) { self.grid.get(point) } else { Cell::Dead }
    }

    /// The stones, oldest first.
    pub fn stones(&self) -> &[Point] {
        &self.stones
    }

    pub(crate) fn empty_cells(&self) -> usize {
        self.empty_cells
    }

    /// How the game ended, if it has.
    pub fn ending(&self) -> Option<Ending> {
        self.ending
    }

    pub(crate) fn winner(&self) -> Option<Side> {
        match self.ending?.outcome() {
            Outcome::Win(side) => Some(side),
            Outcome::Draw => None,
        }
    }

    /// Whether a stone can be placed on `point`.
    pub fn check(&self, point: Point) -> Result<(), IllegalMove> {
        if !self.size().contains(point) {
            Err(IllegalMove::OffBoard(self.size()))
        } else if self.grid.get(point) != Cell::Empty {
            Err(IllegalMove::Occupied)
        } else if self.floats(point) {
            Err(IllegalMove::Floating)
        } else if self.ending.is_some() {
            Err(IllegalMove::GameOver)
        } else {
            Ok(())
        }
    }

    /// Places a stone for the side to move, and says whether that ends the game.
    pub fn place(&mut self, point: Point) -> Result<Option<Ending>, IllegalMove> {
        self.check(point)?;
        let side = self.turn;
        self.ending = if self.winning_direction(point, side).is_some() {
            Some(Ending::Row(side))
        } else if self.mover_can_foul()
            && let Some(foul) = renju::foul(&mut self.grid, point)
        {
            Some(Ending::Foul(foul))
        } else {
            (self.empty_cells == 1).then_some(Ending::Full)
        };
        self.grid.set(point, Cell::Stone(side));
        self.stones.push(point);
        self.empty_cells -= 1;
        self.turn = !side;
        Ok(self.ending)
    }

    /// Removes the newest stone, and gives the turn to its side.
    pub fn take_back(&mut self) -> Option<Point> {
        let point = self.stones.pop()?;
        if let Cell::Stone(side) = self.grid.get(point) {
            self.turn = side;
        }
        self.grid.set(point, Cell::Empty);
        self.empty_cells += 1;
        self.ending = None;
        Some(point)
    }

    /// The lowest empty cell of a column: where a Connect Four stone lands.
    pub fn landing(&self, column: u8) -> Option<Point> {
        let mut cells = (0..self.size().height).map(|y| Point::new(column, y));
        cells.rfind(|&point| self.cell(point) == Cell::Empty)
    }

    /// The foul that the side to move would commit on `point`.
    pub fn foul(&self, point: Point) -> Option<Foul> {
        let possible = self.mover_can_foul() && self.cell(point) == Cell::Empty;
        possible.then(|| renju::foul(&mut self.grid.clone(), point)).flatten()
    }

    /// Every point that [`place`](Position::place) accepts, fouls included, in reading order.
    pub fn open_points(&self) -> impl Iterator<Item = Point> + '_ {
        self.grid.empty_points().filter(|&point| self.check(point).is_ok())
    }

    /// The stones of the row that won the game; empty if none has.
    pub fn winning_row(&self) -> Vec<Point> {
        let (Some(Ending::Row(side)), Some(&last)) = (self.ending, self.stones.last()) else {
            return Vec::new();
        };
        let row = self.winning_direction(last, side).into_iter().flat_map(|direction| {
            let run = self.grid.run(last, side, direction);
            (run.first..=run.last).filter_map(move |steps| self.size().step(last, direction, steps))
        });
        row.collect()
    }

    fn mover_can_foul(&self) -> bool {
        matches!(self.variant, Variant::Gomoku(rule) if rule.has_fouls(self.turn))
    }

    fn floats(&self, point: Point) -> bool {
        self.variant == Variant::ConnectFour && self.grid.along(point, (0, 1), 1) == Cell::Empty
    }

    fn winning_direction(&self, point: Point, side: Side) -> Option<Direction> {
        DIRECTIONS.into_iter().find(|&direction| match self.variant {
            Variant::Gomoku(rule) => rule.wins_along(&self.grid, point, side, direction),
            Variant::TicTacToe { win_length } => {
                self.grid.run(point, side, direction).len() >= win_length.into()
            }
            Variant::ConnectFour => self.grid.run(point, side, direction).len() >= 4,
        })
    }
}

/// The rules alone, with no evaluation. A renju foul is a move that loses.
impl Game for Position {
    type Move = Point;

    fn turn(&self) -> Side {
        self.turn
    }

    fn legal_moves(&self, moves: &mut Vec<Point>) {
        moves.extend(self.open_points());
    }

    fn play(&mut self, point: Point) {
        self.place(point).expect("the move is legal");
    }

    fn undo(&mut self, _: Point) {
        self.take_back();
    }

    fn outcome(&self) -> Option<Outcome> {
        self.ending.map(Ending::outcome)
    }
}
