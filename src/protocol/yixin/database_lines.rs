//! The lines in which Yixin-Board is told of stored positions.

use crate::database::{Entry, Findings};
use crate::records::text::printable;
use crate::records::{Evaluation, verdict_label};
use crate::rules::{Point, Position};

/// A line for each move that has an entry, a game or a label.
pub(super) fn move_lines(found: &Findings, position: &Position) -> Vec<String> {
    let labels = found.entry.as_ref().map(Entry::labels).unwrap_or_default();
    let line = |point: Point| {
        let child = found.moves.iter().find(|each| each.points.contains(&point));
        let label = labels.iter().find(|label| label.0 == point).map(|label| label.1);
        if child.is_none() && label.is_none() {
            return None;
        }
        let entry = child.and_then(|child| child.entry.as_ref());
        let evaluation = entry.and_then(Entry::current).unwrap_or_default();
        // The GUI would draw the label over the tag, which says the same and more.
        let is_verdict = |label: &&str| {
            evaluation
                .score()
                .is_some_and(|score| verdict_label::repeats(label, score, position.stones().len() + 1))
        };
        let label = printable(label.filter(|label| !is_verdict(label)).unwrap_or_default());
        let (Evaluation { value, depth, bound, .. }, tag) =
            (evaluation, packed(&tag(evaluation)).unwrap_or(-1));
        let (Point { x, y }, has_comment) =
            (point, u8::from(entry.is_some_and(|it| !it.comment().is_empty())));
        Some(format!("DATABASE {x} {y} {tag} {value} {depth} {bound} {has_comment} {label}"))
    };
    let moves = position.open_points().filter_map(line);
    ["DATABASE REFRESH".into()].into_iter().chain(moves).chain(["DATABASE DONE".into()]).collect()
}

/// What the move to this position is worth to its player: `w7`, `l12`, `w*`, `63%`, or a mark.
fn tag(evaluation: Evaluation) -> String {
    match (evaluation.mark().or(evaluation.verdict()), evaluation.score()) {
        (Some(verdict @ ('w' | 'l')), Some(score)) => {
            score.known_length().map_or(format!("{verdict}*"), |plies| format!("{verdict}{}", plies + 1))
        }
        (None, Some(score)) => format!("{}%", ((100.0 * (-score).win_chance()) as u8).min(99)),
        (label, _) => label.filter(char::is_ascii_graphic).map(String::from).unwrap_or_default(),
    }
}

/// The GUI draws up to four characters, packed into one number.
fn packed(tag: &str) -> Option<i32> {
    tag.bytes().take(4).map(i32::from).reduce(|packed, byte| packed << 8 | byte)
}

pub(super) fn value_line(entry: Option<&Entry>) -> String {
    let evaluation = entry.and_then(Entry::current).unwrap_or_default();
    let Evaluation { value, depth, bound, label } = evaluation;
    let label = label.map_or(if entry.is_some() { -1 } else { 0 }, |label| label as i32);
    format!("DATABASE ONE {label} {value} {depth} {bound} {}", tag(evaluation)).trim_end().into()
}

/// The GUI reads on over line ends until the closing quote.
pub(super) fn text_line(entry: Option<&Entry>) -> String {
    let lines: Vec<String> =
        entry.map(Entry::comment).unwrap_or_default().split('\n').map(printable).collect();
    format!("DATABASE TEXT \"{}\"", lines.join("\n").replace('\\', "\\\\").replace('"', "\\\""))
}
