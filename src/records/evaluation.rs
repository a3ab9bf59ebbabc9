//! A position's value as files hold it: a score, its depth, and a verdict or a mark.

use std::cmp::Reverse;

use serde::{Deserialize, Serialize};

use crate::search::driver::DEEPEST_ITERATION;
use crate::search::{Fact, Score};

/// What is known of a position's value, in the terms of Yixin's database.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub(crate) struct Evaluation {
    /// For the side to move, on the scale of [`Score`].
    pub value: i16,
    /// In plies.
    pub depth: i16,
    /// 0 if there is no value, 1 for an upper bound, 2 for a lower bound, and 3 if it is exact.
    pub bound: u8,
    /// For the side that has just moved: `w` won, `l` lost, `d` drawn, `!` forced or `x` blocked.
    pub label: Option<char>,
}

impl Evaluation {
    pub const UPPER: u8 = 1;
    pub const LOWER: u8 = 2;
    pub const EXACT: u8 = 3;
    /// A verdict of a draw counts as a search this deep.
    pub const DEPTH_OF_DRAW: u32 = DEEPEST_ITERATION;

    /// The result of a search.
    pub fn of(score: Score, depth: u32) -> Evaluation {
        let label = score.is_proven().then_some(if score.is_win() { 'l' } else { 'w' });
        let value = with_usual_length(score).to_bits();
        Evaluation { value, depth: depth.min(8000) as i16, bound: Evaluation::EXACT, label }
    }

    /// The score for the side to move, if it is exact or proven.
    pub fn score(self) -> Option<Score> {
        let score = with_usual_length(Score::from_bits(self.value.clamp(-30_000, 30_000)));
        match (self.label, self.bound) {
            (Some('l'), _) => Some(if score.is_win() { score } else { Score::WIN_OF_UNKNOWN_LENGTH }),
            (Some('w'), _) => Some(if score.is_loss() { score } else { -Score::WIN_OF_UNKNOWN_LENGTH }),
            (Some('d'), _) => Some(Score::DRAW),
            (_, Evaluation::LOWER) => score.is_win().then_some(score),
            (_, Evaluation::UPPER) => score.is_loss().then_some(score),
            (_, bound) => (bound == Evaluation::EXACT).then_some(score),
        }
    }

    pub fn fact(self) -> Option<Fact> {
        let depth =
            if self.label == Some('d') { Evaluation::DEPTH_OF_DRAW } else { self.depth.max(0) as u32 };
        Some(Fact { score: self.score()?, depth })
    }

    /// `w`, `l` or `d`, even if a mark has the place of the label.
    pub fn verdict(self) -> Option<char> {
        Evaluation::of(self.score()?, 0).label.or(self.label.filter(|&label| label == 'd'))
    }

    /// A label that is no verdict. A person has put it there, and no search replaces it.
    pub fn mark(self) -> Option<char> {
        self.label.filter(|label| !matches!(label, 'w' | 'l' | 'd'))
    }

    /// With this mark or none in place of its own. A win or a loss then lives on in the value.
    pub fn marked(self, mark: Option<char>) -> Evaluation {
        match self.score().filter(|score| score.is_proven()) {
            _ if mark == self.mark() => self,
            Some(score) => {
                let label = mark.or(self.verdict());
                Evaluation { value: score.to_bits(), bound: Evaluation::EXACT, label, ..self }
            }
            None => Evaluation { label: mark, ..self },
        }
    }

    /// Whether it says more than `other`: a proof beats an estimate, and then the shorter or deeper wins.
    pub fn outranks(self, other: Evaluation) -> bool {
        let rank = |evaluation: Evaluation| {
            let score = evaluation.score();
            let brevity = score.and_then(Score::plies_to_end).map(Reverse);
            (brevity, evaluation.label == Some('d'), score.is_some(), evaluation.bound != 0, evaluation.depth)
        };
        rank(self) > rank(other)
    }

    /// The one that says more, with the newer mark.
    pub fn merged(self, newer: Evaluation) -> Evaluation {
        if newer.outranks(self) { newer } else { self }.marked(newer.mark().or(self.mark()))
    }
}

/// A proof of unknown length is always stored as the same number, however many moves it has been passed up.
fn with_usual_length(score: Score) -> Score {
    match score.known_length() {
        None if score.is_win() => Score::WIN_OF_UNKNOWN_LENGTH,
        None if score.is_loss() => -Score::WIN_OF_UNKNOWN_LENGTH,
        _ => score,
    }
}
