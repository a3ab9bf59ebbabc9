//! The loss: what the network should say of a position, and how much each part counts.

use serde::{Deserialize, Serialize};

use super::losses::Losses;
use super::samples::{Sample, sigmoid};
use crate::gomoku::board::square::Square;
use crate::gomoku::nnue::USUAL_DOWNSIDE;
use crate::gomoku::nnue::graph::Outputs;
use crate::records::played_game::WHOLE_SHARE;
use crate::search::SCORE_PER_LOGIT;

/// A larger gain in win chance counts as this.
const LARGEST_GAIN: f32 = 0.4;
/// In logits: a position this far from even counts half for the downside, and a larger fall counts as this.
const HALF_WEIGHT_LOGIT: f32 = 3.0;
const LARGEST_FALL: f32 = 3.0;
/// Beyond this logit a game is decided, and nothing counts as a fall.
const DECIDED: f32 = 9.0;
/// Lower logits than this below the best would give subnormal numbers, which are slow.
const LOWEST_LOGIT: f32 = -30.0;

/// Each weight is beside the value's loss, which counts once.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Targets {
    /// The part of the policy's target that follows the root's distribution. The rest is on the search's move.
    pub distribution: f32,
    pub policy_weight: f32,
    /// Added for the square of the win chance by which the target is above the value. This makes an
    /// optimistic policy: the search needs its policy most where a move changes the verdict.
    pub policy_weight_by_gain: f32,
    /// Of the downside's squared error, in an even position.
    pub downside_weight: f32,
    /// Multiplies all three, in the two positions after an exploring move. Most moves in a search are of that
    /// kind, and from the other positions alone the network would learn to trust every move that it sees.
    pub exploring_weight: f32,
}

impl Default for Targets {
    fn default() -> Targets {
        Targets {
            distribution: 0.3,
            policy_weight: 0.01,
            policy_weight_by_gain: 18.0,
            downside_weight: 0.08,
            exploring_weight: 6.0,
        }
    }
}

impl Targets {
    /// The losses of what the network has `said` about `moves`, which are in rising order, and the gradient.
    ///
    /// The weights and the downside's target follow the value, but it is not trained to make them easier.
    pub(super) fn loss<'a>(
        &self,
        sample: &Sample,
        moves: &[Square],
        said: Outputs,
        at_policy: &'a mut Vec<f32>,
    ) -> (Losses, Outputs<'a>) {
        let weight = if sample.follows_exploring { self.exploring_weight } else { 1.0 };
        let (target, chance) = (sample.target, sigmoid(said.value));
        let divergence = |target: f32, said: f32| target * (target.max(1e-9) / said.max(1e-9)).ln();
        let value = divergence(target, chance) + divergence(1.0 - target, sigmoid(-said.value));

        let downside = USUAL_DOWNSIDE as f32 / SCORE_PER_LOGIT as f32 + said.downside;
        let downside_weight = self.downside_weight / (1.0 + (said.value / HALF_WEIGHT_LOGIT).powi(2));
        let at_downside = weight * downside_weight * (downside - fall(said.value, target));

        let gain = (target - chance).clamp(0.0, LARGEST_GAIN);
        let policy_weight = self.policy_weight + self.policy_weight_by_gain * gain * gain;
        let policy = self.softmax(sample, moves, said.policy, at_policy);
        at_policy.iter_mut().for_each(|at| *at *= weight * policy_weight);

        let squared_error = (chance - target).powi(2).into();
        let losses = Losses { positions: 1.0, value: value.into(), squared_error, ..policy };
        (losses, Outputs { value: weight * (chance - target), downside: at_downside, policy: at_policy })
    }

    fn softmax(&self, sample: &Sample, moves: &[Square], logits: &[f32], at_logits: &mut Vec<f32>) -> Losses {
        let find = |square: Square| moves.binary_search_by_key(&square.index(), |each| each.index()).ok();
        at_logits.clear();
        let Some(best) = sample.best.and_then(find) else {
            at_logits.resize(logits.len(), 0.0);
            return Losses::default();
        };
        let top = logits.iter().copied().fold(logits[best], f32::max);
        at_logits.extend(logits.iter().map(|logit| (logit - top).max(LOWEST_LOGIT).exp()));
        let total: f32 = at_logits.iter().sum();
        at_logits.iter_mut().for_each(|at| *at /= total);
        at_logits[best] -= 1.0;
        for (&square, &share) in sample.rivals.iter().zip(&sample.shares) {
            if let Some(rival) = find(square) {
                let part = self.distribution * f32::from(share) / f32::from(WHOLE_SHARE);
                at_logits[rival] -= part;
                at_logits[best] += part;
            }
        }
        let (policy, best_moves_found) =
            ((total.ln() + top - logits[best]).into(), (logits[best] == top).into());
        Losses { policy_positions: 1.0, policy, best_moves_found, ..Losses::default() }
    }
}

