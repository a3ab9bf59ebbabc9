//! A game's review: each move against the best, and where the game was lost.

use std::time::Duration;

use anyhow::Result;
use serde::Serialize;
use serde_json::json;

use super::assessment::Assessment;
use crate::engine::Engine;
use crate::records::Record;
use crate::rules::notation::{move_name, side_name};
use crate::rules::{Game, Outcome, Point, Position, Side};
use crate::search::{Limits, Score};

/// The time for each move, if the user sets no limit.
pub(crate) const REVIEW_TIME: Duration = Duration::from_millis(500);
/// A move that gives away this much win chance is a mistake, or a blunder.
const MISTAKE: f64 = 0.15;
const BLUNDER: f64 = 0.3;
/// With less of a chance than this, a game counts as lost.
const LOST: f64 = 0.2;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Fault {
    Mistake,
    Blunder,
    MissedWin,
}

/// One move. Scores are for its player.
pub(crate) struct ReviewedMove {
    /// From 1.
    pub number: usize,
    pub side: Side,
    pub played: Point,
    pub score: Score,
    pub best: Point,
    pub best_score: Score,
    /// A prescribed move is nobody's fault.
    is_opening: bool,
}

impl ReviewedMove {
    pub fn fault(&self) -> Option<Fault> {
        match self.best_score.win_chance() - self.score.win_chance() {
            _ if self.is_opening => None,
            loss if loss >= MISTAKE && self.best_score.is_win() => Some(Fault::MissedWin),
            loss if loss >= BLUNDER => Some(Fault::Blunder),
            loss if loss >= MISTAKE => Some(Fault::Mistake),
            _ => None,
        }
    }

    /// Black's win chance after the move.
    pub fn blacks_chance(&self) -> f64 {
        if self.side == Side::Black { self.score } else { -self.score }.win_chance()
    }
}

/// The best move and its score. That is `played`, with the score that the rest of the game gave it,
/// unless the search finds a better move.
fn best_against(
    engine: &mut Engine,
    position: &Position,
    limits: &Limits,
    played: (Point, Score),
) -> Result<(Point, Score)> {
    let mut report = engine.search(position, limits, |_| {})?;
    // The played move is known to lose, but others may not. If the search still favours it, ask for a second line.
    if played.1.is_loss() && !report.score().is_loss() && report.best_move() == played.0 {
        report = engine.search(position, &Limits { lines: Some(2), ..limits.clone() }, |_| {})?;
    }
    let mut rivals = report.lines.iter().map(|line| (line.moves[0], line.score));
    Ok(rivals.find(|rival| rival.0 != played.0 && rival.1 > played.1).unwrap_or(played))
}

pub(crate) struct Review {
    pub record: Record,
    /// In the order in which they were played.
    pub moves: Vec<ReviewedMove>,
}

impl Review {
    /// Reviews the record's moves as far as they are legal. `limits` apply to each search.
    ///
    /// It works back from the last move, so that each search knows what the later ones found.
    /// `progress` hears of each move in that order.
    pub fn of(
        record: Record,
        engine: &mut Engine,
        limits: &Limits,
        mut progress: impl FnMut(&ReviewedMove),
    ) -> Result<Review> {
        let limits = &Limits { analysis: true, lines: Some(1), ..limits.clone() };
        let (mut position, _) = record.replay();
        let mut next = match position.outcome() {
            Some(outcome) => Score::of_outcome(outcome, position.turn(), 0),
            None => engine.search(&position, limits, |_| {})?.score(),
        };
        let mut moves = Vec::new();
        while let Some(played) = position.take_back() {
            let score = (-next).delayed(1);
            let (best, best_score) = best_against(engine, &position, limits, (played, score))?;
            let ply = position.stones().len();
            let reviewed = ReviewedMove {
                number: ply + 1,
                side: position.turn(),
                played,
                score,
                best,
                best_score,
                is_opening: ply < record.opening,
            };
            progress(&reviewed);
            moves.push(reviewed);
            next = best_score;
        }
        moves.reverse();
        Ok(Review { record, moves })
    }

    /// The loser's move after which it never had a fair chance again.
    pub fn losing_move(&self) -> Option<&ReviewedMove> {
        let loser = self.loser()?;
        self.moves.iter().rfind(|each| each.side == loser && each.best_score.win_chance() >= LOST)
    }

    /// The side that is lost on the board when the record ends.
    fn loser(&self) -> Option<Side> {
        let chance = self.moves.last()?.blacks_chance();
        let is_drawn = self.record.result().is_some_and(|result| result.outcome == Outcome::Draw);
        [(Side::Black, chance), (Side::White, 1.0 - chance)]
            .into_iter()
            .find(|&(_, chance)| chance < LOST && !is_drawn)
            .map(|(side, _)| side)
    }

    /// A move as people write it.
    pub fn name(&self, point: Point) -> String {
        move_name(self.record.assumed_variant(), point)
    }

    /// Where the game was lost, in a sentence. `None` if nobody is lost at its end.
    pub fn conclusion(&self) -> Option<String> {
        let loser = side_name(self.record.assumed_variant(), self.loser()?);
        Some(match self.losing_move() {
            None => format!("The game was lost for {loser} from the start"),
            Some(each) => {
                let better = if each.best == each.played {
                    String::new()
                } else {
                    format!("; {} was better", self.name(each.best))
                };
                format!(
                    "The game was lost at move {} ({loser} {}){better}",
                    each.number,
                    self.name(each.played)
                )
            }
        })
    }

    pub fn json(&self) -> serde_json::Value {
        let each = |each: &ReviewedMove| {
            json!({
                "number": each.number,
                "side": each.side.to_string(),
                "played": self.name(each.played),
                "score": Assessment::from(each.score),
                "best": self.name(each.best),
                "best_score": Assessment::from(each.best_score),
                "fault": each.fault(),
            })
        };
        json!({
            "format": "pentad-review",
            "version": 1,
            "black": self.record.names[0],
            "white": self.record.names[1],
            "moves": self.moves.iter().map(each).collect::<Vec<_>>(),
            "lost_at": self.losing_move().map(|each| each.number),
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::rules::Variant;
    use crate::rules::notation::parse_pos;

    /// Reviews a game of tic-tac-toe, and gives the move numbers in the order that progress told of them.
    fn review(moves: &str, opening: usize) -> (Review, Vec<usize>) {
        let variant = Variant::TicTacToe { win_length: 3 };
        let mut record = Record::new(Some(variant), variant.classic_size(), &parse_pos(moves).unwrap());
        record.opening = opening;
        let (limits, mut told) = (Limits { depth: Some(9), ..Limits::default() }, Vec::new());
        let review = Review::of(record, &mut Engine::default(), &limits, |each| told.push(each.number));
        (review.unwrap(), told)
    }

    fn faults(review: &Review) -> Vec<(usize, Fault)> {
        review.moves.iter().filter_map(|each| Some((each.number, each.fault()?))).collect()
    }

    #[test]
    fn the_losing_move_is_found_by_working_backwards() {
        let (review, told) = review("a1b1b2c3a3a2c1", 0);
        assert_eq!(told, [7, 6, 5, 4, 3, 2, 1]);
        assert_eq!(faults(&review), [(2, Fault::Blunder)]);
        assert_eq!(review.conclusion().unwrap(), "The game was lost at move 2 (O b1); b2 was better");
        assert_eq!(review.json()["lost_at"], 2);
    }

    #[test]
    fn a_prescribed_move_is_no_fault_but_a_missed_win_is() {
        assert_eq!(faults(&review("a1b1c1", 2).0), [(3, Fault::MissedWin)]);
    }
}
