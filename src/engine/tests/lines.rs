//! What a search reports when it is stopped at an arbitrary node.

use super::{search, small_engine};
use crate::gomoku::tests::{describe, random_games};
use crate::rules::{Game, Position, Rule, Size, Variant, notation};
use crate::search::{Limits, Report};

#[test]
fn every_line_is_legal_and_has_a_reply() {
    for (_, position, mut rng) in random_games(30, 9..=15, 2..12) {
        let check = |report: &Report| {
            for line in &report.lines {
                let mut end = position.clone();
                for &point in &line.moves {
                    assert_eq!((end.outcome(), end.check(point)), (None, Ok(())), "{}", describe(&position));
                    end.play(point);
                }
                assert!(line.moves.len() > 1 || end.outcome().is_some(), "{}", describe(&position));
            }
        };
        let limits =
            Limits { nodes: Some(rng.u64(1..3_000)), lines: Some(rng.usize(1..=3)), ..Limits::default() };
        check(&small_engine().search(&position, &limits, check).unwrap());
    }
}

#[test]
fn a_stopped_search_claims_no_faster_loss_than_there_is() {
    // White lasts 12 plies by d2, and no more than 10 by the moves that look as good.
    let moves = notation::parse_pos("e3h2d5e6d3d6f4f6g6").unwrap();
    let position = Position::from_moves(Variant::Gomoku(Rule::Standard), Size::square(8), &moves).unwrap();
    let whole = search(&mut small_engine(), &position, 1_000_000);
    assert!(whole.score().is_loss(), "{}", whole.score());
    for share in 1..40 {
        let score = search(&mut small_engine(), &position, whole.nodes * share / 40).score();
        assert!(score.plies_to_end().is_none_or(|plies| plies >= 12), "{score}");
    }
}
