//! Backward passes against finite differences: each layer by itself, and then the whole graph.

use fastrand::Rng;
use strum::VariantArray;

use super::*;
use crate::gomoku::nnue::architecture::{Activation, Architecture};
use crate::gomoku::tests::random_game;
use crate::rules::{Rule, Size};

/// Graphs with odd widths and every input, and a position that has features of every kind.
fn cases() -> impl Iterator<Item = (Graph, Board, Vec<Square>, Rng)> {
    [(Activation::Linear, 11), (Activation::Squared, 48)].into_iter().map(|(activation, channels)| {
        let inputs = Input::VARIANTS.iter().copied().collect();
        let graph = Architecture { inputs, channels, activation, region_units: 13, hidden_units: 40 }.graph();
        let mut rng = Rng::with_seed(channels as u64);
        let board = Board::new(Rule::Renju, &random_game(&mut rng, Rule::Renju, Size::new(14, 11), 15));
        let moves = board.candidates().iter().collect();
        (graph, board, moves, rng)
    })
}

fn random(rng: &mut Rng, length: usize, range: Range<f32>) -> Vec<f32> {
    (0..length).map(|_| range.start + rng.f32() * (range.end - range.start)).collect()
}

fn dot(a: &[f32], b: &[f32]) -> f64 {
    a.iter().zip(b).map(|(&a, &b)| f64::from(a) * f64::from(b)).sum()
}

/// Moves `values` a little along `gradient`, and along half of it. `loss` must change as that predicts.
#[track_caller]
fn check(what: &str, values: &[f32], gradient: &[f32], rng: &mut Rng, mut loss: impl FnMut(&[f32]) -> f64) {
    let largest = gradient.iter().fold(0.0, |largest: f32, slope| largest.max(slope.abs()));
    assert!(largest > 0.0, "{what} has no gradient");
    // The other half moves at random, which shows a gradient that is missing.
    let mixed =
        gradient.iter().map(|slope| if rng.bool() { slope / largest } else { (rng.f32() - 0.5) / 4.0 });
    for direction in [mixed.collect::<Vec<_>>(), gradient.iter().map(|slope| slope / largest).collect()] {
        let mut loss_at =
            |step: f32| loss(&Vec::from_iter(values.iter().zip(&direction).map(|(v, d)| v + step * d)));
        // A long step may cross a clip, and a short one is blurred by rounding.
        let ratios = [2e-3, 2e-4]
            .map(|step| (loss_at(step) - loss_at(-step)) / f64::from(2.0 * step) / dot(gradient, &direction));
        assert!(ratios.iter().any(|ratio| (ratio - 1.0).abs() < 0.02), "{what}: {ratios:?}");
    }
}

#[test]
fn each_layers_backward_pass_predicts_the_change_in_its_output() {
    for (graph, board, moves, mut rng) in cases() {
        let (weights, mut pass) = (graph.zeros(), Pass::default());
        graph.forward(&mut pass, &weights, &board, Threat::None, &moves);
        for (number, step) in graph.steps.iter().enumerate() {
            let shaped = graph.operands(step, &pass.features, &pass.buffers, &weights);
            let inputs = shaped.values.map(|values| random(&mut rng, values.len(), -0.5..1.5));
            let operands = Operands { values: [&inputs[0], &inputs[1]], ..shaped };
            let at_output = random(&mut rng, pass.buffers[step.output].len(), -1.0..1.0);
            let mut at_inputs = inputs.each_ref().map(|values| vec![0.0; values.len()]);
            step.layer.backward(operands, &at_output, at_inputs.each_mut().map(|values| &mut values[..]));
            for which in 0..step.operands.len() {
                let what = format!("operand {which} of layer {number}");
                check(&what, &inputs[which], &at_inputs[which], &mut rng, |values| {
                    let (mut operands, mut output) = (operands, vec![0.0; at_output.len()]);
                    operands.values[which] = values;
                    step.layer.forward(operands, &mut output);
                    dot(&output, &at_output)
                });
            }
        }
    }
}

#[test]
fn each_tensors_gradient_predicts_the_change_in_the_outputs() {
    for (graph, board, moves, mut rng) in cases() {
        let (mut weights, mut gradient, mut pass) = (graph.zeros(), graph.zeros(), Pass::default());
        for tensor in &mut weights {
            tensor.values.fill_with(|| 0.3 * (rng.f32() - 0.5));
        }
        let at = Outputs { value: 3.0, downside: -2.0, policy: &random(&mut rng, moves.len(), -1.0..1.0) };
        graph.forward(&mut pass, &weights, &board, Threat::None, &moves);
        graph.backward(&mut pass, &weights, at, &mut gradient);
        for (index, (tensor, gradient)) in weights.iter().zip(&gradient).enumerate() {
            let mut moved = weights.clone();
            check(&tensor.name, &tensor.values, &gradient.values, &mut rng, |values| {
                moved[index].values.copy_from_slice(values);
                let said = graph.forward(&mut pass, &moved, &board, Threat::None, &moves);
                dot(&[said.value, said.downside], &[at.value, at.downside]) + dot(said.policy, at.policy)
            });
        }
    }
}
