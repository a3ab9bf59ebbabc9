//! The network's lazy update against a fresh evaluation.

use super::{describe, random_games};
use crate::gomoku::board::Board;
use crate::gomoku::nnue::{Evaluator, Network, Prepared};
use crate::platform::simd::portable::Portable;
use crate::platform::simd::{InstructionSet, with_simd};
use crate::rules::{Game, Point, Position, Size};
use crate::search::Score;

fn fresh_value(weights: &Prepared, position: &Position) -> Score {
    let board = Board::new(weights.rule, position);
    Evaluator::new(Portable, weights, &board).value(Portable, &board)
}

#[test]
fn lazy_updates_match_a_fresh_evaluation_on_every_instruction_set() {
    for ((rule, game, mut rng), set) in random_games(6, 5..=26, 8..18)
        .zip(InstructionSet::available().collect::<Vec<_>>().into_iter().cycle())
    {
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
            if rng.bool() {
                let lazy = with_simd!(set, |simd| evaluator.value(simd, &board));
                assert_eq!(lazy, fresh_value(&weights, &position), "{set} {}", describe(&position));
            }
        }
    }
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
