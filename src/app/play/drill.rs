//! A series of puzzles, in which the person attacks and the engine defends.

use anyhow::{Context, Result, ensure};

use super::game_state::GameState;
use super::seats::{Player, Seats};
use crate::records::{MainLine, NodeId, Note, Record};
use crate::rules::notation::FirstRow;
use crate::rules::{Point, Position};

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
    ///
    /// A puzzle is a diagram, whose moves are its solution and are not shown, or else the end of a game.
    pub fn next_game(&mut self, first_row: FirstRow) -> Result<(GameState, String)> {
        let puzzle = self.puzzles.get(self.count).context("that was the last puzzle")?;
        self.count += 1;
        let is_diagram = !puzzle.main_line().setup.is_empty();
        let position = if is_diagram { puzzle.start_of(&puzzle.main_line())? } else { puzzle.replay().0 };
        ensure!(position.ending().is_none(), "puzzle {} is a finished game", self.count);
        let mut record = Record::of_diagram(&position);
        let task = Some(puzzle.tree.comment(NodeId::ROOT)).filter(|text| !text.is_empty());
        record.tree.annotate(NodeId::ROOT, Note::Comment(task.unwrap_or("Find the win.").into()));
        let mut seats = [Some(self.solver.clone()), Some(Player::Engine)];
        seats.rotate_left(position.turn().index());
        let (game, _) = GameState::restore(record, NodeId::ROOT, false, Seats::new(seats), first_row)?;
        Ok((game, format!("Puzzle {} of {}", self.count, self.puzzles.len())))
    }

    /// Whether the moves on the board and then `point` begin the puzzle's own solution. Another program's
    /// main line may show a wrong try, so it counts only if it ends in the solver's win.
    pub fn is_solution(&self, position: &Position, point: Point) -> bool {
        let puzzle = &self.puzzles[self.count - 1];
        let line: MainLine = puzzle.main_line();
        let is_sound = puzzle.is_puzzle() || puzzle.replay().0.winner() == Some(position.turn());
        let played = [position.stones().get(line.setup.len()..).unwrap_or_default(), &[point]].concat();
        is_sound && !line.setup.is_empty() && line.points().starts_with(&played)
    }
}
