//! Cells and sets of cells on a board whose rows are 32 apart, whatever its width.

use std::ops::{BitAndAssign, BitOrAssign};

use crate::rules::Point;

pub(crate) const STRIDE: usize = 32;
/// The length of an array that any [`Square`] can index.
pub(crate) const SQUARES: usize = STRIDE * STRIDE;

/// One of the four lines through a cell, in the order of `grid::DIRECTIONS`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Axis {
    #[default]
    Row,
    Column,
    Diagonal,
    Antidiagonal,
}

impl Axis {
    pub const ALL: [Axis; 4] = [Axis::Row, Axis::Column, Axis::Diagonal, Axis::Antidiagonal];

    /// The difference in index from one cell to the next.
    pub const fn step(self) -> i32 {
        let stride = STRIDE as i32;
        [1, stride, stride + 1, 1 - stride][self as usize]
    }
}

/// A cell as `32 * y + x`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(transparent)]
pub(crate) struct Square(u16);

impl Square {
    /// Stands for a pass. It is far from every cell of every board.
    pub const PASS: Square = Square::from_index(SQUARES - 1);

    pub const fn from_index(index: usize) -> Square {
        Square(index as u16)
    }

    /// Below [`SQUARES`]; the mask spares a bounds check.
    #[inline(always)]
    pub const fn index(self) -> usize {
        self.0 as usize % SQUARES
    }

    pub const fn x(self) -> usize {
        self.index() % STRIDE
    }

    pub const fn y(self) -> usize {
        self.index() / STRIDE
    }

    /// The cell `steps` away, which the caller knows to be on the board.
    #[inline(always)]
    pub const fn along(self, axis: Axis, steps: i32) -> Square {
        Square((self.0 as i32 + axis.step() * steps) as u16)
    }

    /// The line that joins two cells, if they could be part of one five.
    #[inline(always)]
    pub fn axis_to(self, other: Square) -> Option<Axis> {
        let (dx, dy) = (other.x() as i32 - self.x() as i32, other.y() as i32 - self.y() as i32);
        match (dx, dy) {
            _ if dx.abs().max(dy.abs()) > 4 => None,
            (_, 0) => Some(Axis::Row),
            (0, _) => Some(Axis::Column),
            _ if dx == dy => Some(Axis::Diagonal),
            _ if dx == -dy => Some(Axis::Antidiagonal),
            _ => None,
        }
    }
}

impl From<Point> for Square {
    fn from(point: Point) -> Square {
        Square::from_index(usize::from(point.y) * STRIDE + usize::from(point.x))
    }
}

impl From<Square> for Point {
    fn from(square: Square) -> Point {
        Point::new(square.x() as u8, square.y() as u8)
    }
}

/// A bitboard: bit x of row y.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[repr(align(64))]
pub(crate) struct SquareSet {
    pub rows: [u32; STRIDE],
}

impl SquareSet {
    #[inline(always)]
    pub fn contains(&self, square: Square) -> bool {
        self.rows[square.y()] >> square.x() & 1 != 0
    }

    #[inline(always)]
    pub fn insert(&mut self, square: Square) {
        self.rows[square.y()] |= 1 << square.x();
    }

    #[inline(always)]
    pub fn remove(&mut self, square: Square) {
        self.rows[square.y()] &= !(1 << square.x());
    }

    #[inline(always)]
    pub fn without(mut self, other: &SquareSet) -> SquareSet {
        self.rows.iter_mut().zip(&other.rows).for_each(|(row, other)| *row &= !other);
        self
    }

    #[inline(always)]
    pub fn is_empty(&self) -> bool {
        self.rows.iter().fold(0, |any, row| any | row) == 0
    }

    /// The cells within two steps of a member, or three along a line. Some may be off the board.
    #[inline(always)]
    pub fn surroundings(&self) -> SquareSet {
        const REACH: usize = 3;
        let mut padded = [0; STRIDE + 2 * REACH];
        padded[REACH..][..STRIDE].copy_from_slice(&self.rows);
        let mut near = SquareSet::default();
        for (y, row) in near.rows.iter_mut().enumerate() {
            let band = padded[y + 1] | padded[y + 2] | padded[y + 3] | padded[y + 4] | padded[y + 5];
            let far_rows = padded[y] | padded[y + 6];
            let far = far_rows | padded[y + 3];
            *row = band | band << 1 | band >> 1 | band << 2 | band >> 2 | far_rows | far << 3 | far >> 3;
        }
        near
    }

    /// The cells within four steps of a member along a line. Some may be off the board.
    #[inline(always)]
    pub fn stars(&self) -> SquareSet {
        const REACH: usize = 4;
        let mut padded = [0; STRIDE + 2 * REACH];
        padded[REACH..][..STRIDE].copy_from_slice(&self.rows);
        let mut stars = SquareSet::default();
        for steps in 1..=REACH {
            for (y, row) in stars.rows.iter_mut().enumerate() {
                let other_rows = padded[REACH + y - steps] | padded[REACH + y + steps];
                let all_rows = other_rows | padded[REACH + y];
                *row |= other_rows | all_rows << steps | all_rows >> steps;
            }
        }
        stars
    }

    /// The members, in reading order.
    #[inline(always)]
    pub fn iter(&self) -> Members<'_> {
        let filled = self.rows.iter().enumerate().fold(0, |mask, (y, &row)| mask | u32::from(row != 0) << y);
        Members { set: self, filled, y: 0, row: 0 }
    }
}

pub(crate) struct Members<'a> {
    set: &'a SquareSet,
    /// The rows with members that have not been begun.
    filled: u32,
    y: usize,
    row: u32,
}

impl Iterator for Members<'_> {
    type Item = Square;

    #[inline(always)]
    fn next(&mut self) -> Option<Square> {
        if self.row == 0 {
            if self.filled == 0 {
                return None;
            }
            self.y = self.filled.trailing_zeros() as usize;
            self.filled &= self.filled - 1;
            self.row = self.set.rows[self.y % STRIDE];
        }
        let x = self.row.trailing_zeros() as usize;
        self.row &= self.row - 1;
        Some(Square::from_index(self.y * STRIDE + x))
    }
}

impl BitAndAssign<&SquareSet> for SquareSet {
    #[inline(always)]
    fn bitand_assign(&mut self, other: &SquareSet) {
        self.rows.iter_mut().zip(&other.rows).for_each(|(row, other)| *row &= other);
    }
}

impl BitOrAssign<&SquareSet> for SquareSet {
    #[inline(always)]
    fn bitor_assign(&mut self, other: &SquareSet) {
        self.rows.iter_mut().zip(&other.rows).for_each(|(row, other)| *row |= other);
    }
}

impl FromIterator<Square> for SquareSet {
    fn from_iter<I: IntoIterator<Item = Square>>(squares: I) -> SquareSet {
        let mut set = SquareSet::default();
        squares.into_iter().for_each(|square| set.insert(square));
        set
    }
}
