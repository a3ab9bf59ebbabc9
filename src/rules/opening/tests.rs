//! Every rule, followed by the book and at random.

use std::collections::HashSet;

use fastrand::Rng;

use super::*;
use crate::rules::notation::{parse_pos, pos};
use crate::rules::symmetry::PositionKey;
use crate::rules::{Position, Rule, Side, Size, Variant};

fn begin(name: &str) -> (Opening, Position) {
    let position = Position::new(Variant::Gomoku(Rule::Renju), Size::square(15)).unwrap();
    (Opening::new(OpeningRule::named(name).unwrap(), &position).unwrap(), position)
}

/// Follows the words, and gives who acted at each (1 opens) and the stones, or else the first refusal.
fn follow(name: &str, words: &str) -> String {
    let ((mut opening, mut position), mut opener, mut actors) = (begin(name), Side::Black, String::new());
    for word in words.split(' ') {
        let act = match (word, word.parse()) {
            ("black", _) => Act::Take(Side::Black),
            ("white", _) => Act::Take(Side::White),
            ("decline", _) => Act::Decline,
            (_, Ok(count)) => Act::Declare(count),
            _ => Act::Stone(parse_pos(word).unwrap()[0]),
        };
        actors.push(if opening.seat() == opener { '1' } else { '2' });
        match opening.act(&mut position, act) {
            Ok(swaps) => opener = if swaps { !opener } else { opener },
            Err(why) => return format!("{word}: {why}"),
        }
    }
    assert_eq!(opening.task(), None, "{words}");
    format!("{actors} {} {opener}", pos(position.stones()))
}

#[test]
fn each_rule_has_its_order_of_acts() {
    let ten = "a1 a2 a3 a4 a5 a6 a7 a8 a9 a10";
    for (name, words, outcome) in [
        ("swap2", "a1 h8 o15 black", "1112 a1h8o15 white"),
        ("swap2", "a1 h8 o15 decline c3 c4 white", "1112221 a1h8o15c3c4 white"),
        ("rif", "h8 h9 j10 white a1 g7 g9 g9", "11122112 h8h9j10a1g9 black"),
        ("yamaguchi", "h8 h9 j10 3 black a1 g7 g9 i7 i7", "1111212221 h8h9j10a1i7 white"),
        ("soosyrv-8", "h8 h9 j10 black g8 2 white g7 g9 g7", "1112112112 h8h9j10g8g7 black"),
        ("taraguchi-10", "h8 black h9 black j10 white k5 white d4 white", "1212211212 h8h9j10k5d4 black"),
        (
            "taraguchi-10",
            &format!("h8 white h9 black j10 white k5 decline {ten} a7"),
            "1221122111111111112 h8h9j10k5a7 black",
        ),
    ] {
        assert_eq!(follow(name, words), outcome, "{name}");
    }
}

#[test]
fn a_wrong_act_is_refused_with_its_reason() {
    for (name, words, refusal) in [
        ("rif", "h9", "h9: move 1 is at the centre"),
        ("rif", "h8 h10", "h10: move 2 must lie in the central 3x3 square"),
        ("rif", "h8 h9 h11", "h11: move 3 must lie in the central 5x5 square"),
        ("rif", "h8 h9 h10 white h7 g9 i9", "i9: that move or its mirror image has been offered already"),
        // The axis of these stones runs between two rows of the board.
        ("rif", "h8 i8 h9 white i9 g7 g10", "g10: that move or its mirror image has been offered already"),
        ("rif", "h8 h9 h10 white h7 g9 g8 a1", "a1: that move was not offered"),
        ("soosyrv-8", "h8 h9 h10 white h7 9", "9: from 1 to 8 fifth moves can be declared"),
        (
            "taraguchi-10",
            "h8 white h9 black j10 white k5 black c8",
            "c8: move 5 must lie in the central 9x9 square",
        ),
        ("swap2", "h8 black", "black: there is no colour to choose now"),
    ] {
        assert_eq!(follow(name, words), refusal);
    }
}

#[test]
fn there_are_26_openings() {
    let (mut waiting, mut openings) = (vec![begin("rif")], HashSet::new());
    while let Some((opening, position)) = waiting.pop() {
        if position.stones().len() == 3 {
            assert!(openings.insert(PositionKey::of(&position)));
        }
        for point in opening.distinct_points(&position) {
            let (mut opening, mut position) = (opening.clone(), position.clone());
            opening.act(&mut position, Act::Stone(point)).unwrap();
            waiting.push((opening, position));
        }
    }
    assert_eq!(openings.len(), 26);
}

#[test]
fn any_legal_acts_end_with_white_to_move() {
    let mut rng = Rng::with_seed(5);
    for rule in OpeningRule::ALL.into_iter().cycle().take(100) {
        let (mut opening, mut position) = begin(rule.name);
        while let Some(task) = opening.task() {
            let act = match task {
                Task::Choose { other: Some(_) } if rng.bool() => Act::Decline,
                Task::Choose { .. } => Act::Take(Side::after(rng.usize(..2))),
                Task::Declare { most } => Act::Declare(rng.usize(1..=most)),
                _ => Act::Stone(rng.choice(opening.distinct_points(&position)).unwrap()),
            };
            opening.act(&mut position, act).unwrap();
        }
        let stones = position.stones().len();
        assert!(stones == 5 || stones == 3 && rule == SWAP2, "{} ended at {stones}", rule.name);
    }
}

#[test]
fn swap2_allows_these_answers_and_no_others() {
    let answers = SWAP2.steps.iter().flat_map(|step| {
        (0..6).filter(|&count| step.allows(Choice::of_stones(count))).map(|count| (step.stones, count))
    });
    assert_eq!(answers.collect::<Vec<_>>(), [(0, 3), (3, 1), (3, 2), (5, 1)]);
    assert!(!SWAP2.steps[0].allows(Choice::TakeBlack));
}

#[test]
fn a_board_with_nothing_to_decide_is_refused() {
    let refusal = |variant, stones| SWAP2.step_at(variant, stones).unwrap_err().to_string();
    assert_eq!(refusal(Variant::default(), 4), "swap2 decides at 0, 3 or 5 stones, not at 4");
    assert_eq!(refusal(Variant::ConnectFour, 0), "swap2 is an opening of gomoku");
}
