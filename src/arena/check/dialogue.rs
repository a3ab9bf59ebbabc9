//! Lines to and from one process of the engine, on the record.

use std::collections::HashMap;
use std::thread;
use std::time::Duration;

use anyhow::Result;

use super::exchange::Exchange;
use super::finding::{Checked, Fault};
use super::mistake::{Mistake, QPISKVORK, upsets_qpiskvork};
use super::tested_engine::{Knowledge, TestedEngine};
use crate::arena::engines::clock::Stopwatch;
use crate::arena::engines::log::EngineLog;
use crate::arena::engines::process::Process;
use crate::arena::engines::search_info::SearchInfo;
use crate::records::results::{Cause, Forfeit};
use crate::records::text::excerpt;
use crate::rules::{Point, Size};

/// How long the protocol gives an engine to exit.
pub(super) const EXIT_TIME: Duration = Duration::from_secs(1);

pub(super) struct Dialogue<'a> {
    pub tested: &'a TestedEngine,
    pub known: &'a mut Knowledge,
    pub process: Process,
    pub exchange: Exchange,
    pub size: Size,
    /// The stones on the board, each with the mistake that playing on it would show.
    pub stones: HashMap<Point, Mistake>,
    /// What the engine has said of its searches.
    pub info: SearchInfo,
    /// For the finding.
    pub note: Option<String>,
    /// Runs from the last thing that was sent.
    pub watch: Stopwatch,
}

impl<'a> Dialogue<'a> {
    pub fn begin(tested: &'a TestedEngine, known: &'a mut Knowledge) -> Result<Dialogue<'a>> {
        Ok(Dialogue {
            tested,
            known,
            process: Process::spawn(&tested.program, EngineLog::default())?,
            exchange: Exchange::default(),
            size: tested.size,
            stones: HashMap::new(),
            info: SearchInfo::default(),
            note: None,
            watch: Stopwatch::start(),
        })
    }

    /// Goes on with a new process, as Gomocup does for each game.
    pub fn relaunch(&mut self) -> Checked {
        let process = Process::spawn(&self.tested.program, EngineLog::default());
        self.process =
            process.map_err(|why| self.fault(Mistake::Crash, "a new process", format!("{why:#}")))?;
        self.exchange = Exchange::default();
        Ok(())
    }

    pub fn fault(&self, mistake: Mistake, expected: impl Into<String>, found: impl Into<String>) -> Fault {
        let mut exchange = self.exchange.lines();
        exchange.extend(self.process.stderr.tail().iter().map(|line| format!("! {line}")));
        Fault::new(mistake, expected.into(), found.into(), exchange)
    }

    /// The fault of writing `line` where it had no place.
    pub fn stray(&self, mistake: Mistake, expected: &str, line: &str) -> Fault {
        let mut fault = self.fault(mistake, expected, excerpt(line));
        fault.forfeits.extend(upsets_qpiskvork(line).then_some(QPISKVORK));
        fault
    }

    /// Notes a fault that need not end the dialogue. A check of its own reports it.
    pub fn slip(&mut self, fault: Fault) {
        if self.known.slips.iter().all(|other| other.mistake != fault.mistake) {
            self.known.slips.push(fault);
        }
    }

    /// Sends the lines of `text` in one write.
    pub fn send(&mut self, text: &str) -> Checked {
        self.exchange.sent(text);
        let end = if self.known.sends_lf { "\n" } else { "\r\n" };
        self.watch = Stopwatch::start();
        let sent = self.process.send_exactly(&text.lines().flat_map(|line| [line, end]).collect::<String>());
        sent.map_err(|forfeit| self.breakdown(forfeit, "that the engine reads its input"))
    }

    /// The next line of any kind, or `None` once `limit` has passed since we last sent something.
    pub fn any_line(&mut self, limit: Duration, expected: &str) -> Checked<Option<String>> {
        let mut read = || loop {
            if let Some(line) = self.process.next_line()? {
                self.exchange.received(&line);
                return Ok(Some(line));
            }
            let Some(left) = limit.checked_sub(self.watch.look()) else { return Ok(None) };
            self.process.receive(left.min(Stopwatch::GLANCE))?;
        };
        read().map_err(|forfeit| self.breakdown(forfeit, expected))
    }

    /// Like [`Dialogue::any_line`], but passes over what every manager does.
    pub fn line(&mut self, limit: Duration, expected: &str) -> Checked<Option<String>> {
        while let Some(line) = self.any_line(limit, expected)? {
            if !is_remark(&line) {
                return Ok(Some(line));
            }
            self.info.read(&line);
        }
        Ok(None)
    }

    /// The lines that come within `pause` from now.
    pub fn listen(&mut self, pause: Duration) -> Checked<Vec<String>> {
        let limit = self.watch.look() + pause;
        std::iter::from_fn(|| self.line(limit, "that the engine goes on running").transpose()).collect()
    }

    /// The lines that come until the engine closes its output, and whether it does that within `limit`.
    pub fn lines_until_exit(&mut self, limit: Duration) -> (Vec<String>, bool) {
        let mut lines = Vec::new();
        loop {
            match self.line(limit, "") {
                Ok(Some(line)) => lines.push(line),
                Ok(None) => return (lines, false),
                Err(fault) => return (lines, fault.mistake == Mistake::Crash),
            }
        }
    }

    /// Finds out why no reply has come, which ends the engine. Output that waits in a buffer comes out then.
    pub fn silence(&mut self, expected: &str) -> Fault {
        let (unended, waited) = (self.process.unended(), self.watch.look().as_secs_f64());
        if !unended.trim().is_empty() {
            let found = format!("{} with no line end", excerpt(&unended));
            return self.fault(Mistake::NoLineEnd, expected, found);
        }
        let nothing = format!("nothing for {waited:.1} s");
        self.exchange.add('#', &nothing);
        let unexplained = self.fault(Mistake::Silence, expected, &nothing);
        if self.send("END").is_err() {
            return unexplained;
        }
        self.process.close_input();
        // A reply to END itself says nothing about the request.
        let is_telling = |line: &&String| expected.starts_with(line.as_str()) || line.contains([',', '=']);
        let (lines, _) = self.lines_until_exit(EXIT_TIME);
        let Some(line) = lines.iter().find(is_telling) else { return unexplained };
        self.fault(Mistake::NoFlush, expected, format!("{nothing}, and {} only on exit", excerpt(line)))
    }

    /// Notes what Piskvork would take for a reply on stderr.
    pub fn check_stderr(&mut self) {
        // Another thread reads it, and may lag a little behind stdout.
        thread::sleep(Duration::from_millis(10));
        if let Some(line) = self.process.stderr.tail().iter().find(|line| !is_remark(line)) {
            self.slip(self.fault(Mistake::Stderr, "only MESSAGE and DEBUG lines on stderr", excerpt(line)));
        }
    }

    fn breakdown(&self, forfeit: Forfeit, expected: &str) -> Fault {
        let mistake = if forfeit.cause == Cause::Crash { Mistake::Crash } else { Mistake::Flood };
        self.fault(mistake, expected, format!("the engine {}", forfeit.reason))
    }
}

/// Piskvork insists on the space after the word.
fn is_remark(line: &str) -> bool {
    let starts = |word: &str| line.get(..word.len()).is_some_and(|start| start.eq_ignore_ascii_case(word));
    starts("MESSAGE ") || starts("DEBUG ")
}
