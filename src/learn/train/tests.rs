//! The float network against its gradient, and against the integer network that it exports.

use std::f32::consts::LOG2_E;

use super::*;
use crate::gomoku::board::Board;
use crate::gomoku::board::threats::Threat;
use crate::gomoku::nnue::{BIT, Evaluator};
use crate::gomoku::tests::random_game;
use crate::platform::simd::portable::Portable;
use crate::rules::{Rule, Size};
use crate::search::SCORE_PER_LOGIT;

/// A model with no weight left at zero, its folded rows, and a pass set to a random position.
fn scene(rule: Rule) -> (Model, Vec<Floats>, Pass, Sample) {
    let mut rng = fastrand::Rng::with_seed(rule.bits().into());
    let mut model = Model::random(&mut rng);
    let mut noise: Vec<Floats> = (0..MODEL_ROWS).map(|_| Floats([0; 32].map(|_| rng.f32() - 0.5))).collect();
    model.step(&mut noise, 1, 0.03);
    let mut weights = vec![Floats::default(); ZERO_ROW + 1];
    model.fold(&mut weights);
    let board = Board::new(rule, &random_game(&mut rng, rule, Size::new(14, 11), 15));
    let best = board.candidates().iter().nth(20);
    (
        model,
        weights,
        Pass::new(board),
        Sample { game: 0, stones: 15, threat: Threat::None, best, target: 0.8 },
    )
}

#[test]
fn the_exported_network_agrees_with_the_floats() {
    for rule in Rule::ALL {
        let (model, weights, mut pass, sample) = scene(rule);
        pass.forward(Portable, &weights, &sample);
        let prepared = model.export().prepare(rule);
        let mut evaluator = Evaluator::new(Portable, &prepared, &pass.board);
        let (value, expected) =
            (evaluator.value(Portable, &pass.board).value(), pass.logit * SCORE_PER_LOGIT as f32);
        assert!((value as f32 - expected).abs() < 5.0 && value != 0, "{rule}: {value} against {expected}");
        for (square, logit) in pass.policies() {
            let mut policy = [0];
            evaluator.policy(Portable, &pass.board, sample.threat, &[square], &mut policy);
            assert!(
                (policy[0] as f32 - logit * LOG2_E * BIT as f32).abs() < 2.5,
                "{rule}: {policy:?} against {logit}"
            );
        }
    }
}

#[test]
fn an_imported_network_is_exported_as_it_was_and_is_mostly_shared() {
    let (network, mut model) = (Network::embedded(), Model::random(&mut fastrand::Rng::with_seed(1)));
    model.import(&network);
    assert!(model.export().rows() == network.rows());
    let mut weights = vec![Floats::default(); ZERO_ROW];
    model.fold(&mut weights);
    let own: f32 = model.state[..ZERO_ROW].iter().map(|[own, ..]| own.dot(own)).sum();
    assert!(own < weights.iter().map(|row| row.dot(row)).sum::<f32>() / 2.0);
}

#[test]
fn the_gradient_predicts_the_change_in_the_loss() {
    let (_, weights, mut pass, sample) = scene(Rule::Renju);
    let mut gradient = vec![Floats::default(); MODEL_ROWS];
    pass.forward(Portable, &weights, &sample);
    pass.backward(&weights, &sample, &mut gradient);
    let touched: Vec<usize> = (0..ZERO_ROW).filter(|&row| gradient[row].dot(&gradient[row]) > 1e-4).collect();
    assert!(touched.len() > 100);
    for row in touched {
        let length = gradient[row].dot(&gradient[row]).sqrt();
        let mut loss = |step: f32| {
            let mut moved = weights.clone();
            moved[row].add_scaled(&gradient[row], step / length);
            pass.forward(Portable, &moved, &sample).total()
        };
        let slope = (loss(2e-4) - loss(-2e-4)) / 4e-4;
        assert!((slope / f64::from(length) - 1.0).abs() < 0.2, "row {row}: {slope} against {length}");
    }
}
