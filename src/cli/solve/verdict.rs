//! What can be proven of one position, and how that is printed.

use std::fmt;
use std::time::Instant;

use anyhow::Result;
use serde::Serialize;

use crate::connect4::Value;
use crate::connect4::book::Book;
use crate::engine::Engine;
use crate::rules::{Point, Position, Variant, notation};
use crate::search::clock::Clock;
use crate::search::driver::DEEPEST_ITERATION;
use crate::search::{Limits, Line};

/// Asking for a depth lifts the default of one second.
const ANY_DEPTH: u32 = DEEPEST_ITERATION;

pub(super) struct Question {
    pub position: Position,
    pub limits: Limits,
    pub all_moves: bool,
    /// Only who wins.
    pub weak: bool,
    pub use_book: bool,
}

/// Shaped as `--json` prints it. Results and scores are for the side to move.
#[derive(Default, Serialize)]
pub(super) struct Verdict {
    format: &'static str,
    version: u32,
    game: &'static str,
    moves: String,
    result: Finding,
    /// Never given in gomoku.
    score: Option<i32>,
    /// Until the game ends. In gomoku, at most this many.
    plies: Option<usize>,
    /// Best play, as far as it is known.
    line: Vec<String>,
    /// By column, or by cell in reading order.
    #[serde(skip_serializing_if = "Option::is_none")]
    move_scores: Option<Vec<Option<i32>>>,
    /// Why the result is unknown.
    limit: Option<String>,
    nodes: u64,
    seconds: f64,
}

#[derive(Clone, Copy, Default, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
enum Finding {
    Win,
    Draw,
    Loss,
    #[default]
    Unknown,
}

impl Question {
    /// `moves` is how the user wrote the position.
    pub fn answer(&self, engine: &mut Engine, moves: &str) -> Result<Verdict> {
        let (started, variant) = (Instant::now(), self.position.variant());
        let mut verdict = match variant {
            _ if self.position.ending().is_some() => self.finished(),
            Variant::ConnectFour => self.solve_connect4(engine),
            Variant::TicTacToe { .. } => self.solve_tictactoe(engine)?,
            Variant::Gomoku(_) => self.solve_gomoku(engine)?,
        };
        if verdict.result == Finding::Unknown {
            verdict.limit = self.limit_reached(verdict.nodes).or(Some("the search's full depth".into()));
        }
        if self.weak {
            let scores = verdict.move_scores.iter_mut().flatten().chain([&mut verdict.score]).flatten();
            scores.for_each(|score| *score = score.signum());
            verdict.plies.take_if(|_| verdict.score.is_some());
        }
        let (game, seconds) = (variant.name(), started.elapsed().as_secs_f64());
        Ok(Verdict { format: "pentad-solution", version: 1, game, moves: moves.into(), seconds, ..verdict })
    }

    fn empty(&self) -> i32 {
        self.position.empty_cells() as i32
    }

    fn finished(&self) -> Verdict {
        let result = match self.position.winner() {
            None => Finding::Draw,
            Some(winner) if winner == self.position.turn() => Finding::Win,
            Some(_) => Finding::Loss,
        };
        let mut verdict = Verdict { result, plies: Some(0), ..Verdict::default() };
        if !matches!(self.position.variant(), Variant::Gomoku(_)) {
            verdict.score = Some(if result == Finding::Draw { 0 } else { -Value::win_in(0, self.empty()).0 });
            verdict.move_scores = self.move_scores(&[]);
        }
        verdict
    }

    fn solve_connect4(&self, engine: &mut Engine) -> Verdict {
        let position = &self.position;
        let mut solver = engine.connect4_solver(position);
        solver.book = self.use_book.then(Book::embedded);
        solver.budget.deadline = self.limits.turn_time.and_then(|time| Instant::now().checked_add(time));
        solver.budget.nodes = self.limits.nodes;
        let mut candidates = solver.candidates(position).expect("the game is not over");
        let group = if self.all_moves { 1 } else { candidates.len() };
        let values: Result<Vec<_>, _> = (candidates.chunks_mut(group))
            .map(|moves| {
                let value = match self.weak {
                    true => solver.find_result(position, moves).map(|result| Value(result as i32)),
                    false => solver.find_best(position, moves),
                };
                value.map(|value| (position.landing(moves[0].column).expect("the column has room"), value))
            })
            .collect();
        Verdict { nodes: solver.nodes, ..values.map(|values| self.exact(&values)).unwrap_or_default() }
    }

