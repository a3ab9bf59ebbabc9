//! Turns lines into commands. Only a block, such as BOARD ... DONE, spans several lines.

use anyhow::Result;

use super::arguments::{first_word, parse_size, parse_target, quote};
use super::block::{Block, Meaning};
use super::command::{Command, Request};
use super::info::Info;
use super::yixin;
use super::yixin::database_command::unquote;
use crate::system::lines::{Line, too_long};

/// In bytes.
const LONGEST_QUOTE: usize = 64 << 10;

#[derive(Default)]
pub(super) struct Parser {
    block: Option<Block>,
}

impl Parser {
    /// Takes one line, and emits the commands that it completes.
    pub fn feed(&mut self, line: &Line, emit: &mut dyn FnMut(Command)) {
        match self.block.take() {
            Some(Block::Line(command)) => return command(&line.text).into_iter().for_each(emit),
            Some(Block::Quote(text, then)) => return self.go_on_quoting(text, then, &line.text, emit),
            other => self.block = other,
        }
        match meaning(line) {
            Meaning::Nothing => {}
            // These may come at any time, and have no reply to get out of order.
            Meaning::Command(command @ (Command::Info(_) | Command::Stop | Command::End)) => emit(command),
            Meaning::Command(command) => {
                self.finish(&mut *emit);
                emit(command);
            }
            Meaning::Opens(block) => {
                self.finish(&mut *emit);
                match block {
                    Block::Quote(start, then) => self.go_on_quoting(String::new(), then, &start, emit),
                    block => self.block = Some(block),
                }
            }
            Meaning::Done => match self.block.take() {
                Some(Block::Body(body)) => emit(body.into_command()),
                Some(_) => {}
                None => emit(Command::Invalid("DONE without BOARD".into())),
            },
            Meaning::Unknown => match &mut self.block {
                Some(Block::Body(body)) => {
                    if let Err(why) = body.add(line) {
                        emit(Command::Invalid(format!("{why:#}")));
                        self.block = Some(Block::Skipped);
                    }
                }
                Some(_) => {}
                None if line.too_long => emit(Command::Invalid(too_long())),
                None => emit(Command::Unknown(quote(first_word(&line.text).0))),
            },
        }
    }

    /// Yixin-Board puts the first line of the next block right after the closing quote.
    fn go_on_quoting(
        &mut self,
        mut text: String,
        then: fn(String) -> Block,
        line: &str,
        emit: &mut dyn FnMut(Command),
    ) {
        let Some(rest) = unquote(line, &mut text) else {
            // Past its limit a text is still read to its end, so that none of it is obeyed.
            let end = (LONGEST_QUOTE + 1..text.len()).find(|&end| text.is_char_boundary(end));
            text.truncate(end.unwrap_or(text.len()));
            self.block = Some(Block::Quote(text, then));
            return;
        };
        let is_too_long = text.len() > LONGEST_QUOTE;
        if is_too_long {
            emit(Command::Invalid("the text is longer than the limit of 64 KiB".into()));
        }
        self.block = Some(if is_too_long { Block::Skipped } else { then(text) });
        self.feed(&Line { text: rest.trim().into(), too_long: false }, emit);
    }

    /// Refuses a block that will never get its DONE.
    pub fn finish(&mut self, mut emit: impl FnMut(Command)) {
        if let Some(Block::Body(body)) = self.block.take() {
            emit(Command::Invalid(format!("{} has no DONE", body.name)));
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
