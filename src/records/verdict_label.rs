//! The labels by which RenLib's libraries call a move won or lost, as Rapfi reads them.
//!
//! `W31` wins with the game's 31st move, and `L20` loses to its 20th. `W` and `a` win, and `L` and `c` lose, in
//! an unknown number of moves. `ply` is the labelled move's own number, and a score is for the side after it.

use super::evaluation::Evaluation;
use crate::search::Score;

pub(super) fn parse(label: &str, ply: usize) -> Option<Score> {
    let (letter, number) = label.trim().split_at_checked(1)?;
    let is_number = number.bytes().all(|byte| byte.is_ascii_digit()) || number == "*";
    let length = number.parse::<usize>().ok().and_then(|last| last.checked_sub(ply));
    let win = length.map_or(Score::WIN_OF_UNKNOWN_LENGTH, Score::win_in);
    let score = match (letter, number) {
        ("W", _) if is_number => -win,
        ("L", _) if is_number => win,
        ("a", "") => -win,
        ("c", "") => win,
        _ => return None,
    };
    Evaluation::of(score, 0).score()
}

/// `None` for an estimate.
pub(super) fn of(score: Score, ply: usize) -> Option<String> {
    let last = score.known_length().map_or(String::new(), |length| (ply + length).to_string());
    score.is_proven().then(|| format!("{}{last}", if score.is_loss() { 'W' } else { 'L' }))
}

/// Whether the label says nothing that the score does not.
pub(crate) fn repeats(label: &str, score: Score, ply: usize) -> bool {
    parse(label, ply).is_some_and(|said| {
        said == score || said.known_length().is_none() && score.is_proven() && said.is_win() == score.is_win()
    })
}
