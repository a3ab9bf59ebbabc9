//! The manager's half of the Gomocup protocol, towards one engine.

use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use super::clock::{Clock, Stopwatch};
use super::process::Process;
use super::reply::{Reply, Swap2Reply};
use super::results::{Cause, Forfeit};
use super::{EngineSettings, Seconds};
use crate::records::text::excerpt;
use crate::rules::{Point, Position, Setting, Size, Variant};

/// Why a game stopped short of its end on the board.
pub(super) enum Interruption {
    Forfeit(Forfeit),
    /// The match is being stopped, and the game does not count.
    Stopped,
}

impl From<Forfeit> for Interruption {
    fn from(forfeit: Forfeit) -> Interruption {
        Interruption::Forfeit(forfeit)
    }
}

/// How long an answer may take, and what its absence counts as.
struct Terms {
    wanted: &'static str,
    limit: Duration,
    /// How much longer to wait once the engine has said ERROR.
    after_error: Duration,
    cause: Cause,
}

impl Terms {
    /// `stray` is the last line that was not the answer.
    fn forfeit(&self, stray: Option<String>) -> Forfeit {
        let lateness = format!("gave no {} within {} ms", self.wanted, self.limit.as_millis());
        self.cause.of(match stray {
            Some(line) if self.cause == Cause::Error => format!("answered {}", excerpt(&line)),
            Some(line) => format!("{lateness}, only {}", excerpt(&line)),
            None => lateness,
        })
    }
}

pub(super) struct Player<'a> {
    pub process: Process,
    engine: &'a EngineSettings,
    stop: &'a AtomicBool,
    clock: Option<Clock>,
    /// Whether it has moved in this game, and so knows all but the last stone.
    has_moved: bool,
    memory_checked: Instant,
}

