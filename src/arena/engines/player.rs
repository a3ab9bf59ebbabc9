//! The manager's half of the Gomocup protocol, towards one engine.

use std::time::{Duration, Instant};

use super::clock::{Clock, Stopwatch};
use super::deadline::Deadline;
use super::process::Process;
use super::reply::{Reply, Swap2Reply};
use super::requests::{info_commands, move_request, start_command, swap2_request};
use super::search_info::SearchInfo;
use super::stray::{first_word, has_keyword, is_status};
use crate::arena::{EngineSettings, Seconds};
use crate::records::results::{Cause, Forfeit, StrayLines};
use crate::rules::{Point, Position, Setting};
use crate::search::Stop;

/// An engine's notices that reach the user. Beyond this many, it is just talkative.
pub(crate) const MOST_NOTICES: usize = 10;

/// Why a game stopped short of its end on the board.
#[derive(derive_more::From)]
pub(crate) enum Interruption {
    Forfeit(Forfeit),
    /// The match is being stopped, and the game does not count.
    Stopped,
    /// A program cannot be started, which ends the match.
    Failed(anyhow::Error),
}

/// What an engine shows of itself before the match.
#[derive(Clone, Default)]
pub(crate) struct Handshake {
    pub about: Option<String>,
    /// Whether it replies to INFO, so that its UNKNOWN need not be about a request.
    pub answers_info: bool,
}

pub(crate) struct Player<'a> {
    pub process: Process,
    pub handshake: Handshake,
    /// Those of this game.
    pub stray_lines: StrayLines,
    /// What it said of its last search.
    pub info: SearchInfo,
    /// Its messages about its own set-up, until someone takes them.
    pub notices: Vec<String>,
    engine: &'a EngineSettings,
    folder: Option<&'a str>,
    stop: &'a Stop,
    clock: Option<Clock>,
    /// Whether it has moved in this game, and so knows all but the last stone.
    has_moved: bool,
    memory_checked: Instant,
}

