//! Solves one position, by the method that suits its game.

use std::time::Duration;

use anyhow::Result;

use super::forcing::Forcing;
use super::verdict::{Finding, Verdict};
use crate::connect4::Value;
use crate::connect4::book::Book;
use crate::engine::Engine;
use crate::platform::time::Instant;
use crate::rules::notation::{FirstRow, NO_MOVES, Notation};
use crate::rules::{Game, Point, Position, Setting, Variant};
use crate::search::clock::Clock;
use crate::search::driver::DEEPEST_ITERATION;
use crate::search::{Limits, Line, Stop};

/// Gomoku has no end that a search could reach, so it needs some limit.
const GOMOKU_TIME: Duration = Duration::from_secs(10);
/// Asking for a depth lifts the default of one second.
const ANY_DEPTH: u32 = DEEPEST_ITERATION;

/// What to find out about a position, and how hard to try.
#[derive(Clone, Debug, Default)]
pub(crate) struct Question {
    /// Score every move, not only the best. Gomoku has no such scores.
    pub all_moves: bool,
    /// Find only who wins, not how soon.
    pub weak: bool,
    /// Do without Connect Four's opening book.
    pub no_book: bool,
    /// In gomoku, allow the attacker only fours (VCF).
    pub fours_only: bool,
    /// In gomoku, find the opponent's threat and the moves that answer it.
    pub defences: bool,
    /// Play Connect Four's line out, which takes a further solution for each move.
    pub whole_line: bool,
    pub first_row: FirstRow,
    pub stop: Stop,
    /// Give up after this long.
    pub time: Option<Duration>,
    /// Give up after this many nodes.
    pub nodes: Option<u64>,
}

impl Question {
    /// Solves the position. The verdict repeats `moves`, which name it.
    pub fn answer(&self, position: Position, moves: &str, engine: &mut Engine) -> Result<Verdict> {
        let setting = Setting::of(&position);
        let needs_limit = setting.variant().is_gomoku() && self.nodes.is_none();
        let limits = Limits {
            turn_time: self.time.or(needs_limit.then_some(GOMOKU_TIME)),
            started: Some(Instant::now()),
            nodes: self.nodes,
            analysis: true,
            stop: self.stop.clone(),
            ..Limits::default()
        };
        let notation = Notation::new(setting, self.first_row);
        let verdict = Prover { question: self, position, notation, limits }.prove(engine)?;
        let moves = if moves.is_empty() { NO_MOVES } else { moves }.into();
        Ok(Verdict {
            format: "pentad-solution",
            version: 1,
            game: setting.variant().name(),
            moves,
            shows_line: self.whole_line && !verdict.line.is_empty(),
            ..verdict
        })
    }
}

/// One position being solved.
struct Prover<'a> {
    question: &'a Question,
    position: Position,
    notation: Notation,
    limits: Limits,
}

