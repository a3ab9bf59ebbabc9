//! Ends a game early once both engines agree on how it stands.

use std::str::FromStr;

use anyhow::{Context, Result, ensure};
use serde::{Deserialize, Serialize};

use crate::arena::engines::search_info::SearchInfo;
use crate::rules::{Outcome, Side};

/// A bound that the scores of both engines must keep to. Written `SCORE,MOVES,STONES`, or just its start.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Adjudication {
    /// `None` is a forced win, and is written `mate`.
    score: Option<u32>,
    /// For how many moves of each engine in a row.
    moves: u16,
    /// How many stones the board must hold.
    stones: u16,
}

impl Adjudication {
    const USUAL_MOVES: u16 = 3;

    pub fn parse_win(text: &str) -> Result<Adjudication> {
        let bound: Adjudication = text.parse()?;
        ensure!(bound.score != Some(0), "a lead must be more than 0");
        Ok(bound)
    }

    pub fn parse_draw(text: &str) -> Result<Adjudication> {
        let bound: Adjudication = text.parse()?;
        ensure!(bound.score.is_some(), "the score of a draw is a number");
        Ok(bound)
    }

    /// The side that the engines agree is winning, and the reason in words. See [`Adjudication::recent`].
    pub fn win(self, infos: &[SearchInfo], stones: usize) -> Option<(Outcome, String)> {
        let (scores, lead) = (self.recent(infos, stones)?, self.score.map_or(i64::MAX, i64::from));
        let leads = |sign: i64| scores.iter().all(|score| sign * score >= lead);
        let winner = [(1, Side::Black), (-1, Side::White)].into_iter().find(|&(sign, _)| leads(sign))?.1;
        let what = self.score.map_or("a forced win".to_owned(), |score| format!("a lead of {score} or more"));
        Some((Outcome::Win(winner), self.reason(&what)))
    }

    pub fn draw(self, infos: &[SearchInfo], stones: usize) -> Option<(Outcome, String)> {
        let (scores, margin) = (self.recent(infos, stones)?, self.score?);
        let is_level = scores.iter().all(|score| score.abs() <= margin.into());
        is_level.then(|| (Outcome::Draw, self.reason(&format!("a score within {margin} of even"))))
    }

    /// The last moves' scores for black, if each has one. The last of `infos` led to the last of the `stones`.
    fn recent(self, infos: &[SearchInfo], stones: usize) -> Option<Vec<i64>> {
        let count = 2 * usize::from(self.moves);
        if infos.len() < count || stones < self.stones.into() {
            return None;
        }
        let for_black = |(info, ply): (&SearchInfo, usize)| {
            info.score
                .map(|score| if Side::after(ply) == Side::Black { score.points() } else { -score.points() })
        };
        infos.iter().rev().zip((0..stones).rev()).take(count).map(for_black).collect()
    }

    fn reason(self, what: &str) -> String {
        let moves = if self.moves == 1 { "move".to_owned() } else { format!("{} moves", self.moves) };
        format!("both engines saw {what} at their last {moves}")
    }
}

impl FromStr for Adjudication {
    type Err = anyhow::Error;

    fn from_str(text: &str) -> Result<Adjudication> {
        let parse = || {
            let mut words = text.splitn(3, ',').map(str::trim);
            let score = match words.next()? {
                word if word.eq_ignore_ascii_case("mate") => None,
                word => Some(word.parse().ok()?),
            };
            let mut number = |usual: u16| words.next().map_or(Some(usual), |word| word.parse().ok());
            let moves = number(Adjudication::USUAL_MOVES).filter(|&moves| moves > 0)?;
            Some(Adjudication { score, moves, stones: number(0)? })
        };
        parse().context("write a score, then if you like 1 or more moves, then stones, as in 800 or 20,8,60")
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn infos(scores: &str) -> Vec<SearchInfo> {
        scores.split(' ').map(|score| SearchInfo { score: score.parse().ok(), depth: None }).collect()
    }

    #[test]
    fn a_win_needs_both_engines_for_every_move() {
        let [black, white] = Side::BOTH.map(|side| Some(Outcome::Win(side)));
        for (bound, scores, stones, outcome) in [
            ("500,2", "0 600 -500 +M9 -M8", 10, black),
            ("500,2", "0 600 -500 +M9 -M8", 11, white),
            ("500,2", "600 -499 700 -700", 10, None),
            ("500,2", "600 600 700 700", 10, None),
            ("500,2", "600 ? 700 -700", 10, None),
            ("500,2", "-500 700 -700", 10, None),
            ("mate,1", "+M9 -9999", 10, None),
            ("mate,1", "-M9 +M8", 10, white),
        ] {
            let verdict = Adjudication::parse_win(bound).unwrap().win(&infos(scores), stones);
            assert_eq!(verdict.map(|(outcome, _)| outcome), outcome, "{bound} {scores}");
        }
    }

    #[test]
    fn a_draw_waits_for_its_stones() {
        let is_drawn = |scores, stones| {
            Adjudication::parse_draw("20,1,60").unwrap().draw(&infos(scores), stones).is_some()
        };
        assert!(is_drawn("900 -20 5", 60) && !is_drawn("-20 5", 59) && !is_drawn("0 21", 60));
    }
}
