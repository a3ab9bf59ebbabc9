//! The cases in which a reply far from the fight matters.

use super::Bench;
use crate::proof::{Answer, Claim, NodeId, Proof, Strategy};
use crate::rules::notation::{Notation, parse_pos};
use crate::rules::{Cell, Foul, Point, Position, Rule, Side, Size, Variant};
use crate::verify::{Board, verify};

fn point(name: &str) -> Point {
    parse_pos(name).unwrap()[0]
}

fn claim(rule: Rule, [black, white]: [&str; 2], turn: Side, winner: Side) -> Claim {
    let stones =
        |names, side| parse_pos(names).unwrap().into_iter().map(move |point| (point, Cell::Stone(side)));
    let cells: Vec<_> = stones(black, Side::Black).chain(stones(white, Side::White)).collect();
    Claim {
        position: Position::from_diagram(Variant::Gomoku(rule), Size::square(15), &cells, turn).unwrap(),
        winner,
    }
}

/// A node whose answers each leave a five for every reply.
fn answering(answers: &[(Option<&str>, &str)]) -> Strategy {
    let answer = |&(reply, play): &(Option<&str>, &str)| Answer {
        reply: reply.map(point),
        play: point(play),
        next: NodeId::LEAF,
        symmetry: 0,
    };
    let mut strategy = Strategy::default();
    strategy.add(&Vec::from_iter(answers.iter().map(answer)));
    strategy
}

/// The end of what the checker says against the proof, if anything.
fn refusal(claim: Claim, strategy: &Strategy) -> Option<String> {
    let (stones, notation) = (claim.position.stones().len(), Notation::from(claim.setting()));
    let hole = verify(&Proof { claim, strategy: strategy.clone() }).err()?;
    Some(format!("{}: {}", notation.line_with_passes(&hole.line[stones..]), hole.fault))
}

/// Black wins by a double three on h8. Two white stones in a far corner let white make a three first, and then a four.
#[test]
fn two_distant_stones_that_are_each_harmless_give_a_counter_four() {
    let with = |white| claim(Rule::Freestyle, ["f8g8h6h7k11l11j12j13", white], Side::White, Side::Black);
    let strategy = Bench::new().prove(&with(""), 100_000, 1000).1.unwrap().strategy;
    assert_eq!([refusal(with("c14"), &strategy), refusal(with("d14"), &strategy)], [None, None]);
    assert_eq!(refusal(with("c14d14"), &strategy).unwrap(), "a14: the winner has no move here");
}

#[test]
fn an_overline_is_no_five_where_the_rule_says_so() {
    let strategy = answering(&[(None, "h8")]);
    let under = |rule| refusal(claim(rule, ["e8f8g8j8", ""], Side::Black, Side::Black), &strategy);
    assert_eq!(
        [under(Rule::Freestyle), under(Rule::Standard)],
        [None, Some("h8 d8: the winner has no move here".into())]
    );
    assert_eq!(under(Rule::Renju), under(Rule::Standard));

    // White's own overline is no defence in standard, and wins in freestyle.
    let under = |rule| refusal(claim(rule, ["e8f8g8", "a1b1c1e1f1"], Side::Black, Side::Black), &strategy);
    assert_eq!(
        [under(Rule::Standard), under(Rule::Freestyle)],
        [None, Some("h8 d1: the last move wins for the defender".into())]
    );
}

/// The three h8 i9 j10 is false, since k11 would be a double four. White's k10 takes one of those fours away.
#[test]
fn a_defence_can_make_the_winners_move_a_foul() {
    let with = |white| claim(Rule::Renju, ["e8f8g8h9h10i9j10k12k13k14", white], Side::Black, Side::Black);
    let (legal, foul, strategy) = (with("c8f6k15"), with("c8f6k15k10"), answering(&[(None, "h8")]));
    assert_eq!([&legal, &foul].map(|it| it.position.foul(point("h8"))), [None, Some(Foul::DoubleThree)]);
    assert!(
        Board::new(&legal.position, Side::Black).zone_of_move(point("h8")).unwrap().contains(point("k10"))
    );
    assert_eq!(
        [refusal(legal, &strategy), refusal(foul, &strategy)],
        [None, Some("h8: the last move is a foul".into())]
    );
}

/// White's four can be blocked only on h8, a double three. Black's h5 turns one three into a four.
#[test]
fn a_defence_can_lift_the_foul_that_a_win_rests_on() {
    let with = |black, turn| claim(Rule::Renju, [black, "i9j10k11"], turn, Side::White);
    let four = answering(&[(None, "l12")]);
    assert_eq!(refusal(with("f8g8h6h7m13", Side::White), &four), None);
    assert_eq!(
        refusal(with("f8g8h6h7m13h5", Side::White), &four).unwrap(),
        "l12 h8: the winner has no move here"
    );
    let lifted = answering(&[(None, "l12"), (Some("h5"), "l12")]);
    assert_eq!(
        refusal(with("f8g8h6h7m13", Side::Black), &lifted).unwrap(),
        "h5 l12 h8: the winner has no move here"
    );
    let mut board = Board::new(&with("f8g8h6h7m13", Side::Black).position, Side::White);
    assert!(board.points_of_foul(point("h8")).unwrap().contains(&point("h5")));
}

#[test]
fn in_caro_a_stone_beyond_the_five_is_a_defence() {
    let under =
        |rule| refusal(claim(rule, ["e8f8g8h8", "c8"], Side::White, Side::Black), &Strategy::default());
    assert_eq!(under(Rule::Freestyle), None);
    assert_eq!(under(Rule::CaroExact).unwrap(), "i8: the winner has no move here");
}
