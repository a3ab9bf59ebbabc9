//! A score as JSON shows it.

use serde::Serialize;

use crate::search::Score;

#[derive(Clone, Copy, Serialize)]
pub(crate) struct Assessment {
    /// `None` if the result is proven.
    estimate: Option<i32>,
    /// Plies to the end of a proven game; negative for a loss.
    proven: Option<i32>,
    /// The expected result, from 0 to 1.
    win_chance: f64,
}

impl From<Score> for Assessment {
    fn from(score: Score) -> Assessment {
        let proven = score.plies_to_end().map(|plies| plies as i32 * score.value().signum());
        let win_chance = (score.win_chance() * 1000.0).round() / 1000.0;
        Assessment { estimate: proven.is_none().then_some(score.value()), proven, win_chance }
    }
}