impl<'a> Player<'a> {
    pub fn new(process: Process, engine: &'a EngineSettings, stop: &'a AtomicBool) -> Player<'a> {
        Player { process, engine, stop, clock: None, has_moved: false, memory_checked: Instant::now() }
    }

    /// Starts a game, off the clock.
    pub fn start(&mut self, board: Setting) -> Result<(), Interruption> {
        self.clock = self.engine.tc.map(Clock::new);
        self.has_moved = false;
        let limit = self.engine.start_timeout.duration();
        let accept = |line: &str| line.eq_ignore_ascii_case("OK").then_some(());
        let terms = Terms { wanted: "OK to START", limit, after_error: Duration::ZERO, cause: Cause::Hang };
        self.ask(&start_command(board), terms, accept)?;
        Ok(self.process.send(&info_commands(board, self.engine))?)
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
        // An ERROR may be about an INFO key, with a move still to come. Gomocup's judge waits for it too.
        let (limit, after_error, cause) = match &self.clock {
            Some(clock) => (clock.deadline(self.engine.tolerance.duration()), Duration::MAX, Cause::Time),
            None => (self.engine.move_timeout.duration(), Duration::from_secs(3), Cause::Hang),
        };
        let (reply, time) =
            self.ask(&request, Terms { wanted: "move", limit, after_error, cause }, accept)?;
        if let Some(clock) = &mut self.clock {
            clock.charge(time);
        }
        Ok((reply, time))
    }

    /// Sends `request`, and skips lines until `accept` takes one.
    fn ask<T>(
        &mut self,
        request: &str,
        mut terms: Terms,
        accept: impl Fn(&str) -> Option<T>,
    ) -> Result<(T, Duration), Interruption> {
        let mut watch = Stopwatch::start();
        self.process.send(request)?;
        let mut stray = None;
        loop {
            let waited = watch.look();
            while waited <= terms.limit
                && let Some(line) = self.process.next_line()?
            {
                if let Some(answer) = accept(&line) {
                    return Ok((answer, waited));
                }
                let (word, rest) = line.split_once(' ').unwrap_or((&line, ""));
                let is = |keyword: &str| word.eq_ignore_ascii_case(keyword);
                if is("ERROR") {
                    terms.limit = terms.limit.min(waited.saturating_add(terms.after_error));
                    (terms.cause, stray) = (Cause::Error, Some(line));
                } else if let Some(Reply(x, y)) = is("SUGGEST").then(|| Reply::parse(rest)).flatten() {
                    self.process.send(&format!("PLAY {x},{y}\n"))?;
                } else if terms.cause != Cause::Error {
                    stray = Some(line);
                }
            }
            if waited >= terms.limit {
                return Err(terms.forfeit(stray).into());
            }
            self.wait((terms.limit - waited).min(Stopwatch::GLANCE))?;
        }
    }

    fn wait(&mut self, timeout: Duration) -> Result<(), Interruption> {
        let received = self.process.receive(timeout);
        if self.stop.load(Ordering::Relaxed) {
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

fn start_command(board: Setting) -> String {
    let game = match board.variant() {
        Variant::Gomoku(_) => String::new(),
        other => format!("INFO game {}\n", other.name()),
    };
    match board.size() {
        Size { width, height } if width == height => format!("{game}START {width}\n"),
        Size { width, height } => format!("{game}RECTSTART {width},{height}\n"),
    }
}

fn info_commands(board: Setting, engine: &EngineSettings) -> String {
    const TOURNAMENT: u64 = 2;
    let millis = |time: Duration| time.as_millis() as u64;
    let rule = match board.variant() {
        Variant::Gomoku(rule) => ("rule", Some(rule.bits().into())),
        Variant::TicTacToe { win_length } => ("win_length", Some(win_length.into())),
        Variant::ConnectFour => ("rule", None),
    };
    let ours = [
        rule,
        ("game_type", Some(TOURNAMENT)),
        ("timeout_turn", engine.tc.map(|tc| millis(tc.turn_limit()))),
        ("timeout_match", Some(engine.tc.map_or(0, |tc| millis(tc.game.duration())))),
        ("time_increment", engine.tc.map(|tc| millis(tc.increment.duration())).filter(|&time| time > 0)),
        ("max_depth", engine.depth.map(u64::from)),
        ("max_node", engine.nodes),
        ("max_memory", Some(engine.memory_bytes())),
        ("thread_num", engine.threads.map(u64::from)),
    ];
    // The user's value replaces ours, since even passing through ours can cost a large allocation.
    let ours =
        ours.into_iter().filter(|(key, _)| !engine.info.iter().any(|(own, _)| own.eq_ignore_ascii_case(key)));
    let ours = ours.filter_map(|(key, value)| Some(format!("INFO {key} {}\n", value?)));
    ours.chain(engine.info.iter().map(|(key, value)| format!("INFO {key} {value}\n"))).collect()
}

fn swap2_request(stones: &[Point]) -> String {
    format!("SWAP2BOARD\n{}DONE\n", stones.iter().map(|point| format!("{point}\n")).collect::<String>())
}

fn move_request(position: &Position, knows_the_rest: bool) -> String {
    match position.stones() {
        [] => "BEGIN\n".to_owned(),
        [.., last] if knows_the_rest => format!("TURN {last}\n"),
        stones => {
            // Field 1 is the engine's own stone, and the last stone is the opponent's.
            let line = |(ply, point)| format!("{point},{}\n", 1 + (stones.len() - ply) % 2);
            format!("BOARD\n{}DONE\n", stones.iter().enumerate().map(line).collect::<String>())
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_board_marks_stones_from_the_engines_side() {
        let stones = [Point::new(7, 7), Point::new(8, 8), Point::new(6, 7)];
        let position = Position::from_moves(Variant::default(), Size::square(15), &stones).unwrap();
        assert_eq!(move_request(&position, false), "BOARD\n7,7,2\n8,8,1\n6,7,2\nDONE\n");
        assert_eq!(move_request(&position, true), "TURN 6,7\n");
    }
}
