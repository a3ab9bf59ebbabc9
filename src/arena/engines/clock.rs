//! Time controls, and the clocks that enforce them.

use std::str::FromStr;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};
use itertools::Itertools;
use serde::{Deserialize, Serialize};

/// A span of time that is written in seconds and kept in whole milliseconds, as the protocol has it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, derive_more::Display)]
#[display("{}", f64::from(*self))]
#[serde(into = "f64", try_from = "f64")]
pub(crate) struct Seconds(Duration);

impl Seconds {
    /// Engines keep milliseconds in 32 signed bits, and read the largest as "no limit".
    pub const UNLIMITED: Duration = Duration::from_millis(i32::MAX as u64);

    pub const fn new(seconds: u64) -> Seconds {
        Seconds(Duration::from_secs(seconds))
    }

    pub fn duration(self) -> Duration {
        self.0
    }
}

impl From<Seconds> for f64 {
    fn from(seconds: Seconds) -> f64 {
        seconds.0.as_millis() as f64 / 1000.0
    }
}

impl TryFrom<f64> for Seconds {
    type Error = anyhow::Error;

    fn try_from(seconds: f64) -> Result<Seconds> {
        let most = Seconds::UNLIMITED.as_secs() as f64;
        let fits = seconds == 0.0 || (0.001..=most).contains(&seconds);
        ensure!(fits, "a time is 0, or 0.001 to {most} seconds, not {seconds}");
        Ok(Seconds(Duration::from_millis((seconds * 1000.0).round() as u64)))
    }
}

impl FromStr for Seconds {
    type Err = anyhow::Error;

    fn from_str(text: &str) -> Result<Seconds> {
        let seconds = text.trim().parse::<f64>().ok();
        seconds.with_context(|| format!("{text:?} is not a number of seconds"))?.try_into()
    }
}

/// Written `GAME/TURN+INCREMENT`. A zero game or turn time is no limit, but one of them is set.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(into = "String", try_from = "String")]
pub(crate) struct TimeControl {
    pub game: Seconds,
    pub turn: Seconds,
    pub increment: Seconds,
}

impl TimeControl {
    pub const fn new(game: u64, turn: u64) -> TimeControl {
        TimeControl { game: Seconds::new(game), turn: Seconds::new(turn), increment: Seconds::new(0) }
    }

    /// As `10 s a game, 1 s a move`.
    pub fn in_words(self) -> String {
        let parts = [(self.game, "a game"), (self.turn, "a move"), (self.increment, "added a move")];
        let parts = parts.into_iter().filter(|(time, _)| !time.0.is_zero());
        parts.map(|(time, what)| format!("{time} s {what}")).join(", ")
    }

    /// The longest that one move may take.
    pub fn turn_limit(self) -> Duration {
        if self.turn.0.is_zero() { self.game.0 } else { self.turn.0 }
    }
}

impl FromStr for TimeControl {
    type Err = anyhow::Error;

    fn from_str(text: &str) -> Result<TimeControl> {
        let (limits, increment) = text.split_once('+').unwrap_or((text, "0"));
        let (game, turn) = limits.split_once('/').unwrap_or((limits, "0"));
        let control = TimeControl { game: game.parse()?, turn: turn.parse()?, increment: increment.parse()? };
        ensure!(!control.turn_limit().is_zero(), "a time control needs a game time or a turn time");
        Ok(control)
    }
}

impl TryFrom<String> for TimeControl {
    type Error = anyhow::Error;

    fn try_from(text: String) -> Result<TimeControl> {
        text.parse()
    }
}

impl From<TimeControl> for String {
    fn from(control: TimeControl) -> String {
        format!("{}/{}+{}", control.game, control.turn, control.increment)
    }
}

/// One side's time in one game.
pub(crate) struct Clock {
    control: TimeControl,
    /// The game time and the increments so far, the coming move's included.
    granted: Duration,
    spent: Duration,
}

impl Clock {
    pub fn new(control: TimeControl) -> Clock {
        Clock { control, granted: control.game.0 + control.increment.0, spent: Duration::ZERO }
    }

    /// The game time left, if it is limited.
    pub fn left(&self) -> Option<Duration> {
        self.left_with(Duration::ZERO)
    }

    fn left_with(&self, tolerance: Duration) -> Option<Duration> {
        (!self.control.game.0.is_zero()).then(|| (self.granted + tolerance).saturating_sub(self.spent))
    }

    /// When the coming move is lost on time. The game clock gets its tolerance once, not every move.
    pub fn deadline(&self, tolerance: Duration) -> Duration {
        let turn = self.control.turn_limit() + tolerance;
        self.left_with(tolerance).map_or(turn, |left| left.min(turn))
    }

    pub fn charge(&mut self, time: Duration) {
        self.spent += time;
        self.granted += self.control.increment.0;
    }
}

/// Measures a wait, leaving out time in which the referee itself stood still, as after Ctrl-Z.
pub(crate) struct Stopwatch {
    last_look: Instant,
    elapsed: Duration,
}

impl Stopwatch {
    /// Its owner must look at least this often.
    pub const GLANCE: Duration = Duration::from_millis(50);
    const LONGEST_LAP: Duration = Duration::from_millis(500);

    pub fn start() -> Stopwatch {
        Stopwatch { last_look: Instant::now(), elapsed: Duration::ZERO }
    }

    pub fn look(&mut self) -> Duration {
        let now = Instant::now();
        self.elapsed += (now - self.last_look).min(Stopwatch::LONGEST_LAP);
        self.last_look = now;
        self.elapsed
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn millis(count: u64) -> Duration {
        Duration::from_millis(count)
    }

    #[test]
    fn time_controls_read_in_every_form() {
        for (text, full) in
            [("10", "10/0+0"), ("10/1", "10/1+0"), ("0/.25", "0/0.25+0"), ("5+0.05", "5/0+0.05")]
        {
            assert_eq!(String::from(text.parse::<TimeControl>().unwrap()), full);
        }
        for text in ["", "0", "-1", "1/2/3", "nan", "inf", "1e9", "0.0001", "1:30"] {
            assert!(text.parse::<TimeControl>().is_err(), "{text}");
        }
    }

    #[test]
    fn the_game_clock_gets_its_tolerance_once() {
        let mut clock = Clock::new("1/0.6".parse().unwrap());
        assert_eq!(clock.deadline(millis(100)), millis(700));
        clock.charge(millis(650));
        assert_eq!(clock.deadline(millis(100)), millis(450));
        clock.charge(millis(420));
        assert_eq!((clock.left(), clock.deadline(millis(100))), (Some(millis(0)), millis(30)));
    }

    #[test]
    fn the_increment_comes_before_each_move() {
        let mut clock = Clock::new("1+0.1".parse().unwrap());
        assert_eq!(clock.left(), Some(millis(1100)));
        clock.charge(millis(300));
        assert_eq!(clock.left(), Some(millis(900)));
    }

    #[test]
    fn a_pause_of_the_referee_is_not_charged() {
        let mut watch = Stopwatch { last_look: Instant::now() - millis(2000), elapsed: Duration::ZERO };
        assert_eq!(watch.look(), Stopwatch::LONGEST_LAP);
    }
}
