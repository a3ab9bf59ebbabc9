//! Writes what a person or a search has to say about a position.

use anyhow::Result;

use super::file::{Database, with_entries};
use super::study::{Coverage, ENTRIES, Entries, Entry, Route, load};
use crate::records::{Evaluation, Note};
use crate::rules::symmetry::{Keys, PositionKey};
use crate::rules::{Point, Position, Setting};
use crate::search::Report;

impl Database {
    /// What is stored on the position, if the database exists and has anything.
    pub fn entry(&self, position: &Position) -> Result<Option<Entry>> {
        if !self.exists() {
            return Ok(None);
        }
        self.read(|transaction| load(&transaction.open_table(ENTRIES)?, &Keys::of(position)))
    }

    /// An empty text takes the comment away.
    pub fn set_comment(&self, position: &Position, text: &str) -> Result<()> {
        self.edit(position, false, |entry, own| {
            entry.nodes.iter_mut().for_each(|node| node.notes.retain(|note| note.as_comment().is_none()));
            entry.nodes[own].notes.extend((!text.is_empty()).then(|| Note::Comment(text.into())));
        })
    }

    /// An empty text takes the label away.
    pub fn set_label(&self, position: &Position, point: Point, text: &str) -> Result<()> {
        self.edit(position, false, |entry, own| {
            entry.remove_labels(point);
            entry.nodes[own].notes.extend((!text.is_empty()).then(|| Note::Label(point, text.into())));
        })
    }

    /// Replaces the position's own value. Unlike a search, a person may put less in the place of more.
    pub fn set_evaluation(
        &self,
        position: &Position,
        change: impl FnOnce(Evaluation) -> Evaluation,
    ) -> Result<()> {
        self.edit(position, true, |entry, _| {
            let (old, line) = (entry.evaluation().unwrap_or_default(), entry.own_line().to_vec());
            let new = change(old);
            entry.nodes.iter_mut().for_each(|node| node.notes.retain(|note| note.as_evaluation().is_none()));
            entry.search = Some(new).filter(|&new| new != Evaluation::default());
            entry.line = line;
            // Until the position is searched again, the branches do not overrule the person.
            if new.score() != old.score() {
                (entry.line, entry.branches, entry.rest) = (Vec::new(), Vec::new(), None);
            }
        })
    }

    /// Keeps what a search has found, where that says more than what is stored. `is_complete` says that it has
    /// considered every move, and so has valued the position too.
    pub fn add_analysis(&self, position: &Position, report: &Report, is_complete: bool) -> Result<()> {
        let coverage = if is_complete { Coverage::All } else { Coverage::Some };
        self.study(|entries| entries.add_search((&Route::of(position), position), report, coverage).map(drop))
    }

    pub(super) fn study<T>(&self, job: impl FnOnce(&mut Entries) -> Result<T>) -> Result<T> {
        self.write(|transaction| with_entries(transaction, job))
    }

    /// `change` is told which node is that of the position's own moves. `is_value` has the result backed up.
    fn edit(
        &self,
        position: &Position,
        is_value: bool,
        change: impl FnOnce(&mut Entry, usize),
    ) -> Result<()> {
        let (route, setting) = (Route::of(position), Setting::of(position));
        self.study(|entries| {
            entries.lead_to(setting, &route, is_value)?;
            entries.update(setting, &route, change)?;
            entries.back_up(is_value.then(|| PositionKey::of(position))).map(drop)
        })
    }
}
