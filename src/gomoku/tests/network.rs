//! The fast path against a fresh evaluation and the float model, and the outputs of stored networks.

use super::{describe, random_games};
use crate::gomoku::board::Board;
use crate::gomoku::board::square::Square;
use crate::gomoku::board::threats::Threat;
use crate::gomoku::nnue::{Evaluator, Network, Prepared, USUAL_DOWNSIDE};
use crate::platform::simd::portable::Portable;
use crate::platform::simd::{InstructionSet, Simd, with_simd};
use crate::rules::{Game, Point, Position, Rule, Size, Variant, notation};
use crate::search::Score;

fn fresh_value(weights: &Prepared, position: &Position) -> Score {
    let board = Board::new(weights.rule, position);
    Evaluator::new(Portable, weights, &board).value(Portable, &board)
}

fn downside_and_policies(simd: impl Simd, evaluator: &mut Evaluator, board: &Board) -> (i32, Vec<i32>) {
    let downside = evaluator.downside(simd, board);
    let squares: Vec<Square> = board.empty().iter().collect();
    let mut policies = vec![0; squares.len()];
    evaluator.policy(simd, board, Threat::None, &squares, &mut policies);
    (downside, policies)
}

#[test]
fn lazy_updates_match_a_fresh_evaluation_on_every_instruction_set() {
    let sets = [InstructionSet::Portable(Portable)].into_iter().chain(InstructionSet::to_compare());
    for ((rule, game, mut rng), set) in random_games(6, 5..=26, 8..18).zip(sets.cycle()) {
        let weights = Network::embedded().prepare(rule);
        let mut position = Position::new(game.variant(), game.size()).unwrap();
        let mut board = Board::new(rule, &position);
        let mut evaluator = with_simd!(set, |simd| Evaluator::new(simd, &weights, &board));
        while let Some(&point) = game.stones().get(board.ply()) {
            if board.ply() > 0 && rng.u8(..3) == 0 {
                board.undo();
                evaluator.undone(&board);
                position.take_back();
            } else {
                board.play(point.into());
                position.play(point);
            }
            // With or without a value before it, as when the search has that from the TT.
            if rng.u8(..3) == 0 {
                let lazy = with_simd!(set, |simd| downside_and_policies(simd, &mut evaluator, &board));
                let fresh = Board::new(rule, &position);
                let fresh =
                    downside_and_policies(Portable, &mut Evaluator::new(Portable, &weights, &fresh), &fresh);
                assert_eq!(lazy, fresh, "{set} {}", describe(&position));
            }
            if rng.bool() {
                let lazy = with_simd!(set, |simd| evaluator.value(simd, &board));
                assert_eq!(lazy, fresh_value(&weights, &position), "{set} {}", describe(&position));
            }
        }
    }
}

#[test]
fn the_fast_path_agrees_with_the_float_model() {
    let (network, mut errors) = (Network::embedded(), [0; 3]);
    assert!(network.has_fast_path());
    for (rule, game, _) in random_games(8, 5..=26, 3..15) {
        let board = Board::new(rule, &game);
        let [fast, float] = [network.prepare(rule), network.prepare_floats(rule)].map(|weights| {
            let mut evaluator = Evaluator::new(Portable, &weights, &board);
            let (downside, policies) = downside_and_policies(Portable, &mut evaluator, &board);
            [vec![evaluator.value(Portable, &board).value()], vec![downside], policies]
        });
        for (error, (fast, float)) in errors.iter_mut().zip(fast.iter().zip(&float)) {
            *error = fast.iter().zip(float).map(|(fast, float)| (fast - float).abs()).fold(*error, i32::max);
        }
    }
    // All that differs is rounding. A logit of value is 200, and a bit of policy is 64.
    assert!(errors[0] <= 4 && errors[1] <= 3 && errors[2] <= 7, "{errors:?}");
}

#[test]
fn rotation_and_mirroring_change_no_value() {
    for (rule, game, _) in random_games(4, 5..=26, 5..20) {
        let (weights, Size { width, height }) = (Network::embedded().prepare(rule), game.size());
        let turned: Vec<Point> =
            game.stones().iter().map(|point| Point::new(height - 1 - point.y, point.x)).collect();
        let mirrored: Vec<Point> = game.stones().iter().map(|point| Point::new(point.y, point.x)).collect();
        for moves in [turned, mirrored] {
            let image = Position::from_moves(game.variant(), Size::new(height, width), &moves).unwrap();
            assert_eq!(fresh_value(&weights, &image), fresh_value(&weights, &game), "{}", describe(&game));
        }
    }
}

/// For four positions, the value and three policies. A network with no downside must give the usual one.
fn outputs_of(sample: &str, has_downside: bool) -> [(i32, [i32; 3]); 4] {
    let network = Network::read(sample.as_ref()).unwrap();
    let squares: Vec<Square> =
        notation::parse_pos("a1g7i8k9").unwrap().into_iter().map(Square::from).collect();
    let cases = [
        (Rule::Freestyle, 20, "h8i9j7j9"),
        (Rule::Standard, 15, "h8h9i7g9f9"),
        (Rule::Renju, 15, "h8i9j7j9h9h7"),
        (Rule::Caro, 12, "h8i7g9"),
    ];
    cases.map(|(rule, side, moves)| {
        let moves = notation::parse_pos(moves).unwrap();
        let position = Position::from_moves(Variant::Gomoku(rule), Size::square(side), &moves).unwrap();
        let (weights, board) = (network.prepare(rule), Board::new(rule, &position));
        let (mut evaluator, mut policies) = (Evaluator::new(Portable, &weights, &board), [0; 32]);
        let value = evaluator.value(Portable, &board).value();
        evaluator.policy(Portable, &board, Threat::None, &squares, &mut policies);
        assert!(has_downside || evaluator.downside(Portable, &board) == USUAL_DOWNSIDE);
        // Only differences between policies mean anything.
        (value, [1, 2, 3].map(|at| policies[at] - policies[0]))
    })
}

#[test]
fn the_version_1_sample_gives_its_recorded_values_and_policies() {
    let expected =
        [(-23, [-129, -705, -9]), (9, [-110, -585, -83]), (23, [-40, 419, 48]), (19, [74, -199, -172])];
    // These were recorded in integers. Its linear activation is now played in floats, which round otherwise.
    for (found, expected) in outputs_of("tests/samples/network-v1.nn", false).into_iter().zip(expected) {
        let policies_agree = found.1.iter().zip(expected.1).all(|(a, b)| a.abs_diff(b) <= 1);
        assert!(found.0.abs_diff(expected.0) <= 2 && policies_agree, "{found:?}, not {expected:?}");
    }
}

#[test]
fn the_version_2_sample_gives_its_recorded_values_and_policies() {
    let expected =
        [(353, [228, 1141, 1174]), (-227, [977, 1053, 719]), (354, [43, 1545, 329]), (-135, [810, 757, 96])];
    assert_eq!(outputs_of("tests/samples/network-v2.nn", false), expected);
}

#[test]
fn the_version_3_sample_gives_its_recorded_values_and_policies() {
    let expected =
        [(467, [276, 993, 962]), (-267, [565, 676, 504]), (484, [120, 1400, 238]), (-154, [545, 475, 39])];
    assert_eq!(outputs_of("tests/samples/network-v3.nn", true), expected);
}

#[test]
fn the_version_4_sample_gives_its_recorded_values_and_policies() {
    let expected =
        [(172, [195, 671, 661]), (177, [397, 259, 261]), (215, [144, 830, 169]), (42, [321, 218, 114])];
    assert_eq!(outputs_of("tests/samples/network-v4.nn", true), expected);
}
