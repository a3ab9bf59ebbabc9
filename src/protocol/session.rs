//! All that lasts from one command to the next: the game, the board, the limits and the engine.

use std::collections::BTreeMap;
use std::time::{Duration, Instant};

use anyhow::{Result, bail, ensure};

use super::arguments::{Field, Target};
use super::command::Request;
use super::game_clock::GameClock;
use super::info::Info;
use super::stone_list::{Setup, StoneList};
use crate::engine::{Engine, MAX_STRENGTH, MAX_THREADS};
use crate::rules::{Ending, Point, Position, Rule, Setting, Size, Variant, notation};
use crate::search::{Limits, Stop};

/// The most time for start-up, START and INFO that is charged to the next move. They take far less, so
/// a longer time means that the manager suspended us meanwhile, and its clock stood still.
const MOST_UNPAID: Duration = Duration::from_millis(150);

/// A method that fails leaves the board and the settings as they were.
#[derive(Default)]
pub(super) struct Session {
    pub engine: Engine,
    choice: Choice,
    stones: StoneList,
    limits: Limits,
    /// Points that the user has told the engine not to play.
    pub excluded: Vec<Point>,
    clock: GameClock,
    ponders: bool,
    /// The side whose move we wait for.
    pub awaited: Option<Field>,
    /// Work done since the last move, which the manager's clock puts on the next one.
    unpaid: Duration,
    /// INFO has no reply, so its faults wait here for a move request: the newest for each key.
    complaints: BTreeMap<&'static str, String>,
    /// What came of the command line. It too waits for a move request.
    pub notices: Vec<String>,
    unknown_game: Option<String>,
    /// Why a parameter was not set. A test that went on without it would measure nothing.
    bad_parameter: Option<String>,
    /// The setup that the user has been told of in this game.
    introduced: Option<Setup>,
    /// For the user, before the next reply.
    pub messages: Vec<String>,
}

/// What the manager has said about the game. The parts come in any order, or not at all.
#[derive(Default)]
struct Choice {
    game: Option<Variant>,
    size: Option<Size>,
    rule: Rule,
    continuous: bool,
    win_length: Option<u8>,
}

impl Choice {
    fn variant(&self) -> Variant {
        let gomoku = Variant::Gomoku(self.rule);
        let tictactoe = Variant::TicTacToe { win_length: self.win_length.unwrap_or(3) };
        match self.game {
            None if self.size.is_some_and(|size| gomoku.check_size(size).is_err()) => tictactoe,
            None | Some(Variant::Gomoku(_)) => gomoku,
            Some(Variant::TicTacToe { .. }) => tictactoe,
            Some(Variant::ConnectFour) => Variant::ConnectFour,
        }
    }

    fn size(&self) -> Size {
        self.size.unwrap_or(self.variant().classic_size())
    }

    /// Fails while the game does not fit the board, which a later command may still put right.
    fn setup(&self) -> Result<Setup> {
        let setting = Setting::new(self.variant(), self.size())?;
        Ok(Setup { setting, continuous: self.continuous && setting.variant().is_gomoku() })
    }
}

impl Session {
    /// Begins a game on a board of this size. Every setting is kept.
    pub fn start(&mut self, size: Size) {
        self.choice.size = Some(size);
        self.restart();
    }

    /// Empties the board, within one game.
    pub fn clear_board(&mut self, size: Size) {
        (self.choice.size, self.stones) = (Some(size), StoneList::default());
    }

    pub fn set_board(&mut self, cells: &[(Point, Field)]) -> Result<()> {
        self.stones = StoneList::from_cells(self.choice.setup()?, cells)?;
        Ok(())
    }

    pub fn variant(&self) -> Variant {
        self.choice.variant()
    }

    pub fn setting(&self) -> Result<Setting> {
        Ok(self.choice.setup()?.setting)
    }

    pub fn size(&self) -> Size {
        self.choice.size()
    }

    pub fn restart(&mut self) {
        self.stones = StoneList::default();
        self.introduced = None;
        self.clock.new_game();
        self.engine.forget();
    }

    pub fn apply(&mut self, info: Info) {
        let options = &mut self.engine.options;
        match info {
            Info::TurnTime(time) => self.limits.turn_time = time,
            Info::MatchTime(time) => self.clock.set_whole_game(time),
            Info::TimeLeft(time) => self.clock.announce(time),
            Info::Increment(time) => self.clock.increment = time,
            Info::MaxMemory(bytes) => options.max_memory = bytes,
            Info::HashSize(bytes) => options.hash_size = bytes,
            Info::MaxDepth(depth) => self.limits.depth = depth,
            Info::MaxNodes(nodes) => self.limits.nodes = nodes,
            Info::Threads(count) => {
                options.threads = count.min(MAX_THREADS);
                if count > MAX_THREADS {
                    let complaint = format!("thread_num is lowered to the limit of {MAX_THREADS}");
                    self.complaints.insert("thread_num", complaint);
                }
            }
            Info::Seed(seed) => options.seed = Some(seed),
            Info::Strength(level) => options.strength = level,
            Info::Book(book) => options.book = book,
            Info::Pondering(ponders) => self.ponders = ponders,
            Info::Rule { rule, continuous } => {
                (self.choice.rule, self.choice.continuous) = (rule, continuous)
            }
            Info::WinLength(length) => self.choice.win_length = Some(length),
            Info::Game(game) => self.choose_game(game),
            Info::UnknownGame(name) => self.unknown_game = Some(name),
            Info::Parameter(Ok(assignment)) => self.engine.set_parameters(&[assignment]),
            Info::Parameter(Err(why)) => self.bad_parameter = self.bad_parameter.take().or(Some(why)),
            Info::Bad { key, why } => {
                self.complaints.insert(key, format!("ignored INFO {key}: {why}"));
            }
        }
    }

