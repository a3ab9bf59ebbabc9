//! Wins that need no search, and the only replies to a threat.
//!
//! Everything here is exact or errs towards searching: a reply left out would prove false wins.
//! A *four* threatens five, and a *three* threatens an open or double four.

use super::fouls::may_be_foul;
use super::shape::{Force, ShapeFacts, Steps};
use super::square::{Axis, Square, SquareSet};
use super::state::Board;
use crate::platform::simd::Simd;
use crate::rules::Side;

/// The opponent's most urgent threat.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Threat {
    None,
    /// A cell that would make a four and a three at once.
    FourThree,
    Three,
    Four,
}

impl Threat {
    /// How soon a move that is not among the replies loses, counting that move.
    pub fn plies_to_loss(self) -> usize {
        match self {
            Threat::Four => 2,
            Threat::Three => 4,
            Threat::FourThree | Threat::None => 6,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Verdict {
    /// The mover makes five within `plies`, beginning at `square`.
    Win {
        square: Square,
        plies: usize,
    },
    Open(Threat),
}

impl Verdict {
    /// The threat, if the search evaluates such a position. It never does a static win or a forced block.
    pub fn evaluated_threat(self) -> Option<Threat> {
        match self {
            Verdict::Open(threat) if threat != Threat::Four => Some(threat),
            _ => None,
        }
    }
}

impl Board {
    /// Tests the static wins, fastest first.
    #[inline(always)]
    pub fn verdict(&mut self, simd: impl Simd) -> Verdict {
        let us = self.turn();
        let greatest = self.greatest_forces(simd);
        let (ours, theirs) = (greatest[us.index()], greatest[(!us).index()]);
        if theirs >= Force::FIVE && ours < Force::FIVE {
            return Verdict::Open(Threat::Four);
        }
        let may_win = ours >= Force::FOUR_THREE || ours >= Force::DOUBLE_THREE && theirs < Force::FOUR;
        if may_win
            && let Some(win) = simd.enter(
                #[inline(always)]
                || self.static_win(simd, ours, theirs),
            )
        {
            return win;
        }
        Verdict::Open(if theirs >= Force::OPEN_FOUR {
            let is_sure = |square| !may_be_foul(self.force(square, !us));
            let real = !self.rule().has_fouls(!us)
                || self.cells_with(simd, !us, Force::OPEN_FOUR).iter().any(is_sure);
            if real { Threat::Three } else { Threat::None }
        } else if theirs >= Force::FOUR_THREE && !self.rule().has_fouls(!us) && !self.rule().is_caro() {
            // A reply could make black's next cell a foul or no foul, or give caro's four new blocks.
            Threat::FourThree
        } else {
            Threat::None
        })
    }

    #[inline(always)]
    fn static_win(&mut self, simd: impl Simd, ours: Force, theirs: Force) -> Option<Verdict> {
        let us = self.turn();
        let win = |square: Option<Square>, plies| square.map(|square| Verdict::Win { square, plies });
        if ours >= Force::FIVE {
            return win(self.cells_with(simd, us, Force::FIVE).iter().next(), 1);
        }
        if ours >= Force::OPEN_FOUR {
            return win(
                self.cells_with(simd, us, Force::OPEN_FOUR).iter().find(|&at| !self.is_foul(at, us)),
                3,
            );
        }
        if self.rule().has_fouls(us) {
            // Whether the second move would be legal is for the search to find out.
            return None;
        }
        if theirs < Force::FOUR {
            let wins = |&square: &Square| self.force(square, us) != Force::FOUR;
            return win(self.cells_with(simd, us, Force::DOUBLE_THREE).iter().find(wins), 5);
        }
        win(self.cells_with(simd, us, Force::FOUR_THREE).iter().find(|&at| !self.block_is_four(at, us)), 5)
    }

    /// The moves that may answer `threat`, fouls among them; `None` if any move may.
    #[inline]
    pub fn replies(&self, simd: impl Simd, threat: Threat) -> Option<SquareSet> {
        simd.enter(
            #[inline(always)]
            || self.find_replies(simd, threat),
        )
    }

    #[inline(always)]
    fn find_replies(&self, simd: impl Simd, threat: Threat) -> Option<SquareSet> {
        let them = !self.turn();
        let least = match threat {
            Threat::None => return None,
            Threat::FourThree => Force::FOUR_THREE,
            Threat::Three => Force::OPEN_FOUR,
            Threat::Four => Force::FIVE,
        };
        let mut replies = None;
        for square in self.cells_with(simd, them, least).iter() {
            let mut answers = SquareSet::default();
            answers.insert(square);
            match threat {
                Threat::Four if !self.rule().is_caro() => {}
                Threat::Four => self.add_spoilers(square, Force::FIVE, &mut answers),
                Threat::Three if self.rule().has_fouls(them) && may_be_foul(self.force(square, them)) => {
                    continue;
                }
                Threat::Three => self.add_spoilers(square, Force::FOUR, &mut answers),
                _ if self.block_is_four(square, them) => continue,
                _ => {
                    self.add_spoilers(square, Force::THREE, &mut answers);
                    self.add_counter_four_makers(square, &mut answers);
                }
            }
            *replies.get_or_insert(answers) &= &answers;
        }
        let mut replies = replies?;
        if threat != Threat::Four {
            replies |= &self.cells_with(simd, !them, Force::FOUR);
        }
        Some(replies)
    }

    /// The greatest force that `side` has on another cell within four steps of `square`.
    #[inline(always)]
    pub fn greatest_force_along(&self, square: Square, axis: Axis, side: Side) -> Force {
        // Steps that leave the board land on cells with no force, since rows are longer than any board's.
        let force = |steps| self.force(square.along(axis, steps), side);
        (1..=4).fold(Force::NONE, |greatest, steps| greatest.max(force(-steps)).max(force(steps)))
    }

    /// Whether a block of the four that `attacker` would make on `square` is a four itself.
    #[inline(always)]
    fn block_is_four(&self, square: Square, attacker: Side) -> bool {
        self.blocks(square, attacker).any(|block| self.force(block, !attacker) >= Force::FOUR)
    }

    /// The cells that answer the first four that `attacker` would make on `square`.
    #[inline(always)]
    pub fn blocks(&self, square: Square, attacker: Side) -> impl Iterator<Item = Square> + use<> {
        let is_four = |&axis: &Axis| self.patterns_at(square)[axis as usize].force(attacker) >= Force::FOUR;
        let axis = Axis::ALL.into_iter().find(is_four).unwrap_or_default();
        cells(square, axis, self.facts(square, axis, attacker).spoilers)
    }

    /// Adds the cells that weaken one of the opponent's lines of force `least` or more through `square`.
    #[inline(always)]
    fn add_spoilers(&self, square: Square, least: Force, answers: &mut SquareSet) {
        let them = !self.turn();
        for axis in Axis::ALL {
            if self.patterns_at(square)[axis as usize].force(them) >= least {
                let ShapeFacts { spoilers, .. } = self.facts(square, axis, them);
                cells(square, axis, spoilers).for_each(|cell| answers.insert(cell));
            }
        }
    }

    /// Adds the moves after which our block of the opponent's four on `square` would be a four.
    #[inline(always)]
    fn add_counter_four_makers(&self, square: Square, answers: &mut SquareSet) {
        let us = self.turn();
        for block in self.blocks(square, !us) {
            for axis in Axis::ALL {
                cells(block, axis, self.facts(block, axis, us).four_makers)
                    .for_each(|cell| answers.insert(cell));
            }
        }
    }
}

#[inline(always)]
fn cells(centre: Square, axis: Axis, steps: Steps) -> impl Iterator<Item = Square> {
    steps.iter().map(move |steps| centre.along(axis, steps))
}
