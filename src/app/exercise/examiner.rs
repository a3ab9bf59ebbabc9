//! The searches behind a verdict.

use anyhow::{Result, bail};
use serde::Serialize;

use crate::engine::Engine;
use crate::rules::notation::{Notation, side_name};
use crate::rules::{Foul, Game, IllegalMove, Point, Position, Side};
use crate::search::{Limits, Line, Report, Score, Stop};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "lowercase")]
pub(crate) enum Ruling {
    Right,
    Wrong,
    Undecided,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Judgement {
    pub ruling: Ruling,
    /// Why, in a sentence with no full stop.
    pub reason: String,
}

impl Ruling {
    pub(super) fn because(self, reason: String) -> Judgement {
        Judgement { ruling: self, reason }
    }
}

pub(crate) struct Examiner<'a> {
    /// At full strength.
    pub engine: &'a mut Engine,
    pub notation: Notation,
    /// The most for one round. With none, it looks for a few seconds, and less if the move has little hope.
    pub nodes: Option<u64>,
    pub stop: Stop,
}

impl Examiner<'_> {
    /// Refuses a move that cannot be played, which gets no verdict.
    pub(super) fn check(&self, position: &Position, point: Point) -> Result<()> {
        let name = self.notation.name(point);
        match (position.check(point), position.foul(point)) {
            (Err(IllegalMove::Occupied), _) => bail!("{name} is occupied"),
            (Err(why), _) => Err(why.into()),
            (_, Some(Foul::Overline)) => bail!("{name} is forbidden: it makes an overline"),
            (_, Some(foul)) => bail!("{name} is forbidden: it makes a {foul}"),
            (Ok(()), None) => Ok(()),
        }
    }

    /// The nodes of each round, from `first` on.
    pub(super) fn rounds(&self, first: u64, usual_most: u64) -> impl Iterator<Item = u64> + use<> {
        let most = self.nodes.unwrap_or(usual_most).max(first);
        std::iter::successors(Some(first), |nodes| nodes.checked_mul(4))
            .take_while(move |&nodes| nodes <= most)
    }

    pub(super) fn search(&mut self, position: &Position, nodes: u64) -> Result<Report> {
        let limits = Limits::default().with_nodes(nodes).with_analysis(true).with_stop(self.stop.clone());
        self.engine.on_one_thread(|engine| engine.unaided(|engine| engine.search(position, &limits, |_| {})))
    }

    /// The move and best play after it, with its player's score, and whether that is exact even if it is a draw.
    pub(super) fn line_after(
        &mut self,
        position: &Position,
        point: Point,
        nodes: u64,
    ) -> Result<(Line, bool)> {
        let mut after = position.clone();
        after.play(point);
        if let Some(outcome) = after.outcome() {
            return Ok((
                Line { score: Score::of_outcome(outcome, position.turn(), 1), moves: vec![point] },
                true,
            ));
        }
        let report = self.search(&after, nodes)?;
        // Gomoku's search is selective, so its depth proves no draw.
        let is_exact = !after.variant().is_gomoku() && report.depth as usize >= after.empty_cells();
        let moves = [&[point], &report.lines[0].moves[..]].concat();
        Ok((Line { score: (-report.score()).delayed(1), moves }, is_exact))
    }

    pub(super) fn side(&self, side: Side) -> &'static str {
        side_name(self.notation.setting.variant(), side)
    }

    /// How the opponent wins after a move that loses.
    pub(super) fn refutation(&self, position: &Position, line: &Line) -> String {
        format!("{} wins by {}", self.side(!position.turn()), self.notation.line(&line.moves[1..]))
    }
}
