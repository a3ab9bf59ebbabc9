//! Says why a move is good.

use crate::app::analysis::describe_source;
use crate::engine::Tactic;
use crate::rules::Position;
use crate::rules::notation::Notation;
use crate::search::Report;

/// How much of the expected play is shown for a quiet move.
const SHOWN_MOVES: usize = 4;

/// The best move, and the reason for it.
pub(crate) fn explain(position: &Position, report: &Report, notation: Notation) -> String {
    let line = &report.lines[0];
    let tactic = Tactic::of(position, line.moves[0]);
    let deed = tactic.map(|tactic| match tactic {
        Tactic::Wins => "wins at once",
        Tactic::StopsWin if position.variant().is_gomoku() => "blocks a four",
        Tactic::StopsWin => "stops a win on the next move",
        Tactic::MakesFour => "makes a four",
        Tactic::StopsThree => "blocks an open three",
        Tactic::MakesThree => "makes an open three",
    });
    let outlook = match line.score.plies_to_end() {
        _ if tactic == Some(Tactic::Wins) => None,
        Some(_) if line.score.is_win() && line.score.known_length().is_none() => Some("wins by force".into()),
        Some(plies) if line.score.is_win() => {
            Some(format!("wins by force within {} moves", plies.div_ceil(2)))
        }
        Some(_) => Some("holds out longest in a lost game".into()),
        None => {
            let sequel = &line.moves[1..line.moves.len().min(1 + SHOWN_MOVES)];
            let after =
                if sequel.is_empty() { String::new() } else { format!(" after {}", notation.line(sequel)) };
            Some(format!("has a win chance of {:.0}%{after}", 100.0 * line.score.win_chance()))
        }
    };
    let reasons: Vec<String> = deed.map(String::from).into_iter().chain(outlook).collect();
    let source =
        report.source(line).map_or(String::new(), |source| format!(" ({})", describe_source(source)));
    format!("Hint: {}, which {}{source}", notation.name(line.moves[0]), reasons.join(" and "))
}
