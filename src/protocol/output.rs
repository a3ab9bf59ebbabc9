//! Our lines. Managers take anything unexpected for a move, so all output goes through here.

use std::fmt::Display;
use std::io::Write;

pub(super) struct Output<'a> {
    sink: &'a mut dyn Write,
    closed: bool,
}

impl<'a> Output<'a> {
    pub fn new(sink: &'a mut dyn Write) -> Output<'a> {
        Output { sink, closed: false }
    }

    /// Whether a write has failed, so that nobody is listening.
    pub fn is_closed(&self) -> bool {
        self.closed
    }

    /// Sends one line in one write: qpiskvork drops a read that holds no line end.
    pub fn line(&mut self, text: impl Display) {
        let line = format!("{text}\n");
        log::trace!("wrote {line:?}");
        self.closed |= self.sink.write_all(line.as_bytes()).and_then(|()| self.sink.flush()).is_err();
    }

    pub fn message(&mut self, text: impl Display) {
        self.line(format_args!("MESSAGE {text}"));
    }

    pub fn error(&mut self, why: impl Display) {
        self.line(format_args!("ERROR {why:#}"));
    }
}
