//! [`Engine`], which readies a search and hands it to the position's game.

use std::sync::{Arc, LazyLock};

use anyhow::{Result, ensure};

use super::gomoku::Given;
use super::options::Options;
use super::parameters::Assignment;
use super::resources::Resources;
use super::stored::{Probe, WithStored};
use super::strength::Handicap;
use super::{book, connect4, gomoku, safety, small_games};
use crate::connect4::solver::Solver;
use crate::gomoku::nnue::Network;
use crate::rules::symmetry::Keys;
use crate::rules::{Point, Position, Rule, Variant};
use crate::search::clock::Clock;
use crate::search::driver::Driver;
use crate::search::stored::Stored;
use crate::search::{DriverParameters, Limits, Report};

/// Reading the database takes at most this part of a move's usual time.
const PROBE_SHARE: u32 = 5;

/// A player of all three games.
///
/// ```
/// use pentad::{Engine, Limits, Point, Position, Size, Variant};
///
/// let game = Variant::TicTacToe { win_length: 3 };
/// let moves = [Point::new(0, 0), Point::new(1, 1), Point::new(1, 0)];
/// let position = Position::from_moves(game, Size::square(3), &moves)?;
/// let report = Engine::default().search(&position, &Limits::default(), |_| {})?;
/// assert_eq!(report.best_move(), Point::new(2, 0));
/// # anyhow::Ok(())
/// ```
#[derive(Default)]
pub struct Engine {
    /// May be changed between searches.
    pub options: Options,
    /// Points not to play, unless there is no other.
    pub(crate) excluded: Vec<Point>,
    pub(crate) database: Option<Arc<dyn Probe>>,
    /// Why a search went without the database, until somebody takes it.
    pub(crate) database_fault: Option<anyhow::Error>,
    resources: Resources,
    pub(super) parameters: DriverParameters,
    pub(super) gomoku: gomoku::GomokuEngine,
}

impl Engine {
    /// An engine with these options. It takes no memory until its first search.
    pub fn new(options: Options) -> Engine {
        Engine { options, ..Engine::default() }
    }

    /// Forgets all that earlier searches have learned, as for a new game.
    pub fn forget(&mut self) {
        self.resources.drop_table();
        self.gomoku.forget();
    }

    pub(crate) fn table_percent_full(&self) -> usize {
        self.resources.table_percent_full()
    }

    pub(crate) fn gomoku(&mut self) -> &mut gomoku::GomokuEngine {
        &mut self.gomoku
    }

    /// Plays gomoku with `network` from now on.
    pub(crate) fn use_network(&mut self, network: Arc<Network>) {
        self.gomoku.use_network(network);
        self.forget();
    }

    pub(crate) fn set_parameters(&mut self, assignments: &[Assignment]) {
        for &Assignment { parameter, value } in assignments {
            let field =
                self.gomoku.parameters.field(parameter.name).or(self.parameters.field(parameter.name));
            *field.expect("a parameter is declared in one of the two") = value;
        }
    }

