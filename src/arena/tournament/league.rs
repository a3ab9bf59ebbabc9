//! Gomocup's leagues.

use crate::arena::TimeControl;
use crate::rules::{Rule, Size};

/// A league's rule, board and clock, from the 2024 announcement.
#[derive(Clone, Copy, Debug)]
pub(crate) struct League {
    pub name: &'static str,
    pub rule: Rule,
    pub size: Size,
    pub time: TimeControl,
    /// Whether it opens by swap2, and limits no memory.
    pub is_unlimited: bool,
}

const FIRST_DIVISION: TimeControl = TimeControl::new(1000, 300);
const SECOND_DIVISION: TimeControl = TimeControl::new(180, 30);

impl League {
    /// In MiB, for every league but the unlimited one.
    pub const MEMORY: u32 = 350;

    pub const ALL: [League; 10] = [
        League::new("fastgame", Rule::Freestyle, 20, TimeControl::new(120, 5)),
        League::new("freestyle20", Rule::Freestyle, 20, FIRST_DIVISION),
        League::new("freestyle15", Rule::Freestyle, 15, FIRST_DIVISION),
        League::new("standard", Rule::Standard, 15, FIRST_DIVISION),
        League::new("renju", Rule::Renju, 15, FIRST_DIVISION),
        League::new("caro", Rule::CaroExact, 15, FIRST_DIVISION),
        League::new("freestyle20-div2", Rule::Freestyle, 20, SECOND_DIVISION),
        League::new("freestyle15-div2", Rule::Freestyle, 15, SECOND_DIVISION),
        League::new("standard-div2", Rule::Standard, 15, SECOND_DIVISION),
        League {
            is_unlimited: true,
            ..League::new("unlimited", Rule::Standard, 15, TimeControl::new(7200, 0))
        },
    ];

    const fn new(name: &'static str, rule: Rule, side: u8, time: TimeControl) -> League {
        League { name, rule, size: Size::square(side), time, is_unlimited: false }
    }

    /// The number of stones at which a game is drawn, short of a full board.
    pub fn draw_after(self) -> Option<usize> {
        (self.rule == Rule::Renju).then_some(200)
    }
}
