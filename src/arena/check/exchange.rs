//! The end of a dialogue, kept short enough to show.

use std::collections::VecDeque;

const LINES_KEPT: usize = 20;
const LINE_LENGTH: usize = 120;

#[derive(Default)]
pub(super) struct Exchange {
    lines: VecDeque<String>,
    is_cut: bool,
}

impl Exchange {
    pub fn sent(&mut self, text: &str) {
        /// Of a longer BOARD block, only the start is shown.
        const LONGEST_BLOCK: usize = 16;
        const BLOCK_START: usize = 3;
        let lines: Vec<&str> = text.lines().collect();
        let is_stone = |line: &&str| line.starts_with(|first: char| first.is_ascii_digit());
        for run in lines.chunk_by(|one, next| is_stone(one) && is_stone(next)) {
            if run.len() > LONGEST_BLOCK {
                run[..BLOCK_START].iter().for_each(|line| self.add('>', line));
                self.add('#', &format!("{} more stones", run.len() - BLOCK_START));
            } else {
                run.iter().for_each(|line| self.add('>', line));
            }
        }
    }

    /// Of a run of messages, which is mostly a search's progress, the last is kept.
    pub fn received(&mut self, line: &str) {
        if line.starts_with("MESSAGE ")
            && self.lines.back().is_some_and(|last| last.starts_with("< MESSAGE "))
        {
            self.lines.pop_back();
        }
        self.add('<', line);
    }

    pub fn add(&mut self, mark: char, line: &str) {
        if self.lines.len() == LINES_KEPT {
            self.lines.pop_front();
            self.is_cut = true;
        }
        let rest = if line.chars().nth(LINE_LENGTH).is_some() { "..." } else { "" };
        self.lines.push_back(format!("{mark} {line:.LINE_LENGTH$}{rest}"));
    }

    pub fn lines(&self) -> Vec<String> {
        let cut = self.is_cut.then(|| "# earlier lines are left out".to_owned());
        cut.into_iter().chain(self.lines.iter().cloned()).collect()
    }
}
