//! What a stone would make on one line, for one colour.
//!
//! No shape is typed in. A five is what the rule says it is, and every lesser class is defined by
//! what one more stone turns it into.

use super::lines::REACH;
use crate::rules::{Rule, Side};

/// What a stone on an empty cell would be part of on one line. Up to `Five`, later is stronger.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) enum Class {
    /// No five through this cell is possible.
    Dead,
    One,
    OpenOne,
    Two,
    /// One more stone makes an open three: on one or two cells, on three, or on more.
    OpenTwo,
    WideTwo,
    WidestTwo,
    /// One more stone makes a four, but not an open one.
    Three,
    /// One more stone makes an open four: on one cell, or on several.
    OpenThree,
    WideThree,
    /// One more stone makes five, and some reply prevents it.
    Four,
    /// One more stone makes five, and no reply prevents it.
    OpenFour,
    Five,
    /// For renju's black: an overline, or two fours on this line.
    Foul,
}

impl Class {
    pub const COUNT: usize = Class::Foul as usize + 1;

    pub const fn force(self) -> Force {
        match self {
            Class::OpenThree | Class::WideThree => Force::THREE,
            Class::Four => Force::FOUR,
            Class::OpenFour => Force::OPEN_FOUR,
            Class::Foul => Force::FOUL,
            Class::Five => Force::FIVE,
            _ => Force::NONE,
        }
    }
}

/// How forcing a stone would be: the sum of a weight for each of its four lines.
///
/// The weights keep the threats apart, so one comparison finds every cell of a kind:
///
/// ```text
/// 1 three | 2-4 double three | 8 four | 9-11 four-three | 12-60 open or double four | 63- five
/// ```
///
/// For renju's black, 2-4, 10, 11, 14 and 15 may be fouls, and 16-60 are.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Force(pub u8);

impl Force {
    pub const NONE: Force = Force(0);
    pub const THREE: Force = Force(1);
    pub const DOUBLE_THREE: Force = Force(2);
    pub const FOUR: Force = Force(8);
    pub const FOUR_THREE: Force = Force(9);
    pub const OPEN_FOUR: Force = Force(12);
    pub const FOUL: Force = Force(15);
    pub const FIVE: Force = Force(63);
}

/// One colour's view outwards from a cell, as far as the first enemy stone or wall.
///
/// Bit i is an own stone i + 1 steps out, and a marker bit follows the last open cell.
/// Bit 6 says that an enemy stone is what ends the arm, which matters only in caro.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Arm(u8);

impl Arm {
    const COUNT: usize = 128;
    /// How many are at most four cells long.
    pub const SHORT: usize = 31;
    const ENEMY: u8 = 64;

    pub const fn new(stones: u8, length: u32, ends_at_enemy: bool) -> Arm {
        Arm(stones & ((1 << length) - 1) | 1 << length | if ends_at_enemy { Arm::ENEMY } else { 0 })
    }

    const fn length(self) -> u32 {
        (self.0 & !Arm::ENEMY).ilog2()
    }

    /// The own stones that touch the centre without a gap.
    fn run(self) -> u32 {
        self.0.trailing_ones().min(self.length())
    }

    fn run_is_closed(self) -> bool {
        self.0 & Arm::ENEMY != 0 && self.run() == self.length()
    }

    /// Its first four cells.
    pub fn short(self) -> Arm {
        Arm::new(self.0, self.length().min(4), false)
    }

    /// The number of its first four cells, below [`Arm::SHORT`].
    pub fn short_index(self) -> usize {
        usize::from(self.short().0) - 1
    }
}

/// The arms before and after an empty cell.
#[derive(Clone, Copy)]
pub(super) struct Shape(pub [Arm; 2]);

impl Shape {
    fn index(self) -> usize {
        usize::from(self.0[0].0) % Arm::COUNT * Arm::COUNT + usize::from(self.0[1].0) % Arm::COUNT
    }

    /// For each empty cell: its steps from the centre, then the shape with an own and an enemy stone there.
    pub fn moves(self, caro: bool) -> impl Iterator<Item = (i32, Shape, Shape)> {
        [(0, -1), (1, 1)].into_iter().flat_map(move |(end, sign)| {
            let arm = self.0[end];
            (0..arm.length()).filter(move |cell| arm.0 >> cell & 1 == 0).map(move |cell| {
                let (mut own, mut enemy) = (self, self);
                own.0[end] = Arm(arm.0 | 1 << cell);
                enemy.0[end] = Arm::new(arm.0, cell, caro);
                (sign * (cell as i32 + 1), own, enemy)
            })
        })
    }
}

