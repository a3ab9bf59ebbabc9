//! What a move does at once, in the terms that a teacher would use.

use crate::gomoku::board::Board;
use crate::gomoku::board::shape::Force;
use crate::platform::simd::portable::Portable;
use crate::rules::{Ending, Point, Position, Side, Variant};

/// The most urgent first.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Tactic {
    Wins,
    /// The opponent could have won at once.
    StopsWin,
    MakesFour,
    StopsThree,
    MakesThree,
}

impl Tactic {
    /// `None` for a quiet move. The point must be open.
    pub fn of(position: &Position, point: Point) -> Option<Tactic> {
        let (us, mut after) = (position.turn(), position.clone());
        if after.place(point) == Ok(Some(Ending::Row(us))) {
            return Some(Tactic::Wins);
        }
        if can_win_at_once(position, !us) && !can_win_at_once(&after, !us) {
            return Some(Tactic::StopsWin);
        }
        if !position.variant().is_gomoku() {
            return None;
        }
        if can_win_at_once(&after, us) {
            Some(Tactic::MakesFour)
        } else if has_three(position, !us) && !has_three(&after, !us) {
            Some(Tactic::StopsThree)
        } else {
            (has_three(&after, us) && !has_three(position, us)).then_some(Tactic::MakesThree)
        }
    }
}

/// What a side is about to do, and the other must answer.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Threat {
    Win,
    OpenThree,
}

impl Threat {
    /// The opponent's threat, if the move neither stops it nor makes a greater one. The point must be open.
    pub fn ignored_by(position: &Position, point: Point) -> Option<Threat> {
        let them = !position.turn();
        match Tactic::of(position, point) {
            Some(Tactic::Wins | Tactic::StopsWin) => None,
            // Blocking one end of an open four is no oversight.
            _ if can_win_at_once(position, them) => {
                let mut instead = position.reopened(them);
                (instead.place(point) != Ok(Some(Ending::Row(them)))).then_some(Threat::Win)
            }
            Some(Tactic::MakesFour | Tactic::StopsThree) => None,
            _ => has_three(position, them).then_some(Threat::OpenThree),
        }
    }
}

fn has_three(position: &Position, side: Side) -> bool {
    let Variant::Gomoku(rule) = position.variant() else { return false };
    let mut board = Board::new(rule, position);
    board.cells_with(Portable, side, Force::OPEN_FOUR).iter().any(|at| !board.is_foul(at, side))
}

/// Whether `side` would complete a row if it were to move.
pub(super) fn can_win_at_once(position: &Position, side: Side) -> bool {
    let mut trial = position.reopened(side);
    let points: Vec<Point> = trial.open_points().collect();
    points.into_iter().any(|point| {
        let wins = trial.place(point) == Ok(Some(Ending::Row(side)));
        trial.take_back();
        wins
    })
}
