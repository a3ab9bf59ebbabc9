//! The score and the depth that an engine reports in its messages. The protocol gives them no form.

use crate::records::results::Eval;

/// What an engine has said of one search.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct SearchInfo {
    pub score: Option<Eval>,
    pub depth: Option<u32>,
}

impl SearchInfo {
    /// Takes what one message says, unless it is about a second-best line or the opponent's time.
    pub fn read(&mut self, message: &str) {
        let mut heard = *self;
        let words = message.split([' ', '\t', '|', ',', ';', ':', '=']).filter(|word| !word.is_empty());
        for (key, value) in words.clone().zip(words.skip(1)) {
            let is = |names: &[&str]| names.iter().any(|name| key.eq_ignore_ascii_case(name));
            if is(&["ev", "eval", "evaluation", "score", "cp"]) {
                heard.score = value.parse().ok().or(heard.score);
            } else if is(&["depth"]) {
                heard.depth = value.split(['-', '/']).next().and_then(|it| it.parse().ok()).or(heard.depth);
            } else if is(&["[pondering]"]) || (is(&["multipv"]) && value != "1") {
                return;
            }
        }
        *self = heard;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_last_word_on_the_best_line_counts() {
        let mut info = SearchInfo::default();
        for (message, score, depth) in [
            ("playing gomoku, freestyle rule, on 15x15", None, None),
            ("depth 12-20 ev 35 n 1500K n/ms 900 tm 1650 pv h8 i9", Some(Eval::Points(35)), Some(12)),
            ("depth 13-20 multipv 2 ev -90 pv h7", Some(Eval::Points(35)), Some(12)),
            ("Speed 700K | Depth 14-22 | Eval -M6 | Node 70K", Some(Eval::LossIn(6)), Some(14)),
            ("[Pondering] Depth 3-4 | Eval 7", Some(Eval::LossIn(6)), Some(14)),
            ("DEPTH=3, score: +M7", Some(Eval::WinIn(7)), Some(3)),
            ("score unknown at depth many", Some(Eval::WinIn(7)), Some(3)),
        ] {
            info.read(message);
            assert_eq!(info, SearchInfo { score, depth }, "{message}");
        }
    }
}
