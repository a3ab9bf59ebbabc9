//! Links: what an empty cell's own lines do not show of the threats beside it.
//!
//! A *source* is an empty cell where a side can make a three or a four. A second stone in line with it
//! may build on both, and gomoku is won by such pairs. A *link* tells the second stone's cell what the
//! two would make, and what else the source does: on its other lines, and for the opponent.

use super::fans::{Fan, MOST_ON_A_LINE};
use super::patterns::{Forces, Pattern};
use super::shape::{Class, Force};
use super::square::{Axis, SQUARES, Square};
use super::state::Board;
use crate::platform::simd::portable::from_fn;
use crate::platform::simd::{Simd, list_byte};

/// What a source's other lines make: nothing, a three, two threes, a four, or more.
pub(crate) const THREATS: usize = 5;
/// What the opponent would make on the source: nothing, a three, or a four.
const CONTESTS: usize = 3;
/// By whether the source is the mover's, its contest, its threat, and the class that the two stones make.
pub(crate) const LINK_KINDS: usize = 2 * CONTESTS * THREATS * Class::COUNT;

/// The lines of a cell, once for each side. Line `2 * axis + side` is that byte of a word.
const LINES: usize = 8;
const EACH_LINE: u64 = 0x0101_0101_0101_0101;
const EACH_AXIS: u64 = 0x0001_0001_0001_0001;

/// The links of one position.
pub(crate) struct Links {
    /// Only the first `source_count` are in use.
    sources: [Square; SQUARES],
    source_count: usize,
    /// Those that send links, each as `LINES * source + line`.
    lines: Vec<u16>,
    /// For each link. Only the first `count` are in use.
    cells: Vec<Square>,
    kinds: Vec<u16>,
    count: usize,
}

impl Links {
    /// Has room for any position on a board of this many cells.
    pub fn new(cells: usize) -> Links {
        let (lines, most) = (vec![0; cells * LINES], cells * LINES * MOST_ON_A_LINE);
        let (cells, kinds) = (bytemuck::zeroed_vec(most), vec![0; most]);
        Links { sources: [Square::default(); SQUARES], source_count: 0, lines, cells, kinds, count: 0 }
    }

    /// Replaces the links by those of `board`. Three lines in four send none, so it first lists the others.
    #[inline(always)]
    pub fn find(&mut self, simd: impl Simd, board: &Board) {
        let rows = &board.forcing_cells(simd).rows[..board.size().height.into()];
        self.source_count = simd.list(rows, bytemuck::cast_mut(&mut self.sources));
        let (lines, mut count) = (&mut self.lines[..], 0);
        for &source in &self.sources[..self.source_count] {
            let sending = sending_lines(board.patterns_at(source), board.forces(source));
            count = list_byte(sending, (LINES * source.index()) as u16, lines, count);
        }
        let (lines, fans, mut count) = (&lines[..count], board.patterns.fans.table(), 0);
        let (kinds, cells) = (&mut self.kinds[..], bytemuck::cast_slice_mut::<_, i16>(&mut self.cells));
        let mover = board.turn().index();
        for line in lines.iter().map(|&line| usize::from(line)) {
            let (source, axis, side) = (Square::from_index(line / LINES), line % LINES / 2, line % 2);
            let (pattern, shift) = (board.patterns_at(source)[axis], 8 * side as u32);
            let [force, contest] = board.forces(source).0.rotate_right(shift).to_le_bytes();
            let threat = force - (pattern.forces().0 >> shift) as u8;
            let (fan, used) = fans(pattern.oriented_id(), side, Force(force) >= Force::FOUR);
            let kind = usize::from(side == mover) * LINK_KINDS / 2
                + usize::from(KIND_BY_CONTEST[usize::from(contest)] + KIND_BY_THREAT[usize::from(threat)]);
            let (first, step) = (source.index() as i16, Axis::ALL.map(|axis| axis.step() as i16)[axis]);
            // Writing the whole fan is faster than a branch for each link.
            let (slots, Fan { steps, classes }) = (count..count + MOST_ON_A_LINE, *fan);
            cells[slots.clone()]
                .copy_from_slice(&from_fn::<_, MOST_ON_A_LINE>(|at| first + step * steps[at]));
            kinds[slots].copy_from_slice(&from_fn::<_, MOST_ON_A_LINE>(|at| kind as u16 + classes[at]));
            count += used;
        }
        self.count = count;
    }

    #[inline(always)]
    pub fn sources(&self) -> &[Square] {
        &self.sources[..self.source_count]
    }

    /// Each link's cell, and its kind, which is below [`LINK_KINDS`].
    #[inline(always)]
    pub fn iter(&self) -> impl Iterator<Item = (Square, usize)> {
        let kinds = self.kinds[..self.count].iter().map(|&kind| usize::from(kind));
        self.cells[..self.count].iter().copied().zip(kinds)
    }
}

/// A bit for each of the [`LINES`] of a cell that sends links. It works on all of them at once, a byte each.
#[inline(always)]
fn sending_lines(patterns: &[Pattern; 4], forces: Forces) -> u8 {
    const HIGH: u64 = 0x80 * EACH_LINE;
    let lines = patterns.iter().rev().fold(0, |lines, pattern| lines << 16 | u64::from(pattern.sides()));
    let flags = forces.0.to_le_bytes().map(|force| FLAG_BY_FORCE[usize::from(force)]);
    let has_links = lines & (u64::from(u16::from_le_bytes(flags)) * EACH_AXIS);
    // The cells of a line already see a source that does nothing else.
    let threats = u64::from(forces.0) * EACH_AXIS - (lines & (0x3f * EACH_LINE));
    let news = threats | (u64::from(forces.0.swap_bytes()) * EACH_AXIS);
    let is_news = ((news & !HIGH) + !HIGH) | news;
    // The multiplication gathers the high bits of eight bytes into the top byte.
    (((has_links | has_links << 1) & is_news & HIGH).wrapping_mul(0x0002_0408_1020_4081) >> 56) as u8
}

/// The flag of a pattern that says whether a source of this force sends links along it.
static FLAG_BY_FORCE: [u8; 256] = {
    let [threes, four] = Pattern::HAS_LINKS;
    by_force(&[Force::THREE, Force::FOUR], four - threes)
};
/// What the opponent's force on a source adds to the kind of its links, and what its other lines' force does.
static KIND_BY_CONTEST: [u8; 256] = by_force(&[Force::THREE, Force::FOUR], (THREATS * Class::COUNT) as u8);
static KIND_BY_THREAT: [u8; 256] =
    by_force(&[Force::THREE, Force::DOUBLE_THREE, Force::FOUR, Force::FOUR_THREE], Class::COUNT as u8);

/// For each force, `step` times the number of `levels` that it reaches.
pub(crate) const fn by_force(levels: &[Force], step: u8) -> [u8; 256] {
    let (mut table, mut force, mut reached) = ([0; 256], 0, 0);
    while force < table.len() {
        if reached < levels.len() && force == levels[reached].0 as usize {
            reached += 1;
        }
        table[force] = reached as u8 * step;
        force += 1;
    }
    table
}
