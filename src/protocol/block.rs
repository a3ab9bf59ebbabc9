//! Blocks: commands such as BOARD, whose body follows on further lines and ends with DONE.

use anyhow::{Context, Result, ensure};

use super::arguments::{Field, parse_cell, parse_stone, quote};
use super::command::Command;
use crate::rules::{Point, Size};
use crate::system::lines::{Line, too_long};

const MOST_CELLS: usize = Size::square(Size::MAX_SIDE).cells();

/// What a line means outside a block.
pub(super) enum Meaning {
    Command(Command),
    Opens(Block),
    Done,
    Nothing,
    Unknown,
}

type Cell = (Point, Field);
type Completion = dyn FnOnce(&str) -> Option<Command>;

/// A command whose body has not ended yet.
pub(super) enum Block {
    Body(Body),
    /// Refused, or not supported, so its lines are dropped up to DONE.
    Skipped,
    /// The next line, whatever it holds, completes the command, if there is one.
    Line(Box<Completion>),
    /// A quoted text that has not ended yet. None of its lines is a command, and another block follows it.
    Quote(String, fn(String) -> Block),
}

/// The lines of a block so far, and the command that they will make.
pub(super) struct Body {
    /// The word that opened the block.
    pub name: &'static str,
    parse: fn(&str) -> Result<Cell>,
    cells: Vec<Cell>,
    command: Box<dyn FnOnce(Vec<Cell>) -> Command>,
}

impl Block {
    pub fn cells(name: &'static str, command: impl FnOnce(Vec<Cell>) -> Command + 'static) -> Block {
        Block::Body(Body { name, parse: parse_cell, cells: Vec::new(), command: Box::new(command) })
    }

    /// Its lines have no field, so they are kept with one that nothing reads.
    pub fn points(name: &'static str, command: impl FnOnce(Vec<Point>) -> Command + 'static) -> Block {
        let parse = |text: &str| Ok((parse_stone(text)?, Field::Ours));
        let command = Box::new(|cells: Vec<Cell>| command(cells.iter().map(|cell| cell.0).collect()));
        Block::Body(Body { name, parse, cells: Vec::new(), command })
    }
}

impl Body {
    pub fn add(&mut self, line: &Line) -> Result<()> {
        let count = self.cells.len();
        let read = || {
            ensure!(!line.too_long, too_long());
            ensure!(count < MOST_CELLS, "more lines than cells; the largest board has {MOST_CELLS}");
            (self.parse)(&line.text).with_context(|| quote(&line.text))
        };
        self.cells.push(read().with_context(|| format!("{} line {}", self.name, count + 1))?);
        Ok(())
    }

    pub fn into_command(self) -> Command {
        (self.command)(self.cells)
    }
}
