//! Advice under an opening rule: what to decide, and what that is worth.

use anyhow::{Result, ensure};
use itertools::Itertools;

use super::json::{self, objects};
use crate::engine::Decision;
use crate::records::{NodeId, Record, sgf_point};
use crate::report::counted;
use crate::rules::notation::{FirstRow, Notation};
use crate::rules::opening::{Act, Choice, Opening, OpeningRule, Task};
use crate::rules::{Point, Position};
use crate::search::{Line, Score};

objects! {
    #[cfg_attr(test, ts(rename = "Advice"))]
    AdviceJson { rule: &'static str, side: json::Side, score: json::Score, decisions: Vec<DecisionJson>, fifths: Vec<Fifth> }
    #[cfg_attr(test, ts(rename = "Decision"))]
    DecisionJson { side: json::Side, task: &'static str, acts: Vec<String>, score: json::Score, text: String }
    Fifth { r#move: String, score: json::Score }
}

/// What the user has said of the opening rule. It outranks what a record says.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct OpeningTerms {
    pub rule: Option<&'static OpeningRule>,
    /// The count of fifth moves.
    pub offers: Option<usize>,
}

impl OpeningTerms {
    /// The opening as it stands at `position`, which is in the main line of `record`. `None` if there is no rule, or
    /// once it is over. So too if only the record names one, and does not say enough.
    pub fn at(self, record: &Record, position: &Position) -> Result<Option<Opening>> {
        let Some(rule) = self.rule.or_else(|| OpeningRule::named(&record.opening_rule).ok()) else {
            ensure!(self.offers.is_none(), "a count of offers needs an opening rule");
            return Ok(None);
        };
        let offered =
            offers_in(record).filter(|&count| rule.most_declared().is_some_and(|most| count <= most));
        let opening = Opening::at(rule, position, self.offers.or(offered));
        if self.rule.is_some() || self.offers.is_some() { opening } else { Ok(opening.ok().flatten()) }
    }
}

/// How many fifth moves a record says were offered. It lists the others, and perhaps the one that was kept.
pub(crate) fn offers_in(record: &Record) -> Option<usize> {
    let notes = record.tree.line_from(NodeId::ROOT).flat_map(|node| record.tree.notes(node));
    let values = notes.filter_map(|note| note.value_of("FA").or(note.value_of("5A")));
    let points = values.flat_map(|value| value.split(|it: char| !it.is_ascii_alphanumeric()));
    let kept = record
        .points()
        .get(4)
        .map(|&point| [record.notation(FirstRow::Bottom).letters(point), sgf_point(point)]);
    let is_other = |name: &String| !name.is_empty() && kept.iter().flatten().all(|kept| kept != name);
    Some(points.map(str::to_lowercase).filter(is_other).unique().count() + 1).filter(|&count| count > 1)
}

/// Best play in an opening, up to the next stone.
#[derive(Clone, Debug)]
pub(crate) struct Advice {
    rule: &'static str,
    /// At least one.
    pub decisions: Vec<Decision>,
    /// The best fifth moves that differ, as many as are offered, with their scores for black.
    pub fifths: Vec<(Point, Score)>,
}

impl Advice {
    /// `lines` are the best of the position. `None` if there is nothing to decide.
    pub fn new(opening: &Opening, decisions: Vec<Decision>, lines: &[Line]) -> Option<Advice> {
        let offer = decisions.iter().find(|decision| matches!(decision.task, Task::Offer { .. }));
        let count = offer.map(|offer| offer.acts.len()).or(opening.fifths()).unwrap_or(0);
        let best = lines.iter().map(|line| (line.moves[0], line.score)).sorted_by_key(|fifth| -fifth.1);
        (!decisions.is_empty()).then(|| Advice {
            rule: opening.rule.name,
            fifths: best.take(count).collect(),
            decisions,
        })
    }

    /// The first point that is placed, offered or kept.
    pub fn first_stone(&self) -> Option<Point> {
        self.decisions.iter().flat_map(|decision| stones(&decision.acts)).next()
    }

    pub fn hint(&self, notation: Notation) -> String {
        format!("Hint: {}", sentence(&self.decisions[0], notation))
    }

    /// One line for each decision, under a heading.
    pub fn text(&self, notation: Notation) -> Vec<String> {
        let fifths = self
            .fifths
            .iter()
            .map(|&(point, score)| format!("{} ({score})", notation.name(point)))
            .join(", ");
        let fifths = (!fifths.is_empty()).then(|| format!("the best fifth moves are {fifths}"));
        let lines = self.decisions.iter().map(|decision| sentence(decision, notation)).chain(fifths);
        [format!("Under {}:", self.rule)].into_iter().chain(lines.map(|line| format!("  {line}"))).collect()
    }

    pub fn json(&self, notation: Notation) -> AdviceJson {
        let decision = |decision: &Decision| DecisionJson {
            side: decision.seat.into(),
            task: match decision.task {
                Task::Choose { .. } => "swap",
                Task::Place { .. } => "place",
                Task::Declare { .. } => "declare",
                Task::Offer { .. } => "offer",
                Task::Keep => "keep",
            },
            acts: decision.acts.iter().map(|&act| word(act, notation)).collect(),
            score: decision.score.into(),
            text: sentence(decision, notation),
        };
        AdviceJson {
            rule: self.rule,
            side: self.decisions[0].seat.into(),
            score: self.decisions[0].score.into(),
            decisions: self.decisions.iter().map(decision).collect(),
            fifths: self
                .fifths
                .iter()
                .map(|&(point, score)| Fifth { r#move: notation.name(point), score: score.into() })
                .collect(),
        }
    }
}

/// An act, as a person would type it.
pub(crate) fn word(act: Act, notation: Notation) -> String {
    match act {
        Act::Stone(point) => notation.name(point),
        Act::Take(side) => side.to_string(),
        Act::Declare(count) => format!("declare {count}"),
        Act::Decline => "offer".into(),
    }
}

fn stones(acts: &[Act]) -> impl Iterator<Item = Point> + '_ {
    acts.iter().filter_map(|act| if let Act::Stone(point) = act { Some(*point) } else { None })
}

/// A player is named by the colour that they hold for now.
fn sentence(Decision { seat, task, acts, score }: &Decision, notation: Notation) -> String {
    let points = notation.line(&stones(acts).collect_vec());
    let deed = match (acts[0], task) {
        (Act::Take(colour), _) if colour == *seat => format!("stays {colour}"),
        (Act::Take(colour), _) => format!("swaps, and takes {colour}"),
        (Act::Declare(count), _) => format!("declares {}", counted(count as u64, "fifth move")),
        (Act::Decline, Task::Choose { other: Some(Choice::Place(_)) }) => "adds two stones".into(),
        (Act::Decline, _) => "chooses to offer fifth moves".into(),
        (Act::Stone(_), Task::Offer { .. }) => format!("offers {points}"),
        (Act::Stone(_), Task::Keep) => format!("keeps {points}"),
        (Act::Stone(_), _) => format!("places {points}"),
    };
    format!("{seat} {deed}, which is worth {score} ({:.0}%)", 100.0 * score.win_chance())
}
