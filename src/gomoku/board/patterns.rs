//! The table from a cell's surroundings on one line to all that the search wants to know of them.

use std::array::from_fn;
use std::sync::OnceLock;

use super::fans::Fans;
use super::lines::{Lines, REACH, Stretch, WALL, stone_bits};
use super::shape::{Arm, Class, Force, Shape, ShapeFacts, Shapes};
use super::square::{Axis, Square};
use crate::rules::{Rule, Side};

/// The two-colour arms of up to four cells: 1 + 3 + 9 + 27 + 81.
const SHORT_HALVES: usize = 121;
/// The two-colour windows of radius four, a window and its mirror image being one.
pub(crate) const WINDOWS: usize = SHORT_HALVES * (SHORT_HALVES + 1) / 2;
/// Room for two of the 364 halves of up to five cells.
const LOOKUP_LENGTH: usize = (364usize * 364).next_power_of_two();
/// Above every [`Pattern::id`] of every rule. A power of two spares a bounds check.
pub(crate) const PATTERN_IDS: usize = 1 << 14;
/// Likewise above every [`Pattern::oriented_id`].
const ORIENTED_IDS: usize = 2 * PATTERN_IDS;
/// The one-colour windows of radius four, counted likewise.
pub(crate) const OUTLINES: usize = Arm::SHORT * (Arm::SHORT + 1) / 2;

/// An empty cell's surroundings on one line.
///
/// From bit 0: a byte for each side, an id 14, and whether they are mirrored 1. A side's byte is its force 6,
/// and whether its [fan](super::fans) has links 2: from a source of threes, and from one of a four.
///
/// Surroundings share an id if they have the same classes and look the same within four cells, or mirror each other.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, bytemuck::Zeroable)]
pub(crate) struct Pattern(u32);

impl Pattern {
    const FORCES: u32 = 0x3f3f;
    /// In a side's byte, by whether the source makes a four.
    pub(super) const HAS_LINKS: [u8; 2] = [0x40, 0x80];

    /// The two sides' bytes.
    #[inline(always)]
    pub(super) fn sides(self) -> u16 {
        self.0 as u16
    }

    #[inline(always)]
    pub(super) fn forces(self) -> Forces {
        Forces((self.0 & Pattern::FORCES) as u16)
    }

    #[inline(always)]
    pub fn id(self) -> usize {
        (self.0 >> 16) as usize % PATTERN_IDS
    }

    /// An id that tells a window from its mirror image.
    #[inline(always)]
    pub(super) fn oriented_id(self) -> usize {
        (self.0 >> 16) as usize % ORIENTED_IDS
    }

    #[inline(always)]
    pub fn force(self, side: Side) -> Force {
        self.forces().of(side)
    }

    /// A cell's four patterns in one word, in which each of their ids has sixteen bits of its own.
    #[inline(always)]
    pub fn key(&[a, b, c, d]: &[Pattern; 4]) -> u64 {
        let join = |low: Pattern, high: Pattern| u64::from(low.0) | u64::from(high.0) << u32::BITS;
        join(a, b) ^ join(c, d) >> u16::BITS
    }
}

/// Both sides' [`Force`] on a cell, black's in the low byte. Four lines' worth fit a byte, so
/// patterns can be added and subtracted whole.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(transparent)]
pub(super) struct Forces(pub u16);

impl Forces {
    #[inline(always)]
    pub fn total([a, b, c, d]: &[Pattern; 4]) -> Forces {
        Forces(a.forces().0 + b.forces().0 + c.forces().0 + d.forces().0)
    }

    #[inline(always)]
    pub fn replace_line(&mut self, removed: Pattern, added: Pattern) {
        self.0 = self.0.wrapping_add(added.forces().0.wrapping_sub(removed.forces().0));
    }

    #[inline(always)]
    pub fn of(self, side: Side) -> Force {
        Force((self.0 >> (8 * side.index())) as u8)
    }
}

/// What a pattern id means to one side. The network's inputs are made of this.
#[derive(Clone, Copy, Debug)]
pub(crate) struct View {
    /// Below [`WINDOWS`].
    pub window: u16,
    /// The window as this side alone sees it, and as the other does; below [`OUTLINES`].
    pub outlines: [u16; 2],
    /// This side's class, and the other's.
    pub classes: [Class; 2],
    /// Whether any stone is in the window.
    pub has_stones: bool,
}

/// The cells on one side of a centre, nearest first, as far as the first wall.
#[derive(Clone, Copy)]
struct Half {
    cells: [u64; REACH as usize],
    length: usize,
}

