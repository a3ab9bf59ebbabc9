//! A match as it runs, on stderr: live standings on a terminal, and plain lines anywhere else.

use std::sync::Mutex;
use std::time::{Duration, Instant};

use indicatif::ProgressBar;

use crate::arena::{Event, Sprt};
use crate::cli::options::work::styled;
use crate::cli::output::tell;
use crate::records::text::printable;
use crate::report::tournament::Report;
use crate::report::tournament::text::{live_score, live_standings};

const TERMINAL_INTERVAL: Duration = Duration::from_millis(200);
const PLAIN_INTERVAL: Duration = Duration::from_secs(5);
/// Ratings for many engines are slow to fit, so a pause is at least this many times the last update's cost.
const REST: u32 = 20;

pub(super) struct Progress {
    /// It is hidden unless stderr is a terminal.
    bar: ProgressBar,
    next_update: Mutex<Instant>,
}

impl Progress {
    pub fn new(played: u64, remaining: u64) -> Progress {
        let bar = ProgressBar::new(played + remaining).with_position(played);
        let bar = styled(bar, "{msg}{bar:20} {pos}/{len}, {eta} left");
        bar.reset_eta();
        bar.tick();
        Progress { bar, next_update: Mutex::new(Instant::now()) }
    }

    pub fn show(&self, event: &Event) {
        match *event {
            Event::Notice { engine, text } => self.say(&format!("{engine} says: {text}")),
            Event::Game { game, standings, sprt } => {
                if let Some((name, _)) = game.forfeit() {
                    let reason = game.reason.as_deref().unwrap_or_default();
                    self.say(&format!("Game {}: {name} {reason}", game.number));
                }
                self.bar.inc(1);
                let (now, total) = (Instant::now(), self.bar.length().unwrap_or_default());
                let mut next_update = self.next_update.lock().expect("no update panics");
                if (now >= *next_update || self.bar.position() == total)
                    && let Ok(report) = standings.report(None)
                {
                    let interval = self.update(&report, sprt, total);
                    *next_update = Instant::now() + interval.max(REST * now.elapsed());
                }
            }
        }
    }

    /// Says how long the next update should wait.
    fn update(&self, report: &Report, sprt: Option<&Sprt>, total: u64) -> Duration {
        if self.bar.is_hidden() {
            self.say(&format!("{}/{total} games: {}", self.bar.position(), live_score(report, sprt)));
            return PLAIN_INTERVAL;
        }
        // A picture taller than the terminal could not be redrawn in place.
        let height =
            crossterm::terminal::size().ok().map(|(_, rows)| rows).filter(|&rows| rows > 0).unwrap_or(24);
        let lines = live_standings(report, sprt).into_iter().take(usize::from(height.saturating_sub(2)));
        self.bar.set_message(lines.map(|line| line + "\n").collect::<String>());
        TERMINAL_INTERVAL
    }

    fn say(&self, line: &str) {
        self.bar.suspend(|| tell(&printable(line)));
    }
}
