//! What the network sees of a position: for each cell and each move, a few rows of weights to add up.
//!
//! A new kind of input is a variant of [`Input`], with an arm in each of its two matches.

use std::collections::BTreeSet;
use std::ops::Range;

use serde::{Deserialize, Serialize};
use strum::{IntoStaticStr, VariantArray};

use crate::gomoku::board::Board;
use crate::gomoku::board::links::{LINK_KINDS, Links};
use crate::gomoku::board::patterns::{Patterns, View, WINDOWS};
use crate::gomoku::board::shape::Class;
use crate::gomoku::board::square::{Axis, SQUARES, STRIDE, Square, SquareSet};
use crate::gomoku::board::threats::Threat;
use crate::platform::simd::{InstructionSet, Simd, with_simd};
use crate::rules::{Rule, Side, Size};

/// Straight lines have rows of their own, and so have diagonals.
pub(crate) const SLANTS: usize = 2;
pub(super) const CLASS_PAIRS: usize = Class::COUNT * Class::COUNT;
pub(super) const REGIONS: usize = 9;
/// The offsets between two moves, up to symmetry: 15 within four steps, and one for all others.
pub(super) const OFFSETS: usize = 16;
const FAR: u8 = OFFSETS as u8 - 1;
/// The threats that the policy tells apart: none, a four-three, and a three or worse.
pub(super) const THREATS: usize = Threat::Three as usize + 1;
/// How far a window reaches from its cell.
const WINDOW_RADIUS: usize = 4;

/// A kind of feature that empty cells have. One that may reach cells with no stone in sight must stand
/// before `Windows`, so that those cells get their lines too.
#[derive(
    Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, IntoStaticStr, VariantArray,
)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub(crate) enum Input {
    Links,
    SecondLinks,
    /// The four cells to either side, on each line. The row of a window with no stones is never positive.
    /// So cells far from the stones count for nothing, and one network serves boards of every size.
    Windows,
    /// The classes that each line with a stone in its window has for the two colours.
    Classes,
    /// The fifth cell to one side, with the four before it and the two beyond the centre.
    Reach,
}

impl Input {
    /// The axes of its tensor that number a feature's row.
    pub(super) fn shape(self) -> Vec<usize> {
        match self {
            Input::Links | Input::SecondLinks => vec![LINK_KINDS],
            Input::Reach => vec![1 << 14],
            Input::Windows => vec![SLANTS, WINDOWS],
            Input::Classes => vec![SLANTS, CLASS_PAIRS],
        }
    }

    fn find(self, board: &Board, cells: &mut Cells, links: &[Links; 2], found: &mut Vec<Feature>) {
        match self {
            Input::Reach => {
                for (place, &square) in cells.squares.iter().enumerate() {
                    for (axis, sign) in Axis::ALL.into_iter().flat_map(|axis| [(axis, 1), (axis, -1)]) {
                        let stretch = board.lines.around(square, axis);
                        if matches!(stretch.cell(5 * sign), 1 | 2) {
                            let row = [-2, -1, 1, 2, 3, 4, 5]
                                .iter()
                                .fold(0, |row, steps| row << 2 | stretch.cell(steps * sign));
                            let swapped = (row & 0x1555) << 1 | row >> 1 & 0x1555;
                            found.push(Feature::new(
                                place,
                                if board.turn() == Side::Black { row } else { swapped } as usize,
                            ));
                        }
                    }
                }
            }
            Input::Links | Input::SecondLinks => {
                found.extend(
                    links[self as usize].iter().map(|(square, kind)| Feature::new(cells.place(square), kind)),
                );
            }
            Input::Windows => of_lines(board, cells, found, |view, slant| Some(window_row(view, slant))),
            Input::Classes => of_lines(board, cells, found, class_row),
        }
    }
}

/// The pairs of cells between which messages pass.
#[derive(
    Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, IntoStaticStr, VariantArray,
)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub(crate) enum Route {
    Links,
    SecondLinks,
    Backlinks,
    SecondBacklinks,
    Neighbours,
    Selves,
}

impl Route {
    pub(super) fn kinds(self) -> usize {
        if self < Route::Neighbours { LINK_KINDS } else { 3 }
    }
}

#[derive(Default)]
pub(crate) struct Edges {
    /// The places of the cells that send.
    pub senders: Vec<usize>,
    /// The sender's place among those, and where its message goes.
    pub list: Vec<(usize, Feature)>,
    by_place: Vec<usize>,
}

impl Edges {
    fn push(&mut self, from: usize, to: usize, kind: usize) {
        if self.by_place[from] == usize::MAX {
            self.by_place[from] = self.senders.len();
            self.senders.push(from);
        }
        self.list.push((self.by_place[from], Feature::new(to, kind)));
    }