impl Half {
    /// `bits` has the nearest cell lowest.
    fn read(bits: usize, radius: usize) -> Half {
        let cells: [u64; REACH as usize] = from_fn(|cell| (bits >> (2 * cell)) as u64 & WALL);
        Half { cells, length: cells.iter().take(radius).take_while(|&&cell| cell != WALL).count() }
    }

    /// Numbers the halves of at most `radius` cells from 0, with `side`'s stones as the digit 1.
    fn index(self, radius: usize, side: Side) -> usize {
        let digit = |&cell: &u64| if cell == 0 { 1 } else { 2 + usize::from(cell != stone_bits(side)) };
        self.cells[..self.length.min(radius)].iter().fold(0, |index, cell| 3 * index + digit(cell))
    }

    /// Stones make a half rare, and so does a wall.
    fn rarity(self, radius: usize) -> usize {
        self.cells[..self.length].iter().filter(|&&cell| cell != 0).count()
            + usize::from(self.length < radius)
    }

    fn arm(self, side: Side, caro: bool) -> Arm {
        let cells = &self.cells[..self.length];
        let open = cells.iter().take_while(|&&cell| cell != stone_bits(!side)).count();
        let stones =
            cells.iter().rev().fold(0, |stones, &cell| stones << 1 | u8::from(cell == stone_bits(side)));
        Arm::new(stones, open as u32, caro && open < self.length)
    }
}

/// All that the table's making needs of one [`Half`], by side.
#[derive(Clone, Copy)]
struct HalfFacts {
    arms: [Arm; 2],
    short_index: [usize; 2],
    has_stones: bool,
}

/// From the bits round a cell to its pattern.
pub(super) struct Lookup {
    /// From the ten bits before a cell to the start of a row of `patterns`.
    before: [u32; 1024],
    /// From the ten bits after it to the half's index, which is its place in that row.
    after: [u16; 1024],
    /// A power of two spares a bounds check.
    patterns: Box<[Pattern; LOOKUP_LENGTH]>,
}

impl Lookup {
    /// The pattern of the cell `steps` from the stretch's centre.
    #[inline(always)]
    pub fn at(&self, stretch: Stretch, steps: i32) -> Pattern {
        self.by_halves()(stretch.halves(steps))
    }

    /// As a closure, it keeps its tables in registers.
    #[inline(always)]
    pub fn by_halves(&self) -> impl Fn((usize, usize)) -> Pattern {
        let (rows, places, patterns) = (&self.before, &self.after, &*self.patterns);
        move |(before, after)| patterns[(rows[before] + u32::from(places[after])) as usize % LOOKUP_LENGTH]
    }
}

pub(crate) struct Patterns {
    /// How far a stone changes patterns: freestyle need not see overlines or closed ends.
    pub(super) radius: i32,
    pub(super) table: Lookup,
    halves: Vec<HalfFacts>,
    /// From the ten bits before a cell, and the ten after, to each side's arm.
    arms: [[[Arm; 2]; 1024]; 2],
    /// By id, then side.
    views: Vec<[View; 2]>,
    shapes: [Shapes; 2],
    pub(super) fans: Fans<ORIENTED_IDS>,
}

