//! The base protocol: what each command asks of the session, and what is said in reply.

use std::ops::ControlFlow;

use anyhow::Result;

use super::arguments::Field;
use super::command::{Command, Request};
use super::exchange::Exchange;
use super::yixin::command::YixinCommand;
use super::yixin::dialect::Yixin;
use crate::engine::balance::OpeningDecision;
use crate::rules::opening::SWAP2;
use crate::rules::{Cell, Point, Position, Side};

const ABOUT: &str =
    concat!(r#"name="Pentad", version=""#, env!("CARGO_PKG_VERSION"), r#"", author="The Pentad developers""#);

/// Carries out the command. Breaks when the program should end.
pub(super) fn execute(mut exchange: Exchange, command: Command, yixin: &mut Yixin) -> ControlFlow<()> {
    if command == Command::End {
        return ControlFlow::Break(());
    }
    let is_preparation = matches!(command, Command::Start(_) | Command::Restart | Command::Info(_));
    // Pondering goes on after a command that only asks.
    if !matches!(command, Command::Yixin(YixinCommand::ShowForbidden | YixinCommand::Database(_))) {
        exchange.session.awaited = None;
    }
    let command = yixin.adapt(command, exchange.session);
    let reply = reply(&mut exchange, command, yixin);
    if is_preparation {
        exchange.session.charge_next_move(exchange.taken.elapsed());
    }
    if exchange.interrupt.abandon.is_raised() {
        return ControlFlow::Break(());
    }
    exchange.session.messages.drain(..).for_each(|message| exchange.output.message(message));
    match reply {
        Ok(lines) => lines.into_iter().for_each(|line| exchange.output.line(line)),
        Err(why) => exchange.output.error(why),
    }
    ControlFlow::Continue(())
}

fn reply(exchange: &mut Exchange, command: Command, yixin: &mut Yixin) -> Result<Vec<String>> {
    let session = &mut *exchange.session;
    let ok = || vec!["OK".to_owned()];
    match command {
        Command::Start(size) => {
            session.start(size);
            Ok(ok())
        }
        Command::Restart => {
            session.restart();
            Ok(ok())
        }
        Command::Info(info) => {
            session.apply(info);
            Ok(Vec::new())
        }
        Command::Move(request) => session.prepare(request).and_then(|()| yixin.make_move(1, exchange)),
        Command::Swap2(stones) => swap2(exchange, &stones),
        Command::Yixin(command) => yixin.execute(command, exchange),
        Command::Takeback(target) => session.take_back(target).map(|()| ok()),
        Command::Play(target) => session.place(Field::Ours, target).map(|point| vec![point.to_string()]),
        Command::About => Ok(vec![ABOUT.to_owned()]),
        Command::Print => session.picture().map(|position| draw(&position)),
        // The queue has already acted on STOP, and `execute` on END.
        Command::Stop | Command::End => Ok(Vec::new()),
        Command::Invalid(why) => Err(anyhow::Error::msg(why)),
        Command::Unknown(word) => Ok(vec![format!("UNKNOWN command {word}")]),
    }
}

fn swap2(exchange: &mut Exchange, stones: &[Point]) -> Result<Vec<String>> {
    SWAP2.step_at(exchange.session.variant(), stones.len())?;
    let cells = |black: Field| {
        stones.iter().copied().zip([black, black.opposite()].into_iter().cycle()).collect::<Vec<_>>()
    };
    exchange.session.prepare(Request::Board(cells(Field::Theirs)))?;
    match exchange.think(|engine, position, limits, _| engine.decide_opening(SWAP2, position, limits))? {
        OpeningDecision::TakeBlack => {
            exchange.session.set_board(&cells(Field::Ours)).map(|()| vec!["SWAP".into()])
        }
        OpeningDecision::TakeWhite(point) => exchange.place_in_turn(&[point]),
        OpeningDecision::Offer(points) => exchange.place_in_turn(&points),
    }
}

/// The board in MESSAGE lines, with the protocol's own coordinates along its edges.
fn draw(position: &Position) -> Vec<String> {
    let size = position.size();
    let mark = |x, y| match position.cell(Point::new(x, y)) {
        Cell::Empty => "  .",
        Cell::Stone(Side::Black) => "  X",
        Cell::Stone(Side::White) => "  O",
        Cell::Dead => "  #",
    };
    let columns: String = (0..size.width).map(|x| format!("{x:3}")).collect();
    let row = |y| format!("MESSAGE {y:3}{}", (0..size.width).map(|x| mark(x, y)).collect::<String>());
    [format!("MESSAGE y\\x{columns}")].into_iter().chain((0..size.height).map(row)).collect()
}
