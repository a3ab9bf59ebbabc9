//! Writes what a person or a search has to say about a position.

use anyhow::Result;

use super::entry::{Entries, Entry};
use super::export::descendants;
use super::store::{Database, ENTRIES};
use crate::records::{Evaluation, Note};
use crate::rules::symmetry::{Keys, PositionKey};
use crate::rules::{Cell, Game, Point, Position, Side};
use crate::search::Report;

impl Database {
    /// What is stored on the position, if the database exists and has anything.
    pub fn entry(&self, position: &Position) -> Result<Option<Entry>> {
        if !self.exists() {
            return Ok(None);
        }
        self.read(|transaction| Entry::load(&transaction.open_table(ENTRIES)?, &Keys::of(position)))
    }

    /// Changes the notes on a position.
    pub fn edit(&self, position: &Position, change: impl FnOnce(&mut Vec<Note>)) -> Result<()> {
        self.study(position, |entries| {
            Entry::blank(position).update(entries, |it| change(&mut it.diagram.notes))
        })
    }

    /// An empty text takes the comment away.
    pub fn set_comment(&self, position: &Position, text: &str) -> Result<()> {
        self.edit(position, |notes| {
            notes.retain(|note| note.as_comment().is_none());
            notes.extend((!text.is_empty()).then(|| Note::Comment(text.into())));
        })
    }

    /// An empty text takes the label away.
    pub fn set_label(&self, position: &Position, point: Point, text: &str) -> Result<()> {
        self.edit(position, |notes| {
            notes.retain(|note| !matches!(note, Note::Label(at, _) if *at == point));
            notes.extend((!text.is_empty()).then(|| Note::Label(point, text.into())));
        })
    }

    /// Keeps what a search of all the position's moves has found, where that says more than what is stored.
    pub fn add_analysis(&self, position: &Position, report: &Report) -> Result<()> {
        self.study(position, |entries| add_report(entries, position, report))
    }

    /// Forgets the analysis and the notes of one position. Its games stay.
    pub fn forget(&self, position: &Position) -> Result<()> {
        self.write(|transaction| {
            Ok(transaction.open_table(ENTRIES)?.remove(PositionKey::of(position).0).map(drop)?)
        })
    }

    /// Forgets each position after this one that `is_unwanted`, with all that follows it, and gives their count.
    /// With `looks_past_kept`, the search for such positions goes on behind the others.
    pub fn forget_after(
        &self,
        position: &Position,
        is_unwanted: impl Fn(&Entry) -> bool,
        looks_past_kept: bool,
    ) -> Result<usize> {
        self.write(|transaction| {
            let (mut entries, mut count) = (transaction.open_table(ENTRIES)?, 0);
            let reached = descendants(&entries, position, |entry| looks_past_kept && !is_unwanted(entry))?;
            for entry in reached.into_iter().filter(&is_unwanted) {
                let Entry { setting, diagram, .. } = &entry;
                let cells: Vec<_> =
                    diagram.stones.iter().map(|&(point, side)| (point, Cell::Stone(side))).collect();
                let root =
                    Position::from_diagram(setting.variant(), setting.size(), &cells, diagram.to_move)?;
                for doomed in descendants(&entries, &root, |_| true)?.iter().chain([&entry]) {
                    let key = doomed.diagram.keys(doomed.setting).canonical().0;
                    count += usize::from(entries.remove(key.0)?.is_some());
                }
            }
            Ok(count)
        })
    }

    /// Runs `job` in one transaction. Each earlier position of the game gets an entry first, so that the moves
    /// lead to `position`.
    pub(super) fn study(
        &self,
        position: &Position,
        job: impl FnOnce(&mut Entries) -> Result<()>,
    ) -> Result<()> {
        let mut stones = position.stones().iter().enumerate();
        let is_in_turns = stones.all(|(ply, &point)| position.cell(point) == Cell::Stone(Side::after(ply)));
        self.write(|transaction| {
            let (mut entries, mut earlier) = (transaction.open_table(ENTRIES)?, position.clone());
            while is_in_turns && earlier.take_back().is_some() {
                Entry::blank(&earlier).update(&mut entries, |_| {})?;
            }
            job(&mut entries)
        })
    }
}

/// Each line also scores the position after its first move.
pub(super) fn add_report(entries: &mut Entries, position: &Position, report: &Report) -> Result<()> {
    let evaluation = Evaluation::of(report.score(), report.depth);
    Entry::blank(position).update(entries, |entry| entry.improve(evaluation, &report.lines[0].moves))?;
    for line in &report.lines {
        let mut next = position.reopened(position.turn());
        next.play(line.moves[0]);
        let evaluation = Evaluation::of((-line.score).delayed(-1), report.depth.saturating_sub(1));
        Entry::blank(&next).update(entries, |entry| entry.improve(evaluation, &line.moves[1..]))?;
    }
    Ok(())
}
