//! The first layer: from the patterns and links of the empty cells to their channels, and the regions' sums.

use crate::gomoku::board::Board;
use crate::gomoku::board::links::Links;
use crate::gomoku::board::patterns::Patterns;
use crate::gomoku::board::square::{Axis, SQUARES, Square, SquareSet};
use crate::gomoku::nnue::layout::{
    self, Activation, CELL_SCALE, DENSE_SCALE, LINK_ROWS, REGIONS, SLANTS, Style,
};
use crate::learn::train::math::Floats;
use crate::platform::simd::Simd;
use crate::rules::{Rule, Side, Size};

const SUM_SCALE: f32 = CELL_SCALE as f32 / DENSE_SCALE as f32;
/// How far a window reaches from its cell.
const WINDOW_RADIUS: usize = 4;
const UNSEEN: u32 = u32::MAX;

/// A cell that may have a stone in sight, or a link. The others are zero, and get no gradient.
#[derive(Clone, Copy, Default)]
pub(super) struct Cell {
    /// Clipped.
    pub channels: Floats,
    /// The policy's part of the gradient, and after [`Cells::backward`] the gradient before the clip.
    pub at_channels: Floats,
    /// Of its lines, in [`Cells::folded`].
    slots: [u32; 4],
    region: u8,
}

/// A pattern's rows added up, so that each cell needs four rows and not eight.
struct Folded {
    weights: Floats,
    gradient: Floats,
}

pub(super) struct Cells {
    /// The value reads a channel `x` as `x * (linear + (1 - linear) * x)`.
    linear: f32,
    mover: (Rule, Side),
    regions: (Size, [u8; SQUARES]),
    /// By pattern id and slant, the place in `folded`.
    slots: Vec<u32>,
    /// The patterns that the group has had, and their indexes in `slots`.
    folded: Vec<Folded>,
    seen: Vec<usize>,
    /// Only the first `count` are in use.
    cells: Vec<Cell>,
    count: usize,
    /// By square, the place in `cells`.
    places: [u16; SQUARES],
    links: Links,
}

impl Cells {
    pub fn new(activation: Activation) -> Cells {
        Cells {
            linear: f32::from(activation == Activation::Linear),
            mover: (Rule::Freestyle, Side::Black),
            regions: (Size::square(0), [0; SQUARES]),
            slots: vec![UNSEEN; SLANTS << u16::BITS],
            folded: Vec::new(),
            seen: Vec::new(),
            cells: vec![Cell::default(); SQUARES],
            count: 0,
            places: [0; SQUARES],
            links: Links::new(SQUARES),
        }
    }

    pub fn begin(&mut self, rule: Rule, side: Side) {
        self.mover = (rule, side);
        self.seen.drain(..).for_each(|index| self.slots[index] = UNSEEN);
        self.folded.clear();
    }

    /// The regions' sums.
    #[inline(always)]
    pub fn forward(&mut self, simd: impl Simd, weights: &[Floats], board: &Board) -> [Floats; REGIONS] {
        if self.regions.0 != board.size() {
            self.regions = (board.size(), layout::regions(board.size()));
        }
        self.count = 0;
        self.links.find(simd, board);
        let mut squares = in_sight(board);
        self.links.iter().for_each(|(square, _)| squares.insert(square));
        for square in squares.iter() {
            for (pattern, axis) in board.patterns_at(square).iter().zip(Axis::ALL) {
                let index = pattern.id() * SLANTS + layout::slant(axis);
                if self.slots[index] == UNSEEN {
                    self.fold(weights, index);
                }
                self.cells[self.count].slots[axis as usize] = self.slots[index];
            }
            self.places[square.index()] = self.count as u16;
            self.cells[self.count].region = self.regions.1[square.index()];
            self.cells[self.count].channels = Floats::default();
            self.count += 1;
        }
        let rows = &weights[self.link_rows()..];
        for (square, kind) in self.links.iter() {
            self.cells[usize::from(self.places[square.index()])].channels.add(&rows[kind]);
        }
        let (mut sums, linear) = ([Floats::default(); REGIONS], self.linear);
        for cell in &mut self.cells[..self.count] {
            let mut total = cell.channels;
            for slot in cell.slots {
                total.add(&self.folded[slot as usize].weights);
            }
            (cell.channels, cell.at_channels) = (total.clip(1.0), Floats::default());
            sums[usize::from(cell.region)].add(&cell.channels.map(|x| x * (linear + (1.0 - linear) * x)));
        }
        for sum in &mut sums {
            *sum = sum.map(|sum| sum * SUM_SCALE);
        }
        sums
    }

