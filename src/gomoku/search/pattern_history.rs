//! Pattern history: how moves have lately fared when they were played into the same four patterns.
//!
//! The history heuristic knows a move by its point alone. But a stone nearby often turns a good
//! point into a bad one, and that stone also changes the point's patterns.

use super::history::hash;
use super::parameters::{Parameters, SIXTEENTHS};
use crate::gomoku::board::Board;
use crate::gomoku::board::patterns::Pattern;
use crate::gomoku::board::square::Square;

const SLOTS: usize = 1 << 15;
/// The record of a move that always beats alpha.
const BEST_RECORD: i32 = i8::MAX as i32;
/// The rate at which one result replaces a record whole.
const FULL_RATE: i32 = 64;

/// For each side to move, and by the hash of a move's patterns, a moving average of its results.
pub(super) struct PatternHistory(Box<[[i8; SLOTS]; 2]>);

impl PatternHistory {
    pub fn new() -> PatternHistory {
        PatternHistory(bytemuck::zeroed_box())
    }

    /// Adds to each square's policy.
    #[inline(always)]
    pub fn adjust(&self, p: &Parameters, board: &Board, squares: &[Square], policies: &mut [i32]) {
        let (records, bonus) = (&self.0[board.turn().index()], p.pattern_bonus);
        for (policy, &square) in policies.iter_mut().zip(squares) {
            *policy += (i32::from(records[slot(board, square)]) * bonus) >> (BEST_RECORD + 1).ilog2();
        }
    }

    /// Learns whether the move on `square` has beaten alpha. A move `is_late` unless it is its node's first.
    #[inline(always)]
    pub fn learn(&mut self, p: &Parameters, board: &Board, square: Square, is_late: bool, succeeded: bool) {
        // A first move is expected to succeed and a late one to fail, so the opposite teaches more.
        let rate = match (is_late, succeeded) {
            (false, true) => p.pattern_rate_of_first_success,
            (false, false) => p.pattern_rate_of_first_failure,
            (true, true) => p.pattern_rate_of_late_success,
            (true, false) => p.pattern_rate_of_late_failure,
        };
        let worst_record = -BEST_RECORD * p.pattern_penalty / SIXTEENTHS;
        let target = if succeeded { BEST_RECORD } else { worst_record };
        let record = &mut self.0[board.turn().index()][slot(board, square)];
        let old = i32::from(*record);
        *record = (old + (target - old) * rate / FULL_RATE) as i8;
    }
}

#[inline(always)]
fn slot(board: &Board, square: Square) -> usize {
    hash(Pattern::key(board.patterns_at(square)), SLOTS)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::rules::{Point, Rule, Setting, Size};

    /// Black has a stone beside this point, and is to move.
    const MOVE: Point = Point::new(8, 7);

    fn board_after(more: &[(u8, u8)]) -> Board {
        let setting = Setting::gomoku(Rule::Freestyle, Size::square(15)).unwrap();
        let mut board = Board::new(setting.rule(), &setting.empty_position());
        for &(x, y) in [(7, 7), (0, 0)].iter().chain(more) {
            board.play(Point::new(x, y).into());
        }
        board
    }

    fn bonus(history: &PatternHistory, board: &Board) -> i32 {
        let mut policy = [0];
        history.adjust(&Parameters::default(), board, &[MOVE.into()], &mut policy);
        policy[0]
    }

    #[test]
    fn a_record_outlasts_moves_elsewhere_but_not_a_stone_on_the_moves_lines() {
        let mut history = PatternHistory::new();
        history.learn(&Parameters::default(), &board_after(&[]), MOVE.into(), true, true);
        assert!(bonus(&history, &board_after(&[(1, 13), (13, 13)])) > 0);
        assert_eq!(bonus(&history, &board_after(&[(1, 13), (9, 7)])), 0);
        assert_eq!(bonus(&history, &board_after(&[(1, 13)])), 0, "it is white's turn");
    }

    #[test]
    fn a_record_follows_the_latest_results_and_stays_within_its_bonus() {
        let (p, board, mut history) = (Parameters::default(), board_after(&[]), PatternHistory::new());
        for (succeeded, bonuses) in
            [(true, 1..=p.pattern_bonus), (false, -p.pattern_bonus..=-1)].iter().cycle().take(4)
        {
            (0..100).for_each(|turn| history.learn(&p, &board, MOVE.into(), turn % 2 == 0, *succeeded));
            assert!(bonuses.contains(&bonus(&history, &board)));
        }
    }
}
