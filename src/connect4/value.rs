//! The exact value of a position, in the convention of Pascal Pons' test sets.

use std::ops::{Add, Neg, Sub};

use crate::search::Score;

/// For the side to move: 0 is a draw, and a win is 1 plus the stones that the winner has to spare.
///
/// Unlike a [`Score`], it does not depend on where the search began.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, derive_more::Display, derive_more::Neg)]
pub(crate) struct Value(pub i32);

impl Value {
    pub const DRAW: Value = Value(0);
    /// Beyond the fastest win on any board.
    pub const INFINITE: Value = Value(63);

    /// A win by the move `plies` from now, with `empty` cells now. A draw if the board fills first.
    #[inline(always)]
    pub fn win_in(plies: i32, empty: i32) -> Value {
        Value(((empty - plies + 2) >> 1).max(0))
    }

    /// The plies until a game with this value ends, with `empty` cells now.
    #[inline(always)]
    pub fn plies_to_end(self, empty: i32) -> i32 {
        let most = empty - 2 * (self.0.abs() - 1);
        match self.0 {
            0 => empty,
            1.. => (most - 1) | 1,
            _ => most & !1,
        }
    }

    pub fn to_score(self, empty: i32) -> Score {
        let plies = self.plies_to_end(empty) as usize;
        match self.0 {
            0 => Score::DRAW,
            1.. => Score::win_in(plies),
            _ => Score::loss_in(plies),
        }
    }

    /// We reach this value exactly when the opponent fails to reach the one returned.
    #[inline(always)]
    pub fn opposed(self) -> Value {
        Value(1 - self.0)
    }
}

impl Add<i32> for Value {
    type Output = Value;

    fn add(self, stones: i32) -> Value {
        Value(self.0 + stones)
    }
}

impl Sub<i32> for Value {
    type Output = Value;

    fn sub(self, stones: i32) -> Value {
        Value(self.0 - stones)
    }
}

/// What is known of a value: it lies in `least..=most`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Bounds {
    pub least: Value,
    pub most: Value,
}

impl Bounds {
    pub const UNKNOWN: Bounds = Bounds { least: Value(-Value::INFINITE.0), most: Value::INFINITE };

    pub fn exactly(value: Value) -> Bounds {
        Bounds { least: value, most: value }
    }

    /// What the `answer` to "is it at least `goal`?" shows.
    #[inline(always)]
    pub fn from_answer(answer: Value, goal: Value) -> Bounds {
        if answer >= goal {
            Bounds { least: answer, ..Bounds::UNKNOWN }
        } else {
            Bounds { most: answer, ..Bounds::UNKNOWN }
        }
    }

    /// The answer to "is it at least `goal`?", if these bounds give it.
    #[inline(always)]
    pub fn answer(self, goal: Value) -> Option<Value> {
        if self.least >= goal { Some(self.least) } else { (self.most < goal).then_some(self.most) }
    }

    #[inline(always)]
    pub fn and(self, other: Bounds) -> Bounds {
        Bounds { least: self.least.max(other.least), most: self.most.min(other.most) }
    }

    pub fn exact(self) -> Option<Value> {
        (self.least == self.most).then_some(self.least)
    }
}

impl Neg for Bounds {
    type Output = Bounds;

    #[inline(always)]
    fn neg(self) -> Bounds {
        Bounds { least: -self.most, most: -self.least }
    }
}
