//! Reads version 1, which is a plain redb file whose entries know their stones, but no order of moves.

use std::collections::{HashMap, HashSet};

use anyhow::{Context, Result, ensure};
use itertools::Itertools;
use redb::{ReadTransaction, ReadableTable, TableDefinition, WriteTransaction};
use serde::Deserialize;

use super::tables::*;
use crate::database::study::{ENTRIES, Entries, Entry, for_each_node};
use crate::records::positions::{Diagram, link};
use crate::records::{Evaluation, NodeId, Note, Record, Tree, from_sgf};
use crate::rules::notation::{FirstRow, parse_points};
use crate::rules::symmetry::PositionKey;
use crate::rules::{Setting, Side};
use crate::search::{Fact, Score};

pub(super) const VERSION: u64 = 1;
pub(super) const MAGIC: &[u8] = b"redb\x1a";
const OLD_GAME_IDS: TableDefinition<u128, ()> = TableDefinition::new("game_ids");
/// Version 1 let the opening tree hide any search. One this much deeper than a branch is not of the tree's making.
const HIDDEN_DEPTH: u32 = 4;

/// An entry. Points are in pos notation.
#[derive(Deserialize)]
pub(in crate::database) struct Old {
    #[serde(flatten)]
    setting: Setting,
    stones: [String; 2],
    white_to_move: bool,
    evaluation: Option<Evaluation>,
    #[serde(default)]
    line: String,
    #[serde(default)]
    comment: String,
    #[serde(default)]
    labels: Vec<(String, String)>,
    #[serde(default)]
    branches: String,
    backed_up: Option<i16>,
}

impl Old {
    /// The stones with their notes, and an entry with no node for the rest.
    pub fn split(self) -> Result<(Diagram, Entry)> {
        let points = |text: &str| parse_points(text, self.setting.size(), FirstRow::Top);
        let to_move = Side::after(self.white_to_move.into());
        let mut diagram = Diagram { stones: Vec::new(), to_move, notes: Vec::new() };
        for (side, text) in Side::BOTH.into_iter().zip(&self.stones) {
            diagram.stones.extend(points(text)?.into_iter().map(|point| (point, side)));
        }
        ensure!(diagram.stones.iter().map(|stone| stone.0).all_unique(), "two stones are on one point");
        for (point, text) in self.labels {
            diagram.notes.push(Note::Label(points(&point)?.pop().context("a label has no point")?, text));
        }
        diagram.notes.extend((!self.comment.is_empty()).then_some(Note::Comment(self.comment)));
        let mut entry = Entry::new(self.setting, diagram.keys(self.setting));
        (entry.search, entry.line, entry.branches) =
            (self.evaluation, points(&self.line)?, points(&self.branches)?);
        entry.backed_up = self.backed_up.map(|bits| Fact { score: Score::from_bits(bits), depth: 0 });
        Ok((diagram, entry))
    }
}

pub(super) fn migrate(old: &ReadTransaction, new: &WriteTransaction) -> Result<()> {
    let mut tallies = new.open_table(TALLIES)?;
    for row in old.open_table(TALLIES)?.iter()? {
        let (key, tally) = row?;
        tallies.insert(key.value(), tally.value())?;
    }
    let (mut games, mut ids) = (new.open_table(GAMES)?, new.open_table(GAME_IDS)?);
    for row in old.open_table(OLD_GAME_IDS)?.iter()? {
        // A name that SGF could not hold as it was gives another hash now. Such an id keeps the number 0.
        ids.insert(row?.0.value(), 0)?;
    }
    let (mut import, mut copies, mut annotated) =
        (Import::named("earlier games"), HashMap::new(), Vec::new());
    for row in old.open_table(GAMES)?.iter()? {
        let (number, text) = row?;
        let (number, record) = (number.value(), from_sgf(text.value())?);
        let hash = contents_hash(&record);
        ids.insert(
            hash.wrapping_add(*copies.entry(hash).and_modify(|earlier| *earlier += 1).or_default()),
            number,
        )?;
        games.insert(number, text.value())?;
        import.add_game(number);
        annotated.extend(record.is_annotated().then_some(record));
    }
    if let Some(last) = import.games().last() {
        set_counter(new, LAST_GAME, last.into())?;
        set_counter(new, LAST_IMPORT, 1)?;
        import.save(new, 1)?;
    }
    let entries = old.open_table(ENTRIES)?;
    let entries = entries.iter()?.map(|row| serde_json::from_str::<Old>(row?.1.value())?.split());
    let entries = entries.collect::<Result<Vec<_>>>()?;
    with_entries(new, |table| add_old_entries(table, entries, &annotated))
}

