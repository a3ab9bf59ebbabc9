//! The perfect solver. It closes in on a value by questions of the form "is it at least this?".

mod follow_up;
mod proof;
mod table;
mod team;
#[cfg(test)]
mod tests;

use std::cmp::Ordering;
use std::sync::OnceLock;
use std::sync::atomic::AtomicU64;

use super::bitboard::Bitboard;
use super::book::Book;
use super::layout::{Bits, Classic, Custom, Layout};
use super::order::ranked_columns;
use super::value::{Bounds, Value};
use crate::platform::simd::{InstructionSet, with_simd};
use crate::platform::threads::ThreadPool;
use crate::rules::Position;
use crate::search::Stop;
use crate::search::worker::Stopped;
use proof::{Answer, Prover};
pub(crate) use table::ProofTable;
pub(crate) use team::Budget;
use team::{Busy, Team};

/// Quick wins are looked for first, each time this many stones later.
const DEEPENING_STEP: i32 = 3;
/// Looking for a win slower than this costs about as much as asking who wins at all.
const SLOWEST_QUICK_WIN: Value = Value(7);
/// A question gets this many nodes on one thread before the others are woken.
const NODES_ALONE: u64 = 8_192;

pub(crate) struct Solver<'a> {
    pub table: &'a ProofTable,
    /// Runs the threads after the first.
    pub helpers: Option<&'a ThreadPool>,
    pub book: Option<&'a Book>,
    pub instruction_set: InstructionSet,
    pub budget: Budget,
    /// Positions visited so far, by all threads.
    pub nodes: u64,
}

/// A move, and what is proven of its value for the side that makes it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Candidate {
    pub column: u8,
    pub bounds: Bounds,
}

/// Runs `$body` with the fastest layout for the position's size.
macro_rules! with_layout {
    ($position:expr, |$layout:ident| $body:expr) => {
        if $position.size() == Classic::SIZE {
            let $layout = &Classic;
            $body
        } else if let Some($layout) = &Custom::<u64>::new($position.size()) {
            $body
        } else {
            let $layout = &Custom::<u128>::new($position.size()).expect("every valid board fits 128 bits");
            $body
        }
    };
}

