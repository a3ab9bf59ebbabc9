//! Links: what an empty cell's own lines do not show of the threats beside it.
//!
//! A *source* is an empty cell where a side can make a three or a four. A second stone in line with it
//! may build on both, and gomoku is won by such pairs. A *link* tells the second stone's cell what the
//! two would make, and what else the source does: on its other lines, and for the opponent.

use std::hint::black_box;

use super::fans::{KIND_SHIFT, MOST_ON_A_LINE};
use super::shape::{Class, Force};
use super::square::{Axis, SQUARES, Square};
use super::state::Board;
use crate::platform::simd::Simd;
use crate::rules::Side;

/// What a source's other lines make: nothing, a three, two threes, a four, or more.
const THREATS: usize = 5;
/// What the opponent would make on the source: nothing, a three, or a four.
const CONTESTS: usize = 3;
/// By whether the source is the mover's, its contest, its threat, and the class that the two stones make.
pub(crate) const LINK_KINDS: usize = 2 * CONTESTS * THREATS * Class::COUNT;

/// The links of one position.
pub(crate) struct Links {
    sources: [Square; SQUARES],
    /// Only the first `count` are in use.
    links: Vec<u32>,
    count: usize,
}

impl Links {
    /// Has room for any position on a board of this many cells.
    pub fn new(cells: usize) -> Links {
        let links = vec![0; 2 * cells * Axis::ALL.len() * MOST_ON_A_LINE];
        Links { sources: [Square::default(); SQUARES], links, count: 0 }
    }

    /// Replaces the links by those of `board`.
    #[inline(always)]
    pub fn find(&mut self, simd: impl Simd, board: &Board) {
        let (links, mut count) = (&mut self.links[..], 0);
        for side in Side::BOTH {
            let rows = &board.cells_with(simd, side, Force::THREE).rows[..board.size().height.into()];
            let sources = simd.list(rows, bytemuck::cast_mut(&mut self.sources));
            let (fans, is_movers) = (board.patterns.fans(side), side == board.turn());
            for &source in &self.sources[..sources] {
                let (force, contest) = (board.force(source, side), board.force(source, !side));
                let first = (first_kind(is_movers, contest) as u32) << KIND_SHIFT
                    | (source.index() * (SQUARES + 1)) as u32;
                for (axis, pattern) in board.patterns_at(source).iter().enumerate() {
                    let threat = Force(force.0 - pattern.force(side).0);
                    // The cells of a line already see a source that does nothing else.
                    let is_news = threat.0 | contest.0 != 0;
                    let (fan, used) = fans.get(pattern.oriented_id(), force >= Force::FOUR, is_news);
                    let base = first + KIND_BY_THREAT[usize::from(threat.0)];
                    // Writing the whole fan is faster than a branch for each link.
                    for (link, offset) in links[count..][..MOST_ON_A_LINE].iter_mut().zip(fan[axis]) {
                        *link = base.wrapping_add(offset);
                    }
                    count += used;
                    // The barrier keeps the compiler from vectorising across the axes, with slow shuffles.
                    black_box(());
                }
            }
        }
        self.count = count;
    }

    /// Replaces the links by those of the cells that `first` would make sources, or stronger ones.
    pub fn find_after(&mut self, first: &Links, board: &Board) {
        self.count = 0;
        let mut raised: Vec<(Square, bool, [u8; 4])> = Vec::with_capacity(64);
        for (source, square, kind) in first.edges() {
            let force = match kind % Class::COUNT {
                8 | 9 => Force::THREE,
                10 => Force::FOUR,
                _ => continue,
            };
            let is_movers = kind >= LINK_KINDS / 2;
            let at =
                raised.iter().position(|each| (each.0, each.1) == (square, is_movers)).unwrap_or_else(|| {
                    raised.push((square, is_movers, [0; 4]));
                    raised.len() - 1
                });
            let line = &mut raised[at].2[source.axis_to(square).unwrap_or_default() as usize];
            *line = force.0.max(*line);
        }
        for (source, is_movers, lines) in raised {
            let side = if is_movers { board.turn() } else { !board.turn() };
            let patterns = board.patterns_at(source);
            let rises: [u8; 4] =
                std::array::from_fn(|axis| lines[axis].saturating_sub(patterns[axis].force(side).0));
            let (rise, force) = (rises.iter().sum::<u8>(), board.force(source, side).0);
            let first = (first_kind(is_movers, board.force(source, !side)) as u32) << KIND_SHIFT
                | (source.index() * (SQUARES + 1)) as u32;
            for (axis, pattern) in patterns.iter().enumerate().filter(|&(axis, _)| rise > rises[axis]) {
                let threat = (force - pattern.force(side).0).saturating_add(rise - rises[axis]);
                let (fan, used) =
                    board.patterns.fans(side).get(pattern.oriented_id(), threat >= Force::FOUR.0, true);
                for offset in &fan[axis][..used] {
                    self.links[self.count] =
                        (first + KIND_BY_THREAT[usize::from(threat)]).wrapping_add(*offset);
                    self.count += 1;
                }
            }
        }
    }

    /// Each link's source, its cell, and its kind, which is below [`LINK_KINDS`].
    #[inline(always)]
    pub fn edges(&self) -> impl Iterator<Item = (Square, Square, usize)> {
        let unpack = |&link: &u32| {
            let square = |bits: u32| Square::from_index(bits as usize % SQUARES);
            (square(link >> SQUARES.ilog2()), square(link), (link >> KIND_SHIFT) as usize)
        };
        self.links[..self.count].iter().map(unpack)
    }

    #[inline(always)]
    pub fn iter(&self) -> impl Iterator<Item = (Square, usize)> {
        self.edges().map(|(_, square, kind)| (square, kind))
    }
}

/// The first kind of link from a source on which the opponent has the force `contest`.
#[inline(always)]
fn first_kind(is_movers: bool, contest: Force) -> usize {
    let contest = usize::from(contest >= Force::THREE) + usize::from(contest >= Force::FOUR);
    (usize::from(is_movers) * CONTESTS + contest) * THREATS * Class::COUNT
}

/// What the force of a source's other lines adds to its links.
static KIND_BY_THREAT: [u32; 256] = {
    let least = [Force::THREE, Force::DOUBLE_THREE, Force::FOUR, Force::FOUR_THREE];
    let (mut kinds, mut force, mut threat) = ([0; 256], 0, 0);
    while force < kinds.len() {
        if threat < least.len() && force == least[threat].0 as usize {
            threat += 1;
        }
        kinds[force] = ((threat * Class::COUNT) as u32) << KIND_SHIFT;
        force += 1;
    }
    kinds
};
