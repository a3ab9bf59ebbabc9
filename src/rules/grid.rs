//! A plain rectangular board, on which the rules are stated.

use std::str::FromStr;

use anyhow::{Context, ensure};

use super::game::{Point, Side};

/// The width and height of a board. Written `15` or `7x6`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, derive_more::Display)]
#[display("{width}x{height}")]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Size {
    /// The number of columns.
    pub width: u8,
    /// The number of rows.
    pub height: u8,
}

impl Size {
    /// The longest side of any board: one column for each letter.
    pub(crate) const MAX_SIDE: u8 = 26;

    /// A board of `width` columns and `height` rows.
    pub const fn new(width: u8, height: u8) -> Size {
        Size { width, height }
    }

    /// A square board.
    pub const fn square(side: u8) -> Size {
        Size::new(side, side)
    }

    /// The number of cells.
    pub const fn cells(self) -> usize {
        self.width as usize * self.height as usize
    }

    /// Whether `point` is on the board.
    pub const fn contains(self, point: Point) -> bool {
        point.x < self.width && point.y < self.height
    }

    /// Every point, in reading order.
    pub fn points(self) -> impl Iterator<Item = Point> {
        (0..self.height).flat_map(move |y| (0..self.width).map(move |x| Point::new(x, y)))
    }

    /// A point's place in reading order.
    pub(crate) fn index(self, point: Point) -> usize {
        usize::from(point.y) * usize::from(self.width) + usize::from(point.x)
    }

    /// The point at this place in reading order, which is below the number of cells.
    pub(crate) fn point(self, index: usize) -> Point {
        let width = usize::from(self.width);
        Point::new((index % width) as u8, (index / width) as u8)
    }

    pub(crate) const fn centre(self) -> Point {
        Point::new(self.width / 2, self.height / 2)
    }

    /// The point `steps` cells from `from`, if it is on the board.
    pub(crate) fn step(self, from: Point, (dx, dy): Direction, steps: i32) -> Option<Point> {
        let x = u8::try_from(i32::from(from.x) + dx * steps).ok()?;
        let y = u8::try_from(i32::from(from.y) + dy * steps).ok()?;
        Some(Point::new(x, y)).filter(|&point| self.contains(point))
    }
}

impl FromStr for Size {
    type Err = anyhow::Error;

    fn from_str(text: &str) -> anyhow::Result<Size> {
        let side = |part: &str| {
            let side: u64 = (part.trim().parse().ok())
                .with_context(|| format!("{text:?} is not a board size such as 15 or 7x6"))?;
            let most = Size::MAX_SIDE;
            ensure!(side <= u64::from(most), "a board has at most {most} cells a side, not {side}");
            Ok(side as u8)
        };
        let (width, height) = text.split_once(['x', 'X', '×', ',']).unwrap_or((text, text));
        Ok(Size::new(side(width)?, side(height)?))
    }
}

/// What stands on a point.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub enum Cell {
    /// Nothing.
    Empty,
    /// A stone of this side.
    Stone(Side),
    /// Out of play in the continuous game. It acts like the edge of the board.
    Dead,
}

/// One step along a line, as (columns, rows).
pub(crate) type Direction = (i32, i32);

pub(crate) const DIRECTIONS: [Direction; 4] = [(1, 0), (0, 1), (1, 1), (1, -1)];

/// An unbroken row of stones through a point. `first..=last` are steps from that point.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Run {
    pub first: i32,
    pub last: i32,
}

impl Run {
    pub fn len(self) -> usize {
        (self.last - self.first + 1) as usize
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Grid {
    size: Size,
    cells: Vec<Cell>,
}

impl Grid {
    pub fn new(size: Size) -> Grid {
        Grid { size, cells: vec![Cell::Empty; size.cells()] }
    }

    pub fn size(&self) -> Size {
        self.size
    }

    pub fn get(&self, point: Point) -> Cell {
        debug_assert!(self.size.contains(point));
        self.cells[self.size.index(point)]
    }

    pub fn set(&mut self, point: Point, cell: Cell) {
        debug_assert!(self.size.contains(point));
        self.cells[self.size.index(point)] = cell;
    }

    /// The cell `steps` from `from`; beyond the edge it is [`Cell::Dead`].
    pub fn along(&self, from: Point, direction: Direction, steps: i32) -> Cell {
        self.size.step(from, direction, steps).map_or(Cell::Dead, |point| self.get(point))
    }

    /// The run that a stone of `side` on `point` is, or would be, part of.
    pub fn run(&self, point: Point, side: Side, direction: Direction) -> Run {
        let reach = |sign: i32| {
            let own = |steps: &i32| self.along(point, direction, sign * steps) == Cell::Stone(side);
            (1..).take_while(own).count() as i32
        };
        Run { first: -reach(-1), last: reach(1) }
    }

    pub fn empty_points(&self) -> impl Iterator<Item = Point> + '_ {
        self.size.points().filter(|&point| self.get(point) == Cell::Empty)
    }

    /// Calls `look` with a stone of `side` on the empty `point`.
    pub fn with_stone<T>(&mut self, point: Point, side: Side, look: impl FnOnce(&mut Grid) -> T) -> T {
        self.set(point, Cell::Stone(side));
        let seen = look(self);
        self.set(point, Cell::Empty);
        seen
    }
}
