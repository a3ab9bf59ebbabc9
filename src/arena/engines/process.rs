//! A running engine as a source of lines, whatever it gets up to.

use std::io::{self, ErrorKind};
use std::process::{Command, ExitStatus, Stdio};
use std::thread;
use std::time::Duration;

use anyhow::{Context, Result};

use super::clock::Stopwatch;
use super::log::EngineLog;
use super::stderr::Stderr;
use crate::arena::Program;
use crate::records::results::{Cause, Forfeit};
use crate::records::text::excerpt;
use crate::system::process::{Pipes, ProcessGroup, Received};

const LINE_LIMIT: usize = 64 << 10;
/// The most output, in bytes, between two requests.
const OUTPUT_LIMIT: usize = 16 << 20;
/// How long an engine gets to exit by itself.
const EXIT_TIME: Duration = Duration::from_millis(500);

pub(crate) struct Process {
    group: ProcessGroup,
    pipes: Pipes,
    pub log: EngineLog,
    /// Output; `unread[consumed..]` has not been handed out yet.
    unread: Vec<u8>,
    consumed: usize,
    bytes_since_request: usize,
    pub stderr: Stderr,
}

impl Process {
    pub fn spawn(program: &Program, log: EngineLog) -> Result<Process> {
        Process::attach(program.command(), log)
            .with_context(|| format!("cannot start {}", program.path().display()))
    }

    fn attach(mut command: Command, log: EngineLog) -> io::Result<Process> {
        const PIPED: &str = "the stream was piped";
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        let mut group = ProcessGroup::spawn(&mut command)?;
        let engine = &mut group.engine;
        let pipes = Pipes::new(engine.stdin.take().expect(PIPED), engine.stdout.take().expect(PIPED))?;
        let stderr = Stderr::drain(engine.stderr.take().expect(PIPED), log.clone())?;
        Ok(Process { group, pipes, log, unread: Vec::new(), consumed: 0, bytes_since_request: 0, stderr })
    }

    /// Sends lines, each ended by LF, in one write and with the system's line ends.
    pub fn send(&mut self, lines: &str) -> Result<(), Forfeit> {
        if cfg!(windows) { self.send_exactly(&lines.replace('\n', "\r\n")) } else { self.send_exactly(lines) }
    }

    pub fn send_exactly(&mut self, lines: &str) -> Result<(), Forfeit> {
        self.log.note(EngineLog::SENT, lines);
        self.bytes_since_request = 0;
        match self.pipes.send(lines) {
            Err(error) if error.kind() == ErrorKind::WouldBlock => {
                Err(Cause::Hang.of("does not read its input"))
            }
            // If the pipe is broken, reading will show why.
            _ => Ok(()),
        }
    }

    pub fn close_input(&mut self) {
        self.pipes.close_input();
    }

    /// A line that has arrived already, as it was written. Empty lines are skipped.
    pub fn next_line(&mut self) -> Result<Option<String>, Forfeit> {
        loop {
            let rest = &self.unread[self.consumed..];
            let end = rest.iter().position(|&byte| byte == b'\n' || byte == b'\r');
            if end.unwrap_or(rest.len()) > LINE_LIMIT {
                return Err(Cause::Flood.of("wrote a line longer than the limit of 64 KiB"));
            }
            let Some(end) = end else { return Ok(None) };
            self.consumed += end + 1;
            if end > 0 {
                self.log.note(EngineLog::RECEIVED, &rest[..end]);
                return Ok(Some(String::from_utf8_lossy(&rest[..end]).into_owned()));
            }
        }
    }

    /// What is left once [`Process::next_line`] has no more: output that lacks its line end.
    pub fn unended(&self) -> String {
        String::from_utf8_lossy(&self.unread[self.consumed..]).into_owned()
    }

    /// Waits for more output, for `timeout` at most.
    pub fn receive(&mut self, timeout: Duration) -> Result<(), Forfeit> {
        self.unread.drain(..std::mem::take(&mut self.consumed));
        let before = self.unread.len();
        let mut received = self.pipes.receive(&mut self.unread, timeout);
        // A child of the engine can hold the pipe open after the engine has died.
        if received == Received::Nothing && self.exit_status().is_some() {
            let last_output = self.pipes.receive(&mut self.unread, Duration::ZERO);
            received = if last_output == Received::Bytes { last_output } else { Received::Closed };
        }
        self.bytes_since_request += self.unread.len() - before;
        if received == Received::Closed {
            Err(self.crash())
        } else if self.bytes_since_request > OUTPUT_LIMIT {
            Err(Cause::Flood.of("wrote more than the limit of 16 MiB without a reply"))
        } else {
            Ok(())
        }
    }

    /// The bytes of memory in use, where the system tells.
    pub fn memory(&self) -> Option<u64> {
        self.group.memory()
    }

    /// Says END, and gives the engine a moment to obey before it is killed.
    pub fn end(mut self) {
        let mut watch = Stopwatch::start();
        if self.send("END\n").is_ok() {
            while watch.look() < EXIT_TIME
                && self.pipes.receive(&mut self.unread, Stopwatch::GLANCE) != Received::Closed
            {
                self.unread.clear();
            }
        }
    }

    pub fn exit_status(&mut self) -> Option<ExitStatus> {
        self.group.engine.try_wait().ok().flatten()
    }

    fn crash(&mut self) -> Forfeit {
        let mut watch = Stopwatch::start();
        // A scheduler that ends a job signals its processes one by one. If that is what killed the
        // engine, lingering lets the referee die too before it records a forfeit.
        let lingered = |status: ExitStatus, waited| status.code().is_some() || waited > EXIT_TIME / 2;
        while let waited = watch.look()
            && waited < EXIT_TIME
            && !(self.exit_status().is_some_and(|status| lingered(status, waited)) && self.stderr.is_closed())
        {
            thread::sleep(Duration::from_millis(1));
        }
        let fate =
            self.exit_status().map_or("closed its output".to_owned(), |status| format!("ended ({status})"));
        match self.stderr.last_words() {
            Some(words) => Cause::Crash.of(format!("{fate}, saying {}", excerpt(&words))),
            None => Cause::Crash.of(fate),
        }
    }
}