    /// The cell of a candidate move.
    #[inline(always)]
    pub fn at(&mut self, square: Square) -> &mut Cell {
        &mut self.cells[usize::from(self.places[square.index()])]
    }

    #[inline(always)]
    pub fn channels(&self, square: Square) -> &Floats {
        &self.cells[usize::from(self.places[square.index()])].channels
    }

    #[inline(always)]
    pub fn backward(&mut self, at_sums: &[Floats; REGIONS], gradient: &mut [Floats]) {
        let (constant, slope) = (SUM_SCALE * self.linear, SUM_SCALE * 2.0 * (1.0 - self.linear));
        for cell in &mut self.cells[..self.count] {
            let mut at_channels =
                at_sums[usize::from(cell.region)].zip(&cell.channels, |at, x| at * (constant + slope * x));
            at_channels.add(&cell.at_channels);
            cell.at_channels = at_channels.through_clip(&cell.channels, 1.0);
            for slot in cell.slots {
                self.folded[slot as usize].gradient.add(&cell.at_channels);
            }
        }
        let at_rows = &mut gradient[self.link_rows()..];
        for (square, kind) in self.links.iter() {
            at_rows[kind].add(&self.cells[usize::from(self.places[square.index()])].at_channels);
        }
    }

    /// Hands the patterns' gradients on to their rows.
    #[inline(always)]
    pub fn end(&self, gradient: &mut [Floats]) {
        for (&index, folded) in self.seen.iter().zip(&self.folded) {
            let (window, class) = self.rows(index);
            gradient[window].add(&folded.gradient);
            if let Some(class) = class {
                gradient[class].add(&folded.gradient);
            }
        }
    }

    #[inline(always)]
    fn fold(&mut self, weights: &[Floats], index: usize) {
        let (window, class) = self.rows(index);
        let mut total = weights[window];
        if let Some(class) = class {
            total.add(&weights[class]);
        }
        self.slots[index] = self.folded.len() as u32;
        self.folded.push(Folded { weights: total, gradient: Floats::default() });
        self.seen.push(index);
    }

    fn link_rows(&self) -> usize {
        Style::of(self.mover.0, self.mover.1).first_row() + LINK_ROWS
    }

    #[inline(always)]
    fn rows(&self, index: usize) -> (usize, Option<usize>) {
        let (rule, side) = self.mover;
        let view = &Patterns::of(rule).views()[index / SLANTS][side.index()];
        layout::pattern_rows(Style::of(rule, side), view, index % SLANTS)
    }
}

/// The candidate moves, and all empty cells whose row and column are within a window of some stone's.
#[inline(always)]
fn in_sight(board: &Board) -> SquareSet {
    let (size, mut set) = (board.size(), *board.empty());
    let (mut rows, mut columns) = (0u32, 0u32);
    for (y, empty) in set.rows[..size.height.into()].iter().enumerate() {
        let stones = !empty & ((1 << size.width) - 1);
        (rows, columns) = (rows | u32::from(stones != 0) << y, columns | stones);
    }
    for _ in 0..WINDOW_RADIUS {
        (rows, columns) = (rows | rows << 1 | rows >> 1, columns | columns << 1 | columns >> 1);
    }
    for (y, (row, candidates)) in set.rows.iter_mut().zip(board.candidates().rows).enumerate() {
        *row &= candidates | if rows >> y & 1 == 1 { columns } else { 0 };
    }
    set
}