impl<'a> Player<'a> {
    pub fn new(
        process: Process,
        engine: &'a EngineSettings,
        folder: Option<&'a str>,
        stop: &'a Stop,
    ) -> Player<'a> {
        Player {
            process,
            handshake: Handshake::default(),
            stray_lines: StrayLines::default(),
            info: SearchInfo::default(),
            notices: Vec::new(),
            engine,
            folder,
            stop,
            clock: None,
            has_moved: false,
            memory_checked: Instant::now(),
        }
    }

    /// Starts a game, off the clock.
    pub fn start(&mut self, board: Setting) -> Result<(), Interruption> {
        self.clock = self.engine.tc.map(Clock::new);
        (self.has_moved, self.stray_lines) = (false, StrayLines::default());
        let accept = |line: &str| line.eq_ignore_ascii_case("OK").then_some(());
        self.ask(&start_command(board), Deadline::for_start(self.engine.start_timeout.duration()), accept)?;
        Ok(self.process.send(&info_commands(board, self.engine, self.folder))?)
    }

    /// Asks a started engine for its ABOUT. A match does not need that, so nothing here is an offence.
    pub fn introduce(&mut self) -> Handshake {
        const PAUSE: Duration = Duration::from_millis(50);
        const PATIENCE: Duration = Duration::from_secs(2);
        let mut lines = self.lines_after("INFO time_left 1000\n", PAUSE);
        let replies_to_info = lines.len();
        lines.extend(self.lines_after("ABOUT\n", PATIENCE));
        // A slow engine's replies to INFO may still have been on their way.
        if lines.last().is_some_and(|line| !line.contains("name=")) {
            lines.extend(self.lines_after("", PAUSE));
        }
        let about = if lines.len() > replies_to_info { lines.pop() } else { None };
        Handshake { about: about.filter(|line| !is_status(line)), answers_info: !lines.is_empty() }
    }

    /// Sends `request`, and gives the first lines that come within `limit`.
    fn lines_after(&mut self, request: &str, limit: Duration) -> Vec<String> {
        let (mut watch, mut lines) = (Stopwatch::start(), Vec::new());
        let mut is_alive = self.process.send(request).is_ok();
        while is_alive && lines.is_empty() && watch.look() < limit {
            is_alive = self.wait(Stopwatch::GLANCE).is_ok();
            lines.extend(std::iter::from_fn(|| self.next_line().ok().flatten()));
        }
        lines
    }

    /// Asks for a move in `position`, and says how long it took.
    pub fn think(&mut self, position: &Position) -> Result<(Reply, Duration), Interruption> {
        let answered = self.ask_on_the_clock(&move_request(position, self.has_moved), Reply::parse)?;
        // However short the game, its memory is measured once.
        if !std::mem::replace(&mut self.has_moved, true) {
            self.check_memory()?;
        }
        Ok(answered)
    }

    /// Asks for a decision of the swap2 opening.
    pub fn negotiate(&mut self, stones: &[Point]) -> Result<Swap2Reply, Interruption> {
        Ok(self.ask_on_the_clock(&swap2_request(stones), Swap2Reply::parse)?.0)
    }

    fn ask_on_the_clock<T>(
        &mut self,
        request: &str,
        accept: impl Fn(&str) -> Option<T>,
    ) -> Result<(T, Duration), Interruption> {
        let left = self.clock.as_ref().and_then(Clock::left).unwrap_or(Duration::MAX).min(Seconds::UNLIMITED);
        let request = format!("INFO time_left {}\n{request}", left.as_millis());
        let mut deadline = match &self.clock {
            Some(clock) => Deadline::on_the_clock(clock.deadline(self.engine.tolerance.duration())),
            None => Deadline::off_the_clock(self.engine.move_timeout.duration()),
        };
        (deadline.answers_info, deadline.has_moved) = (self.handshake.answers_info, self.has_moved);
        self.info = SearchInfo::default();
        let (reply, time) = self.ask(&request, deadline, accept)?;
        if let Some(clock) = &mut self.clock {
            clock.charge(time);
        }
        Ok((reply, time))
    }

    /// Sends `request`, and skips lines until `accept` takes one.
    fn ask<T>(
        &mut self,
        request: &str,
        mut deadline: Deadline,
        accept: impl Fn(&str) -> Option<T>,
    ) -> Result<(T, Duration), Interruption> {
        let mut watch = Stopwatch::start();
        self.process.send(request)?;
        loop {
            let waited = watch.look();
            while waited <= deadline.limit
                && let Some(line) = self.next_line()?
            {
                if let Some(answer) = accept(&line) {
                    return Ok((answer, waited));
                }
                match Reply::suggested(&line) {
                    Some(Reply(x, y)) => self.process.send(&format!("PLAY {x},{y}\n"))?,
                    None => {
                        self.stray_lines.add(&line);
                        deadline.note_stray(line, waited);
                    }
                }
            }
            if waited >= deadline.limit {
                return Err(deadline.forfeit(self.process.unended().trim()).into());
            }
            self.wait((deadline.limit - waited).min(Stopwatch::GLANCE))?;
        }
    }

    /// A line that has arrived already, trimmed. Remarks are noted and passed over.
    fn next_line(&mut self) -> Result<Option<String>, Forfeit> {
        while let Some(line) = self.process.next_line()? {
            let line = line.trim_start_matches('\u{feff}').trim_ascii();
            let text = first_word(line).1;
            if has_keyword(line, "MESSAGE") {
                self.info.read(text);
                let is_notice = text.starts_with("ignored ") || text.starts_with("network: ");
                if is_notice && self.notices.len() < MOST_NOTICES {
                    self.notices.push(text.to_owned());
                }
            } else if !line.is_empty() && !has_keyword(line, "DEBUG") {
                return Ok(Some(line.to_owned()));
            }
        }
        Ok(None)
    }

    fn wait(&mut self, timeout: Duration) -> Result<(), Interruption> {
        let received = self.process.receive(timeout);
        if self.stop.is_raised() {
            return Err(Interruption::Stopped);
        }
        received?;
        if self.memory_checked.elapsed() > 2 * Stopwatch::GLANCE {
            self.check_memory()?;
        }
        Ok(())
    }

    fn check_memory(&mut self) -> Result<(), Forfeit> {
        self.memory_checked = Instant::now();
        if let Some(limit @ 1..) = self.engine.memory
            && let Some(used) = self.process.memory().filter(|&used| used > self.engine.memory_bytes())
        {
            return Err(Cause::Memory.of(format!("used {} MiB of {limit}", used.div_ceil(1 << 20))));
        }
        Ok(())
    }
}
