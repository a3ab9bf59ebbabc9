//! Turns lines into commands. Only a block, such as BOARD ... DONE, spans several lines.

use anyhow::{Context, Result, ensure};

use super::command::{self, Command, Field, Request, first_word, quote};
use super::info::Info;
use super::lines::{LONGEST_LINE, Line};
use super::yixin;
use crate::rules::{Point, Size};

const MOST_CELLS: usize = Size::square(Size::MAX_SIDE).cells();

#[derive(Default)]
pub(super) struct Parser {
    block: Option<Block>,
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

    fn add(&mut self, line: &Line) -> Result<()> {
        match self {
            Block::Cells(body) => body.add(line, command::parse_cell),
            Block::Points(body) => body.add(line, command::parse_stone),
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

/// What a line means outside a block.
pub(super) enum Meaning {
    Command(Command),
    Opens(Block),
    Done,
    Nothing,
    Unknown,
}

impl Parser {
    /// Takes one line, and emits the commands that it completes.
    pub fn feed(&mut self, line: &Line, mut emit: impl FnMut(Command)) {
        if self.block.take_if(|block| matches!(block, Block::SkippedLine)).is_some() {
            return;
        }
        match meaning(line) {
            Meaning::Nothing => {}
            // These may come at any time, and have no reply to get out of order.
            Meaning::Command(command @ (Command::Info(_) | Command::Stop | Command::End)) => emit(command),
            Meaning::Command(command) => {
                self.finish(&mut emit);
                emit(command);
            }
            Meaning::Opens(block) => {
                self.finish(emit);
                self.block = Some(block);
            }
            Meaning::Done => match self.block.take() {
                Some(Block::Cells(body)) => emit((body.command)(body.lines)),
                Some(Block::Points(body)) => emit((body.command)(body.lines)),
                Some(Block::Skipped | Block::SkippedLine) => {}
                None => emit(Command::Invalid("DONE without BOARD".into())),
            },
            Meaning::Unknown => match self.block.as_mut().map(|block| block.add(line)) {
                Some(Ok(())) => {}
                Some(Err(why)) => {
                    emit(Command::Invalid(format!("{why:#}")));
                    self.block = Some(Block::Skipped);
                }
                None if line.too_long => emit(Command::Invalid(too_long())),
                None => emit(Command::Unknown(quote(first_word(&line.text).0))),
            },
        }
    }

    /// Refuses a block that will never get its DONE.
    pub fn finish(&mut self, mut emit: impl FnMut(Command)) {
        if let Some(Block::Cells(Body { name, .. }) | Block::Points(Body { name, .. })) = self.block.take() {
            emit(Command::Invalid(format!("{name} has no DONE")));
        }
    }
}

fn meaning(line: &Line) -> Meaning {
    let (word, rest) = first_word(&line.text);
    if let Some(meaning) = yixin::command::meaning(word, rest).filter(|_| !line.too_long) {
        return meaning;
    }
    let checked =
        |command: Result<Command>| command.unwrap_or_else(|why| Command::Invalid(format!("{why:#}")));
    Meaning::Command(match word.to_ascii_uppercase().as_str() {
        "INFO" if line.too_long => Command::Info(Info::Bad { key: "line", why: too_long() }),
        _ if line.too_long => return Meaning::Unknown,
        "" | "#" => return Meaning::Nothing,
        "START" | "RECTSTART" => checked(command::parse_size(rest).map(Command::Start)),
        "RESTART" => Command::Restart,
        "BEGIN" => Command::Move(Request::Begin),
        "TURN" => checked(command::parse_target(rest).map(|target| Command::Move(Request::Turn(target)))),
        "BOARD" => {
            return Meaning::Opens(Block::cells("BOARD", |cells| Command::Move(Request::Board(cells))));
        }
        "SWAP2BOARD" => return Meaning::Opens(Block::points("SWAP2BOARD", Command::Swap2)),
        "DONE" => return Meaning::Done,
        "TAKEBACK" => checked(command::parse_target(rest).map(Command::Takeback)),
        "PLAY" => checked(command::parse_target(rest).map(Command::Play)),
        "INFO" => {
            let (key, value) = first_word(rest);
            let Some(info) = Info::parse(key, value) else { return Meaning::Nothing };
            Command::Info(info)
        }
        "ABOUT" => Command::About,
        "PRINT" => Command::Print,
        "STOP" | "YXSTOP" => Command::Stop,
        "END" => Command::End,
        _ => return Meaning::Unknown,
    })
}

fn too_long() -> String {
    format!("the line is longer than the limit of {} KiB", LONGEST_LINE >> 10)
}