/// Cells on a line near a centre: bit i is the cell i - 5 steps away.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Steps(u16);

impl Steps {
    fn insert_if(&mut self, steps: i32, condition: bool) {
        self.0 |= u16::from(condition) << (steps + REACH);
    }

    #[inline(always)]
    pub fn iter(mut self) -> impl Iterator<Item = i32> {
        std::iter::from_fn(move || {
            let steps = (self.0 != 0).then(|| self.0.trailing_zeros() as i32 - REACH)?;
            self.0 &= self.0 - 1;
            Some(steps)
        })
    }
}

#[derive(Clone, Copy, Debug)]
pub(super) struct ShapeFacts {
    pub class: Class,
    /// Where an enemy stone lowers the class's force.
    pub spoilers: Steps,
    /// Where an own stone raises the class to a four or more.
    pub four_makers: Steps,
}

/// The facts of every shape for one side under one rule.
pub(super) struct Shapes {
    rule: Rule,
    side: Side,
    facts: Vec<Option<ShapeFacts>>,
}

impl Shapes {
    pub fn new(rule: Rule, side: Side) -> Shapes {
        Shapes { rule, side, facts: vec![None; Arm::COUNT * Arm::COUNT] }
    }

    /// The facts of a shape that [`Shapes::learn`] has seen.
    #[inline(always)]
    pub fn known(&self, shape: Shape) -> ShapeFacts {
        self.facts[shape.index()].expect("every shape on a board has been learned")
    }

    pub fn learn(&mut self, shape: Shape) -> Class {
        if let Some(facts) = self.facts[shape.index()] {
            return facts.class;
        }
        let mut next = [(0, Class::Dead, Class::Dead); 2 * REACH as usize];
        let mut count = 0;
        for (steps, own, enemy) in shape.moves(self.rule.is_caro()) {
            next[count] = (steps, self.learn(own), self.learn(enemy));
            count += 1;
        }
        let class = self.classify(shape, &next[..count]);
        let mut facts = ShapeFacts { class, spoilers: Steps::default(), four_makers: Steps::default() };
        for &(steps, after_own, after_enemy) in &next[..count] {
            facts.spoilers.insert_if(steps, after_enemy.force() < class.force());
            facts.four_makers.insert_if(steps, after_own >= Class::Four);
        }
        self.facts[shape.index()] = Some(facts);
        class
    }

    /// `next` holds each empty cell's steps, and the class after an own and after an enemy stone there.
    fn classify(&self, Shape(arms): Shape, next: &[(i32, Class, Class)]) -> Class {
        let length = (arms[0].run() + 1 + arms[1].run()) as usize;
        let fouls = self.rule.has_fouls(self.side);
        if self.rule.row_wins(self.side, length, arms.iter().all(|arm| arm.run_is_closed())) {
            return Class::Five;
        }
        if fouls && length > 5 {
            return Class::Foul;
        }
        let ways_to = |least, most| next.iter().filter(|(_, own, _)| (least..=most).contains(own)).count();
        let best = next.iter().map(|&(_, own, _)| own).filter(|&own| own != Class::Foul).max();
        match best.unwrap_or(Class::Dead) {
            Class::Five if next.iter().any(|&(_, _, enemy)| enemy < Class::Four) => Class::Four,
            Class::Five if fouls && length != 4 => Class::Foul,
            Class::Five => Class::OpenFour,
            Class::OpenFour if ways_to(Class::OpenFour, Class::OpenFour) > 1 => Class::WideThree,
            Class::OpenFour => Class::OpenThree,
            Class::Four => Class::Three,
            Class::OpenThree | Class::WideThree => match ways_to(Class::OpenThree, Class::WideThree) {
                ..3 => Class::OpenTwo,
                3 => Class::WideTwo,
                _ => Class::WidestTwo,
            },
            Class::Three => Class::Two,
            Class::OpenTwo | Class::WideTwo | Class::WidestTwo => Class::OpenOne,
            Class::Two => Class::One,
            Class::OpenOne | Class::One | Class::Dead | Class::Foul => Class::Dead,
        }
    }
}
