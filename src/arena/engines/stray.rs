//! Lines that the protocol has no place for, and the mistakes behind them.

use crate::rules::notation::parse_pos;

/// Splits a trimmed line after its first word.
pub(crate) fn first_word(line: &str) -> (&str, &str) {
    line.split_once(' ').unwrap_or((line, ""))
}

/// Whether a trimmed line starts with this word, in any letter case.
pub(crate) fn has_keyword(line: &str, keyword: &str) -> bool {
    first_word(line).0.eq_ignore_ascii_case(keyword)
}

pub(crate) fn is_refusal(line: &str) -> bool {
    has_keyword(line, "UNKNOWN") || has_keyword(line, "ERROR")
}

/// Whether a trimmed line accepts or refuses a command.
pub(crate) fn is_status(line: &str) -> bool {
    has_keyword(line, "OK") || is_refusal(line)
}

/// What is wrong with a line that was evidently meant as a move.
pub(crate) fn misspelling(line: &str) -> Option<&'static str> {
    let is_number = |word: &str| (1..=2).contains(&word.len()) && word.bytes().all(|it| it.is_ascii_digit());
    let bare = line.trim_matches(['(', ')', '[', ']', '"', '\'']);
    let (word, rest) = first_word(bare);
    let is_labelled = ["move", "bestmove", "play", "turn"].iter().any(|it| word.eq_ignore_ascii_case(it));
    let point = if is_labelled { rest } else { bare };
    let words: Vec<&str> = point.split([' ', '\t', ',', ';', ':']).filter(|word| !word.is_empty()).collect();
    match words[..] {
        [x, y] if is_number(x) && is_number(y) => Some(if point.contains(',') {
            "a move is x,y with nothing around it"
        } else {
            "a move is x,y with a comma between the numbers"
        }),
        [x, y, "1" | "2"] if is_number(x) && is_number(y) && point.contains(',') => {
            Some("a move is x,y without the third number of a BOARD line")
        }
        [word] if parse_pos(word).is_ok_and(|points| points.len() == 1) => {
            Some("a move is two numbers x,y counted from 0, not a letter and a number")
        }
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_an_evident_move_is_a_misspelt_one() {
        for (line, mistake) in [
            ("4 10", "comma"),
            ("(4, 10)", "around"),
            ("MOVE 4,10", "around"),
            ("4,10,1", "third"),
            ("H8", "letter"),
        ] {
            assert!(misspelling(line).is_some_and(|text| text.contains(mistake)), "{line}");
        }
        for line in ["", "thinking", "4", "12 3456", "depth 4", "1 2 3 4", "h8 i9", "OK"] {
            assert_eq!(misspelling(line), None, "{line}");
        }
    }
}
