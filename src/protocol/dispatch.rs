//! The base protocol: what each command asks of the session, and what is said in reply.

use std::ops::ControlFlow;
use std::time::Instant;

use anyhow::Result;

use super::command::{Command, Field, Request, Target};
use super::output::{Output, summary};
use super::queue::Interrupt;
use super::session::Session;
use super::yixin::Yixin;
use crate::engine::{Engine, Swap2};
use crate::rules::{Cell, Point, Position, Side};
use crate::search::{Limits, Report};

const ABOUT: &str =
    concat!(r#"name="Pentad", version=""#, env!("CARGO_PKG_VERSION"), r#"", author="The Pentad developers""#);

/// One command being answered.
pub(super) struct Exchange<'a, 'sink> {
    /// When the command left the queue.
    taken: Instant,
    interrupt: &'a Interrupt,
    pub session: &'a mut Session,
    output: &'a mut Output<'sink>,
}

impl<'a, 'sink> Exchange<'a, 'sink> {
    pub fn new(interrupt: &'a Interrupt, session: &'a mut Session, output: &'a mut Output<'sink>) -> Self {
        Exchange { taken: Instant::now(), interrupt, session, output }
    }

    /// Carries out the command. Breaks when the program should end.
    pub fn execute(mut self, command: Command, yixin: &mut Yixin) -> ControlFlow<()> {
        if command == Command::End {
            return ControlFlow::Break(());
        }
        let is_preparation = matches!(command, Command::Start(_) | Command::Restart | Command::Info(_));
        let command = yixin.adapt(command, self.session);
        let reply = self.reply(command, yixin);
        if is_preparation {
            self.session.charge_next_move(self.taken.elapsed());
        }
        if self.interrupt.abandon.is_raised() {
            return ControlFlow::Break(());
        }
        self.session.take_messages().into_iter().for_each(|message| self.output.message(message));
        match reply {
            Ok(lines) => lines.into_iter().for_each(|line| self.output.line(line)),
            Err(why) => self.output.error(why),
        }
        ControlFlow::Continue(())
    }

    fn reply(&mut self, command: Command, yixin: &mut Yixin) -> Result<Vec<String>> {
        let session = &mut *self.session;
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
            Command::Move(request) => session.prepare(request).and_then(|()| self.make_move(yixin)),
            Command::Swap2(stones) => self.swap2(&stones),
            Command::Yixin(command) => yixin.execute(command, self),
            Command::Takeback(target) => session.take_back(target).map(|()| ok()),
            Command::Play(target) => session.place(Field::Ours, target).map(|point| vec![point.to_string()]),
            Command::About => Ok(vec![ABOUT.to_owned()]),
            Command::Print => session.picture().map(|position| draw(&position)),
            // The queue has acted on the one, and `execute` on the other.
            Command::Stop | Command::End => Ok(Vec::new()),
            Command::Invalid(why) => Err(anyhow::Error::msg(why)),
            Command::Unknown(word) => Ok(vec![format!("UNKNOWN command {word}")]),
        }
    }

    /// Runs `search` with us to move, on this command's clock.
    pub fn think<T>(
        &mut self,
        search: impl FnOnce(&mut Engine, &Position, &Limits, &mut Output) -> Result<T>,
    ) -> Result<T> {
        let stop = self.interrupt.stop.clone();
        self.session
            .think(self.taken, stop, |engine, position, limits| search(engine, position, limits, self.output))
    }

    /// Searches and plays our move.
    pub fn make_move(&mut self, yixin: &Yixin) -> Result<Vec<String>> {
        let size = self.session.size();
        let summary = |report: &Report| summary(report, |point| yixin.letters(point, size));
        let report = self.think(|engine, position, limits, output| {
            engine.search(position, limits, |report| {
                log::debug!("{}", summary(report));
                yixin.show_progress(report, size, output);
            })
        })?;
        // Clients take the last MESSAGE before the move for the result of the search.
        Ok([vec![format!("MESSAGE {}", summary(&report))], self.place_in_turn(&[report.best_move()])?]
            .concat())
    }

    /// Places stones for us and the opponent by turns, and gives them as one line.
    pub fn place_in_turn(&mut self, points: &[Point]) -> Result<Vec<String>> {
        for (&point, mover) in points.iter().zip([Field::Ours, Field::Theirs].into_iter().cycle()) {
            self.session.place(mover, Target::Point(point))?;
        }
        Ok(vec![points.iter().map(Point::to_string).collect::<Vec<_>>().join(" ")])
    }

    fn swap2(&mut self, stones: &[Point]) -> Result<Vec<String>> {
        Swap2::check_stage(self.session.variant(), stones.len())?;
        let cells = |black: Field| {
            stones.iter().copied().zip([black, black.opposite()].into_iter().cycle()).collect::<Vec<_>>()
        };
        self.session.prepare(Request::Board(cells(Field::Theirs)))?;
        match self.think(|engine, position, limits, _| engine.swap2(position, limits))? {
            Swap2::TakeBlack => self.session.set_board(&cells(Field::Ours)).map(|()| vec!["SWAP".into()]),
            Swap2::TakeWhite(point) => self.place_in_turn(&[point]),
            Swap2::Offer(points) => self.place_in_turn(&points),
        }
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
