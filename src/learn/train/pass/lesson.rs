//! What a position teaches, which depends on how far its target is from the network's value.
//!
//! Nothing here has a gradient: the value is not trained to make these lessons easier.

use crate::learn::train::math::sigmoid;

/// How much the policy's loss counts beside the value's, where the target is no higher than the value.
const LEAST_POLICY_WEIGHT: f32 = 0.01;
/// Added for the square of the win chance gained, up to [`LARGEST_GAIN`]. This makes an optimistic policy:
/// the search needs its policy most where a move changes the verdict.
const POLICY_WEIGHT_BY_GAIN: f32 = 18.0;
const LARGEST_GAIN: f32 = 0.4;

/// How much the downside's squared error counts in an even position.
const DOWNSIDE_WEIGHT: f32 = 0.08;
/// In logits: a position this far from even counts half, and a larger fall counts as this.
const HALF_WEIGHT_LOGIT: f32 = 3.0;
const LARGEST_FALL: f32 = 3.0;
/// Beyond this logit a game is decided, and nothing counts as a fall.
const DECIDED: f32 = 9.0;

#[derive(Clone, Copy, Default)]
pub(super) struct Lesson {
    /// The mover's expected result, from 0 to 1.
    pub target: f32,
    /// The logits by which that is below the value: the downside's target.
    pub fall: f32,
    pub downside_weight: f32,
    pub policy_weight: f32,
}

impl Lesson {
    /// `logit` is the network's value of the position.
    #[inline(always)]
    pub fn new(target: f32, logit: f32) -> Lesson {
        let gain = (target - sigmoid(logit)).clamp(0.0, LARGEST_GAIN);
        let chance = target.clamp(sigmoid(-DECIDED), sigmoid(DECIDED));
        Lesson {
            target,
            fall: (logit.min(DECIDED) - (chance / (1.0 - chance)).ln()).clamp(0.0, LARGEST_FALL),
            downside_weight: DOWNSIDE_WEIGHT / (1.0 + (logit / HALF_WEIGHT_LOGIT).powi(2)),
            policy_weight: LEAST_POLICY_WEIGHT + POLICY_WEIGHT_BY_GAIN * gain * gain,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_move_counts_for_more_the_more_it_gains() {
        let [large, small, none, loss] =
            [-1.0, 0.5, 1.5, 4.0].map(|logit| Lesson::new(0.8, logit).policy_weight);
        assert!(large > small && small > none && none > 0.0);
        assert_eq!(none, loss);
    }

    #[test]
    fn only_a_fall_counts_towards_the_downside() {
        let cases = [(0.5, -2.0, 0.0), (0.5, 1.5, 1.5), (0.0, 1.0, 3.0), (0.0, -12.0, 0.0), (1.0, 14.0, 0.0)];
        for (target, logit, fall) in cases {
            assert!((Lesson::new(target, logit).fall - fall).abs() < 0.01, "{target} from {logit}");
        }
    }
}