/// The downside's target: the logits by which `target`, a win chance, is below the value's `logit`.
fn fall(logit: f32, target: f32) -> f32 {
    let chance = target.clamp(sigmoid(-DECIDED), sigmoid(DECIDED));
    (logit.min(DECIDED) - (chance / (1.0 - chance)).ln()).clamp(0.0, LARGEST_FALL)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::gomoku::board::threats::Threat;

    /// The losses and the gradient of a value and three logits, where `best` and the last move share the target.
    fn loss(best: usize, said: [f32; 4]) -> (Losses, [f32; 4]) {
        loss_after(false, best, said)
    }

    fn loss_after(follows_exploring: bool, best: usize, [value, a, b, c]: [f32; 4]) -> (Losses, [f32; 4]) {
        let (moves, mut at_policy) = ([40, 41, 42].map(Square::from_index), Vec::new());
        let (best, rivals, shares) = (Some(moves[best]), [moves[2]; 5], [102, 0, 0, 0, 0]);
        let sample = Sample {
            game: 0,
            stones: 0,
            threat: Threat::None,
            follows_exploring,
            best,
            rivals,
            shares,
            target: 0.8,
        };
        let said = Outputs { value, downside: 0.0, policy: &[a, b, c] };
        let (losses, at) = Targets::default().loss(&sample, &moves, said, &mut at_policy);
        (losses, [at.value, at.policy[0], at.policy[1], at.policy[2]])
    }

    #[test]
    fn the_gradient_predicts_the_change_in_the_loss() {
        let said = [0.2, 0.5, -1.0, 1.5];
        let weight = f64::from(0.01 + 18.0 * (0.8 - sigmoid(0.2)).powi(2));
        for (output, slope) in loss(0, said).1.into_iter().enumerate() {
            let [above, below] = [0.01, -0.01].map(|step| {
                let mut moved = said;
                moved[output] += step;
                let (best, rival) = (loss(0, moved).0, loss(2, moved).0);
                best.value + weight * (0.88 * best.policy + 0.12 * rival.policy)
            });
            assert!(((above - below) / 0.02 - f64::from(slope)).abs() < 1e-3, "output {output}");
        }
    }

    #[test]
    fn a_move_counts_for_more_the_more_it_gains() {
        let [large, small, none, fall] =
            [-1.0, 0.5, 1.5, 4.0].map(|value| loss(0, [value, 0.0, 0.0, 0.0]).1[2]);
        assert!(large > small && small > none && none > 0.0);
        assert_eq!(none, fall);
    }

    #[test]
    fn an_exploring_move_scales_the_gradient_and_not_the_printed_loss() {
        let [usual, explored] = [false, true].map(|explored| loss_after(explored, 0, [0.2, 0.5, -1.0, 1.5]));
        assert_eq!((usual.0.value, usual.0.policy), (explored.0.value, explored.0.policy));
        assert!(
            usual.1.iter().zip(explored.1).all(|(usual, explored)| (explored / usual - 6.0).abs() < 1e-4)
        );
    }

    #[test]
    fn only_a_fall_counts_towards_the_downside() {
        let cases = [(0.5, -2.0, 0.0), (0.5, 1.5, 1.5), (0.0, 1.0, 3.0), (0.0, -12.0, 0.0), (1.0, 14.0, 0.0)];
        for (target, logit, expected) in cases {
            assert!((fall(logit, target) - expected).abs() < 0.01, "{target} from {logit}");
        }
    }
}
