//! What a move costs beside the best, and whether that makes it a fault. Scores are for its player.

use serde::Serialize;

use crate::search::Score;

/// A move that gives away this much win chance is a mistake, or a blunder.
pub(super) const MISTAKE: f64 = 0.15;
const BLUNDER: f64 = 0.3;
/// With less of a chance than this, there is nothing left to give away.
pub(crate) const HOPELESS: f64 = 0.05;
/// A win or a loss within this many plies should be seen, however the position stands without it.
const SHORT: usize = 10;
/// A win may take this many plies more than the fastest, and a loss must come this many sooner to count.
const SLACK: usize = 4;
/// A loss that is further away than this many plies counts as one that is not proven.
const HORIZON: f64 = 30.0;
/// What the loss of most of a game's remaining length weighs beside the win chance.
const WEIGHT_OF_LENGTH: f64 = 0.02;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, strum::IntoStaticStr)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "lowercase")]
pub(crate) enum Fault {
    Mistake,
    Blunder,
    #[strum(serialize = "missed win")]
    MissedWin,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Cost {
    pub best: Score,
    pub played: Score,
}

/// Roughly how many plies are left to a player who is behind. It never falls as the score rises.
fn endurance(score: Score) -> f64 {
    match score.plies_to_end() {
        Some(plies) if score.is_loss() => (plies as f64).clamp(1.0, HORIZON),
        _ => HORIZON * (1.0 + 2.0 / (1.0 + f64::from(-score.value().min(0)) / 400.0)),
    }
}

impl Cost {
    pub fn chance(self) -> f64 {
        self.best.win_chance() - self.played.win_chance()
    }

    /// Whether the move turns a game that still had hope into a forced loss.
    pub fn allows_win(self) -> bool {
        self.played.is_loss() && self.chance() >= HOPELESS
    }

    pub fn misses_short_win(self) -> bool {
        self.best >= Score::win_in(SHORT) && self.played < self.best.delayed(SLACK as i32)
    }

    /// Whether it loses in a few moves, and much sooner than it need.
    pub fn hastens_loss(self) -> bool {
        self.played <= Score::loss_in(SHORT) && self.best >= self.played.delayed(SLACK as i32)
    }

    pub fn fault(self) -> Option<Fault> {
        match self.chance() {
            loss if self.misses_short_win() || loss >= MISTAKE && self.best.is_win() => {
                Some(Fault::MissedWin)
            }
            loss if loss >= BLUNDER => Some(Fault::Blunder),
            loss => (loss >= MISTAKE || self.allows_win() || self.hastens_loss()).then_some(Fault::Mistake),
        }
    }

    /// Ranks moves by their harm, in a game that was already lost too.
    pub fn weight(self) -> f64 {
        let length = (endurance(self.best) / endurance(self.played)).ln();
        self.chance() + WEIGHT_OF_LENGTH * length + if self.allows_win() { MISTAKE } else { 0.0 }
    }
}
