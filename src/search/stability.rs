//! Scales the soft time limit by how stable the search is. A best move that has strong rivals or keeps
//! changing, or a falling score, earns more time.
//!
//! The constants are percentages of the time that the clock aims at.

use std::ops::RangeInclusive;

use super::score::Score;

/// Once there is a proof.
const WHEN_PROVEN: u32 = 30;
/// When the best move has taken none of the nodes, and when it has taken all.
const WHEN_CONTESTED: u32 = 190;
const WHEN_UNRIVALLED: u32 = 25;
/// Added for a change of best move in the last iteration.
const FOR_A_CHANGE: u32 = 20;
/// A percent is added for each point by which the score has fallen, within these.
const FOR_A_FALL: RangeInclusive<i32> = -20..=80;
/// The most points that one iteration's fall or rise counts for.
const LARGEST_STEP: i32 = 100;

#[derive(Default)]
pub(super) struct Stability {
    /// The time added for changes of best move. It fades by half with every iteration.
    changes: u32,
    /// How far the score has lately fallen, fading likewise.
    fall: i32,
    pub proven_iterations: u32,
}

impl Stability {
    /// Takes the best move and its score, before and after an iteration.
    pub fn record<M: Eq>(&mut self, before: (M, Score), after: (M, Score), proven: bool) {
        self.changes = self.changes / 2 + if before.0 == after.0 { 0 } else { FOR_A_CHANGE };
        self.fall = self.fall / 2 + (before.1.value() - after.1.value()).clamp(-LARGEST_STEP, LARGEST_STEP);
        self.proven_iterations = if proven { self.proven_iterations + 1 } else { 0 };
    }

    pub fn percent_of_aim(&self, best_move_percent: u32) -> u32 {
        if self.proven_iterations > 0 {
            return WHEN_PROVEN;
        }
        let doubt = WHEN_CONTESTED - (WHEN_CONTESTED - WHEN_UNRIVALLED) * best_move_percent / 100;
        let worry = (100 + self.fall.clamp(*FOR_A_FALL.start(), *FOR_A_FALL.end())) as u32;
        doubt * (100 + self.changes) * worry / (100 * 100)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn percent_after(after: (char, i32), best_move_percent: u32) -> u32 {
        let mut stability = Stability::default();
        stability.record(('a', Score::DRAW), (after.0, Score::estimate(after.1)), false);
        stability.percent_of_aim(best_move_percent)
    }

    #[test]
    fn rivals_a_change_of_move_and_a_fall_each_earn_time() {
        let calm = percent_after(('a', 0), 80);
        assert!(percent_after(('a', 0), 30) > 2 * calm);
        assert!(percent_after(('b', 0), 80) > calm);
        assert!(percent_after(('a', -60), 80) > calm);
        assert!((1..calm).contains(&percent_after(('a', 500), 100)));
    }
}
