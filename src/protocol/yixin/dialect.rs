//! Carries out the dialect's commands, and gives some base commands another meaning.

use anyhow::Result;

use super::command::{Search, YixinCommand};
use super::database::OpenDatabase;
use super::openings::{soosyrv, swap2};
use super::view::View;
use crate::engine::MAX_STRENGTH;
use crate::protocol::arguments::Field;
use crate::protocol::command::{Command, Request};
use crate::protocol::exchange::Exchange;
use crate::protocol::info::Info;
use crate::protocol::session::Session;
use crate::rules::{Point, Rule, Side, Size};

/// The ends of the GUI's sliders: threads, and the transposition table's size in KiB as a power of two.
const MOST_THREADS: usize = 256;
const LARGEST_HASH: u32 = 24;

#[derive(Default)]
pub(in crate::protocol) struct Yixin {
    pub view: View,
    database: OpenDatabase,
    /// The stones of the last `yxboard`, until a move is made.
    shown: Option<Vec<(Point, Field)>>,
}

impl Yixin {
    /// Gives base commands the meaning that they have in the dialect.
    pub fn adapt(&mut self, command: Command, session: &mut Session) -> Command {
        use Command::{Move, Restart, Start};
        let shown = if matches!(command, Move(_) | Start(_) | Restart) { self.shown.take() } else { None };
        match (command, shown) {
            (Start(size), _) if self.view.is_yixin_board => {
                Command::Yixin(YixinCommand::Start(Size::new(size.height, size.width)))
            }
            (Command::Info(Info::Rule { rule: Rule::Freestyle, continuous: true }), _)
                if self.view.is_yixin_board =>
            {
                Command::Info(Info::Rule { rule: Rule::Renju, continuous: false })
            }
            // `yxboard` calls the side to move ours, even when it is the person who then makes this move.
            (turn @ Move(Request::Turn(_)), Some(cells)) => {
                let cells: Vec<_> =
                    cells.into_iter().map(|(point, field)| (point, field.opposite())).collect();
                session.set_board(&cells).map_or_else(|why| Command::Invalid(format!("{why:#}")), |()| turn)
            }
            (command, _) => command,
        }
    }

    /// Carries out a command, and gives the lines of its reply.
    pub fn execute(&mut self, command: YixinCommand, exchange: &mut Exchange) -> Result<Vec<String>> {
        let session = &mut *exchange.session;
        match command {
            YixinCommand::ShowInfo => {
                self.view.is_yixin_board = true;
                let limits =
                    [format!("MAX_THREAD_NUM {MOST_THREADS}"), format!("MAX_HASH_SIZE {LARGEST_HASH}")];
                return Ok(limits.map(|limit| format!("MESSAGE INFO {limit}")).into());
            }
            YixinCommand::Detail(bits) => self.view.detail = bits,
            // It comes before every board, so it must not clear the transposition table.
            YixinCommand::Start(size) => {
                session.clear_board(size);
                return Ok(vec!["OK".into()]);
            }
            YixinCommand::Board(cells) => {
                session.set_board(&cells)?;
                self.shown = Some(cells);
            }
            YixinCommand::ShowForbidden => {
                // The GUI asks when a person is about to move, and has called that side ours.
                session.awaited = self.shown.as_ref().map(|_| Field::Ours).or(session.awaited);
                let position = session.picture()?.reopened(Side::Black);
                let fouls = position.open_points().filter(|&point| position.foul(point).is_some());
                let list: String = fouls.map(|point| format!("{:02}{:02}", point.x, point.y)).collect();
                return Ok(vec![format!("FORBID {list}.")]);
            }
            YixinCommand::Block(points) => {
                let largest = Size::square(Size::MAX_SIDE);
                let excluded = &mut session.excluded;
                excluded.extend(points.into_iter().filter(|&point| largest.contains(point)));
                excluded.sort_unstable();
                excluded.dedup();
            }
            YixinCommand::Unblock(points) => session.excluded.retain(|point| !points.contains(point)),
            YixinCommand::UnblockAll => session.excluded.clear(),
            YixinCommand::ClearHash => session.engine.forget(),
            YixinCommand::ShowHashUsage => {
                return Ok(vec![format!("MESSAGE hash table {}% full", session.engine.table_percent_full())]);
            }
            YixinCommand::Database(command) => {
                return Ok(self.database.execute(command, session.setting(), &mut session.engine));
            }
            YixinCommand::Search(search) => {
                self.shown = None;
                return self.search(search, exchange);
            }
        }
        Ok(Vec::new())
    }

    fn search(&mut self, search: Search, exchange: &mut Exchange) -> Result<Vec<String>> {
        match search {
            Search::BestLines(lines) => self.make_move(lines, exchange),
            Search::Defences => self.make_move(usize::MAX, exchange),
            Search::Balance { stones, target } => {
                let points = exchange
                    .think(|engine, position, limits, _| engine.balance(position, stones, target, limits))?;
                exchange.place_in_turn(&points)
            }
            Search::Swap2(step) => swap2(step, exchange),
            Search::Soosyrv(step, declared, stones) => soosyrv(step, declared, &stones, exchange),
        }
    }

    /// Searches for this many best lines, and plays the first. A search at full strength is stored.
    pub fn make_move(&mut self, lines: usize, exchange: &mut Exchange) -> Result<Vec<String>> {
        let (position, report) = exchange.search(lines, self.view)?;
        let Session { engine, excluded, .. } = &mut *exchange.session;
        let is_true = engine.options.strength == MAX_STRENGTH;
        let said = if is_true {
            self.database.keep(&position, &report, excluded.is_empty(), engine)
        } else {
            Vec::new()
        };
        Ok([said, exchange.announce(&report, self.view)?].concat())
    }
}
