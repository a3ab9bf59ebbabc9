//! Blocks: commands such as BOARD, whose body follows on further lines and ends with DONE.

use anyhow::{Context, Result, ensure};

use super::arguments::{Field, parse_cell, parse_stone, quote};
use super::command::Command;
use crate::platform::lines::{Line, too_long};
use crate::rules::{Point, Size};

const MOST_CELLS: usize = Size::square(Size::MAX_SIDE).cells();

/// What a line means outside a block.
pub(super) enum Meaning {
    Command(Command),
    Opens(Block),
    Done,
    Nothing,
    Unknown,
}

/// A command whose body has not ended yet.
pub(super) enum Block {
    Cells(Body<(Point, Field)>),
    Points(Body<Point>),
    /// Refused, or not supported, so its lines are dropped up to DONE.
    Skipped,
    /// The next line is dropped, whatever it holds.
    SkippedLine,
}

/// The lines of a block so far, and the command that they will make.
pub(super) struct Body<T> {
    name: &'static str,
    lines: Vec<T>,
    command: fn(Vec<T>) -> Command,
}

impl Block {
    pub fn cells(name: &'static str, command: fn(Vec<(Point, Field)>) -> Command) -> Block {
        Block::Cells(Body { name, lines: Vec::new(), command })
    }

    pub fn points(name: &'static str, command: fn(Vec<Point>) -> Command) -> Block {
        Block::Points(Body { name, lines: Vec::new(), command })
    }

    /// The word that opened the block, unless it is being skipped.
    pub fn name(&self) -> Option<&'static str> {
        match self {
            Block::Cells(Body { name, .. }) | Block::Points(Body { name, .. }) => Some(name),
            Block::Skipped | Block::SkippedLine => None,
        }
    }

    /// The command that the block makes once DONE has come.
    pub fn into_command(self) -> Option<Command> {
        match self {
            Block::Cells(body) => Some((body.command)(body.lines)),
            Block::Points(body) => Some((body.command)(body.lines)),
            Block::Skipped | Block::SkippedLine => None,
        }
    }

    pub fn add(&mut self, line: &Line) -> Result<()> {
        match self {
            Block::Cells(body) => body.add(line, parse_cell),
            Block::Points(body) => body.add(line, parse_stone),
            Block::Skipped | Block::SkippedLine => Ok(()),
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
