//! The action `judge`.

use anyhow::{Context, Result, ensure};

use super::board::{self, Board};
use super::fields::Reviewed;
use super::request::Request;
use crate::app::exercise::{Examiner, Judgement, Mistake, Ruling, start_of_puzzle};
use crate::app::json::objects;
use crate::engine::Engine;
use crate::records::Record;
use crate::rules::notation::{FirstRow, parse_move};
use crate::rules::{Game, Point, Position};
use crate::search::Stop;

objects! {
    Judged {
        /// Null if no move was named.
        verdict: Option<Ruling>,
        reason: String, solved: bool, acts: Vec<String>, position: Board,
    }
}

/// An exercise as it stands.
struct Exercise {
    /// The line to the position in which it began.
    start: Record,
    moves: Vec<Point>,
    position: Position,
    first_row: FirstRow,
}

impl Exercise {
    fn point(&self, text: &str) -> Result<Point> {
        parse_move(text, &self.position, self.first_row)?.with_context(|| format!("{text:?} is not a move"))
    }

    fn play(&mut self, point: Point) -> Result<()> {
        self.position.place(point)?;
        self.moves.push(point);
        Ok(())
    }

    fn json(&self, judgement: Option<&Judgement>, solved: bool) -> Judged {
        let mut line = self.start.clone();
        line.extend(self.moves.iter().map(|&point| (point, None)));
        Judged {
            verdict: judgement.map(|it| it.ruling),
            reason: judgement.map(|it| it.reason.clone()).unwrap_or_default(),
            solved,
            acts: line.notation(self.first_row).names(&self.moves),
            position: board::json(&line, &self.position, self.first_row),
        }
    }
}

pub(super) fn judge(
    request: &Request,
    engine: &mut Engine,
    stop: &Stop,
    mut progress: impl FnMut(Judged),
) -> Result<Judged> {
    let (whole, first_row) = (request.record()?, request.first_row()?);
    let (start, position) = match request.reviewed {
        None if !whole.main_line().setup.is_empty() => (whole.at(Some(0))?, start_of_puzzle(&whole)?),
        _ => request.position()?,
    };
    let notation = start.notation(first_row);
    let mut exercise = Exercise { start, moves: Vec::new(), position, first_row };
    for act in &request.acts {
        exercise.play(exercise.point(act).context("acts")?).context("acts")?;
    }
    let Some(text) = &request.r#move else { return Ok(exercise.json(None, false)) };
    ensure!(exercise.moves.len().is_multiple_of(2), "acts must end with the opponent's reply");
    let (point, solver) = (exercise.point(text)?, exercise.position.turn());
    let mut examiner = Examiner { engine, notation, nodes: request.nodes, stop: stop.clone() };
    let tell = |judgement: &Judgement| progress(exercise.json(Some(judgement), false));
    let mut judgement = match &request.reviewed {
        None => examiner.judge_in_puzzle(&whole, &exercise.moves, point, tell)?,
        Some(Reviewed { played, best, score }) => {
            let loses_in = score.proven.filter(|&plies| plies < 0).map(|plies| plies.unsigned_abs() as usize);
            let mistake = Mistake { played: exercise.point(played)?, best: exercise.point(best)?, loses_in };
            examiner.judge_retry(&exercise.position, mistake, point, tell)?
        }
    };
    if judgement.ruling != Ruling::Right {
        return Ok(exercise.json(Some(&judgement), false));
    }
    exercise.play(point)?;
    if request.reviewed.is_none() && exercise.position.outcome().is_none() {
        let reply = examiner.defence(&exercise.position)?;
        exercise.play(reply)?;
        judgement.reason += &format!(", and Pentad answers {}", notation.name(reply));
    }
    Ok(exercise
        .json(Some(&judgement), request.reviewed.is_some() || exercise.position.winner() == Some(solver)))
}
