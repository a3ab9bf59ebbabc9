//! A review in words, as JSON, and as notes on the game.

use anyhow::Result;
use serde_json::{Value, json};

use super::judge::{Fault, Review, ReviewedMove};
use crate::app::json::{self, Score, objects};
use crate::app::opening::AdviceJson;
use crate::records::{Evaluation, Note, Record};
use crate::rules::notation::{Notation, side_name};
use crate::rules::{Point, Side};
use crate::search::Line;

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
const CONCLUSIONS: [&str; 3] =
    ["The game was lost at move ", "The game was lost for ", "Where the record ends, "];

/// A comment without what an earlier review wrote in it.
fn without_review(comment: &str) -> String {
    let mut is_in_review = false;
    let is_foreign = |line: &&str| {
        is_in_review = line.starts_with("A ") && line.contains(": the win chance falls from ")
            || is_in_review
                && (line.starts_with("Better is ")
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
            allows_win: self.allows_win(),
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

    /// What was wrong with a move, in sentences. There are none for a move with no fault.
    pub fn comment(&self, each: &ReviewedMove) -> Vec<String> {
        let Some(remark) = each.remark() else { return Vec::new() };
        let percent = |line: &Line| (100.0 * line.score.win_chance()).round();
        let better = self.notation.line(shown(&each.best));
        let (before, after) = (percent(&each.best), percent(&each.played));
        let mut comment = vec![format!("A {remark}: the win chance falls from {before}% to {after}%.")];
        let lead = if each.best.score.is_win() { "The win was" } else { "Better is" };
        comment.push(format!("{lead} {better}."));
        if each.allows_win() && each.played.moves.len() > 1 {
            let (winner, win) = (self.side(!each.side), self.notation.line(&each.played.moves[1..]));
            comment.push(format!("Now {winner} wins by {win}."));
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
        let faults = self.moves.iter().filter(|each| each.fault().is_some());
        let lines = |each| {
            let sentences = self.comment(each).into_iter().map(|sentence| format!("  {sentence}"));
            [format!("At {}:", self.title(each))].into_iter().chain(sentences)
        };
        faults.flat_map(lines).collect()
    }

    /// Where the game turned, in a sentence. `None` if neither side is far behind at its end.
    pub fn conclusion(&self) -> Option<String> {
        let (trailer, turning_point) = (self.trailer()?, self.turning_point());
        let better = turning_point.filter(|each| each.best != each.played);
        let better = better
            .map_or(String::new(), |each| format!("; {} was better", self.notation.name(each.best.moves[0])));
        let start = if self.moves[0].is_opening { "the opening" } else { "the start" };
        let since = turning_point.map_or(start.into(), |each| self.title(each));
        Some(match turning_point {
            Some(_) if self.is_lost() => format!("The game was lost at {since}{better}"),
            None if self.is_lost() => format!("The game was lost for {} from {since}", self.side(trailer)),
            _ => format!(
                "Where the record ends, {} has been far ahead since {since}{better}",
                self.side(!trailer)
            ),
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
            if each.allows_win() {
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
            lost_at: turned_at.filter(|_| self.is_lost()),
            turned_at,
            conclusion: self.conclusion(),
        }
    }
}
