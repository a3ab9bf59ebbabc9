//! A series of puzzles, in which the person attacks and the engine defends.

use anyhow::{Context, Result};

use super::game_state::GameState;
use super::seats::{Player, Seats};
use crate::app::exercise::start_of_puzzle;
use crate::records::{NodeId, Note, Record};
use crate::rules::notation::FirstRow;

pub(super) struct Drill {
    puzzles: Vec<Record>,
    /// How many have been set.
    count: usize,
    solver: Player,
}

impl Drill {
    pub fn new(puzzles: Vec<Record>, solver: Player) -> Drill {
        Drill { puzzles, count: 0, solver }
    }

    /// The next puzzle as a game, and a sentence that introduces it.
    pub fn next_game(&mut self, first_row: FirstRow) -> Result<(GameState, String)> {
        let puzzle = self.puzzles.get(self.count).context("that was the last puzzle")?;
        self.count += 1;
        let position = start_of_puzzle(puzzle).with_context(|| format!("puzzle {}", self.count))?;
        let mut record = Record::of_diagram(&position);
        let task = Some(puzzle.tree.comment(NodeId::ROOT)).filter(|text| !text.is_empty());
        record.tree.annotate(NodeId::ROOT, Note::Comment(task.unwrap_or("Find the win.").into()));
        let mut seats = [Some(self.solver.clone()), Some(Player::Engine)];
        seats.rotate_left(position.turn().index());
        let (game, _) = GameState::restore(record, NodeId::ROOT, false, Seats::new(seats), first_row)?;
        Ok((game, format!("Puzzle {} of {}", self.count, self.puzzles.len())))
    }

    /// The puzzle that is set.
    pub fn puzzle(&self) -> &Record {
        &self.puzzles[self.count - 1]
    }
}
