//! The characters that draw a board.

use crate::app::analysis::Analysis;
use crate::app::play::{Content, Emphasis, Mark};
use crate::rules::notation::Notation;
use crate::rules::{Side, Variant};

/// How many moves of a candidate's line are shown.
const SHOWN_MOVES: usize = 5;

/// A cell's three characters. A numbered stone is its letter and the last two digits of its number.
pub(super) fn cell(mark: Mark, is_numbered: bool) -> [char; 3] {
    let letter = match mark.content {
        Content::Empty => '.',
        Content::Forbidden => '!',
        Content::Tag(tag) => tag,
        Content::Stone(Side::Black) => 'X',
        Content::Stone(Side::White) => 'O',
    };
    let digit = |value: usize| char::from(b'0' + (value % 10) as u8);
    match (mark.number.filter(|_| is_numbered), mark.emphasis) {
        (Some(number @ ..10), _) => [' ', letter, digit(number)],
        (Some(number), _) => [letter, digit(number / 10), digit(number)],
        (None, Emphasis::None) => [' ', letter, ' '],
        (None, Emphasis::LastMove) => ['(', letter, ')'],
        (None, Emphasis::WinningRow) => ['[', letter, ']'],
        (None, Emphasis::Hint) => ['>', letter, '<'],
    }
}

/// Puts each candidate's rank on its point, and gives a line of text for each.
pub(super) fn show_candidates(analysis: &Analysis, marks: &mut [Vec<Mark>]) -> Vec<String> {
    let mut lines = vec![format!("Depth {}", analysis.report.depth)];
    for (rank, line) in ('1'..='9').zip(&analysis.report.lines) {
        marks[usize::from(line.moves[0].y)][usize::from(line.moves[0].x)].content = Content::Tag(rank);
        let chance = match line.score.plies_to_end() {
            Some(_) => line.score.to_string(),
            None => format!("{:.0}%", 100.0 * line.score.win_chance()),
        };
        let moves = analysis.notation.line(&line.moves[..line.moves.len().min(SHOWN_MOVES)]);
        let stored = if analysis.report.source(line).is_some() { " (stored)" } else { "" };
        lines.push(format!("{rank} {chance:>4} {moves}{stored}"));
    }
    lines
}

/// The row's number, three characters wide. Connect Four's moves name no row.
pub(super) fn row_label(notation: Notation, y: u8) -> String {
    if notation.setting.variant() == Variant::ConnectFour {
        "   ".into()
    } else {
        format!("{:>2} ", notation.row(y))
    }
}

/// Three characters wide, like a cell.
pub(super) fn column_label(notation: Notation, x: u8) -> String {
    format!("{:^3}", notation.column(x))
}
