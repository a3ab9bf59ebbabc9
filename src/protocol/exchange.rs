//! One command being answered, and the ways in which a command can make the engine think.

use std::time::Instant;

use anyhow::Result;

use super::arguments::{Field, Target};
use super::output::Output;
use super::queue::Interrupt;
use super::session::Session;
use super::yixin::view::View;
use crate::engine::Engine;
use crate::rules::{Point, Position};
use crate::search::{Limits, Report};

pub(super) struct Exchange<'a, 'sink> {
    /// When the command left the queue.
    pub taken: Instant,
    pub interrupt: &'a Interrupt,
    pub session: &'a mut Session,
    pub output: &'a mut Output<'sink>,
}

impl<'a, 'sink> Exchange<'a, 'sink> {
    pub fn new(interrupt: &'a Interrupt, session: &'a mut Session, output: &'a mut Output<'sink>) -> Self {
        Exchange { taken: Instant::now(), interrupt, session, output }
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

    /// Searches for this many best lines (MultiPV), and gives the position with what was found.
    pub fn search(&mut self, lines: usize, view: View) -> Result<(Position, Report)> {
        let size = self.session.size();
        self.think(|engine, position, limits, output| {
            let report =
                engine.search(position, &Limits { lines: Some(lines), ..limits.clone() }, |report| {
                    log::debug!("{}", view.summary(report, 0, size));
                    view.show_progress(report, size, output);
                })?;
            Ok((position.clone(), report))
        })
    }

    /// Plays the move of the best line, after a message for each line.
    pub fn announce(&mut self, report: &Report, view: View) -> Result<Vec<String>> {
        let size = self.session.size();
        // Yixin-Board has had the lines while the search ran, and its log is for people to read.
        let ranks = (0..report.lines.len()).filter(|&rank| rank == 0 || !view.is_yixin_board);
        let lines = ranks.map(|rank| format!("MESSAGE {}", view.summary(report, rank, size)));
        Ok(lines.chain(self.place_in_turn(&[report.best_move()])?).collect())
    }

    /// Places stones for us and the opponent by turns, and gives them as one line.
    pub fn place_in_turn(&mut self, points: &[Point]) -> Result<Vec<String>> {
        for (&point, mover) in points.iter().zip([Field::Ours, Field::Theirs].into_iter().cycle()) {
            self.session.place(mover, Target::Point(point))?;
        }
        Ok(vec![points.iter().map(Point::to_string).collect::<Vec<_>>().join(" ")])
    }
}
