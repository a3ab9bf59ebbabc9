//! An engine's stderr, which is read to its end so that the engine never blocks on it.

use std::collections::VecDeque;
use std::io::{self, BufRead, BufReader, Read};
use std::process::ChildStderr;
use std::sync::{Arc, Mutex};
use std::thread::{self, JoinHandle};

use super::log::EngineLog;

/// A longer line is taken as several.
const LINE_LIMIT: u64 = 64 << 10;
/// How many bytes of one process reach the log.
const LOG_LIMIT: usize = 16 << 20;
/// Enough for a traceback.
const LINES_KEPT: usize = 30;
const KEPT_LENGTH: usize = 300;

pub(crate) struct Stderr {
    tail: Arc<Mutex<VecDeque<String>>>,
    reader: JoinHandle<()>,
}

impl Stderr {
    pub fn drain(stream: ChildStderr, log: EngineLog) -> io::Result<Stderr> {
        let tail = Arc::new(Mutex::new(VecDeque::new()));
        let shared = tail.clone();
        let reader = thread::Builder::new().spawn(move || {
            let (mut stream, mut line, mut total) = (BufReader::new(stream), Vec::new(), 0usize);
            while let Ok(length @ 1..) = stream.by_ref().take(LINE_LIMIT).read_until(b'\n', &mut line) {
                let text = String::from_utf8_lossy(line.trim_ascii_end());
                total = total.saturating_add(length);
                if total <= LOG_LIMIT {
                    log.note(EngineLog::STDERR, &*text);
                }
                if !text.is_empty() {
                    let mut tail = shared.lock().expect("no holder panics");
                    if tail.len() == LINES_KEPT {
                        tail.pop_front();
                    }
                    tail.push_back(text.chars().take(KEPT_LENGTH).collect());
                }
                line.clear();
            }
        })?;
        Ok(Stderr { tail, reader })
    }

    pub fn is_closed(&self) -> bool {
        self.reader.is_finished()
    }

    /// The last lines so far, with their indentation.
    pub fn tail(&self) -> Vec<String> {
        self.tail.lock().expect("no holder panics").iter().cloned().collect()
    }

    /// The line most likely to say why the engine died.
    pub fn last_words(&self) -> Option<String> {
        // Advice on backtraces follows a Rust panic, and indented frames a Java exception.
        let tail = self.tail();
        let telling = tail.iter().rfind(|line| !line.starts_with("note: ") && !line.starts_with([' ', '\t']));
        telling.or(tail.last()).map(|line| line.trim().to_owned())
    }
}
