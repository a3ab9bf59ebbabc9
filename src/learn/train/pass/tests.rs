//! The float network against its gradient, and against the integer network that it exports.

use std::f32::consts::LOG2_E;

use super::policy::DISTRIBUTION_WEIGHT;
use super::*;
use crate::gomoku::board::square::Square;
use crate::gomoku::board::threats::Threat;
use crate::gomoku::nnue::layout::{
    CELL_SCALE, LINK_ROWS, NETWORK_ROWS, STEERING_LAYER, STYLE_ROWS, WINDOW_ROWS,
};
use crate::gomoku::nnue::{BIT, Evaluator};
use crate::gomoku::tests::random_game;
use crate::learn::train::model::{MODEL_ROWS, Model};
use crate::platform::simd::portable::Portable;
use crate::rules::Size;
use crate::search::SCORE_PER_LOGIT;

const ACTIVATIONS: [Activation; 2] = [Activation::Linear, Activation::Squared];

/// A model with no weight left at zero, and a random position.
struct Scene {
    model: Model,
    weights: Vec<Floats>,
    pass: Pass,
    board: Board,
    sample: Sample,
}

impl Scene {
    fn new(rule: Rule, activation: Activation) -> Scene {
        let mut rng = fastrand::Rng::with_seed(rule.bits().into());
        let mut model = Model::random(&mut rng);
        model.activation = activation;
        let mut noise: Vec<_> = (0..MODEL_ROWS).map(|_| Floats([0; 32].map(|_| rng.f32() - 0.5))).collect();
        model.step(&mut noise, 1, 0.03);
        // Cells with no stone in sight would otherwise lie exactly on the clip, which has no slope.
        for [row, ..] in &mut model.state[..WINDOW_ROWS] {
            *row = row.map(|weight| weight - 1.0 / f32::from(CELL_SCALE));
        }
        let mut weights = vec![Floats::default(); NETWORK_ROWS];
        model.fold(&mut weights);
        let board = Board::new(rule, &random_game(&mut rng, rule, Size::new(14, 11), 15));
        let moves: Vec<Square> = board.candidates().iter().collect();
        let (best, rivals, shares) = (Some(moves[20]), [moves[9]; 5], [102, 0, 0, 0, 0]);
        let sample = Sample { game: 0, stones: 15, threat: Threat::None, best, rivals, shares, target: 0.8 };
        Scene { model, weights, pass: Pass::new(activation), board, sample }
    }

    /// Runs the network, and gives what the position then teaches it.
    fn lesson(&mut self) -> Lesson {
        self.loss(&self.weights.clone(), Lesson::default());
        self.pass.lesson
    }

    /// What training minimises.
    fn loss(&mut self, weights: &[Floats], lesson: Lesson) -> f64 {
        self.pass.begin((self.board.rule(), self.board.turn()), weights);
        let rival = Sample { best: Some(self.sample.rivals[0]), ..self.sample };
        let [rival, best] =
            [rival, self.sample].map(|sample| self.pass.forward(Portable, weights, &mut self.board, &sample));
        let share = 0.4 * f64::from(DISTRIBUTION_WEIGHT);
        let policy = (1.0 - share) * best.policy + share * rival.policy;
        let downside = lesson.downside_weight * (self.pass.value.downside - lesson.fall).powi(2) / 2.0;
        best.value + f64::from(downside) + f64::from(lesson.policy_weight) * policy
    }
}

#[test]
fn the_exported_network_agrees_with_the_floats() {
    let mut largest_value = 0;
    for (rule, activation) in Rule::ALL.into_iter().flat_map(|rule| ACTIVATIONS.map(|each| (rule, each))) {
        let mut scene = Scene::new(rule, activation);
        scene.lesson();
        let Scene { model, pass, board, sample, .. } = scene;
        let prepared = model.export().prepare(rule);
        let mut evaluator = Evaluator::new(Portable, &prepared, &board);
        let squares: Vec<Square> = pass.policy.moves.iter().map(|each| each.square).collect();
        let mut policies = vec![0; squares.len()];
        evaluator.policy(Portable, &board, sample.threat, &squares, &mut policies);
        assert!(policies.len() > 20);
        for (policy, each) in policies.into_iter().zip(&pass.policy.moves) {
            let expected = each.logit * LOG2_E * BIT as f32;
            assert!((policy as f32 - expected).abs() < 2.5, "{rule}: {policy} against {expected}");
        }
        let (value, expected) =
            (evaluator.value(Portable, &board).value(), pass.value.logit * SCORE_PER_LOGIT as f32);
        assert!((value as f32 - expected).abs() < 5.0, "{rule}: {value} against {expected}");
        let (downside, expected) =
            (evaluator.downside(Portable, &board), pass.value.downside * SCORE_PER_LOGIT as f32);
        assert!((downside as f32 - expected).abs() < 3.0, "{rule}: {downside} against {expected}");
        largest_value = largest_value.max(value.abs());
    }
    assert!(largest_value > 20);
}

#[test]
fn the_gradient_predicts_the_change_in_the_loss() {
    // A high target teaches the policy most, and a low one the downside.
    for (activation, target) in ACTIVATIONS.into_iter().flat_map(|each| [(each, 0.8), (each, 0.05)]) {
        let mut scene = Scene::new(Rule::Renju, activation);
        scene.sample.target = target;
        let (mut weights, mut gradient) = (scene.weights.clone(), vec![Floats::default(); NETWORK_ROWS]);
        let lesson = scene.lesson();
        scene.pass.backward(&weights, &mut gradient);
        scene.pass.end(&mut gradient);
        let length = |row: usize| gradient[row].dot(&gradient[row]).sqrt();
        let touched: Vec<usize> = (0..NETWORK_ROWS).filter(|&row| length(row) > 1e-2).collect();
        assert!(touched.len() > 100);
        let reaches = |first, end| (first..end).any(|row| touched.contains(&(scene.pass.block + row)));
        assert!(target < 0.5 || reaches(STEERING_LAYER, LINK_ROWS));
        assert!(reaches(LINK_ROWS, STYLE_ROWS));
        let loss = scene.loss(&weights, lesson);
        for row in touched {
            // A long step may cross a clip on one side, and a short one is blurred by rounding.
            let ratios = [2e-3, -2e-3, 3e-4, -3e-4].map(|step| {
                weights[row].add_scaled(&gradient[row], step / length(row));
                let change = scene.loss(&weights, lesson) - loss;
                weights[row] = scene.weights[row];
                change / f64::from(step * length(row))
            });
            assert!(ratios.iter().any(|ratio| (ratio - 1.0).abs() < 0.1), "row {row}: {ratios:?}");
        }
    }
}
