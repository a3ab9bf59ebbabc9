//! The table from a line to its *fan*: the cells where a second stone would build on one at the centre,
//! and the class that the two would make. `links.rs` sends a link to each.

use super::shape::{Arm, Class, Shape, Shapes};

/// The least class that the two stones must make, if the source makes only threes, and if it makes a four.
/// Weaker pairs are many, and cost more time than they are worth.
const LEAST_CLASS: [Class; 2] = [Class::OpenThree, Class::WideTwo];

/// A link reaches four steps either way.
pub(super) const MOST_ON_A_LINE: usize = 8;
/// A fan's entry is its count of links, shifted by this, plus its number.
const COUNT_SHIFT: u32 = 12;
/// Above the count of different fans. A power of two spares a bounds check.
const FANS: usize = 512;

/// The links along one line of a source.
#[derive(Clone, Copy, Default, PartialEq, Eq, bytemuck::Zeroable)]
#[repr(align(32))]
pub(super) struct Fan {
    /// From the source to each link's cell.
    pub steps: [i16; MOST_ON_A_LINE],
    pub classes: [u16; MOST_ON_A_LINE],
}

/// Each side's fan for every line. It goes by the four cells to either side of the source.
/// `IDS` is above every oriented pattern id.
pub(super) struct Fans<const IDS: usize> {
    /// By oriented pattern id, side, and whether the source makes a four.
    entries: Box<[[[u16; 2]; 2]; IDS]>,
    /// The first has no links.
    fans: Box<[Fan; FANS]>,
    count: usize,
    /// The entries by the side and the two short arms, once they are known.
    known: Vec<Option<[u16; 2]>>,
}

impl<const IDS: usize> Fans<IDS> {
    pub fn new() -> Fans<IDS> {
        let known = vec![None; 2 * Arm::SHORT * Arm::SHORT];
        Fans { entries: bytemuck::zeroed_box(), fans: bytemuck::zeroed_box(), count: 1, known }
    }

    /// Notes that `side` has `shape` where a line has the oriented pattern `id`, and says which fans have links.
    pub fn learn(&mut self, id: usize, side: usize, Shape(arms): Shape, shapes: &mut Shapes) -> [bool; 2] {
        let at = (side * Arm::SHORT + arms[0].short_index()) * Arm::SHORT + arms[1].short_index();
        let entries = (self.known[at]).unwrap_or_else(|| {
            LEAST_CLASS.map(|least| self.entry(Shape(arms.map(Arm::short)), least, shapes))
        });
        (self.known[at], self.entries[id][side]) = (Some(entries), entries);
        entries.map(|entry| entry != 0)
    }

    /// From an oriented pattern id, a side and whether the source makes a four, to a fan and its count of links.
    /// As a closure, it keeps its tables in registers.
    #[inline(always)]
    pub fn table<'a>(&'a self) -> impl Fn(usize, usize, bool) -> (&'a Fan, usize) {
        let (entries, fans) = (&*self.entries, &*self.fans);
        move |id, side, makes_four| {
            let entry = usize::from(entries[id][side][usize::from(makes_four)]);
            (&fans[entry % FANS], entry >> COUNT_SHIFT)
        }
    }

    fn entry(&mut self, shape: Shape, least: Class, shapes: &mut Shapes) -> u16 {
        let (alone, mut fan, mut links) = (shapes.learn(shape), Fan::default(), 0);
        for (steps, paired, _) in shape.moves(false) {
            let class = shapes.learn(paired);
            if class > alone && class >= least {
                (fan.steps[links], fan.classes[links]) = (steps as i16, class as u16);
                links += 1;
            }
        }
        let number = self.fans[..self.count].iter().position(|known| *known == fan).unwrap_or(self.count);
        (self.fans[number], self.count) = (fan, self.count.max(number + 1));
        (links << COUNT_SHIFT | number) as u16
    }
}
