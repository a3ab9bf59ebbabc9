//! The engine: a position and limits in, reports out. Front ends need nothing else.

pub(crate) mod balance;
mod connect4;
mod gomoku;
mod resources;
mod safety;
mod small_games;
mod strength;

use anyhow::{Result, ensure};

use crate::rules::{Position, Variant};
use crate::search::clock::Clock;
use crate::search::driver::Driver;
use crate::search::{Limits, Report};
pub(crate) use resources::MAX_THREADS;
use resources::Resources;
use strength::Handicap;
pub(crate) use strength::MAX_STRENGTH;

/// Settings that last from one search to the next.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Options {
    /// Search threads; 0 means one for each core. At most 8 a core and 1,024, as memory allows.
    pub threads: usize,
    /// The most bytes that the whole process may use. Honoured from 32 MiB up.
    pub max_memory: Option<u64>,
    /// The hash table's size in bytes. By default it follows `max_memory` and the time limits.
    pub hash_size: Option<u64>,
    /// How many best lines to report, unless a search's [`Limits::lines`] says otherwise.
    pub lines: usize,
    /// From 0, a beginner, to 100. Lower levels answer at once, and vary unless there is a seed.
    pub strength: u8,
    /// Seeds the choices that the engine makes by chance.
    pub seed: Option<u64>,
}

impl Default for Options {
    fn default() -> Options {
        Options {
            threads: 1,
            max_memory: None,
            hash_size: None,
            lines: 1,
            strength: MAX_STRENGTH,
            seed: None,
        }
    }
}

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
    resources: Resources,
    gomoku: gomoku::Player,
}

impl Engine {
    /// An engine with these options. It takes no memory until its first search.
    pub fn new(options: Options) -> Engine {
        Engine { options, ..Engine::default() }
    }

    /// Forgets all that earlier searches have learned, as for a new game.
    pub fn forget(&mut self) {
        self.resources.drop_table();
    }

    pub(crate) fn table_percent_full(&self) -> usize {
        self.resources.table_percent_full()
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
        let clock = Clock::new(limits, empty_cells.div_ceil(2));
        let position = &position.reopened(position.turn());
        Ok(safety::guarded(position, clock, || {
            let Options { strength, seed, .. } = self.options;
            let lines = limits.lines.unwrap_or(self.options.lines);
            let Some(mut handicap) = Handicap::new(strength, seed, position) else {
                return self.search_game(position, limits, clock, lines, &mut progress);
            };
            // What an earlier, deeper search has left in the table would make up for the handicap.
            self.forget();
            let (seen, limits) = (handicap.perceive(position), handicap.shorten(limits));
            let report = self.search_game(&seen, &limits, clock, lines.max(handicap.lines()), &mut |_| {});
            handicap.choose(report, lines)
        }))
    }

    fn search_game(
        &mut self,
        position: &Position,
        limits: &Limits,
        clock: Clock,
        lines: usize,
        progress: &mut dyn FnMut(&Report),
    ) -> Report {
        let (driver, proofs) = self.resources.driver(&self.options, position, limits, clock);
        let driver = Driver { lines, ..driver };
        match position.variant() {
            Variant::Gomoku(rule) => self.gomoku.search(rule, position, driver, progress),
            Variant::TicTacToe { .. } => small_games::search_tictactoe(position, driver, progress),
            Variant::ConnectFour => connect4::search(position, driver, proofs, progress),
        }
    }
}