    /// Alpha-beta ends by itself only when its scores are exact.
    fn solve_tictactoe(&self, engine: &mut Engine) -> Result<Verdict> {
        engine.options.lines = if self.all_moves { usize::MAX } else { 1 };
        let limits = Limits { depth: Some(ANY_DEPTH), ..self.limits.clone() };
        let report = engine.search(&self.position, &limits, |_| {})?;
        if self.limit_reached(report.nodes).is_some() || report.depth == ANY_DEPTH {
            return Ok(Verdict { nodes: report.nodes, ..Verdict::default() });
        }
        let value = |line: &Line| {
            let size =
                line.score.plies_to_end().map_or(0, |plies| Value::win_in(plies as i32, self.empty()).0);
            (line.moves[0], Value(size * line.score.value().signum()))
        };
        let values: Vec<_> = report.lines.iter().map(value).collect();
        Ok(Verdict { line: self.names(&report.lines[0].moves), nodes: report.nodes, ..self.exact(&values) })
    }

    /// From the exact values of the best move, or of all moves.
    fn exact(&self, values: &[(Point, Value)]) -> Verdict {
        let &(best, value) = values.iter().min_by_key(|(_, value)| -*value).expect("there is a move");
        Verdict {
            result: [Finding::Loss, Finding::Draw, Finding::Win][(value.0.signum() + 1) as usize],
            score: Some(value.0),
            plies: Some(value.plies_to_end(self.empty()) as usize),
            line: self.names(&[best]),
            move_scores: self.move_scores(values),
            ..Verdict::default()
        }
    }

    fn move_scores(&self, values: &[(Point, Value)]) -> Option<Vec<Option<i32>>> {
        let (position, size) = (&self.position, self.position.size());
        let points: Vec<_> = match position.variant() {
            Variant::ConnectFour => (0..size.width).map(|column| position.landing(column)).collect(),
            _ => size.points().map(Some).collect(),
        };
        let score = |point| values.iter().find(|scored| Some(scored.0) == point).map(|(_, value)| value.0);
        self.all_moves.then(|| points.into_iter().map(score).collect())
    }

    fn solve_gomoku(&self, engine: &mut Engine) -> Result<Verdict> {
        let report = engine.search(&self.position, &self.limits, |_| {})?;
        let (score, unknown) = (report.score(), Verdict { nodes: report.nodes, ..Verdict::default() });
        let Some(plies) = score.plies_to_end() else { return Ok(unknown) };
        let result = if score.is_win() { Finding::Win } else { Finding::Loss };
        let line = self.names(&report.lines[0].moves);
        Ok(Verdict { result, plies: Some(plies), line, ..unknown })
    }

    fn names(&self, moves: &[Point]) -> Vec<String> {
        moves.iter().map(|&point| notation::move_name(self.position.variant(), point)).collect()
    }

    fn limit_reached(&self, nodes: u64) -> Option<String> {
        let out_of_nodes = self.limits.nodes.filter(|&most| nodes >= most);
        let out_of_time = self.limits.turn_time.filter(|_| Clock::new(&self.limits, 1).is_out());
        (out_of_nodes.map(|most| format!("{most} nodes")))
            .or(out_of_time.map(|time| format!("{} s", time.as_secs_f64())))
    }
}

impl fmt::Display for Verdict {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.moves)?;
        match (&self.limit, &self.move_scores, self.score) {
            (Some(limit), ..) if self.game == "gomoku" => write!(f, " none found within {limit}"),
            (Some(limit), ..) => write!(f, " unsolved within {limit}"),
            (_, Some(scores), _) => scores.iter().try_for_each(|score| match score {
                Some(score) => write!(f, " {score}"),
                None => f.write_str(" -"),
            }),
            (.., Some(score)) => write!(f, " {score}"),
            _ => {
                let result = match self.result {
                    Finding::Win => "win",
                    Finding::Loss => "loss",
                    _ => "draw",
                };
                match self.plies {
                    Some(plies @ 1..) => write!(f, " {result} in {plies}: {}", self.line.join(" ")),
                    _ => write!(f, " {result}: the game is over"),
                }
            }
        }
    }
}
