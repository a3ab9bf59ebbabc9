//! The solver of wins by fours, against the plain rules.

use fastrand::Rng;

use crate::gomoku::fours::Fours;
use crate::rules::{Ending, Game, Point, Position, Rule, Side, Size, Variant};

/// Tries `look` after each legal move that is no foul.
fn any_move(position: &mut Position, mut look: impl FnMut(&mut Position) -> bool) -> bool {
    position.open_points().collect::<Vec<Point>>().into_iter().any(|point| {
        let found = !matches!(position.place(point), Ok(Some(Ending::Foul(_)))) && look(position);
        position.take_back();
        found
    })
}

fn has_five(position: &Position, side: Side) -> bool {
    any_move(&mut position.reopened(side), |after| after.winner() == Some(side))
}

fn wins_by_fours(position: &mut Position, plies: usize) -> bool {
    let us = position.turn();
    has_five(position, us)
        || plies >= 3
            && any_move(position, |after| {
                let holds =
                    |blocked: &mut Position| blocked.ending().is_some() || !wins_by_fours(blocked, plies - 2);
                after.ending().is_none() && has_five(after, us) && !any_move(after, holds)
            })
}

#[test]
fn it_finds_the_shortest_win_and_plays_it_to_the_five() {
    let (mut rng, mut lengths) = (Rng::with_seed(4), Vec::new());
    for rule in Rule::ALL.into_iter().cycle().take(200) {
        let mut position = Position::new(Variant::Gomoku(rule), Size::square(7)).unwrap();
        for _ in 0..rng.usize(12..22) {
            let point = rng.choice(position.open_points().collect::<Vec<_>>()).unwrap();
            if position.place(point).unwrap().is_some() {
                position.take_back();
            }
        }
        let line = Fours::win(rule, &position, &mut 0, &|_| false).unwrap();
        let shortest = [1, 3, 5, 7].into_iter().find(|&plies| wins_by_fours(&mut position, plies));
        assert_eq!(line.as_ref().map(Vec::len).filter(|&plies| plies <= 7), shortest, "{position:?}");
        let attacker = position.turn();
        line.iter().flatten().for_each(|&point| position.play(point));
        assert_eq!(position.winner(), line.as_ref().map(|_| attacker));
        lengths.push(shortest);
    }
    assert!([None, Some(3), Some(5), Some(7)].iter().all(|length| lengths.contains(length)));
}
