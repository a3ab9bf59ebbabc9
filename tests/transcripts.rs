//! Pipes every file of `protocol-tests/` into the real binary. Its README gives the format.

mod common;

use std::collections::HashSet;
use std::fs;
use std::path::Path;

use common::pbrain;
use pentad::{Point, Size};

#[test]
fn every_transcript_gets_its_replies() {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("protocol-tests");
    let paths = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    let paths: Vec<_> = paths.filter(|path| path.extension().is_some_and(|end| end == "txt")).collect();
    assert!(!paths.is_empty());
    for path in paths {
        let transcript = fs::read_to_string(&path).unwrap();
        for line_end in ["\n", "\r\n"] {
            let output = pbrain::run(transcript.lines().collect::<Vec<_>>().join(line_end));
            if let Err(fault) = check(&transcript, &output) {
                panic!("{}: {fault}\nThe engine said:\n{}", path.display(), output.join("\n"));
            }
        }
    }
}

#[test]
fn the_checker_notices_wrong_replies() {
    let transcript = "START 5\n# => OK\nTURN 1,1\n# => any point but 2,2";
    let verdict = |output: &[&str]| check(transcript, output).is_ok();
    assert!(verdict(&["OK", "MESSAGE hello", "4,4"]));
    for wrong in [&["OK", "1,1"][..], &["OK", "2,2"], &["OK", "5,0"], &["OK"], &["OK", "4,4", "OK"]] {
        assert!(!verdict(wrong), "{wrong:?}");
    }
}

fn check(transcript: &str, output: &[impl AsRef<str>]) -> Result<(), String> {
    let mut output = output.iter().map(AsRef::as_ref);
    let mut board = Board { size: Size::square(15), stones: HashSet::new() };
    let mut if_accepted = board.clone();
    for (number, line) in (1..).zip(transcript.lines()) {
        let Some(expected) = line.strip_prefix("# => ") else {
            if_accepted.follow(line);
            continue;
        };
        let reply = output.find(|reply| !reply.starts_with("MESSAGE ") || fits(expected, reply));
        let Some(reply) = reply.filter(|reply| if_accepted.allows(expected, reply)) else {
            return Err(format!("line {number} expects {expected:?}, not {reply:?}"));
        };
        if reply.starts_with("ERROR ") {
            if_accepted = board.clone();
        } else if !reply.starts_with("MESSAGE ") {
            if_accepted.stones.extend(pbrain::point(reply));
            board = if_accepted.clone();
        }
    }
    output
        .find(|reply| !reply.starts_with("MESSAGE "))
        .map_or(Ok(()), |extra| Err(format!("extra {extra:?}")))
}

/// Just enough of a manager to know which points are empty.
#[derive(Clone)]
struct Board {
    size: Size,
    stones: HashSet<Point>,
}

impl Board {
    fn follow(&mut self, line: &str) {
        let (word, rest) = line.split_once(' ').unwrap_or((line, ""));
        match word.to_uppercase().as_str() {
            "START" | "RECTSTART" => {
                self.size = rest.replace(' ', ",").parse().unwrap_or(self.size);
                self.stones.clear();
            }
            "RESTART" | "BOARD" | "SWAP2BOARD" | "YXBOARD" => self.stones.clear(),
            "TURN" => self.stones.extend(pbrain::point(rest)),
            "TAKEBACK" => self.stones.retain(|&stone| Some(stone) != pbrain::point(rest)),
            _ => self.stones.extend(word.rsplit_once(',').and_then(|(point, _field)| pbrain::point(point))),
        }
    }

    fn allows(&self, expected: &str, reply: &str) -> bool {
        let Some(exception) = expected.strip_prefix("any point") else {
            return expected.split(" | ").any(|pattern| fits(pattern, reply));
        };
        exception.strip_prefix(" but ") != Some(reply)
            && pbrain::point(reply)
                .is_some_and(|point| self.size.contains(point) && !self.stones.contains(&point))
    }
}

fn fits(pattern: &str, text: &str) -> bool {
    let Some((start, rest)) = pattern.split_once('*') else { return pattern == text };
    let Some(text) = text.strip_prefix(start) else { return false };
    (0..=text.len()).any(|skipped| text.get(skipped..).is_some_and(|tail| fits(rest, tail)))
}