impl Patterns {
    /// The rule's table, made on first use in a few milliseconds.
    pub fn of(rule: Rule) -> &'static Patterns {
        static TABLES: [OnceLock<Patterns>; Rule::ALL.len()] = [const { OnceLock::new() }; Rule::ALL.len()];
        TABLES[rule as usize].get_or_init(|| Patterns::generate(rule))
    }

    fn generate(rule: Rule) -> Patterns {
        let radius = if rule == Rule::Freestyle { 4 } else { REACH as usize };
        let mirror =
            |bits: usize| (0..REACH).fold(0, |mirrored, cell| mirrored << 2 | bits >> (2 * cell) & 3);
        // The commonest halves come first, so that their patterns, and all that goes by id, share cache lines.
        let order = |half: &Half| (half.rarity(radius), half.index(radius, Side::Black));
        let mut halves: Vec<Half> = (0..1024).map(|bits| Half::read(bits, radius)).collect();
        halves.sort_by_cached_key(order);
        halves.dedup_by_key(|half| order(half));
        let orders = Vec::from_iter(halves.iter().map(order));
        let places: [usize; 1024] = from_fn(|bits| {
            let wanted = order(&Half::read(bits, radius));
            orders.partition_point(|&order| order < wanted)
        });
        let index = |bits: usize| places[bits];
        let facts = |half: Half| HalfFacts {
            arms: Side::BOTH.map(|side| half.arm(side, rule.is_caro())),
            short_index: Side::BOTH.map(|side| half.index(4, side)),
            has_stones: half.cells[..half.length.min(4)].iter().any(|&cell| cell != 0),
        };
        let halves: Vec<HalfFacts> = halves.into_iter().map(facts).collect();
        let mut patterns = Patterns {
            radius: radius as i32,
            table: Lookup {
                before: from_fn(|bits| (index(mirror(bits)) * halves.len()) as u32),
                after: from_fn(|bits| index(bits) as u16),
                patterns: bytemuck::zeroed_box(),
            },
            arms: [
                from_fn(|bits| halves[index(mirror(bits))].arms),
                from_fn(|bits| halves[index(bits)].arms),
            ],
            halves,
            views: Vec::new(),
            shapes: Side::BOTH.map(|side| Shapes::new(rule, side)),
            fans: Fans::new(),
        };
        patterns.fill_table();
        patterns
    }

    fn fill_table(&mut self) {
        let count = self.halves.len();
        let mut ids_by_window: Vec<Vec<u16>> = vec![Vec::new(); WINDOWS];
        for (first, second) in (0..count).flat_map(|first| (0..=first).map(move |second| (first, second))) {
            let halves = [self.halves[first], self.halves[second]];
            let classes =
                [0, 1].map(|side| self.shapes[side].learn(Shape(halves.map(|half| half.arms[side]))));
            let window = |side: usize| unordered_pair(halves.map(|half| half.short_index[side]));
            let ids = &mut ids_by_window[usize::from(window(0))];
            let known = ids.iter().copied().find(|&id| self.views[usize::from(id)][0].classes == classes);
            let id = known.unwrap_or_else(|| {
                let outline = |side: usize| unordered_pair(halves.map(|half| half.arms[side].short_index()));
                self.views.push([0, 1].map(|side| View {
                    window: window(side),
                    outlines: [outline(side), outline(1 - side)],
                    classes: [classes[side], classes[1 - side]],
                    has_stones: halves.iter().any(|half| half.has_stones),
                }));
                assert!(self.views.len() <= PATTERN_IDS);
                let id = self.views.len() as u16 - 1;
                ids.push(id);
                id
            });

            for [before, after] in [[first, second], [second, first]] {
                let halves = [self.halves[before], self.halves[after]];
                let is_mirrored = halves[0].short_index[0] < halves[1].short_index[0];
                let oriented_id = usize::from(id) + usize::from(is_mirrored) * PATTERN_IDS;
                let [black, white] = [0, 1].map(|side| {
                    let shape = Shape(halves.map(|half| half.arms[side]));
                    let has_links = self.fans.learn(oriented_id, side, shape, &mut self.shapes[side]);
                    let flags = [0, 1].map(|at| u8::from(has_links[at]) * Pattern::HAS_LINKS[at]);
                    u32::from(classes[side].force().0 | flags[0] | flags[1])
                });
                self.table.patterns[before * count + after] =
                    Pattern(black | white << 8 | (oriented_id as u32) << 16);
            }
        }
        // Empty shapes lead to all others, so this adds the mirror images that the loop left out.
        for shapes in &mut self.shapes {
            let lengths = || (0..=self.radius as u32).map(|length| Arm::new(0, length, false));
            for (first, second) in lengths().flat_map(|first| lengths().map(move |second| (first, second))) {
                shapes.learn(Shape([first, second]));
            }
        }
    }

    /// The four patterns of the empty `square`.
    #[inline(always)]
    pub(super) fn of_cell(&self, lines: &Lines, square: Square) -> [Pattern; 4] {
        let [a, b, c, d] = Axis::ALL;
        let [a, b, c, d] = [
            lines.around(square, a),
            lines.around(square, b),
            lines.around(square, c),
            lines.around(square, d),
        ];
        [self.table.at(a, 0), self.table.at(b, 0), self.table.at(c, 0), self.table.at(d, 0)]
    }

    /// The facts of `side`'s shape at the stretch's centre.
    #[inline(always)]
    pub(super) fn facts(&self, stretch: Stretch, side: Side) -> ShapeFacts {
        let (before, after) = stretch.halves(0);
        let arms = [self.arms[0][before][side.index()], self.arms[1][after][side.index()]];
        self.shapes[side.index()].known(Shape(arms))
    }

    #[inline(always)]
    pub fn class(&self, pattern: Pattern, side: Side) -> Class {
        self.views[pattern.id()][0].classes[side.index()]
    }

    /// What each id means to each side.
    pub fn views(&self) -> &[[View; 2]] {
        &self.views
    }
}

fn unordered_pair([a, b]: [usize; 2]) -> u16 {
    (a.max(b) * (a.max(b) + 1) / 2 + a.min(b)) as u16
}
