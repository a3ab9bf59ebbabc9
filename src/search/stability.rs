//! Scales the soft time limit by how stable the search is. A best move that has strong rivals or keeps
//! changing, or a falling score, earns more time.

use super::parameters::DriverParameters;
use super::score::Score;

#[derive(Default)]
pub(super) struct Stability {
    /// The time added for changes of best move. It fades by half with every iteration.
    changes: i32,
    /// How far the score has lately fallen, fading likewise.
    fall: i32,
    pub proven_iterations: i32,
}

impl Stability {
    /// Takes the best move and its score, before and after an iteration.
    pub fn record<M: Eq>(
        &mut self,
        p: &DriverParameters,
        before: (M, Score),
        after: (M, Score),
        proven: bool,
    ) {
        self.changes = self.changes / 2 + if before.0 == after.0 { 0 } else { p.time_for_a_change };
        let fall = before.1.value() - after.1.value();
        self.fall = self.fall / 2 + fall.clamp(-p.time_largest_swing, p.time_largest_swing);
        self.proven_iterations = if proven { self.proven_iterations + 1 } else { 0 };
    }

    pub fn percent_of_aim(&self, p: &DriverParameters, best_move_percent: i32) -> i32 {
        if self.proven_iterations > 0 {
            return p.time_when_proven;
        }
        let doubt = p.time_when_contested
            - (p.time_when_contested - p.time_when_unrivalled) * best_move_percent / 100;
        let worry = 100 + self.fall.clamp(-p.time_for_a_rise, p.time_for_a_fall);
        doubt * (100 + self.changes) * worry / (100 * 100)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn percent_after(after: (char, i32), best_move_percent: i32) -> i32 {
        let (mut stability, p) = (Stability::default(), &DriverParameters::DEFAULT);
        stability.record(p, ('a', Score::DRAW), (after.0, Score::estimate(after.1)), false);
        stability.percent_of_aim(p, best_move_percent)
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
