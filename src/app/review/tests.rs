//! Reviews of small games whose truth is known.

use super::cost::Fault;
use super::*;
use crate::engine::Engine;
use crate::records::{Record, from_sgf, to_sgf};
use crate::rules::Variant;
use crate::rules::notation::{FirstRow, parse_pos};
use crate::search::Limits;

fn game(variant: Variant, moves: &str) -> Record {
    Record::new(Some(variant), variant.classic_size(), &parse_pos(moves).unwrap())
}

fn review(record: Record) -> Review {
    let limits = Limits { nodes: Some(30_000), ..Limits::default() };
    let mut told = Vec::new();
    let review =
        Review::of(record, FirstRow::Top, &mut Engine::default(), &limits, |each| told.push(each.number));
    assert!(told.into_iter().eq((1..=review.as_ref().unwrap().moves.len()).rev()));
    review.unwrap()
}

fn faults(review: &Review) -> Vec<(usize, Fault)> {
    review.moves.iter().filter_map(|each| Some((each.number, each.fault()?))).collect()
}

#[test]
fn the_losing_move_is_found_by_working_backwards() {
    let review = review(game(Variant::TICTACTOE, "a1b1b2c3a3a2c1"));
    assert_eq!(faults(&review), [(2, Fault::Blunder)]);
    assert_eq!(review.conclusion().unwrap(), "The game was lost at move 2 (O b1); b2 was better");
    assert_eq!(review.comment(&review.moves[1])[2], "Now X wins by b2 c3 a3 a2 c1.");
    assert_eq!(review.json()["lost_at"], 2);
}

#[test]
fn a_prescribed_move_is_no_fault_but_a_missed_win_is() {
    let by_book = from_sgf("(;PENTAD[1 tictactoe 3]SZ[3];B[aa]C[0ms];W[ba]C[0ms];B[ca]C[70ms])").unwrap();
    for record in [Record { opening: 2, ..game(Variant::TICTACTOE, "a1b1c1") }, by_book] {
        let review = review(record);
        assert_eq!(faults(&review), [(3, Fault::MissedWin)]);
        assert_eq!(review.moves[2].best.moves.len(), 5);
    }
}

#[test]
fn an_unfinished_game_is_not_lost_and_its_notes_do_not_lengthen_it() {
    let review = review(game(Variant::TICTACTOE, "a1b1"));
    assert!(review.json()["lost_at"].is_null() && !review.conclusion().unwrap().contains("lost"));
    let annotated = from_sgf(&to_sgf(&review.annotated().unwrap())).unwrap();
    assert_eq!(annotated.points(), review.record.points());
    assert!(annotated.tree.comment(annotated.last_node()).contains("Better is b2"));
    assert!(annotated.tree.count_plays() >= 2 + 1 + 6);
}

#[test]
fn a_short_win_is_missed_however_good_the_position_stays() {
    let review = review(game(Variant::default(), "h8a1i8a3j8a5o1g8o3"));
    assert!(faults(&review).contains(&(7, Fault::MissedWin)));
}

#[test]
fn a_stopped_review_draws_no_conclusion() {
    let mut review = review(game(Variant::TICTACTOE, "a1b1b2c3a3a2c1"));
    review.moves.drain(..3);
    assert_eq!(review.conclusion(), None);
}

#[test]
fn a_second_review_replaces_the_first_and_keeps_other_comments() {
    let record = from_sgf("(;PENTAD[1 tictactoe 3]SZ[3];B[aa];W[ba]C[Better is to think.];B[bb])").unwrap();
    let first = to_sgf(&review(record).annotated().unwrap());
    let stale = first.replace("from 50%", "from 49%").replace("b2 was better", "c3 was better");
    assert!(stale != first && first.contains("Better is to think."));
    let second = to_sgf(&review(from_sgf(&stale).unwrap()).annotated().unwrap());
    assert!(second.contains("Better is to think.") && !second.contains("49%") && !second.contains("c3 was"));
    assert_eq!(second.matches("the win chance falls").count(), 1);
}
