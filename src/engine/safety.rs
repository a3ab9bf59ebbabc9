//! The last line of defence: whatever a search does, a legal move comes out.

use crate::platform::panics::recover;
use crate::rules::{Ending, Point, Position};
use crate::search::clock::Clock;
use crate::search::{Line, Report, Score};

/// The report of `search`, unless it panics or names an illegal point or a needless foul.
/// The board must have room. In a debug build such a fault is a panic, so that tests see it.
pub(super) fn guarded(position: &Position, clock: Clock, search: impl FnOnce() -> Report) -> Report {
    let checked = recover(|| {
        let report = search();
        let best = report.best_move();
        assert_eq!(position.check(best), Ok(()), "the search chose {best}");
        let is_foul = |point| position.foul(point).is_some();
        assert!(!is_foul(best) || position.open_points().all(is_foul), "the search chose the foul {best}");
        report
    });
    // The panic hook has told of the fault.
    checked.unwrap_or_else(|| {
        let lines = vec![Line { score: Score::DRAW, moves: vec![plain_move(position)] }];
        Report::new(lines, 0, clock.elapsed())
    })
}

/// By the rules alone: win, or else avoid a foul, block a win, and stay near the centre.
fn plain_move(position: &Position) -> Point {
    let centre = position.size().centre();
    let (mut ours, mut theirs) = (position.clone(), position.reopened(!position.turn()));
    let merit = |&point: &Point| {
        let [our_ending, their_ending] = [&mut ours, &mut theirs].map(|position| {
            let ending = position.place(point).expect("the point is open");
            position.take_back();
            ending
        });
        let wins = |ending| matches!(ending, Some(Ending::Row(_)));
        let distance = point.x.abs_diff(centre.x) + point.y.abs_diff(centre.y);
        (wins(our_ending), !matches!(our_ending, Some(Ending::Foul(_))), wins(their_ending), !distance)
    };
    position.open_points().max_by_key(merit).expect("the board has room")
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::platform::panics::recover_as_in_release;
    use crate::rules::{Size, Variant, notation};
    use crate::search::Limits;

    #[test]
    #[should_panic(expected = "a fault made for this test")]
    fn a_panic_in_a_search_fails_a_test() {
        let position = Position::new(Variant::default(), Size::square(15)).unwrap();
        guarded(&position, Clock::new(&Limits::default(), 1), || panic!("a fault made for this test"));
    }

    #[test]
    fn a_faulty_search_still_blocks_a_four() {
        recover_as_in_release();
        let moves = notation::parse_pos("a1h8a2h9a3j8a4").unwrap();
        let position = Position::from_moves(Variant::default(), Size::square(15), &moves).unwrap();
        let clock = Clock::new(&Limits::default(), 1);
        let mut report = guarded(&position, clock, || panic!("a fault made for this test"));
        assert_eq!(report.best_move(), Point::new(0, 4));
        report.lines[0].moves[0] = moves[0];
        assert_eq!(guarded(&position, clock, || report).best_move(), Point::new(0, 4));
    }
}