impl<'a> Solver<'a> {
    /// A solver with one thread, no book and no limit.
    pub fn new(table: &'a ProofTable) -> Solver<'a> {
        let (instruction_set, budget) = Default::default();
        Solver { table, helpers: None, book: None, instruction_set, budget, nodes: 0 }
    }

    /// Every move of a Connect Four position, likeliest first, with what is known at a glance.
    /// `None` for a diagram with dead cells or a finished row, where the solver's reasoning fails.
    pub fn candidates(&self, position: &Position) -> Option<Vec<Candidate>> {
        with_layout!(position, |layout| self.candidates_on(layout, position))
    }

    fn candidates_on<L: Layout>(&self, layout: &L, position: &Position) -> Option<Vec<Candidate>> {
        let board = Bitboard::from_position(layout, position).filter(|board| !layout.has_row(board.own))?;
        let mut columns = Vec::new();
        ranked_columns(layout, &board, &mut columns);
        let listed = self.book.and_then(|book| book.get(layout, &board));
        let candidate = |column| {
            let bounds = match (after(layout, &board, column), listed) {
                (None, _) => Bounds::exactly(Value::win_in(1, board.empty)),
                (_, Some(entry)) if entry.column == column => Bounds::exactly(entry.value),
                (Some(after), _) => {
                    let most = listed.map_or(Value::INFINITE, |entry| entry.value);
                    (-self.known_bounds(layout, &after)).and(Bounds { most, ..Bounds::UNKNOWN })
                }
            };
            Candidate { column, bounds }
        };
        let mut candidates: Vec<_> = columns.into_iter().map(candidate).collect();
        // Among equals the book's choice must win, since the book goes on from there.
        candidates.sort_by_key(|candidate| listed.is_none_or(|entry| entry.column != candidate.column));
        (!layout.has_row(board.other)).then_some(candidates)
    }

    fn known_bounds<L: Layout>(&self, layout: &L, board: &Bitboard<L::Bits>) -> Bounds {
        let listed = self.book.and_then(|book| book.get(layout, board));
        listed.map_or_else(|| board.plain_bounds(layout), |entry| Bounds::exactly(entry.value))
    }

    /// Moves the best of `candidates` to the front, with its exact value.
    /// If the budget runs out, the one with the best proven value is there, and all bounds still hold.
    pub fn find_best(&mut self, position: &Position, candidates: &mut [Candidate]) -> Result<Value, Stopped> {
        loop {
            if let Some(value) = self.narrow(position, candidates)?.exact() {
                return Ok(value);
            }
        }
    }

    /// Like [`find_best`](Solver::find_best), but content to know how the value compares with a draw.
    pub fn find_result(
        &mut self,
        position: &Position,
        candidates: &mut [Candidate],
    ) -> Result<Ordering, Stopped> {
        loop {
            let Bounds { least, most } = self.narrow(position, candidates)?;
            if least.cmp(&Value::DRAW) == most.cmp(&Value::DRAW) {
                return Ok(least.cmp(&Value::DRAW));
            }
        }
    }

    /// Asks one question of the candidates, and gives the bounds on the best value.
    fn narrow(&mut self, position: &Position, candidates: &mut [Candidate]) -> Result<Bounds, Stopped> {
        let bounds = surest_first(candidates);
        if bounds.exact().is_some() {
            return Ok(bounds);
        }
        let goal = next_goal(bounds);
        with_layout!(position, |layout| self.reach(layout, position, candidates, goal))?;
        Ok(surest_first(candidates))
    }

    /// Asks of each candidate whether it reaches `goal`, until one does.
    fn reach<L: Layout>(
        &mut self,
        layout: &L,
        position: &Position,
        candidates: &mut [Candidate],
        goal: Value,
    ) -> Result<(), Stopped> {
        let board = Bitboard::from_position(layout, position).expect("the position has candidates");
        for candidate in candidates.iter_mut().filter(|candidate| candidate.bounds.most >= goal) {
            let after = after(layout, &board, candidate.column).expect("a winning move needs no search");
            let answer = -self.ask(layout, &after, goal.opposed())?;
            candidate.bounds = candidate.bounds.and(Bounds::from_answer(answer, goal));
            if answer >= goal {
                break;
            }
        }
        Ok(())
    }

    fn ask<L: Layout>(&mut self, layout: &L, board: &Bitboard<L::Bits>, goal: Value) -> Answer {
        let mut budget = self.budget.clone();
        if self.helpers.is_some() {
            budget.nodes = Some(budget.nodes.unwrap_or(u64::MAX).min(self.nodes + NODES_ALONE));
        }
        self.ask_team(layout, board, goal, &budget, None).or_else(|stopped| match self.helpers {
            Some(pool) => self.ask_team(layout, board, goal, &self.budget.clone(), Some(pool)),
            None => Err(stopped),
        })
    }

    /// All threads search the whole question, and the first answer stands.
    fn ask_team<L: Layout>(
        &mut self,
        layout: &L,
        board: &Bitboard<L::Bits>,
        goal: Value,
        budget: &Budget,
        helpers: Option<&ThreadPool>,
    ) -> Answer {
        let busy = helpers.map(|_| Busy::new());
        let team = Team { budget, nodes: AtomicU64::new(self.nodes), answered: Stop::default(), busy };
        let (set, table, first_answer) = (self.instruction_set, self.table, OnceLock::new());
        let work = |thread| {
            let view = table.view(thread);
            let answer = with_simd!(set, |simd| Prover::new(layout, simd, set.register_bytes(), view, &team)
                .run(board, goal));
            if let Ok(answer) = answer {
                first_answer.get_or_init(|| answer);
            }
            team.answered.raise();
        };
        match helpers {
            None => work(0),
            Some(pool) => pool.in_place_scope(|scope| {
                scope.spawn_broadcast(|_, helper| work(helper.index() + 1));
                work(0);
            }),
        }
        self.nodes = team.nodes.into_inner();
        first_answer.into_inner().ok_or(Stopped)
    }
}

/// The board after a move in `column`; `None` if that move wins.
fn after<L: Layout>(layout: &L, board: &Bitboard<L::Bits>, column: u8) -> Option<Bitboard<L::Bits>> {
    let cell = layout.playable(board.filled()) & layout.columns()[usize::from(column)];
    (!(cell & board.own_threats).any()).then(|| board.after(layout, cell))
}

/// Moves the candidate with the best proven value to the front. Gives the bounds on the best value.
fn surest_first(candidates: &mut [Candidate]) -> Bounds {
    let surest = (0..candidates.len()).min_by_key(|&index| -candidates[index].bounds.least);
    candidates[..=surest.expect("there is a move")].rotate_right(1);
    let most = candidates.iter().map(|candidate| candidate.bounds.most).fold(-Value::INFINITE, Value::max);
    Bounds { least: candidates[0].bounds.least, most }
}

/// The cheapest useful question: a quick win or loss, then who wins, then how fast.
fn next_goal(Bounds { least, most }: Bounds) -> Value {
    let undecided = least <= Value::DRAW && most >= Value::DRAW;
    if undecided && most.max(-least) - DEEPENING_STEP >= SLOWEST_QUICK_WIN {
        if most >= -least { most - (DEEPENING_STEP - 1) } else { least + DEEPENING_STEP }
    } else {
        Value(1).clamp(least + 1, most)
    }
}
