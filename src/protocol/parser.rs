//! Turns lines into commands. Only a block, such as BOARD ... DONE, spans several lines.

use anyhow::Result;

use super::arguments::{first_word, parse_size, parse_target, quote};
use super::block::{Block, Meaning};
use super::command::{Command, Request};
use super::info::Info;
use super::yixin;
use crate::platform::lines::{Line, too_long};

#[derive(Default)]
pub(super) struct Parser {
    block: Option<Block>,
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
                Some(block) => block.into_command().into_iter().for_each(emit),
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
        if let Some(name) = self.block.take().and_then(|block| block.name()) {
            emit(Command::Invalid(format!("{name} has no DONE")));
        }
    }
}

fn meaning(line: &Line) -> Meaning {
    let (word, rest) = first_word(&line.text);
    if let Some(meaning) = yixin::parser::meaning(word, rest).filter(|_| !line.too_long) {
        return meaning;
    }
    let checked =
        |command: Result<Command>| command.unwrap_or_else(|why| Command::Invalid(format!("{why:#}")));
    Meaning::Command(match word.to_ascii_uppercase().as_str() {
        "INFO" if line.too_long => Command::Info(Info::Bad { key: "line", why: too_long() }),
        _ if line.too_long => return Meaning::Unknown,
        "" | "#" => return Meaning::Nothing,
        "START" | "RECTSTART" => checked(parse_size(rest).map(Command::Start)),
        "RESTART" => Command::Restart,
        "BEGIN" => Command::Move(Request::Begin),
        "TURN" => checked(parse_target(rest).map(|target| Command::Move(Request::Turn(target)))),
        "BOARD" => {
            return Meaning::Opens(Block::cells("BOARD", |cells| Command::Move(Request::Board(cells))));
        }
        "SWAP2BOARD" => return Meaning::Opens(Block::points("SWAP2BOARD", Command::Swap2)),
        "DONE" => return Meaning::Done,
        "TAKEBACK" => checked(parse_target(rest).map(Command::Takeback)),
        "PLAY" => checked(parse_target(rest).map(Command::Play)),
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
