//! Scores that know how far away a proven result is.

use std::fmt;
use std::ops::{Add, Neg, Sub};

use crate::rules::{Outcome, Side};

/// The value of a position for the side to move. Higher is better.
///
/// A faster win is above a slower one, and every win is above every estimate.
/// Displays as `35`, `+M7` (a proven win in 7 plies) or `-M6`. A stored proof of unknown length is `+M*`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, derive_more::Neg)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Score(i32);

/// The score of a position whose odds of winning are e to 1.
pub(crate) const SCORE_PER_LOGIT: i32 = 200;

const WIN: i32 = 30_000;
const LONGEST_PROOF: i32 = 5_000;
/// A stored proof may not know its length. It then counts as this long, as it does in Yixin's files.
const UNKNOWN_LENGTH: usize = 500;
/// No search proves a line this long, so such a score has come from a proof of unknown length.
const LEAST_UNKNOWN_LENGTH: usize = 400;
const LARGEST_ESTIMATE: i32 = 20_000;

impl Score {
    /// A draw, or an even position.
    pub const DRAW: Score = Score(0);
    pub(crate) const INFINITE: Score = Score(WIN + 1);
    pub(crate) const WIN_OF_UNKNOWN_LENGTH: Score = Score::win_in(UNKNOWN_LENGTH);

    /// A proven win whose last move is `plies` away.
    pub const fn win_in(plies: usize) -> Score {
        let plies = if plies < LONGEST_PROOF as usize { plies as i32 } else { LONGEST_PROOF };
        Score(WIN - plies)
    }

    /// A proven loss whose last move is `plies` away.
    pub const fn loss_in(plies: usize) -> Score {
        Score(-Score::win_in(plies).0)
    }

    /// A guess, clamped to ±20,000 so that it cannot pass for a proof.
    pub const fn estimate(value: i32) -> Score {
        Score(if value > LARGEST_ESTIMATE {
            LARGEST_ESTIMATE
        } else if value < -LARGEST_ESTIMATE {
            -LARGEST_ESTIMATE
        } else {
            value
        })
    }

    /// The score for `side` of a game that ended `ply` moves after the root.
    pub(crate) fn of_outcome(outcome: Outcome, side: Side, ply: usize) -> Score {
        match outcome {
            Outcome::Draw => Score::DRAW,
            Outcome::Win(winner) if winner == side => Score::win_in(ply),
            Outcome::Win(_) => Score::loss_in(ply),
        }
    }

    /// The score as a number. Estimates keep their value; proofs lie beyond ±20,000.
    pub const fn value(self) -> i32 {
        self.0
    }

    /// Whether this is a proven win.
    pub const fn is_win(self) -> bool {
        self.0 >= WIN - LONGEST_PROOF
    }

    /// Whether this is a proven loss.
    pub const fn is_loss(self) -> bool {
        self.0 <= LONGEST_PROOF - WIN
    }

    /// For a proven win or loss, the plies until the game ends.
    pub const fn plies_to_end(self) -> Option<usize> {
        if self.is_win() || self.is_loss() { Some((WIN - self.0.abs()) as usize) } else { None }
    }

    pub(crate) const fn is_proven(self) -> bool {
        self.is_win() || self.is_loss()
    }

    /// [`Score::plies_to_end`], unless the proof's length is unknown.
    pub(crate) fn known_length(self) -> Option<usize> {
        self.plies_to_end().filter(|&plies| plies < LEAST_UNKNOWN_LENGTH)
    }

    /// Equal, or the same result in an unknown number of plies.
    pub(crate) fn is_like(self, other: Score) -> bool {
        let is_open_ended = |score: Score| score.is_proven() && score.known_length().is_none();
        self == other || is_open_ended(self) && is_open_ended(other) && self.is_win() == other.is_win()
    }

    /// The expected result for the side to move, from 0 to 1.
    pub fn win_chance(self) -> f64 {
        1.0 / (1.0 + (-f64::from(self.0) / f64::from(SCORE_PER_LOGIT)).exp())
    }

    /// Moves a proof `plies` further away (nearer, if negative). Estimates stay as they are.
    pub(crate) const fn delayed(self, plies: i32) -> Score {
        if self.is_win() {
            Score(self.0 - plies)
        } else if self.is_loss() {
            Score(self.0 + plies)
        } else {
            self
        }
    }

    pub(crate) const fn to_bits(self) -> i16 {
        self.0 as i16
    }

    pub(crate) const fn from_bits(bits: i16) -> Score {
        Score(bits as i32)
    }
}

impl Add<i32> for Score {
    type Output = Score;

    fn add(self, margin: i32) -> Score {
        Score(self.0 + margin)
    }
}

impl Sub<i32> for Score {
    type Output = Score;

    fn sub(self, margin: i32) -> Score {
        Score(self.0 - margin)
    }
}

impl fmt::Display for Score {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let sign = if self.is_win() { '+' } else { '-' };
        f.pad(&match self.known_length() {
            Some(plies) => format!("{sign}M{plies}"),
            None if self.is_proven() => format!("{sign}M*"),
            None => self.0.to_string(),
        })
    }
}

/// The open range of scores that a search must tell apart.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Window {
    pub alpha: Score,
    pub beta: Score,
}

impl Window {
    pub const FULL: Window = Window { alpha: Score(-Score::INFINITE.0), beta: Score::INFINITE };

    /// Asks only whether the score is above `alpha`.
    pub fn above(alpha: Score) -> Window {
        Window { alpha, beta: alpha + 1 }
    }

    pub fn is_null(self) -> bool {
        self.alpha + 1 == self.beta
    }
}

/// The same window as the opponent sees it.
impl Neg for Window {
    type Output = Window;

    fn neg(self) -> Window {
        Window { alpha: -self.beta, beta: -self.alpha }
    }
}