    /// The solver with no limit and no book, on this engine's threads and memory.
    /// `position` must be one of Connect Four.
    pub(crate) fn connect4_solver(&mut self, position: &Position) -> Solver<'_> {
        static NO_LIMITS: LazyLock<Limits> = LazyLock::new(Limits::default);
        let (driver, table) = self.resources.driver(
            &self.options,
            &self.parameters,
            position,
            &NO_LIMITS,
            Clock::new(&NO_LIMITS, 1),
        );
        Solver { helpers: driver.helpers, ..Solver::new(table.expect("the game is Connect Four")) }
    }

    /// Finds a move for the side to move. `progress` hears of each finished iteration.
    ///
    /// Fails only if the board is full. A position that already holds a winning row still gets a move.
    pub fn search(
        &mut self,
        position: &Position,
        limits: &Limits,
        mut progress: impl FnMut(&Report),
    ) -> Result<Report> {
        let empty_cells = position.empty_cells();
        ensure!(empty_cells > 0, "the board is full");
        // A game of renju begins at the centre.
        let is_first_move = empty_cells == position.size().cells() && self.excluded.is_empty();
        if is_first_move && position.variant() == Variant::Gomoku(Rule::Renju) && !limits.analysis {
            return self.search_among(position, &[position.size().centre()], limits, &mut progress);
        }
        let clock = Clock::planned(limits, empty_cells.div_ceil(2), &self.parameters);
        let position = &position.reopened(position.turn());
        Ok(safety::guarded(position, clock, || {
            let Options { strength, seed, .. } = self.options;
            let lines = limits.lines.unwrap_or(1);
            let Some(mut handicap) = Handicap::new(strength, seed, position) else {
                return self.search_at_full_strength(position, limits, clock, lines, &mut progress);
            };
            // What an earlier, deeper search has left in the table would make up for the handicap.
            self.forget();
            let (seen, limits) = (handicap.perceive(position), handicap.shorten(limits));
            let (excluded, wanted) = (&self.excluded.clone(), lines.max(handicap.lines()));
            let report = self.search_game(
                &seen,
                Given { excluded, stored: None },
                &limits,
                clock,
                wanted,
                &mut |_| {},
            );
            handicap.choose(report, lines)
        }))
    }

    /// Like [`Engine::search`], but it considers only the moves on `points`.
    pub(crate) fn search_among(
        &mut self,
        position: &Position,
        points: &[Point],
        limits: &Limits,
        progress: &mut dyn FnMut(&Report),
    ) -> Result<Report> {
        let others = position.open_points().filter(|point| !points.contains(point)).collect();
        let excluded = std::mem::replace(&mut self.excluded, others);
        let report = self.search(position, limits, progress);
        self.excluded = excluded;
        report
    }

    /// Runs `job` with the engine's own search alone, whose proofs rest on nobody's word.
    pub(crate) fn unaided<T>(&mut self, job: impl FnOnce(&mut Engine) -> T) -> T {
        let (database, book) = (self.database.take(), std::mem::take(&mut self.options.book));
        if database.is_some() {
            self.forget();
        }
        let done = job(self);
        (self.database, self.options.book) = (database, book);
        done
    }

    /// Runs `job` on one thread, on which a search that is limited by nodes repeats exactly.
    pub(crate) fn on_one_thread<T>(&mut self, job: impl FnOnce(&mut Engine) -> T) -> T {
        let threads = std::mem::replace(&mut self.options.threads, 1);
        let done = job(self);
        self.options.threads = threads;
        done
    }

    fn search_at_full_strength(
        &mut self,
        position: &Position,
        limits: &Limits,
        clock: Clock,
        lines: usize,
        progress: &mut dyn FnMut(&Report),
    ) -> Report {
        let excluded = &self.excluded.clone();
        let time = clock.usual().map(|time| time / PROBE_SHARE);
        let probed = self.database.as_ref().map(|database| database.probe(position, time, &limits.stop));
        let stored = probed.and_then(|probed| probed.map_err(|why| self.database_fault = Some(why)).ok());
        let stored = &mut stored.unwrap_or_else(|| Stored::new(Keys::of(position)));
        if self.options.book {
            book::add_proofs(position, limits.analysis, stored);
        }
        let stored = &*stored;
        if stored.is_empty() {
            return self.search_game(
                position,
                Given { excluded, stored: None },
                limits,
                clock,
                lines,
                progress,
            );
        }
        let mut search = |points: &[Point], limits: &Limits, lines, progress: &mut dyn FnMut(&Report)| {
            let excluded =
                &position.open_points().filter(|point| !points.contains(point)).collect::<Vec<_>>();
            self.search_game(
                position,
                Given { excluded, stored: Some(stored) },
                limits,
                clock,
                lines,
                progress,
            )
        };
        WithStored { stored, clock, search: &mut search }.run(position, excluded, limits, lines, progress)
    }

    fn search_game(
        &mut self,
        position: &Position,
        mut given: Given,
        limits: &Limits,
        clock: Clock,
        lines: usize,
        progress: &mut dyn FnMut(&Report),
    ) -> Report {
        let (driver, proofs) =
            self.resources.driver(&self.options, &self.parameters, position, limits, clock);
        let driver = Driver { multi_pv: lines, ..driver };
        if !given.excluded.is_empty() && position.open_points().all(|point| given.excluded.contains(&point)) {
            given.excluded = &[];
        }
        match position.variant() {
            Variant::Gomoku(rule) => self.gomoku.search(rule, position, given, driver, progress),
            Variant::TicTacToe { .. } => {
                small_games::search_tictactoe(position, given.excluded, driver, progress)
            }
            Variant::ConnectFour => {
                let landings = position.open_points().filter(|point| given.excluded.contains(point));
                connect4::search(
                    position,
                    &landings.map(|point| point.x).collect::<Vec<_>>(),
                    driver,
                    proofs,
                    progress,
                )
            }
        }
    }
}