    fn find(&mut self, route: Route, cells: &mut Cells, links: &[Links; 2]) {
        self.senders.clear();
        self.list.clear();
        self.by_place.clear();
        self.by_place.resize(700, usize::MAX);
        if route == Route::Neighbours {
            for (place, &square) in cells.squares.iter().enumerate() {
                self.push(place, place, 2);
                for (axis, sign) in Axis::ALL.into_iter().flat_map(|axis| [(axis, 1), (axis, -1)]) {
                    let other = square.along(axis, sign);
                    if cells.set.contains(other) {
                        self.push(place, cells.places[other.index()].into(), slant(axis));
                    }
                }
            }
            return;
        }
        for (source, square, kind) in
            links[usize::from(matches!(route, Route::SecondLinks | Route::SecondBacklinks))].edges()
        {
            let (source, square) = (cells.place(source), cells.place(square));
            match route {
                Route::Links | Route::SecondLinks => self.push(source, square, kind),
                Route::Selves => {
                    for place in [source, square] {
                        if self.by_place[place] == usize::MAX {
                            self.push(place, place, 0);
                        }
                    }
                }
                _ => self.push(square, source, kind),
            }
        }
    }
}

/// Where a list of features comes from.
#[derive(Clone, Copy)]
pub(crate) enum Source {
    Cells(Input),
    /// Two for each move: by the threat that it faces, one of the last two moves, and its offset from that.
    Moves,
}

impl Source {
    pub const MOVES_SHAPE: [usize; 3] = [THREATS, 2, OFFSETS];
}

#[derive(Clone, Copy)]
pub(crate) struct Feature {
    /// Of its cell or its move.
    pub place: u32,
    pub row: u32,
}

impl Feature {
    fn new(place: usize, row: usize) -> Feature {
        Feature { place: place as u32, row: row as u32 }
    }
}

/// The cells that may count. All others are zero.
struct Cells {
    set: SquareSet,
    squares: Vec<Square>,
    /// By square, for those in `set`.
    places: [u16; SQUARES],
}

impl Cells {
    /// Adds the cell if it is new.
    #[inline(always)]
    fn place(&mut self, square: Square) -> usize {
        if !self.set.contains(square) {
            self.set.insert(square);
            self.places[square.index()] = self.squares.len() as u16;
            self.squares.push(square);
        }
        self.places[square.index()].into()
    }
}

/// One position, as the float model reads it.
pub(crate) struct Features {
    pub style: Style,
    /// For each cell.
    pub regions: Vec<u8>,
    /// For each move, the place of its cell.
    pub moves: Vec<usize>,
    by_input: [Vec<Feature>; Input::VARIANTS.len()],
    of_moves: Vec<Feature>,
    cells: Cells,
    links: [Links; 2],
    pub edges: [Edges; Route::VARIANTS.len()],
    /// For the last size of board.
    regions_by_square: (Size, [u8; SQUARES]),
}

impl Default for Features {
    fn default() -> Features {
        Features {
            style: Style::Freestyle,
            regions: Vec::new(),
            moves: Vec::new(),
            by_input: Default::default(),
            of_moves: Vec::new(),
            cells: Cells { set: SquareSet::default(), squares: Vec::new(), places: [0; SQUARES] },
            links: [Links::new(SQUARES), Links::new(SQUARES)],
            edges: Default::default(),
            regions_by_square: (Size::square(0), [0; SQUARES]),
        }
    }
}

impl Features {
    pub(super) fn find(
        &mut self,
        inputs: &BTreeSet<Input>,
        routes: &BTreeSet<Route>,
        board: &Board,
        threat: Threat,
        moves: &[Square],
    ) {
        let Features { cells, regions_by_square, .. } = self;
        self.style = Style::of(board.rule(), board.turn());
        cells.set = in_sight(board);
        cells.squares.clear();
        cells.squares.extend(cells.set.iter());
        (0..).zip(&cells.squares).for_each(|(place, square)| cells.places[square.index()] = place);

        self.moves.clear();
        self.of_moves.clear();
        let (first, [theirs, ours]) = (first_offset_row(threat), board.last_moves());
        for (place, &square) in moves.iter().enumerate() {
            self.moves.push(cells.place(square));
            let rows = [first + offset(square, theirs), first + OFFSETS + offset(square, ours)];
            self.of_moves.extend(rows.map(|row| Feature::new(place, row)));
        }
        let [first, second] = &mut self.links;
        with_simd!(InstructionSet::default(), |simd| simd.enter(
            #[inline(always)]
            || first.find(simd, board)
        ));
        if inputs.contains(&Input::SecondLinks) {
            second.find_after(first, board);
        }
        for &input in inputs {
            self.by_input[input as usize].clear();
            input.find(board, cells, &self.links, &mut self.by_input[input as usize]);
        }
        for &route in routes {
            self.edges[route as usize].find(route, cells, &self.links);
        }

        if regions_by_square.0 != board.size() {
            *regions_by_square = (board.size(), regions(board.size()));
        }
        self.regions.clear();
        self.regions.extend(cells.squares.iter().map(|square| regions_by_square.1[square.index()]));
    }

