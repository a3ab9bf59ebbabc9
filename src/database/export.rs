//! Takes games and studied positions out again.

use std::collections::HashSet;

use anyhow::Result;
use redb::{ReadableTable, ReadableTableMetadata};

use super::entry::Entry;
use super::import::position_keys;
use super::store::{Database, ENTRIES, GAMES, TALLIES};
use crate::records::positions::{Diagram, link};
use crate::records::{Evaluation, Note, Record, from_sgf};
use crate::rules::symmetry::{Keys, PositionKey};
use crate::rules::{Point, Position, Setting};

impl Database {
    /// The counts of games, of their positions, and of studied positions.
    pub fn census(&self) -> Result<[u64; 3]> {
        self.read(|it| {
            Ok([it.open_table(GAMES)?.len()?, it.open_table(TALLIES)?.len()?, it.open_table(ENTRIES)?.len()?])
        })
    }

    /// Passes on the games in the order of their import: all, or those that reach a position.
    pub fn for_each_game(
        &self,
        reaching: Option<&Position>,
        mut take: impl FnMut(Record) -> Result<()>,
    ) -> Result<()> {
        let wanted = reaching.map(|position| PositionKey::of(position).0);
        self.read(|transaction| {
            for row in transaction.open_table(GAMES)?.iter()? {
                let record = from_sgf(row?.1.value())?;
                if wanted.is_none_or(|key| position_keys(&record).contains(&key)) {
                    take(record)?;
                }
            }
            Ok(())
        })
    }

    /// The studied positions as one tree for each rule and size: all, or those that follow from a position.
    pub fn studies(&self, from: Option<&Position>) -> Result<Vec<Record>> {
        let mut boards: Vec<(Setting, Vec<Diagram>)> = Vec::new();
        let mut add = |entry: Entry| {
            let (setting, diagram) = (entry.setting, scored(entry));
            match boards.iter_mut().find(|board| board.0 == setting) {
                Some(board) => board.1.push(diagram),
                None => boards.push((setting, vec![diagram])),
            }
        };
        self.read(|transaction| {
            let table = transaction.open_table(ENTRIES)?;
            let Some(position) = from else {
                return table.iter()?.try_for_each(|row| Entry::parse(row?.1.value()).map(&mut add));
            };
            let mut earlier = position.clone();
            loop {
                add(Entry::load(&table, &Keys::of(&earlier))?.unwrap_or_else(|| Entry::blank(&earlier)));
                if earlier.take_back().is_none() {
                    break;
                }
            }
            descendants(&table, position, |_| true).map(|found| found.into_iter().for_each(&mut add))
        })?;
        boards.into_iter().map(|(setting, diagrams)| link(setting, diagrams)).collect()
    }
}

/// The entry's diagram, with the opening tree's score in place of the search's.
fn scored(mut entry: Entry) -> Diagram {
    if let Some(score) = entry.score().filter(|&score| Some(score) == entry.backed_up) {
        let depth = entry.evaluation().map_or(0, |evaluation| evaluation.depth.max(0) as u32);
        entry.diagram.notes.retain(|note| note.as_evaluation().is_none());
        entry.diagram.notes.push(Note::Evaluation(Evaluation::of(score, depth)));
    }
    entry.diagram
}

/// Each entry that moves lead to from `position`, once. The way goes on only through those that `leads_on`.
pub(super) fn descendants(
    table: &impl ReadableTable<u128, &'static str>,
    position: &Position,
    leads_on: impl Fn(&Entry) -> bool,
) -> Result<Vec<Entry>> {
    let (mut waiting, mut found, mut seen) = (vec![Entry::blank(position)], Vec::new(), HashSet::new());
    while let Some(Entry { setting, diagram, .. }) = waiting.pop() {
        let keys = diagram.keys(setting);
        let is_empty = |point: &Point| diagram.stones.iter().all(|stone| stone.0 != *point);
        for child in setting.size().points().filter(is_empty).map(|point| keys.after(point)) {
            if let Some(entry) = Entry::load(table, &child)?.filter(|_| seen.insert(child.canonical().0)) {
                waiting.extend(leads_on(&entry).then(|| entry.clone()));
                found.push(entry);
            }
        }
    }
    Ok(found)
}
