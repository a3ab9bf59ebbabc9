//! A review in words, as JSON, and as notes on the game.

use anyhow::Result;
use serde_json::{Value, json};

use super::cost::{Fault, HOPELESS};
use super::judge::{LOST, Review, ReviewedMove};
use crate::app::json::{self, Score, objects};
use crate::app::opening::AdviceJson;
use crate::engine::Threat;
use crate::records::{Evaluation, Note, Record};
use crate::report::counted;
use crate::rules::notation::{Notation, side_name};
use crate::rules::{Point, Side};
use crate::search::{self, Line};

objects! {
    #[cfg_attr(test, ts(rename = "Review"))]
    ReviewJson {
        format: &'static str, version: u32, black: String, white: String, moves: Vec<MoveJson>,
        lost_at: Option<usize>, turned_at: Option<usize>, conclusion: Option<String>,
    }
    #[cfg_attr(test, ts(rename = "ReviewedMove"))]
    MoveJson {
        number: usize, side: json::Side, played: String, score: Score, line: Vec<String>,
        best: String, best_score: Score, best_line: Vec<String>,
        fault: Option<Fault>, allows_win: bool, opening: bool, advice: Option<AdviceJson>,
        #[serde(default, skip_serializing_if = "Option::is_none")] lesson: Option<String>,
    }
}

/// The end of an unproven line is guesswork, so only this many of its moves are shown.
const SHOWN_MOVES: usize = 8;

fn shown(line: &Line) -> &[Point] {
    let most = if line.score.plies_to_end().is_some() { usize::MAX } else { SHOWN_MOVES };
    &line.moves[..line.moves.len().min(most)]
}

/// How the sentences of conclusions begin.
const CONCLUSIONS: [&str; 5] = [
    "The game was lost at move ",
    "The game was lost for ",
    "The game was hard for ",
    "The game was not lost on the board",
    "Where the record ends, ",
];
/// What follows the name of a fault.
const CAUSES: [&str; 5] =
    [": the win chance falls from ", ": there was a win in ", ": it ignores ", ": it loses in ", NO_WORSE];
const NO_WORSE: &str = ": it costs little, but no other move cost more.";
const NO_BETTER: &str = "Pentad finds no better move, here or before.";

/// The moves that the winner needs, as `3 moves`.
pub(crate) fn moves_to_end(score: search::Score) -> String {
    counted(score.plies_to_end().unwrap_or_default().div_ceil(2) as u64, "move")
}

/// A comment without what an earlier review wrote in it.
fn without_review(comment: &str) -> String {
    let mut is_in_review = false;
    let is_foreign = |line: &&str| {
        is_in_review = line.starts_with("A ") && CAUSES.iter().any(|cause| line.contains(cause))
            || is_in_review
                && (line.starts_with("Better is ")
                    || line.starts_with("It ignores ")
                    || line.starts_with("The win was ")
                    || line.starts_with("Now ") && line.contains(" wins by "));
        !is_in_review && !CONCLUSIONS.iter().any(|start| line.starts_with(start))
    };
    comment.lines().filter(is_foreign).collect::<Vec<_>>().join("\n")
}

impl ReviewedMove {
    pub fn json(&self, notation: Notation) -> MoveJson {
        MoveJson {
            number: self.number,
            side: self.side.into(),
            played: notation.name(self.played.moves[0]),
            score: Score::from(self.played.score),
            line: notation.names(shown(&self.played)),
            best: notation.name(self.best.moves[0]),
            best_score: Score::from(self.best.score),
            best_line: notation.names(shown(&self.best)),
            fault: self.fault(),
            allows_win: self.cost().allows_win(),
            opening: self.is_opening,
            advice: self.advice.as_ref().map(|advice| advice.json(notation)),
            lesson: None,
        }
    }

    /// The fault's name, if the move has one.
    pub fn remark(&self) -> Option<&'static str> {
        self.fault().map(Into::into)
    }
}