    fn choose_game(&mut self, game: Variant) {
        let changed = game.name() != self.choice.variant().name();
        (self.choice.game, self.unknown_game) = (Some(game), None);
        if changed {
            self.restart();
        }
    }

    pub fn charge_next_move(&mut self, work: Duration) {
        self.unpaid = (self.unpaid + work).min(MOST_UNPAID);
    }

    /// The board, for drawing.
    pub fn picture(&self) -> Result<Position> {
        self.stones.picture(self.choice.setup()?)
    }

    pub fn take_back(&mut self, target: Target) -> Result<()> {
        self.stones.take_back(self.variant(), self.size(), target)
    }

    /// Places one stone, ours or theirs.
    pub fn place(&mut self, mover: Field, target: Target) -> Result<Point> {
        let setup = self.choice.setup()?;
        let (point, ending) = self.stones.place(setup, mover, target)?;
        self.awaited = (mover == Field::Ours && ending.is_none()).then_some(Field::Theirs);
        self.messages.extend(ending.map(|ending| describe(ending, point, setup)));
        Ok(point)
    }

    /// Brings the board to where `request` wants our move.
    pub fn prepare(&mut self, request: Request) -> Result<()> {
        self.messages.append(&mut self.notices);
        self.messages.extend(std::mem::take(&mut self.complaints).into_values());
        if let Some(name) = self.unknown_game.take() {
            bail!("unknown game {name}; the games are gomoku, tictactoe and connect4");
        }
        self.check_parameters()?;
        let setup = self.choice.setup()?;
        let introduction_at = self.messages.len();
        match request {
            Request::Begin => {
                ensure!(self.stones.is_empty(), "BEGIN needs an empty board; send RESTART first")
            }
            Request::Turn(target) => drop(self.place(Field::Theirs, target)?),
            Request::Board(cells) => self.set_board(&cells)?,
        }
        if self.introduced.replace(setup) != Some(setup) {
            let continuous = if setup.continuous { ", continuous" } else { "" };
            let introduction =
                format!("playing {}{continuous}, on {}", setup.setting.variant(), setup.setting.size());
            self.messages.insert(introduction_at, introduction);
        }
        Ok(())
    }

    fn check_parameters(&mut self) -> Result<()> {
        self.bad_parameter.take().map_or(Ok(()), |why| bail!(why))
    }

    /// Runs `search` with us to move, on the clock of a request that left the queue at `taken`.
    pub fn think<T>(
        &mut self,
        taken: Instant,
        stop: Stop,
        search: impl FnOnce(&mut Engine, &Position, &Limits) -> Result<T>,
    ) -> Result<T> {
        self.check_parameters()?;
        let position = self.stones.position(self.choice.setup()?, Field::Ours)?;
        let started = taken.checked_sub(std::mem::take(&mut self.unpaid)).unwrap_or(taken);
        let (time_left, increment) = (self.clock.left(), self.clock.increment);
        let turn_time = self.limits.turn_time.map(|time| self.clock.less_lag(time, 1));
        let limits =
            Limits { turn_time, time_left, increment, started: Some(started), stop, ..self.limits.clone() };
        self.engine.excluded.clone_from(&self.excluded);
        let found = search(&mut self.engine, &position, &limits);
        self.engine.excluded.clear();
        let found = found?;
        self.clock.charge(started.elapsed());
        Ok(found)
    }

    /// The side whose choices to ponder now, if any.
    pub fn side_to_ponder(&self) -> Option<Field> {
        self.awaited.filter(|_| self.ponders && self.engine.options.strength == MAX_STRENGTH)
    }

    /// Searches the choices of `mover` until `stop`. What it learns stays in the transposition table.
    pub fn ponder(&mut self, mover: Field, stop: Stop) {
        let limits = Limits { depth: Some(u32::MAX), analysis: true, stop, ..Limits::default() };
        let position = self.choice.setup().and_then(|setup| self.stones.position(setup, mover));
        // Whatever is wrong with the position is said at the next request.
        let _ = position.and_then(|position| self.engine.search(&position, &limits, |_| {}));
    }
}

fn describe(ending: Ending, point: Point, setup: Setup) -> String {
    let wins = if setup.continuous { "scores" } else { "wins" };
    match ending {
        Ending::Row(side) => {
            format!("{} {wins} with {point}", notation::side_name(setup.setting.variant(), side))
        }
        Ending::Foul(foul) => format!("white {wins}: black's {point} is a forbidden {foul}"),
        Ending::Full => format!("draw: {point} fills the board"),
    }
}
