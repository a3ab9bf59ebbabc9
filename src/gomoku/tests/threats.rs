//! Static wins and forced replies against brute force.

use std::collections::HashMap;

use super::{describe, loses_by, random_games, wins_by, wins_within};
use crate::gomoku::board::Board;
use crate::gomoku::board::threats::{Threat, Verdict};
use crate::platform::simd::portable::Portable;
use crate::rules::{Point, Rule};

#[test]
fn static_wins_hold_against_every_defence() {
    let mut seen: HashMap<(Rule, usize), u32> = HashMap::new();
    for (rule, mut position, _) in random_games(400, 6..=8, 20..55) {
        match Board::new(rule, &position).verdict(Portable) {
            Verdict::Win { square, plies } => {
                assert!(wins_by(&mut position, square.into(), plies), "{}", describe(&position));
                *seen.entry((rule, plies)).or_default() += 1;
            }
            Verdict::Open(Threat::Four) => assert!(!wins_within(&mut position, 1), "{}", describe(&position)),
            // White's wins by forcing a foul are left to the search.
            Verdict::Open(_) if rule == Rule::Renju => {}
            Verdict::Open(_) => assert!(!wins_within(&mut position, 3), "{}", describe(&position)),
        }
    }
    assert_eq!(seen.len(), 3 * Rule::ALL.len(), "some kind of win never came up: {seen:?}");
}

#[test]
fn every_move_left_out_of_the_replies_loses() {
    let mut seen: HashMap<(Rule, usize), u32> = HashMap::new();
    for (rule, mut position, mut rng) in random_games(500, 6..=8, 20..55) {
        let mut board = Board::new(rule, &position);
        let Verdict::Open(threat) = board.verdict(Portable) else { continue };
        let Some(replies) = board.replies(Portable, threat) else { continue };
        let others: Vec<Point> = board.empty().without(&replies).iter().map(Point::from).collect();
        // Six plies of brute force are slow.
        for point in rng.choose_multiple(others, if threat == Threat::FourThree { 8 } else { 64 }) {
            assert!(
                loses_by(&mut position, point, threat.plies_to_loss()),
                "{point} in {}",
                describe(&position)
            );
        }
        *seen.entry((rule, threat.plies_to_loss())).or_default() += 1;
    }
    assert_eq!(seen.len(), 3 * Rule::ALL.len() - 2, "some kind of threat never came up: {seen:?}");
}