/// Gives each entry a line that leads to it: that of one of the `games` if it can, since its notes were written
/// there, and else one through the other entries.
pub(in crate::database) fn add_old_entries(
    table: &mut Entries,
    old: Vec<(Diagram, Entry)>,
    games: &[Record],
) -> Result<()> {
    let mut boards: Vec<(Setting, Vec<Diagram>)> = Vec::new();
    let mut entries: HashMap<PositionKey, Entry> = HashMap::new();
    for (diagram, entry) in old {
        match boards.iter_mut().find(|board| board.0 == entry.setting) {
            Some(board) => board.1.push(diagram),
            None => boards.push((entry.setting, vec![diagram])),
        }
        let says_more =
            |other: &Entry| entry.search.is_some_and(|it| other.search.is_none_or(|old| it.outranks(old)));
        if entries.get(&entry.keys.key()).is_none_or(says_more) {
            entries.insert(entry.keys.key(), entry);
        }
    }
    for (setting, mut diagrams) in boards {
        let (mut record, mut setups) =
            (Record::new(Some(setting.variant()), setting.size(), &[]), Default::default());
        let mut comments: HashMap<PositionKey, Vec<(NodeId, String)>> = HashMap::new();
        for game in games.iter().filter(|game| game.setting() == setting) {
            for_each_node(game, |route, notes| {
                let key = route.keys(setting).key();
                if entries.contains_key(&key) {
                    let node = route.place_in(&mut record.tree, &mut setups)?;
                    let comment = notes.iter().find_map(Note::as_comment).filter(|_| node != NodeId::ROOT);
                    comments.entry(key).or_default().extend(comment.map(|text| (node, text.into())));
                }
                Ok(())
            })?;
        }
        for diagram in &mut diagrams {
            let written = comments.remove(&diagram.keys(setting).key()).unwrap_or_default();
            return_comments(diagram, written, &mut record.tree);
        }
        link(&mut record, diagrams)?;
        for_each_node(&record, |route, notes| {
            if let Some(entry) = entries.get_mut(&route.keys(setting).key()) {
                entry.nodes.push(table.node(route, Vec::new()));
                entry.nodes.last_mut().expect("it has just been added").notes = notes;
            }
            Ok(())
        })?;
    }
    let mut doubtful = HashSet::new();
    for mut entry in
        entries.into_values().sorted_by_key(|it| std::cmp::Reverse((it.count_stones(), it.keys.key())))
    {
        ensure!(!entry.nodes.is_empty(), "a position has found no place in the tree");
        doubtful.extend(give_depths(table, &mut entry)?.then(|| entry.keys.key()));
        table.put(entry)?;
    }
    table.back_up(doubtful).map(drop)
}

/// Moves each of the games' comments that the position still has to the node where it was `written`.
fn return_comments(diagram: &mut Diagram, mut written: Vec<(NodeId, String)>, tree: &mut Tree) {
    let Some(Note::Comment(whole)) = diagram.notes.last().filter(|_| !written.is_empty()).cloned() else {
        return;
    };
    let lines: HashSet<&str> = whole.split('\n').collect();
    written.retain(|(_, comment)| comment.split('\n').all(|line| lines.contains(line)));
    // With one place for them all, the whole stays as it is.
    if let Ok(node) = written.iter().map(|(node, _)| *node).all_equal_value() {
        return tree.annotate(node, diagram.notes.pop().expect("it is the comment"));
    }
    let returned: HashSet<&str> = written.iter().flat_map(|(_, comment)| comment.split('\n')).collect();
    let others = whole.split('\n').filter(|line| !returned.contains(line)).join("\n");
    diagram.notes.pop();
    diagram.notes.extend((!others.is_empty()).then_some(Note::Comment(others)));
    written.into_iter().for_each(|(node, comment)| tree.annotate(node, Note::Comment(comment)));
}

/// Works out what version 1 did not store of the opening tree. Says whether its score must be worked out anew.
fn give_depths(table: &Entries, entry: &mut Entry) -> Result<bool> {
    let (Some(own), Some(old)) = (entry.own_value(), entry.backed_up.take()) else { return Ok(false) };
    let branches = table.branches(entry)?.into_iter().filter_map(|branch| branch.1).collect_vec();
    let worst = branches.iter().map(|fact| fact.score).filter(|score| !score.is_loss()).min();
    entry.rest =
        Some(Fact { score: Score::estimate(worst.unwrap_or(own.score).min(own.score).value()), ..own });
    let source = branches.iter().find(|fact| fact.score == old.score && !own.score.is_proven());
    entry.backed_up = source.map(|&fact| Fact { depth: fact.depth.max(own.depth), ..fact });
    Ok(source.is_none_or(|source| !source.holds_at(own.depth.saturating_sub(HIDDEN_DEPTH - 1))))
}