impl Prover<'_> {
    fn prove(&self, engine: &mut Engine) -> Result<Verdict> {
        let started = Instant::now();
        let Question { fours_only, defences, .. } = *self.question;
        let forcing = Forcing::new(self.notation, &self.limits);
        let mut verdict = match self.position.variant() {
            _ if self.position.ending().is_some() => self.finished(),
            Variant::ConnectFour => self.solve_connect4(engine),
            Variant::TicTacToe { .. } => self.solve_tictactoe(engine)?,
            Variant::Gomoku(_) if fours_only && defences => forcing.defences_to_fours(&self.position),
            Variant::Gomoku(_) if fours_only => forcing.win_by_fours(&self.position),
            Variant::Gomoku(_) if defences => forcing.defences(&self.position, engine),
            Variant::Gomoku(_) => self.solve_gomoku(engine)?,
        };
        if verdict.result == Finding::Unknown && !verdict.is_exhausted {
            verdict.limit = self.limit_reached(verdict.nodes).or(Some("the search's full depth".into()));
        }
        if self.question.weak {
            let scores = verdict.move_scores.iter_mut().flatten().chain([&mut verdict.score]).flatten();
            scores.for_each(|score| *score = score.signum());
            verdict.plies.take_if(|_| verdict.score.is_some());
        }
        Ok(Verdict { seconds: started.elapsed().as_secs_f64(), ..verdict })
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
        if !self.position.variant().is_gomoku() {
            verdict.score = Some(if result == Finding::Draw { 0 } else { -Value::win_in(0, self.empty()).0 });
            verdict.move_scores = self.move_scores(&[]);
        }
        verdict
    }

    fn solve_connect4(&self, engine: &mut Engine) -> Verdict {
        let position = &self.position;
        let mut solver = engine.connect4_solver(position);
        solver.book = (!self.question.no_book).then(Book::embedded);
        solver.budget.deadline = self.limits.turn_time.and_then(|time| Instant::now().checked_add(time));
        (solver.budget.nodes, solver.budget.stop) = (self.limits.nodes, self.limits.stop.clone());
        let mut candidates = solver.candidates(position).expect("the game is not over");
        let group = if self.question.all_moves { 1 } else { candidates.len() };
        let values: Result<Vec<_>, _> = (candidates.chunks_mut(group))
            .map(|moves| {
                let value = match self.question.weak {
                    true => solver.find_result(position, moves).map(|result| Value(result as i32)),
                    false => solver.find_best(position, moves),
                };
                value.map(|value| (position.landing(moves[0].column).expect("the column has room"), value))
            })
            .collect();
        let mut verdict = values.as_ref().map(|values| self.exact(values)).unwrap_or_default();
        let best = values.ok().and_then(|values| values.into_iter().min_by_key(|(_, value)| -*value));
        if let Some((first, _)) = best.filter(|_| self.question.whole_line) {
            let mut end = position.clone();
            end.play(first);
            while let Some(mut candidates) = end.ending().is_none().then(|| solver.candidates(&end)).flatten()
                && solver.find_best(&end, &mut candidates).is_ok()
            {
                end.play(end.landing(candidates[0].column).expect("the column has room"));
            }
            verdict.line = self.notation.names(&end.stones()[position.stones().len()..]);
        }
        Verdict { nodes: solver.nodes, ..verdict }
    }

    /// Alpha-beta ends by itself only when its scores are exact.
    fn solve_tictactoe(&self, engine: &mut Engine) -> Result<Verdict> {
        let lines = Some(if self.question.all_moves { usize::MAX } else { 1 });
        let limits = Limits { depth: Some(ANY_DEPTH), lines, ..self.limits.clone() };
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
        Ok(Verdict {
            line: self.notation.names(&report.lines[0].moves),
            nodes: report.nodes,
            ..self.exact(&values)
        })
    }

    /// The verdict that follows from the exact values of the best move, or of all moves.
    fn exact(&self, values: &[(Point, Value)]) -> Verdict {
        let &(best, value) = values.iter().min_by_key(|(_, value)| -*value).expect("there is a move");
        Verdict {
            result: [Finding::Loss, Finding::Draw, Finding::Win][(value.0.signum() + 1) as usize],
            score: Some(value.0),
            plies: Some(value.plies_to_end(self.empty()) as usize),
            line: self.notation.names(&[best]),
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
        self.question.all_moves.then(|| points.into_iter().map(score).collect())
    }

    fn solve_gomoku(&self, engine: &mut Engine) -> Result<Verdict> {
        let report = engine.search(&self.position, &self.limits, |_| {})?;
        let (score, unknown) = (report.score(), Verdict { nodes: report.nodes, ..Verdict::default() });
        let Some(plies) = score.plies_to_end() else { return Ok(unknown) };
        let result = if score.is_win() { Finding::Win } else { Finding::Loss };
        let line = self.notation.names(&report.lines[0].moves);
        Ok(Verdict { result, plies: Some(plies), line, ..unknown })
    }

    fn limit_reached(&self, nodes: u64) -> Option<String> {
        let out_of_nodes = self.limits.nodes.filter(|&most| nodes >= most);
        let out_of_time = self.limits.turn_time.filter(|_| Clock::new(&self.limits, 1).is_out());
        (out_of_nodes.map(|most| format!("{most} nodes")))
            .or(out_of_time.map(|time| format!("{} s", time.as_secs_f64())))
            .or(self.limits.stop.is_raised().then(|| "the time until it was stopped".into()))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn answer(question: &Question, variant: Variant, moves: &str) -> String {
        let position = crate::rules::notation::parse_game(moves, Setting::classic(variant)).unwrap();
        question.answer(position, moves, &mut Engine::default()).unwrap().to_string()
    }

    #[test]
    fn the_small_games_get_exact_scores() {
        let usual = &Question::default();
        assert_eq!(answer(usual, Variant::TICTACTOE, ""), "- 0");
        assert_eq!(answer(usual, Variant::TICTACTOE, "1425"), "1425 3");
        let each_result = &Question { all_moves: true, weak: true, ..Question::default() };
        assert_eq!(answer(each_result, Variant::TICTACTOE, "1"), "1 - -1 -1 -1 0 -1 -1 -1 -1");
    }

    #[test]
    fn a_connect4_line_is_played_to_its_end() {
        let question = &Question { whole_line: true, ..Question::default() };
        let text = answer(question, Variant::ConnectFour, "3344");
        let line = text.strip_prefix("3344 18: ").unwrap().replace(' ', "");
        assert_eq!(answer(question, Variant::ConnectFour, &format!("3344{line}")), format!("3344{line} -18"));
    }

    #[test]
    fn fours_alone_do_not_win_where_a_three_is_needed() {
        let usual = Question { nodes: Some(50_000), ..Question::default() };
        let fours = &Question { fours_only: true, ..usual.clone() };
        let two_twos = "f8a1g8a3h6o1h7o3";
        assert!(answer(&usual, Variant::default(), two_twos).contains(" win in 5: "));
        assert_eq!(answer(fours, Variant::default(), two_twos), format!("{two_twos} no win by fours"));
        assert!(answer(fours, Variant::default(), "e8d8f8a1g8a3h6o1h7o3").contains(" win in 5: h8 i8 "));
    }

    #[test]
    fn an_open_three_has_two_defences_and_a_broken_one_three() {
        for fours_only in [true, false] {
            let question =
                &Question { fours_only, defences: true, nodes: Some(100_000), ..Question::default() };
            let defences = |moves| {
                let text = answer(question, Variant::default(), moves);
                let mut defences: Vec<_> = text.split_once("defences: ").unwrap().1.split(' ').collect();
                defences.sort_unstable();
                defences.join(" ")
            };
            assert_eq!(defences("b1h8c1i9d1"), "a1 e1 f1");
            assert_eq!(defences("f1h8g1i9h1"), "e1 i1");
            assert_eq!(defences("f1h8g1i9i1"), "e1 h1 j1");
        }
        let question = &Question { fours_only: true, defences: true, ..Question::default() };
        assert_eq!(answer(question, Variant::default(), "h8"), "h8 no threat found");
    }
}
