//! Puzzles: positions from games in which the side to move has a forced win.

use std::collections::HashSet;
use std::ops::RangeInclusive;

use anyhow::Result;

use super::exercise::{Examiner, start_of_puzzle};
use super::json::{Side, objects};
use crate::engine::Engine;
use crate::gomoku::fours::Fours;
use crate::records::{Evaluation, NodeId, Note, Record};
use crate::rules::notation::{FirstRow, Notation, side_name};
use crate::rules::symmetry::PositionKey;
use crate::rules::{Point, Position, Setting, Variant};
use crate::search::{Limits, Score};

/// For each position of a game, if the user sets no limit.
pub(crate) const PUZZLE_NODES: u64 = 30_000;
const FOURS_NODES: u64 = 20_000;
const DIFFICULTIES: [&str; 5] = ["easy", "moderate", "hard", "very hard", "master"];

objects! {
    #[cfg_attr(test, ts(rename = "Puzzle"))]
    PuzzleJson {
        format: &'static str, version: u32, to_move: Side, difficulty: usize, by_fours: bool,
        solution: Vec<String>, source: String, sgf: String,
    }
}

pub(crate) struct Puzzle {
    position: Position,
    /// One win, to its last move.
    solution: Vec<Point>,
    is_by_fours: bool,
    /// The game, and the move that was played in it.
    source: String,
    /// Other first moves that are proved to win.
    others: Vec<Point>,
}

/// Finds puzzles in one game after another, and gives each position only once.
pub(crate) struct Finder {
    /// The winner's moves in a solution.
    pub moves: RangeInclusive<usize>,
    pub limits: Limits,
    pub seen: HashSet<PositionKey>,
    /// Whether to look for every first move that wins.
    pub proves_all: bool,
}

impl Finder {
    /// A record that is a puzzle already is taken as it is.
    pub fn find(&mut self, record: &Record, engine: &mut Engine) -> Result<Vec<Puzzle>> {
        let mut puzzles = match record.is_puzzle() {
            false => self.find_in_game(record, engine)?,
            true => {
                let source = record.remark.trim_start_matches("From ").into();
                let puzzle = Puzzle::new(&start_of_puzzle(record)?, &record.points(), source);
                let is_wanted = |it: &Puzzle| {
                    self.moves.contains(&it.length()) && self.seen.insert(PositionKey::of(&it.position))
                };
                Vec::from_iter(puzzle.filter(is_wanted))
            }
        };
        for puzzle in puzzles.iter_mut().filter(|_| self.proves_all) {
            let (notation, stop) = (record.notation(FirstRow::Top), self.limits.stop.clone());
            puzzle.others =
                Examiner { engine, notation, nodes: None, stop }.winning_moves(&puzzle.position)?;
            puzzle.others.retain(|&point| point != puzzle.solution[0]);
        }
        Ok(puzzles)
    }

    /// A win that lasts for several moves gives one puzzle, from its first position that is short enough.
    fn find_in_game(&mut self, record: &Record, engine: &mut Engine) -> Result<Vec<Puzzle>> {
        let line = record.main_line();
        let limits = Limits { analysis: true, lines: Some(1), ..self.limits.clone() };
        let (mut position, mut puzzles, mut is_taken) = (record.start_of(&line)?, Vec::new(), [false; 2]);
        engine.forget();
        for ply in 0..=line.moves.len() {
            if position.ending().is_some() || limits.stop.is_raised() {
                break;
            }
            let report = engine.unaided(|engine| engine.search(&position, &limits, |_| {}))?;
            let is_taken = &mut is_taken[position.turn().index()];
            *is_taken &= report.score().is_win();
            if report.score().is_win() && !*is_taken {
                let source = format!("{}, before move {}", record.players(), ply + 1);
                let puzzle = Puzzle::new(&position, &report.lines[0].moves, source);
                // A line that is shorter than its proof has a weak defence, and would promise too quick a win.
                let is_whole =
                    |it: &Puzzle| it.is_by_fours || Some(it.solution.len()) >= report.score().plies_to_end();
                let puzzle =
                    puzzle.filter(|puzzle| is_whole(puzzle) && self.moves.contains(&puzzle.length()));
                *is_taken = puzzle.is_some();
                puzzles.extend(puzzle.filter(|_| self.seen.insert(PositionKey::of(&position))));
            }
            if line.moves.get(ply).is_none_or(|next| position.place(next.point).is_err()) {
                break;
            }
        }
        Ok(puzzles)
    }
}

impl Puzzle {
    /// Prefers a win by fours, which is the easier to see. `None` if the line does not reach the win.
    fn new(position: &Position, line: &[Point], source: String) -> Option<Puzzle> {
        let by_fours = match position.variant() {
            Variant::Gomoku(rule) => {
                Fours::win(rule, position, &mut 0, &|nodes| nodes > FOURS_NODES).ok().flatten()
            }
            _ => None,
        };
        let (is_by_fours, solution) = (by_fours.is_some(), by_fours.unwrap_or_else(|| line.to_vec()));
        let mut end = position.clone();
        solution.iter().try_for_each(|&point| end.place(point).map(drop)).ok()?;
        let wins = end.winner() == Some(position.turn());
        wins.then(|| Puzzle { position: position.clone(), solution, is_by_fours, source, others: Vec::new() })
    }

    /// The winner's moves.
    fn length(&self) -> usize {
        self.solution.len().div_ceil(2)
    }

    /// From 1 to 5. A four leaves one answer, so a line of fours counts as half as long.
    pub fn difficulty(&self) -> usize {
        let effort = if self.is_by_fours { self.length().div_ceil(2) } else { self.length() };
        [2, 4, 6, 8].iter().filter(|&&bound| effort > bound).count() + 1
    }

    fn task(&self) -> String {
        let side = side_name(self.position.variant(), self.position.turn());
        let method = if self.is_by_fours { " by fours" } else { "" };
        let difficulty = DIFFICULTIES[self.difficulty() - 1];
        format!("Find the win for {side}{method}, in {} moves ({difficulty}).", self.length())
    }

    /// A diagram with the task as its comment, and the solution as its main line. Other first moves that win are
    /// variations, with their verdicts.
    pub fn record(&self) -> Record {
        let mut record =
            Record { remark: format!("From {}", self.source), ..Record::of_diagram(&self.position) };
        record.tree.annotate(NodeId::ROOT, Note::Comment(self.task()));
        record.tree.annotate(NodeId::ROOT, Note::other("PUZZLE", &format!("1 {}", self.difficulty())));
        record.extend(self.solution.iter().map(|&point| (point, None)));
        for &point in &self.others {
            let node = record
                .tree
                .add_line(NodeId::ROOT, self.position.turn(), &[point])
                .expect("a puzzle is small");
            record.tree.annotate(node, Note::Evaluation(Evaluation::of(-Score::WIN_OF_UNKNOWN_LENGTH, 0)));
        }
        record
    }

    pub fn json(&self, first_row: FirstRow) -> PuzzleJson {
        let notation = Notation::new(Setting::of(&self.position), first_row);
        PuzzleJson {
            format: "pentad-puzzle",
            version: 1,
            to_move: self.position.turn().into(),
            difficulty: self.difficulty(),
            by_fours: self.is_by_fours,
            solution: notation.names(&self.solution),
            source: self.source.clone(),
            sgf: crate::records::to_sgf(&self.record()),
        }
    }
}
