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

type Completion = dyn FnOnce(&str) -> Option<Command>;

/// A command whose body has not ended yet.
pub(super) enum Block {
    Cells(Body<(Point, Field)>),
    Points(Body<Point>),
    /// Refused, or not supported, so its lines are dropped up to DONE.
    Skipped,
    /// The next line, whatever it holds, completes the command, if there is one.
    Line(Box<Completion>),
    /// A quoted text that has not ended yet. None of its lines is a command, and another block follows it.
    Quote(String, fn(String) -> Block),
}

/// The lines of a block so far, and the command that they will make.
pub(super) struct Body<T> {
    name: &'static str,
    lines: Vec<T>,
    command: Box<dyn FnOnce(Vec<T>) -> Command>,
}

impl Block {
    pub fn cells(
        name: &'static str,
        command: impl FnOnce(Vec<(Point, Field)>) -> Command + 'static,
    ) -> Block {
        Block::Cells(Body { name, lines: Vec::new(), command: Box::new(command) })
    }

    pub fn points(name: &'static str, command: impl FnOnce(Vec<Point>) -> Command + 'static) -> Block {
        Block::Points(Body { name, lines: Vec::new(), command: Box::new(command) })
    }

    /// The word that opened the block, unless it is being skipped.
    pub fn name(&self) -> Option<&'static str> {
        match self {
            Block::Cells(Body { name, .. }) | Block::Points(Body { name, .. }) => Some(name),
            Block::Skipped | Block::Line(_) | Block::Quote(..) => None,
        }
    }

    /// The command that the block makes once DONE has come.
    pub fn into_command(self) -> Option<Command> {
        match self {
            Block::Cells(body) => Some((body.command)(body.lines)),
            Block::Points(body) => Some((body.command)(body.lines)),
            Block::Skipped | Block::Line(_) | Block::Quote(..) => None,
        }
    }

    pub fn add(&mut self, line: &Line) -> Result<()> {
        match self {
            Block::Cells(body) => body.add(line, parse_cell),
            Block::Points(body) => body.add(line, parse_stone),
            Block::Skipped | Block::Line(_) | Block::Quote(..) => Ok(()),
        }
    }
}

impl<T> Body<T> {
    fn add(&mut self, line: &Line, parse: fn(&str) -> Result<T>) -> Result<()> {
        let read = || {
            ensure!(!line.too_long, too_long());
            ensure!(
                self.lines.len() < MOST_CELLS,
                "more lines than cells; the largest board has {MOST_CELLS}"
            );
            parse(&line.text).with_context(|| quote(&line.text))
        };
        let item = read().with_context(|| format!("{} line {}", self.name, self.lines.len() + 1))?;
        self.lines.push(item);
        Ok(())
    }
}
