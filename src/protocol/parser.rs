//! Turns lines into commands. Only a block, such as BOARD ... DONE, spans several lines.

use anyhow::Result;

use super::command::{self, Command, Field, Request, first_word, quote};
use super::info::Info;
use super::lines::{LONGEST_LINE, Line};
use crate::game::Point;
use crate::games::Size;

const MOST_CELLS: usize = Size::square(Size::MAX_SIDE).cells();

#[derive(Default)]
pub(super) struct Parser {
    block: Option<Block>,
}

/// A command whose DONE has not come yet.
enum Block {
    Board(Vec<(Point, Field)>),
    /// Already answered, so its other lines are dropped.
    Refused,
}

/// What a line means outside a block.
enum Meaning {
    Command(Command),
    Opens(Block),
    /// A command that we do not know, but whose body we know to skip.
    OpensUnknown,
    Done,
    Nothing,
    Unknown,
}

impl Parser {
    /// Takes one line, and emits the commands that it completes.
    pub fn feed(&mut self, line: &Line, mut emit: impl FnMut(Command)) {
        let unknown = || Command::Unknown(quote(first_word(&line.text).0));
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
            Meaning::OpensUnknown => {
                self.finish(&mut emit);
                emit(unknown());
                self.block = Some(Block::Refused);
            }
            Meaning::Done => match self.block.take() {
                Some(Block::Board(cells)) => emit(Command::Move(Request::Board(cells))),
                Some(Block::Refused) => {}
                None => emit(Command::Invalid("DONE without BOARD".into())),
            },
            Meaning::Unknown => match &mut self.block {
                Some(Block::Board(cells)) => {
                    if let Err(why) = add_cell(cells, line) {
                        emit(Command::Invalid(format!("BOARD line {}: {why:#}", cells.len() + 1)));
                        self.block = Some(Block::Refused);
                    }
                }
                Some(Block::Refused) => {}
                None if line.too_long => emit(Command::Invalid(too_long())),
                None => emit(unknown()),
            },
        }
    }

    /// Refuses a block that will never get its DONE.
    pub fn finish(&mut self, mut emit: impl FnMut(Command)) {
        if let Some(Block::Board(_)) = self.block.take() {
            emit(Command::Invalid("BOARD has no DONE".into()));
        }
    }
}

fn meaning(line: &Line) -> Meaning {
    let (word, rest) = first_word(&line.text);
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
        "BOARD" => return Meaning::Opens(Block::Board(Vec::new())),
        "SWAP2BOARD" => return Meaning::OpensUnknown,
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

fn add_cell(cells: &mut Vec<(Point, Field)>, line: &Line) -> Result<()> {
    anyhow::ensure!(!line.too_long, too_long());
    anyhow::ensure!(cells.len() < MOST_CELLS, "more lines than cells; the largest board has {MOST_CELLS}");
    cells.push(command::parse_cell(&line.text).map_err(|why| why.context(quote(&line.text)))?);
    Ok(())
}

fn too_long() -> String {
    format!("the line is longer than the limit of {} KiB", LONGEST_LINE >> 10)
}
