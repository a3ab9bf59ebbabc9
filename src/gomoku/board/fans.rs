//! The table from a line to its *fan*: the cells where a second stone would build on one at the centre,
//! and the class that the two would make. `links.rs` sends a link to each.

use std::hint::select_unpredictable;

use super::shape::{Arm, Class, Shape, Shapes};
use super::square::Axis;

/// The least class that the two stones must make, if the source makes only threes, and if it makes a four.
/// Weaker pairs are many, and cost more time than they are worth.
const LEAST_CLASS: [Class; 2] = [Class::OpenThree, Class::WideTwo];

/// A link reaches four steps either way.
pub(super) const MOST_ON_A_LINE: usize = 8;
/// A link is its kind, shifted by this, plus its cell's index. So links can be built by addition.
pub(super) const KIND_SHIFT: u32 = 20;
/// A fan's entry is its count of links, shifted by this, plus its number.
const COUNT_SHIFT: u32 = 12;
/// Above the count of different fans. A power of two spares a bounds check.
const FANS: usize = 512;

/// The links along one line of a source, by axis, with each cell counted from the source.
pub(super) type Fan = [[u32; MOST_ON_A_LINE]; 4];

/// One side's fan for every line. It goes by the four cells to either side of the source.
/// `IDS` is above every oriented pattern id.
pub(super) struct Fans<const IDS: usize> {
    /// By oriented pattern id, and by whether the source makes a four.
    entries: Box<[[u16; 2]; IDS]>,
    /// The first has no links.
    fans: Box<[Fan; FANS]>,
    count: usize,
    /// The entries by the two short arms, once they are known.
    known: Vec<Option<[u16; 2]>>,
}

impl<const IDS: usize> Fans<IDS> {
    pub fn new() -> Fans<IDS> {
        let known = vec![None; Arm::SHORT * Arm::SHORT];
        Fans { entries: bytemuck::zeroed_box(), fans: bytemuck::zeroed_box(), count: 1, known }
    }

    /// Notes that the side has `shape` where a line has the oriented pattern `id`.
    pub fn learn(&mut self, id: usize, Shape(arms): Shape, shapes: &mut Shapes) {
        let at = arms[0].short_index() * Arm::SHORT + arms[1].short_index();
        let entries = (self.known[at]).unwrap_or_else(|| {
            LEAST_CLASS.map(|least| self.entry(Shape(arms.map(Arm::short)), least, shapes))
        });
        (self.known[at], self.entries[id]) = (Some(entries), entries);
    }

    /// A fan, and how many of its links are in use. It has none unless it `is_wanted`.
    #[inline(always)]
    pub fn get(&self, id: usize, makes_four: bool, is_wanted: bool) -> (&Fan, usize) {
        let entry =
            usize::from(select_unpredictable(is_wanted, self.entries[id][usize::from(makes_four)], 0));
        (&self.fans[entry % FANS], entry >> COUNT_SHIFT)
    }

    fn entry(&mut self, shape: Shape, least: Class, shapes: &mut Shapes) -> u16 {
        let (alone, mut fan, mut links) = (shapes.learn(shape), Fan::default(), 0);
        for (steps, paired, _) in shape.moves(false) {
            let class = shapes.learn(paired);
            if class > alone && class >= least {
                for axis in Axis::ALL {
                    fan[axis as usize][links] =
                        ((class as u32) << KIND_SHIFT).wrapping_add_signed(axis.step() * steps);
                }
                links += 1;
            }
        }
        let number = self.fans[..self.count].iter().position(|known| *known == fan).unwrap_or(self.count);
        (self.fans[number], self.count) = (fan, self.count.max(number + 1));
        (links << COUNT_SHIFT | number) as u16
    }
}
