//! A running engine as a source of lines, whatever it gets up to.

use std::io::{self, BufRead, BufReader, ErrorKind, Read};
use std::path::Path;
use std::process::{ChildStderr, Command, ExitStatus, Stdio};
use std::sync::{Arc, OnceLock};
use std::thread;
use std::time::Duration;

use anyhow::{Context, Result, ensure};

use super::clock::Stopwatch;
use super::results::{Cause, Forfeit};
use super::transcript::EngineLog;
use super::{EngineSettings, Program};
use crate::platform::process::{Pipes, ProcessGroup, Received};
use crate::records::text::excerpt;

const LINE_LIMIT: usize = 64 << 10;
/// The most output, in bytes, between two requests.
const OUTPUT_LIMIT: usize = 16 << 20;
/// How long an engine gets to exit by itself.
const EXIT_TIME: Duration = Duration::from_millis(500);

pub(super) struct Process {
    group: ProcessGroup,
    pipes: Pipes,
    pub log: EngineLog,
    /// Output; `unread[consumed..]` has not been handed out yet.
    unread: Vec<u8>,
    consumed: usize,
    bytes_since_request: usize,
    /// The last line on stderr, once that has closed.
    last_words: Arc<OnceLock<String>>,
}

impl Process {
    pub fn spawn(program: &Program, engine: &EngineSettings, log: EngineLog) -> Result<Process> {
        let mut command = Command::new(&program.file);
        command.args(&engine.args).stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        if let Some(folder) = engine.dir.as_deref().map(Path::new).or(program.folder.as_deref()) {
            ensure!(folder.is_dir(), "cannot start {}: there is no folder {}", engine.path, folder.display());
            command.current_dir(folder);
        }
        Process::attach(&mut command, log).with_context(|| format!("cannot start {}", engine.path))
    }

    fn attach(command: &mut Command, log: EngineLog) -> io::Result<Process> {
        const PIPED: &str = "the stream was piped";
        let mut group = ProcessGroup::spawn(command)?;
        let engine = &mut group.engine;
        let pipes = Pipes::new(engine.stdin.take().expect(PIPED), engine.stdout.take().expect(PIPED))?;
        let last_words = Arc::new(OnceLock::new());
        let (stderr, stderr_log, words) =
            (engine.stderr.take().expect(PIPED), log.clone(), last_words.clone());
        thread::Builder::new().spawn(move || words.set(drain(stderr, &stderr_log)))?;
        Ok(Process { group, pipes, log, unread: Vec::new(), consumed: 0, bytes_since_request: 0, last_words })
    }

    /// Sends lines, each ended by LF, in one write.
    pub fn send(&mut self, lines: &str) -> Result<(), Forfeit> {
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

    /// A line that has arrived already, trimmed. Blank lines and remarks are only logged.
    pub fn next_line(&mut self) -> Result<Option<String>, Forfeit> {
        loop {
            let rest = &self.unread[self.consumed..];
            let end = rest.iter().position(|&byte| byte == b'\n' || byte == b'\r');
            if end.unwrap_or(rest.len()) > LINE_LIMIT {
                return Err(Cause::Flood.of("wrote a line longer than the limit of 64 KiB"));
            }
            let Some(end) = end else { return Ok(None) };
            self.consumed += end + 1;
            let line = rest[..end].strip_prefix("\u{feff}".as_bytes()).unwrap_or(&rest[..end]).trim_ascii();
            self.log.note(EngineLog::RECEIVED, line);
            if !is_remark(line) {
                return Ok(Some(String::from_utf8_lossy(line).into_owned()));
            }
        }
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

    fn exit_status(&mut self) -> Option<ExitStatus> {
        self.group.engine.try_wait().ok().flatten()
    }

    fn crash(&mut self) -> Forfeit {
        let mut watch = Stopwatch::start();
        // A scheduler that ends a job signals its processes one by one. If that is what killed the
        // engine, lingering lets the referee die too before it records a forfeit.
        let lingered = |status: ExitStatus, waited| status.code().is_some() || waited > EXIT_TIME / 2;
        while let waited = watch.look()
            && waited < EXIT_TIME
            && !(self.exit_status().is_some_and(|status| lingered(status, waited))
                && self.last_words.get().is_some())
        {
            thread::sleep(Duration::from_millis(1));
        }
        let fate =
            self.exit_status().map_or("closed its output".to_owned(), |status| format!("ended ({status})"));
        match self.last_words.get().filter(|words| !words.is_empty()) {
            Some(words) => Cause::Crash.of(format!("{fate}, saying {}", excerpt(words))),
            None => Cause::Crash.of(fate),
        }
    }
}

/// Most of an engine's lines are remarks, so they are dropped before anything is copied or decoded.
fn is_remark(line: &[u8]) -> bool {
    let word = line.split(|&byte| byte == b' ').next().unwrap_or_default();
    word.is_empty() || word.eq_ignore_ascii_case(b"MESSAGE") || word.eq_ignore_ascii_case(b"DEBUG")
}

/// Reads stderr to its end, so that the engine never blocks on it, and returns its last line.
fn drain(stderr: ChildStderr, log: &EngineLog) -> String {
    let mut reader = BufReader::new(stderr);
    let (mut line, mut last, mut total) = (Vec::new(), String::new(), 0usize);
    while let Ok(length @ 1..) = reader.by_ref().take(LINE_LIMIT as u64).read_until(b'\n', &mut line) {
        let text = String::from_utf8_lossy(line.trim_ascii());
        total = total.saturating_add(length);
        if total <= OUTPUT_LIMIT {
            log.note(EngineLog::STDERR, &*text);
        }
        // A Rust panic ends with advice on backtraces, after the line that says what happened.
        if !text.is_empty() && !text.starts_with("note: ") {
            last = text.into_owned();
        }
        line.clear();
    }
    last
}
