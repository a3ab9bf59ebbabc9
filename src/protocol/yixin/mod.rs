//! The Yixin-Board dialect.
//!
//! Its points are `row,column`. We take them as `x,y`, and so play on the transposed board.

pub(super) mod command;
mod live;

use anyhow::{Result, ensure};

use super::command::{self as base, Field, Request};
use super::dispatch::Exchange;
use super::info::Info;
use super::output::Output;
use super::session::Session;
use crate::engine::{SWAP2_STAGES, Swap2};
use crate::rules::{Point, Rule, Side, Size, notation};
use crate::search::Report;
use command::{Command, Search};

/// The ends of the GUI's sliders: threads, and the table's size in KiB as a power of two.
const MOST_THREADS: usize = 256;
const LARGEST_HASH: u32 = 24;

#[derive(Default)]
pub(super) struct Yixin {
    /// Whether `yxshowinfo` has shown that the manager is Yixin-Board.
    is_present: bool,
    detail: u32,
    /// The stones of the last `yxboard`, until a move is made.
    shown: Option<Vec<(Point, Field)>>,
}

impl Yixin {
    /// Gives base commands the meaning that they have in the dialect.
    pub fn adapt(&mut self, command: base::Command, session: &mut Session) -> base::Command {
        use base::Command::{Info as Setting, Move, Restart, Start};
        let shown = if matches!(command, Move(_) | Start(_) | Restart) { self.shown.take() } else { None };
        match (command, shown) {
            (Start(size), _) if self.is_present => {
                base::Command::Yixin(Command::Start(Size::new(size.height, size.width)))
            }
            (Setting(Info::Rule { rule: Rule::Freestyle, continuous: true }), _) if self.is_present => {
                Setting(Info::Rule { rule: Rule::Renju, continuous: false })
            }
            // `yxboard` calls the side to move ours, even when it is the person who then makes this move.
            (turn @ Move(Request::Turn(_)), Some(cells)) => {
                let cells: Vec<_> =
                    cells.into_iter().map(|(point, field)| (point, field.opposite())).collect();
                session
                    .set_board(&cells)
                    .map_or_else(|why| base::Command::Invalid(format!("{why:#}")), |()| turn)
            }
            (command, _) => command,
        }
    }

    /// A point in letters, as the manager draws its board. Yixin-Board counts rows from the bottom.
    pub fn letters(&self, point: Point, size: Size) -> String {
        notation::letters(if self.is_present { Point::new(point.y, size.width - 1 - point.x) } else { point })
    }

    /// Tells of a finished iteration, as far as the manager has asked for that.
    pub fn show_progress(&self, report: &Report, size: Size, output: &mut Output) {
        live::show(self.detail, report, |point| self.letters(point, size), output);
    }

    /// Carries out a command, and gives the lines of its reply.
    pub fn execute(&mut self, command: Command, exchange: &mut Exchange) -> Result<Vec<String>> {
        let session = &mut *exchange.session;
        match command {
            Command::ShowInfo => {
                self.is_present = true;
                let limits =
                    [format!("MAX_THREAD_NUM {MOST_THREADS}"), format!("MAX_HASH_SIZE {LARGEST_HASH}")];
                return Ok(limits.map(|limit| format!("MESSAGE INFO {limit}")).into());
            }
            Command::Detail(bits) => self.detail = bits,
            // It comes before every board, so it must not cost the table.
            Command::Start(size) => {
                session.clear_board(size);
                return Ok(vec!["OK".into()]);
            }
            Command::Board(cells) => {
                session.set_board(&cells)?;
                self.shown = Some(cells);
            }
            Command::ShowForbidden => {
                // The GUI asks when a person is about to move, and has called that side ours.
                session.awaited = self.shown.as_ref().map(|_| Field::Ours);
                let position = session.picture()?.reopened(Side::Black);
                let fouls = position.open_points().filter(|&point| position.foul(point).is_some());
                let list: String = fouls.map(|point| format!("{:02}{:02}", point.x, point.y)).collect();
                return Ok(vec![format!("FORBID {list}.")]);
            }
            Command::Block(points) => {
                let largest = Size::square(Size::MAX_SIDE);
                let excluded = session.excluded();
                excluded.extend(points.into_iter().filter(|&point| largest.contains(point)));
                excluded.sort_unstable();
                excluded.dedup();
            }
            Command::Unblock(points) => session.excluded().retain(|point| !points.contains(point)),
            Command::UnblockAll => session.excluded().clear(),
            Command::ClearHash => session.engine.forget(),
            Command::ShowHashUsage => {
                return Ok(vec![format!("MESSAGE hash table {}% full", session.engine.table_percent_full())]);
            }
            Command::Search(search) => {
                self.shown = None;
                return self.search(search, exchange);
            }
        }
        Ok(Vec::new())
    }

    fn search(&self, search: Search, exchange: &mut Exchange) -> Result<Vec<String>> {
        match search {
            Search::BestLines(lines) => self.best_lines(lines, exchange),
            Search::Defences => self.best_lines(usize::MAX, exchange),
            Search::Balance { stones, target } => {
                let points = exchange
                    .think(|engine, position, limits, _| engine.balance(position, stones, target, limits))?;
                exchange.place_in_turn(&points)
            }
            Search::Swap2(step) => swap2(step, exchange),
        }
    }

    fn best_lines(&self, lines: usize, exchange: &mut Exchange) -> Result<Vec<String>> {
        exchange.session.engine.options.lines = lines;
        let reply = exchange.make_move(self);
        exchange.session.engine.options.lines = 1;
        reply
    }
}

/// The GUI places the stones itself, and sends the board again before play goes on.
fn swap2(step: u8, exchange: &mut Exchange) -> Result<Vec<String>> {
    if step == 1 {
        exchange.session.set_board(&[])?;
    }
    let stones = SWAP2_STAGES[usize::from(step) - 1];
    let choice = exchange.think(|engine, position, limits, _| {
        ensure!(position.stones().len() == stones, "yxswap2step{step} needs {stones} stones");
        engine.swap2(position, limits)
    })?;
    let swap = |answer| vec![format!("MESSAGE SWAP2 SWAP{} {answer}", step - 1)];
    Ok(match choice {
        Swap2::TakeBlack => swap("YES"),
        Swap2::TakeWhite(_) => swap("NO"),
        Swap2::Offer(points) => {
            let announce = |(number, point): (usize, Point)| {
                format!("MESSAGE SWAP2 MOVE{number} {} {}", point.x, point.y)
            };
            (stones + 1..).zip(points).map(announce).collect()
        }
    })
}
