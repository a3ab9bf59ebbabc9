//! The base protocol: what each command asks of the session, and what is said in reply.

use std::ops::ControlFlow;
use std::time::Instant;

use anyhow::Result;

use super::command::{Command, Field, Request};
use super::output::{Output, summary};
use super::queue::Interrupt;
use super::session::Session;
use crate::game::{Point, Side};
use crate::games::{Cell, Position};

const ABOUT: &str =
    concat!(r#"name="Pentad", version=""#, env!("CARGO_PKG_VERSION"), r#"", author="The Pentad developers""#);

/// Carries out one command. Breaks when the program should end.
pub(super) fn execute(
    command: Command,
    interrupt: &Interrupt,
    session: &mut Session,
    output: &mut Output,
) -> ControlFlow<()> {
    let taken = Instant::now();
    let is_preparation = matches!(command, Command::Start(_) | Command::Restart | Command::Info(_));
    let ok = || vec!["OK".to_owned()];
    let reply = match command {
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
        Command::Move(request) => answer(request, taken, interrupt, session),
        Command::Takeback(target) => session.take_back(target).map(|()| ok()),
        Command::Play(target) => session.place(Field::Ours, target).map(|point| vec![point.to_string()]),
        Command::About => Ok(vec![ABOUT.to_owned()]),
        Command::Print => session.picture().map(|position| draw(&position)),
        // The queue has acted on it already.
        Command::Stop => Ok(Vec::new()),
        Command::End => return ControlFlow::Break(()),
        Command::Invalid(why) => Err(anyhow::Error::msg(why)),
        Command::Unknown(word) => Ok(vec![format!("UNKNOWN command {word}")]),
    };
    if is_preparation {
        session.charge_next_move(taken.elapsed());
    }
    if interrupt.abandon.is_raised() {
        return ControlFlow::Break(());
    }
    session.take_messages().into_iter().for_each(|message| output.message(message));
    match reply {
        Ok(lines) => lines.into_iter().for_each(|line| output.line(line)),
        Err(why) => output.error(why),
    }
    ControlFlow::Continue(())
}

fn answer(
    request: Request,
    taken: Instant,
    interrupt: &Interrupt,
    session: &mut Session,
) -> Result<Vec<String>> {
    session.prepare(request)?;
    let stop = interrupt.stop.clone();
    let report = session.make_move(taken, stop, |report| log::debug!("{}", summary(report)))?;
    // Clients take the last MESSAGE before the move for the result of the search.
    Ok(vec![format!("MESSAGE {}", summary(&report)), report.best_move().to_string()])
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
