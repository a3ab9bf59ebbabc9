//! Chooses the book's positions and solves them.
//!
//! The book has every position of the first few plies. Beyond those it follows its own winning
//! moves against every reply, until the solver finds a win quickly enough without it.

use std::collections::HashSet;

use anyhow::Result;

use super::book::{Book, Entry};
use super::solver::{ProofTable, Solver};
use super::value::Value;
use crate::rules::symmetry::PositionKey;
use crate::rules::{Position, Setting, Variant};

/// About what the engine's solver has under the smallest memory limit.
const TRIAL_TABLE_BYTES: usize = 8 << 20;

pub(crate) struct Builder<'a> {
    /// The book holds every position with at most this many stones.
    pub full_plies: usize,
    /// Wins are followed from each of those with fewer stones than this.
    pub winning_plies: usize,
    /// A win that the solver proves in this many nodes, from an empty table, needs no entry.
    pub quick_nodes: u64,
    /// What it already holds is not solved again.
    pub book: Book,
    pub solver: Solver<'a>,
    /// Hears each new line of the book's file.
    pub record: &'a mut dyn FnMut(&str) -> Result<()>,
}

impl Builder<'_> {
    pub fn run(mut self) -> Result<()> {
        let start = Setting::classic(Variant::ConnectFour).empty_position();
        let mut shallow = Vec::new();
        gather(&start, self.full_plies, &mut HashSet::new(), &mut shallow);
        for position in &shallow {
            self.entry(position)?;
        }
        shallow.sort_by_key(|position| position.stones().len());
        let mut followed = HashSet::new();
        shallow.retain(|position| position.stones().len() < self.winning_plies);
        for position in &shallow {
            self.follow_win(position, &mut followed)?;
        }
        Ok(())
    }

    fn follow_win(&mut self, position: &Position, followed: &mut HashSet<PositionKey>) -> Result<()> {
        let is_new = followed.insert(PositionKey::of(position));
        if !is_new || self.book.entry(position).is_none() && self.is_quick(position) {
            return Ok(());
        }
        let entry = self.entry(position)?;
        let Some(answered) = after(position, entry.column).filter(|_| entry.value > Value::DRAW) else {
            return Ok(());
        };
        successors(&answered).try_for_each(|next| self.follow_win(&next, followed))
    }

    fn is_quick(&self, position: &Position) -> bool {
        let table = ProofTable::new(TRIAL_TABLE_BYTES);
        let mut solver = Solver::new(&table);
        solver.budget.nodes = Some(self.quick_nodes);
        let mut candidates = solver.candidates(position).expect("the game is not over");
        solver.find_result(position, &mut candidates).is_ok()
    }

    /// The position's entry, made now if the book lacks it.
    fn entry(&mut self, position: &Position) -> Result<Entry> {
        if let Some(entry) = self.book.entry(position) {
            return Ok(entry);
        }
        let mut solver = Solver { book: Some(&self.book), budget: Default::default(), ..self.solver };
        let mut candidates = solver.candidates(position).expect("the game is not over");
        let value = solver.find_best(position, &mut candidates).expect("there is no limit");
        let moves: String = position.stones().iter().map(|point| (point.x + 1).to_string()).collect();
        let column = candidates[0].column;
        let line = format!("{} {value} {}", if moves.is_empty() { "-" } else { &moves }, column + 1);
        self.book.add_line(&line)?;
        (self.record)(&line)?;
        Ok(Entry { value, column })
    }
}

/// Lists the positions of up to `plies` stones, each after those that it leads to.
fn gather(position: &Position, plies: usize, seen: &mut HashSet<PositionKey>, found: &mut Vec<Position>) {
    if position.stones().len() <= plies && seen.insert(PositionKey::of(position)) {
        successors(position).for_each(|next| gather(&next, plies, seen, found));
        found.push(position.clone());
    }
}

fn successors(position: &Position) -> impl Iterator<Item = Position> {
    (0..position.size().width).filter_map(|column| after(position, column))
}

/// `None` if the column is full or the move ends the game.
fn after(position: &Position, column: u8) -> Option<Position> {
    let mut next = position.clone();
    (next.place(position.landing(column)?) == Ok(None)).then_some(next)
}
