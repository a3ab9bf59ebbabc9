//! Waits for the answer to a request, and judges its form.

use std::time::Duration;

use super::dialogue::Dialogue;
use super::finding::{Checked, Fault};
use super::mistake::{JUDGE, Mistake};
use crate::arena::engines::reply::Reply;
use crate::arena::engines::stray::{has_keyword, is_refusal, is_status, misspelling};
use crate::records::text::excerpt;

/// Long enough for a second line to show that it belongs to the same request.
const LINGER: Duration = Duration::from_millis(40);
const A_MOVE: &str = "a move x,y";

impl Dialogue<'_> {
    /// The first line that `accept` takes, as it was written. It is given the line without space around it.
    pub fn answer(
        &mut self,
        expected: &str,
        limit: Duration,
        accept: impl Fn(&str) -> bool,
    ) -> Checked<String> {
        let (mut stray, mut refusal) = (None, None);
        while let Some(line) = self.line(limit, expected)? {
            let bare = line.trim_start_matches('\u{feff}').trim();
            if accept(bare) {
                if let Some(stray) = stray.as_deref() {
                    let alone = format!("{expected}, and no other line");
                    self.slip(self.stray(Mistake::StrayLine, &alone, stray));
                }
                return Ok(line);
            }
            if self.known.answers_info && is_status(bare) {
                refusal = Some(line);
            } else if is_refusal(bare) {
                return Err(self.wrong_reply(expected, bare));
            } else if expected == A_MOVE && misspelling(bare).is_some() {
                return Err(self.fault(Mistake::MisspeltMove, expected, excerpt(bare)));
            } else {
                stray.get_or_insert(line);
            }
        }
        let wrong = refusal.or(stray).map(|line| self.wrong_reply(expected, &line));
        // A banner may have been flushed although the answer was not.
        let silence = self.silence(expected);
        Err(wrong.filter(|_| silence.mistake == Mistake::Silence).unwrap_or(silence))
    }

    pub fn wrong_reply(&self, expected: &str, line: &str) -> Fault {
        let mistake = match line {
            _ if has_keyword(line, "UNKNOWN") => Mistake::UnknownCommand,
            _ if has_keyword(line, "ERROR") => Mistake::Refusal,
            _ => Mistake::WrongReply,
        };
        self.fault(mistake, expected, excerpt(line))
    }

    /// Sends a command that may be refused, and says whether it was accepted. The finding notes a refusal.
    pub fn offer(&mut self, command: &str) -> Checked<bool> {
        self.send(command)?;
        let line = self.answer("OK, UNKNOWN or ERROR", self.tested.patience, is_status)?;
        let is_accepted = has_keyword(line.trim(), "OK");
        self.note = (!is_accepted).then(|| "refused".to_owned());
        Ok(is_accepted)
    }

    pub fn expect_ok(&mut self) -> Checked {
        let line = self.answer("OK", self.tested.patience, |line| has_keyword(line, "OK"))?;
        if line != "OK" {
            let mistake =
                if line.eq_ignore_ascii_case("OK") { Mistake::LowerCase } else { Mistake::InexactOk };
            self.slip(self.fault(mistake, "exactly OK", excerpt(&line)));
        }
        Ok(())
    }

    pub fn expect_about(&mut self) -> Checked<String> {
        let expected = "one line about the engine";
        let first = self.line(self.tested.patience, expected)?.ok_or_else(|| self.silence(expected))?;
        // A banner may come first.
        let later = self.listen(LINGER)?;
        Ok(later.into_iter().find(|line| line.contains("name=") && !first.contains("name=")).unwrap_or(first))
    }

    /// Two numbers, which may be anything.
    pub fn expect_reply(&mut self, limit: Duration) -> Checked<Reply> {
        let mut line =
            self.answer(A_MOVE, limit, |line| Reply::parse(line).or(Reply::suggested(line)).is_some())?;
        if let Some(Reply(x, y)) = Reply::suggested(line.trim()) {
            self.slip(self.fault(Mistake::Suggest, A_MOVE, excerpt(&line)));
            self.send(&format!("PLAY {x},{y}"))?;
            line = self.answer(A_MOVE, limit, |line| Reply::parse(line).is_some())?;
        }
        let reply @ Reply(x, y) = Reply::parse(line.trim_start_matches('\u{feff}')).expect("it was accepted");
        if line != format!("{x},{y}") {
            let mut fault = self.fault(Mistake::InexactMove, format!("exactly {x},{y}"), excerpt(&line));
            if line.replace(' ', "") != format!("{x},{y}") {
                fault.forfeits.insert(0, JUDGE);
            }
            self.slip(fault);
        }
        Ok(reply)
    }

    /// The lines that come before the engine exits. It is the `mistake` not to do that within `limit`.
    pub fn expect_exit(&mut self, limit: Duration, mistake: Mistake) -> Checked<Vec<String>> {
        match self.lines_until_exit(limit) {
            (lines, true) => Ok(lines),
            (_, false) => Err(self.fault(mistake, "an exit within 1 s", "the engine is still running")),
        }
    }

    /// Notes any line that follows an answer, since a manager would take it for the next one.
    pub fn linger(&mut self) -> Checked {
        if let Some(line) = self.listen(LINGER)?.first().filter(|_| !self.known.answers_info) {
            self.slip(self.stray(Mistake::StrayLine, "nothing after the answer", line));
        }
        Ok(())
    }
}