    #[inline(always)]
    pub fn of(&self, source: Source) -> &[Feature] {
        match source {
            Source::Cells(input) => &self.by_input[input as usize],
            Source::Moves => &self.of_moves,
        }
    }
}

/// A way of playing that has weights of its own, besides the window rows that all share.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Style {
    Freestyle,
    Standard,
    RenjuBlack,
    RenjuWhite,
    Caro,
}

impl Style {
    pub const COUNT: usize = Style::Caro as usize + 1;

    pub fn of(rule: Rule, mover: Side) -> Style {
        match (rule, mover) {
            (Rule::Freestyle, _) => Style::Freestyle,
            (Rule::Standard, _) => Style::Standard,
            (Rule::Renju, Side::Black) => Style::RenjuBlack,
            (Rule::Renju, Side::White) => Style::RenjuWhite,
            (Rule::Caro | Rule::CaroExact, _) => Style::Caro,
        }
    }

    /// This style's share of a tensor with `length` values.
    pub fn part(self, length: usize) -> Range<usize> {
        let each = length / Style::COUNT;
        self as usize * each..(self as usize + 1) * each
    }
}

/// Adds a feature for each line of each cell, where `row` gives one for the line's view and slant.
fn of_lines(
    board: &Board,
    cells: &Cells,
    found: &mut Vec<Feature>,
    row: impl Fn(&View, usize) -> Option<usize>,
) {
    let (views, side) = (Patterns::of(board.rule()).views(), board.turn().index());
    // Every line is written and only some are counted, which spares a branch that is hard to predict.
    let mut count = 0;
    found.resize(Axis::ALL.len() * cells.squares.len(), Feature::new(0, 0));
    let lines = &mut found[..];
    for (place, &square) in cells.squares.iter().enumerate() {
        for (pattern, axis) in board.patterns_at(square).iter().zip(Axis::ALL) {
            let row = row(&views[pattern.id()][side], slant(axis));
            lines[count] = Feature::new(place, row.unwrap_or(0));
            count += usize::from(row.is_some());
        }
    }
    found.truncate(count);
}

/// The empty cells whose row and column are each within a window of some stone's.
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
    for (y, row) in set.rows.iter_mut().enumerate() {
        *row &= if rows >> y & 1 == 1 { columns } else { 0 };
    }
    set
}

#[inline(always)]
pub(super) const fn slant(axis: Axis) -> usize {
    axis as usize / 2
}

pub(crate) fn window_row(view: &View, slant: usize) -> usize {
    slant * WINDOWS + usize::from(view.window)
}

pub(super) fn class_row(view: &View, slant: usize) -> Option<usize> {
    let classes = view.classes[0] as usize * Class::COUNT + view.classes[1] as usize;
    view.has_stones.then_some(slant * CLASS_PAIRS + classes)
}

/// The first of the `2 * OFFSETS` rows for moves made against `threat`.
pub(super) fn first_offset_row(threat: Threat) -> usize {
    (threat as usize).min(THREATS - 1) * 2 * OFFSETS
}

/// The offset class of `square` from an earlier move.
#[inline(always)]
pub(super) fn offset(square: Square, from: Option<Square>) -> usize {
    // Indexed by the difference of two squares. Boards are narrow enough that rows do not mix.
    static CLASSES: [u8; 2 * SQUARES] = {
        let mut classes = [FAR; 2 * SQUARES];
        let mut cell = 0;
        while cell < 81 {
            let (dx, dy): (isize, isize) = (cell % 9 - 4, cell / 9 - 4);
            let (long, short) = if dx.abs() > dy.abs() { (dx.abs(), dy.abs()) } else { (dy.abs(), dx.abs()) };
            classes[(SQUARES as isize + dy * STRIDE as isize + dx) as usize] =
                (long * (long + 1) / 2 + short) as u8;
            cell += 1;
        }
        classes
    };
    let from = from.map_or(SQUARES - 1, Square::index);
    usize::from(CLASSES[SQUARES + square.index() - from]) % OFFSETS
}

/// The region of each square: the board cut in three each way, symmetrically.
pub(super) fn regions(size: Size) -> [u8; SQUARES] {
    let third = |at: u8, length: u8| {
        let outer = (length + 1) / 3;
        u8::from(at >= outer) + u8::from(at >= length - outer)
    };
    let mut regions = [0; SQUARES];
    for point in size.points() {
        regions[Square::from(point).index()] = 3 * third(point.y, size.height) + third(point.x, size.width);
    }
    regions
}
