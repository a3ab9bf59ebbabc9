//! A game's review: each move against the best, and where the game was lost.

use std::io::{self, Write};

use anyhow::Result;
use serde::Serialize;
use serde_json::json;

use super::{Assessment, graph};
use crate::cli::output::print_json;
use crate::cli::work_options::progress_bar;
use crate::engine::Engine;
use crate::records::Record;
use crate::records::text::printable;
use crate::rules::notation::{move_name, side_name};
use crate::rules::{Game, Outcome, Point, Position, Side};
use crate::search::{Limits, Score};

/// Losses of win chance.
const MISTAKE: f64 = 0.15;
const BLUNDER: f64 = 0.3;
/// With less of a chance than this, a game counts as lost.
const LOST: f64 = 0.2;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Fault {
    Mistake,
    Blunder,
    MissedWin,
}

/// One move. Scores are for its player.
pub(super) struct Reviewed {
    /// From 1.
    pub number: usize,
    pub side: Side,
    played: Point,
    score: Score,
    best: Point,
    best_score: Score,
    /// A prescribed move is nobody's fault.
    is_opening: bool,
}

impl Reviewed {
    pub fn fault(&self) -> Option<Fault> {
        match self.best_score.win_chance() - self.score.win_chance() {
            _ if self.is_opening => None,
            loss if loss >= MISTAKE && self.best_score.is_win() => Some(Fault::MissedWin),
            loss if loss >= BLUNDER => Some(Fault::Blunder),
            loss if loss >= MISTAKE => Some(Fault::Mistake),
            _ => None,
        }
    }

    /// After the move.
    pub fn blacks_chance(&self) -> f64 {
        if self.side == Side::Black { self.score } else { -self.score }.win_chance()
    }
}

/// The best move and its score: `played`, with the score that the rest of the game gave it, unless bettered.
fn best_against(
    engine: &mut Engine,
    position: &Position,
    limits: &Limits,
    played: (Point, Score),
) -> Result<(Point, Score)> {
    let mut report = engine.search(position, limits, |_| {})?;
    // That one move loses does not show that all do, so a search that still favours it must name another.
    if played.1.is_loss() && !report.score().is_loss() && report.best_move() == played.0 {
        engine.options.lines = 2;
        let searched = engine.search(position, limits, |_| {});
        engine.options.lines = 1;
        report = searched?;
    }
    let mut rivals = report.lines.iter().map(|line| (line.moves[0], line.score));
    Ok(rivals.find(|rival| rival.0 != played.0 && rival.1 > played.1).unwrap_or(played))
}

pub(super) struct Review<'a> {
    pub record: &'a Record,
    pub moves: Vec<Reviewed>,
}

impl<'a> Review<'a> {
    /// Works back from `position`, the game's last, so that each search knows what the later ones found.
    pub fn new(
        record: &'a Record,
        mut position: Position,
        engine: &mut Engine,
        limits: &Limits,
    ) -> Result<Review<'a>> {
        let bar = progress_bar(position.stones().len() as u64).with_message("moves");
        let mut next = match position.outcome() {
            Some(outcome) => Score::of_outcome(outcome, position.turn(), 0),
            None => engine.search(&position, limits, |_| {})?.score(),
        };
        let mut moves = Vec::new();
        while let Some(played) = position.take_back() {
            let score = (-next).delayed(1);
            let (best, best_score) = best_against(engine, &position, limits, (played, score))?;
            let ply = position.stones().len();
            moves.push(Reviewed {
                number: ply + 1,
                side: position.turn(),
                played,
                score,
                best,
                best_score,
                is_opening: ply < record.opening,
            });
            next = best_score;
            bar.inc(1);
        }
        moves.reverse();
        Ok(Review { record, moves })
    }

    /// The loser's move after which it never had a fair chance again.
    pub fn losing_move(&self) -> Option<&Reviewed> {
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

    fn name(&self, point: Point) -> String {
        move_name(self.record.assumed_variant(), point)
    }

    pub fn print(&self, json: bool) -> Result<()> {
        if json {
            return print_json(&self.json());
        }
        let (record, variant) = (self.record, self.record.assumed_variant());
        let assumed = if record.variant.is_none() { " (assumed; --rule names another)" } else { "" };
        let mut lines = vec![record.players(), format!("{variant}, {}{assumed}", record.size), String::new()];
        lines.push("move  side   played   score  chance".into());
        lines.extend(self.moves.iter().map(|each| self.row(each)));
        lines.extend([String::new(), format!("The win chance of {}:", side_name(variant, Side::Black))]);
        lines.extend(graph::text(self));
        lines.extend([String::new(), format!("Result: {}", record.summary())]);
        lines.extend(self.conclusion());
        let mut out = io::stdout().lock();
        Ok(lines.iter().try_for_each(|line| writeln!(out, "{}", printable(line)))?)
    }

    fn row(&self, each: &Reviewed) -> String {
        let Reviewed { number, score, best_score, .. } = *each;
        let (side, played) = (side_name(self.record.assumed_variant(), each.side), self.name(each.played));
        let remark = each.fault().map_or(String::new(), |fault| {
            let fault = match fault {
                Fault::Mistake => "mistake",
                Fault::Blunder => "blunder",
                Fault::MissedWin => "missed win",
            };
            format!(
                "  {fault}; {} gives {best_score} ({:.0}%)",
                self.name(each.best),
                100.0 * best_score.win_chance()
            )
        });
        format!("{number:4}  {side:5}  {played:6}  {score:>6}  {:5.0}%{remark}", 100.0 * score.win_chance())
    }

    fn conclusion(&self) -> Option<String> {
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

    fn json(&self) -> serde_json::Value {
        let each = |each: &Reviewed| {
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
