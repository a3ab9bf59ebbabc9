//! A conversation that the user has written: commands, and after `# => ` the replies that they expect.

use std::collections::HashSet;
use std::fs::File;
use std::path::Path;

use anyhow::{Context, Result, ensure};

use super::dialogue::Dialogue;
use super::finding::Checked;
use super::mistake::Mistake;
use crate::arena::engines::stray::{first_word, has_keyword};
use crate::records::text::{Line, Text, excerpt};
use crate::rules::{Point, Size};

pub(crate) struct Transcript {
    pub(super) name: String,
    lines: Vec<Line>,
}

impl Transcript {
    pub fn read(path: &Path) -> Result<Transcript> {
        let read = || {
            let mut text = Text::new(File::open(path)?, None)?;
            let lines: Vec<_> = std::iter::from_fn(|| text.next_line().transpose()).collect::<Result<_>>()?;
            let expects = lines.iter().any(|line| expectation(&line.text).is_some());
            ensure!(expects, "it expects nothing; write each reply on a line that starts with \"# => \"");
            Ok(Transcript { name: path.display().to_string(), lines })
        };
        read().with_context(|| path.display().to_string())
    }

    /// Commands wait for nothing but the replies that are written before them.
    pub(super) fn run(&self, it: &mut Dialogue) -> Checked {
        let mut board = Board { size: Size::square(15), stones: HashSet::new() };
        let (mut if_accepted, mut unsent) = (board.clone(), String::new());
        for Line { number, text, .. } in &self.lines {
            let Some(pattern) = expectation(text) else {
                if first_word(text).0 != "#" {
                    if_accepted.follow(text);
                    unsent += &format!("{text}\n");
                }
                continue;
            };
            it.send(&std::mem::take(&mut unsent))?;
            let expected = format!("{pattern} (line {number})");
            let reply = next_reply(it, pattern, &expected)?;
            if !if_accepted.allows(pattern, &reply) {
                return Err(it.wrong_reply(&expected, &reply));
            } else if has_keyword(&reply, "ERROR") {
                if_accepted = board.clone();
            } else if !is_remark(&reply) {
                if_accepted.stones.extend(point(&reply));
                board = if_accepted.clone();
            }
        }
        it.send(&unsent)?;
        it.process.close_input();
        match it.lines_until_exit(it.tested.patience).0.first() {
            Some(line) => Err(it.fault(Mistake::StrayLine, "no more replies", excerpt(line))),
            None => Ok(()),
        }
    }
}

fn expectation(line: &str) -> Option<&str> {
    Some(line.strip_prefix('#')?.trim_start().strip_prefix("=>")?.trim_start())
}

fn is_remark(line: &str) -> bool {
    has_keyword(line, "MESSAGE") || has_keyword(line, "DEBUG")
}

/// Remarks are skipped, unless they are what is expected.
fn next_reply(it: &mut Dialogue, pattern: &str, expected: &str) -> Checked<String> {
    // A pattern that starts with `*` would fit many a remark by chance.
    let is_wanted = |line: &str| pattern.split(" | ").any(|one| is_remark(one) && fits(one, line));
    loop {
        match it.any_line(it.tested.patience, expected)? {
            Some(line) if is_remark(&line) && !is_wanted(&line) => {}
            Some(line) => return Ok(line),
            None => return Err(it.silence(expected)),
        }
    }
}

/// Reads exactly `x,y`.
fn point(text: &str) -> Option<Point> {
    let (x, y) = text.split_once(',')?;
    Some(Point::new(x.parse().ok()?, y.parse().ok()?))
}

/// Just enough of a manager to know which points are empty.
#[derive(Clone)]
struct Board {
    size: Size,
    stones: HashSet<Point>,
}

impl Board {
    fn follow(&mut self, line: &str) {
        let (word, rest) = first_word(line);
        match word.to_uppercase().as_str() {
            "START" | "RECTSTART" => {
                self.size = rest.replace(' ', ",").parse().unwrap_or(self.size);
                self.stones.clear();
            }
            "RESTART" | "BOARD" | "SWAP2BOARD" | "YXBOARD" => self.stones.clear(),
            "TURN" => self.stones.extend(point(rest)),
            "TAKEBACK" => self.stones.retain(|&stone| Some(stone) != point(rest)),
            _ => self.stones.extend(word.rsplit_once(',').and_then(|(stone, _field)| point(stone))),
        }
    }

    fn allows(&self, pattern: &str, reply: &str) -> bool {
        let Some(exception) = pattern.strip_prefix("any point") else {
            return pattern.split(" | ").any(|one| fits(one, reply));
        };
        exception.strip_prefix(" but ") != Some(reply)
            && point(reply).is_some_and(|point| self.size.contains(point) && !self.stones.contains(&point))
    }
}

/// `*` stands for any text.
fn fits(pattern: &str, text: &str) -> bool {
    let Some((start, rest)) = pattern.split_once('*') else { return pattern == text };
    let (middle, end) = rest.rsplit_once('*').unwrap_or(("", rest));
    let between = text.strip_prefix(start).and_then(|text| text.strip_suffix(end));
    between.is_some_and(|text| {
        middle.split('*').try_fold(text, |text, part| Some(text.split_once(part)?.1)).is_some()
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_replies_that_a_pattern_names_are_allowed() {
        let mut board = Board { size: Size::square(15), stones: HashSet::new() };
        ["START 5", "TURN 1,1"].into_iter().for_each(|line| board.follow(line));
        for (pattern, right, wrong) in [
            ("any point but 2,2", "4,4", &["1,1", "2,2", "5,0", "OK"][..]),
            ("6,7 | 11,7", "11,7", &["6,77", "6,7 | 11,7"]),
            ("a*b*b*c", "a-bb-c", &["abc", "abbc-", "-abbc"]),
            ("ab*ba", "abba", &["aba"]),
        ] {
            assert!(board.allows(pattern, right), "{pattern}");
            assert!(!wrong.iter().any(|reply| board.allows(pattern, reply)), "{pattern}");
        }
    }
}
