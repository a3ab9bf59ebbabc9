//! What the network sees of a position: for each cell and each move, a few rows of weights to add up.
//!
//! A new kind of input is a variant of [`Input`], with an arm in each of its two matches and in `fast::plays`.

use std::collections::BTreeSet;
use std::ops::Range;

use serde::{Deserialize, Serialize};
use strum::{IntoStaticStr, VariantArray};

use super::tactical::{BUCKETS, MOVE_KINDS, PAIRS, SOURCE_KINDS, bucket, last_moves, pair, source_kind};
use crate::gomoku::board::Board;
use crate::gomoku::board::knights::{TALLIES, seen_by};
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

/// A kind of feature that empty cells have. Only the [tactical](super::tactical) ones have those before `Windows`.
#[derive(
    Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, IntoStaticStr, VariantArray,
)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub(crate) enum Input {
    Links,
    /// Each link again, by the position's bucket.
    BucketedLinks,
    /// What each side would make on a source, by the position's bucket.
    Sources,
    /// Each side's stones that are a knight's move away.
    Knights,
    /// The cell's offset from each of the last two moves, by what that move made and what it blocked. So the network
    /// can tell a fresh threat from one that has been left unplayed for a reason.
    LastMoves,
    /// The four cells to either side, on each line. The row of a window with no stones is never positive.
    /// So cells far from the stones count for nothing, and one network serves boards of every size.
    Windows,
    /// The classes that each line with a stone in its window has for the two colours.
    Classes,
}

impl Input {
    /// The axes of its tensor that number a feature's row.
    pub(super) fn shape(self) -> Vec<usize> {
        match self {
            Input::Links => vec![LINK_KINDS],
            Input::BucketedLinks => vec![BUCKETS, PAIRS],
            Input::Sources => vec![BUCKETS, SOURCE_KINDS],
            Input::Knights => vec![TALLIES],
            Input::LastMoves => vec![2, MOVE_KINDS, OFFSETS],
            Input::Windows => vec![SLANTS, WINDOWS],
            Input::Classes => vec![SLANTS, CLASS_PAIRS],
        }
    }

    fn find(self, board: &Board, tactics: &Tactics, cells: &Cells, found: &mut Vec<Feature>) {
        let feature = |square: Square, row| Feature::new(cells.places[square.index()].into(), row);
        let Tactics { links, bucket, cells: tactical } = tactics;
        match self {
            Input::Links => found.extend(links.iter().map(|(square, kind)| feature(square, kind))),
            Input::BucketedLinks => {
                found.extend(links.iter().map(|(square, kind)| feature(square, bucket * PAIRS + pair(kind))));
            }
            Input::Sources => {
                let row = |square| bucket * SOURCE_KINDS + source_kind(board, square);
                found.extend(links.sources().iter().map(|&square| feature(square, row(square))));
            }
            Input::Knights => {
                let row = |square| seen_by(board.turn(), board.knight_tally(square));
                found.extend(tactical.iter().map(|square| feature(square, row(square))));
            }
            Input::LastMoves => {
                for (age, (stone, kind)) in last_moves(board).into_iter().enumerate() {
                    let first = (age * MOVE_KINDS + kind) * OFFSETS;
                    found
                        .extend(tactical.iter().map(|square| feature(square, first + offset(square, stone))));
                }
            }
            Input::Windows => of_lines(board, cells, found, |view, slant| Some(window_row(view, slant))),
            Input::Classes => of_lines(board, cells, found, class_row),
        }
    }
}

/// What the inputs of the tactical cells have in common.
struct Tactics {
    links: Links,
    bucket: usize,
    cells: SquareSet,
}

impl Tactics {
    fn find(&mut self, board: &Board) {
        with_simd!(InstructionSet::default(), |simd| simd.enter(
            #[inline(always)]
            || {
                self.links.find(simd, board);
                self.bucket = bucket(simd, board);
            }
        ));
        let linked = self.links.iter().map(|(square, _)| square);
        self.cells = linked.chain(self.links.sources().iter().copied()).collect();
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
    squares: Vec<Square>,
    /// By square, for those in `squares`.
    places: [u16; SQUARES],
}

impl Cells {
    fn list(&mut self, set: &SquareSet) {
        self.squares.clear();
        self.squares.extend(set.iter());
        (0..).zip(&self.squares).for_each(|(place, square)| self.places[square.index()] = place);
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
    tactics: Tactics,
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
            cells: Cells { squares: Vec::new(), places: [0; SQUARES] },
            tactics: Tactics { links: Links::new(SQUARES), bucket: 0, cells: SquareSet::default() },
            regions_by_square: (Size::square(0), [0; SQUARES]),
        }
    }
}

impl Features {
    pub(super) fn find(&mut self, inputs: &BTreeSet<Input>, board: &Board, threat: Threat, moves: &[Square]) {
        let Features { cells, tactics, regions_by_square, .. } = self;
        self.style = Style::of(board.rule(), board.turn());
        tactics.find(board);
        let mut counted = board.in_sight();
        counted |= &tactics.cells;
        moves.iter().for_each(|&square| counted.insert(square));
        cells.list(&counted);

        self.moves.clear();
        self.of_moves.clear();
        let (first, [theirs, ours]) = (first_offset_row(threat), board.last_moves());
        for (place, &square) in moves.iter().enumerate() {
            self.moves.push(cells.places[square.index()].into());
            let rows = [first + offset(square, theirs), first + OFFSETS + offset(square, ours)];
            self.of_moves.extend(rows.map(|row| Feature::new(place, row)));
        }
        for &input in inputs {
            self.by_input[input as usize].clear();
            input.find(board, tactics, cells, &mut self.by_input[input as usize]);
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