impl Review {
    fn side(&self, side: Side) -> &'static str {
        side_name(self.record.assumed_variant(), side)
    }

    /// A move as `move 8 (white g9)`.
    fn title(&self, each: &ReviewedMove) -> String {
        let (side, played) = (self.side(each.side), self.notation.name(each.played.moves[0]));
        format!("move {} ({side} {played})", each.number)
    }

    /// What was wrong with a move, in sentences. Only a fault and the turning point have any.
    pub fn comment(&self, each: &ReviewedMove) -> Vec<String> {
        let Some(remark) = each.remark() else {
            return Vec::from_iter(each.is_turning_point.then(|| NO_BETTER.into()));
        };
        let (cost, winner) = (each.cost(), self.side(!each.side));
        let mut ignored = each.ignored.map(|threat| match threat {
            Threat::Win if self.record.assumed_variant().is_gomoku() => format!("{winner}'s four"),
            Threat::Win => format!("{winner}'s threat to win"),
            Threat::OpenThree => format!("{winner}'s open three"),
        });
        let cause = if cost.chance() >= HOPELESS {
            let [before, after] = [cost.best, cost.played].map(|score| (100.0 * score.win_chance()).round());
            format!("{}{before}% to {after}%.", CAUSES[0])
        } else if cost.misses_short_win() {
            format!("{}{}.", CAUSES[1], moves_to_end(cost.best))
        } else if let Some(threat) = ignored.take() {
            format!("{}{threat}.", CAUSES[2])
        } else if cost.played.is_loss() {
            format!("{}{}, and the best defence holds out longer.", CAUSES[3], moves_to_end(cost.played))
        } else {
            NO_WORSE.into()
        };
        let mut comment = vec![format!("A {remark}{cause}")];
        comment.extend(ignored.map(|threat| format!("It ignores {threat}.")));
        let lead = if cost.best.is_win() { "The win was" } else { "Better is" };
        comment.push(format!("{lead} {}.", self.notation.line(shown(&each.best))));
        if cost.played.is_loss() && each.played.moves.len() > 1 {
            comment.push(format!("Now {winner} wins by {}.", self.notation.line(&each.played.moves[1..])));
        }
        comment
    }

    /// The best decisions at each swap and offer of the opening rule.
    pub fn advice(&self) -> Vec<String> {
        let lines = |each: &ReviewedMove| {
            let mut lines = each.advice.as_ref()?.text(self.notation);
            lines[0] = format!("Before {}, under {}:", self.title(each), self.record.opening_rule);
            Some(lines)
        };
        self.moves.iter().filter_map(lines).flatten().collect()
    }

    /// The comment on each fault, under a line that names the move.
    pub fn comments(&self) -> Vec<String> {
        let faults = self.moves.iter().filter(|each| each.fault().is_some() || each.is_turning_point);
        let lines = |each| {
            let sentences = self.comment(each).into_iter().map(|sentence| format!("  {sentence}"));
            [format!("At {}:", self.title(each))].into_iter().chain(sentences)
        };
        faults.flat_map(lines).collect()
    }

    /// Where the game turned, in a sentence. `None` if nobody lost, and neither side is far behind at the end.
    pub fn conclusion(&self) -> Option<String> {
        let (side, is_lost) = (self.loser().or(self.trailer())?, self.loser().is_some());
        let (name, other) = (self.side(side), self.side(!side));
        let start = if self.moves[0].is_opening { "the opening" } else { "the start" };
        let had_chance = self.moves_of(side).iter().any(|each| each.best.score.win_chance() >= LOST);
        let point = self.turning_point().map(|each| match each.has_better() {
            true => format!("{}; {} was better", self.title(each), self.notation.name(each.best.moves[0])),
            false => self.title(each),
        });
        let costliest =
            point.as_ref().map_or(String::new(), |it| format!(", and {name} lost the most at {it}"));
        Some(match point {
            _ if self.trailer() != Some(side) => format!("The game was not lost on the board{costliest}"),
            Some(point) if is_lost && had_chance => format!("The game was lost at {point}"),
            Some(_) if is_lost => format!("The game was hard for {name} from {start}{costliest}"),
            None if is_lost => format!("The game was lost for {name} from {start}"),
            Some(point) if had_chance => {
                format!("Where the record ends, {other} has been far ahead since {point}")
            }
            None if had_chance => format!("Where the record ends, {other} is far ahead"),
            _ => format!("Where the record ends, {other} has been far ahead since {start}{costliest}"),
        })
    }

    /// The game with a score on each move, and with a comment and variations on each fault.
    pub fn annotated(&self) -> Result<Record> {
        let mut record = self.record.clone();
        let tree = &mut record.tree;
        for each in &self.moves {
            // Only a review's scores have no depth.
            if tree.notes(each.node).iter().filter_map(Note::as_evaluation).any(|old| old.depth == 0) {
                let comment = without_review(tree.comment(each.node));
                let notes = tree.notes_mut(each.node);
                notes.retain(|note| note.as_comment().is_none());
                notes.extend((!comment.is_empty()).then_some(Note::Comment(comment)));
            }
            tree.notes_mut(each.node).retain(|note| note.as_evaluation().is_none());
            tree.annotate(each.node, Note::Evaluation(Evaluation::of((-each.played.score).delayed(-1), 0)));
            let (Some(fault), Some(parent)) = (each.fault(), tree.parent(each.node)) else { continue };
            if tree.notes(each.node).iter().all(|note| note.value_of("BM").is_none()) {
                tree.annotate(each.node, Note::other("BM", if fault == Fault::Mistake { "1" } else { "2" }));
            }
            tree.annotate(each.node, Note::Comment(self.comment(each).join("\n")));
            tree.add_line(parent, each.side, shown(&each.best))?;
            if each.played.score.is_loss() {
                // A variation from the last move would pass for more of the game, so that one repeats the move.
                let is_last = tree.first_child(each.node).is_none();
                let ends_as_played =
                    self.moves.iter().skip(each.number - self.moves[0].number).map(|it| it.played.moves[0]);
                let runs_past_the_end =
                    is_last || each.played.moves.starts_with(&ends_as_played.clone().collect::<Vec<_>>());
                if !runs_past_the_end {
                    tree.add_line(parent, each.side, &each.played.moves)?;
                } else if each.played.moves.len() > ends_as_played.count() {
                    let repeated = tree.add(parent, tree.play(each.node))?;
                    tree.add_line(repeated, !each.side, &each.played.moves[1..])?;
                }
            }
        }
        if let Some(conclusion) = self.conclusion() {
            record.tree.annotate(record.last_node(), Note::Comment(conclusion + "."));
        }
        Ok(record)
    }

    pub fn json(&self) -> Value {
        json!(self.object())
    }

    pub fn object(&self) -> ReviewJson {
        let with_comment = |each: &ReviewedMove| MoveJson {
            lesson: Some(self.comment(each).join(" ")),
            ..each.json(self.notation)
        };
        let turned_at = self.turning_point().map(|each| each.number);
        let [black, white] = self.record.names.clone();
        ReviewJson {
            format: "pentad-review",
            version: 1,
            black,
            white,
            moves: self.moves.iter().map(with_comment).collect(),
            lost_at: turned_at.filter(|_| self.loser().is_some()),
            turned_at,
            conclusion: self.conclusion(),
        }
    }
}
