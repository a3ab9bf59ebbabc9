//! Gives the studied positions back as the lines that were entered.

use std::collections::{HashMap, HashSet};

use anyhow::Result;
use itertools::Itertools;
use redb::{ReadableTable, ReadableTableMetadata};

use super::file::{Database, GAMES, TALLIES};
use super::study::{ENTRIES, Entry, Node, Route};
use crate::records::{NodeId, Note, Record, join_comments, merge_notes};
use crate::rules::symmetry::PositionKey;
use crate::rules::{Position, Setting};
use crate::search::Fact;

impl Database {
    /// The counts of games, of their positions, and of studied positions.
    pub fn census(&self) -> Result<[u64; 3]> {
        self.read(|it| {
            Ok([it.open_table(GAMES)?.len()?, it.open_table(TALLIES)?.len()?, it.open_table(ENTRIES)?.len()?])
        })
    }

    /// The studied positions as one tree for each rule and size: all, or those that lead to a position or follow from it.
    pub fn studies(&self, from: Option<&Position>) -> Result<Vec<Record>> {
        let mut entries: Vec<Entry> = self.read(|transaction| {
            transaction.open_table(ENTRIES)?.iter()?.map(|row| Entry::parse(row?.1.value())).collect()
        })?;
        if let Some(position) = from {
            entries.retain(|entry| entry.setting == Setting::of(position));
            entries = around(position, entries);
        }
        let mut boards: Vec<(Setting, Vec<Placed>)> = Vec::new();
        for entry in entries {
            let index = boards.iter().position(|board| board.0 == entry.setting).unwrap_or_else(|| {
                boards.push((entry.setting, Vec::new()));
                boards.len() - 1
            });
            boards[index].1.extend(placed(entry));
        }
        boards.iter_mut().for_each(|board| board.1.sort_unstable_by_key(|placed| placed.node.order));
        boards.sort_by_key(|board| board.1[0].node.order);
        boards.into_iter().map(|(setting, nodes)| tree_of(setting, nodes)).collect()
    }
}

/// A node, with its position's value.
struct Placed {
    node: Node,
    value: Option<Fact>,
}

/// An imported node keeps the value that it came with. Any other shows the best that is known now.
fn placed(entry: Entry) -> impl Iterator<Item = Placed> {
    let (current, value) = (entry.current(), entry.value());
    let is_found = entry.search.is_some() || entry.backed_up.is_some();
    entry.nodes.into_iter().map(move |mut node| {
        if let Some(current) = current.filter(|_| is_found && !node.is_imported()) {
            node.notes.push(Note::Evaluation(current));
        }
        Placed { node, value }
    })
}

/// The entries before and after `position`, each with its nodes on a line through it, or else with all.
fn around(position: &Position, mut entries: Vec<Entry>) -> Vec<Entry> {
    let (route, setting) = (Route::of(position), Setting::of(position));
    let (key, stones) = (route.keys(setting).key(), position.stones().len());
    let its_nodes = entries.iter().filter(|entry| entry.keys.key() == key).flat_map(|entry| &entry.nodes);
    let earlier = its_nodes.map(|node| &node.route).chain([&route]).flat_map(Route::starts).collect_vec();
    let earlier_keys: HashSet<PositionKey> = earlier.iter().map(|route| route.keys(setting).key()).collect();
    let passes_through = |route: &Route| {
        let plays = stones.checked_sub(route.setup.len()).filter(|&plays| plays <= route.plays.len());
        plays.is_some_and(|plays| route.start(plays).keys(setting).key() == key)
    };
    entries.sort_by_cached_key(Entry::count_stones);
    let mut reached = HashSet::from([key]);
    entries.retain_mut(|entry| {
        let is_on_a_line = |node: &Node| passes_through(&node.route) || earlier.contains(&node.route);
        let has_such_a_node = entry.nodes.iter().any(is_on_a_line);
        let follows = entry.count_stones() > stones
            && (has_such_a_node || entry.parents().iter().any(|parent| reached.contains(&parent.0.key())));
        reached.extend(follows.then(|| entry.keys.key()));
        entry.nodes.retain(|node| !has_such_a_node || is_on_a_line(node));
        follows || earlier_keys.contains(&entry.keys.key())
    });
    entries
}

/// `nodes` are in the order of their entry. So are the tree's moves, but those of searches come last, best first.
fn tree_of(setting: Setting, nodes: Vec<Placed>) -> Result<Record> {
    let (mut record, mut diagrams) =
        (Record::new(Some(setting.variant()), setting.size(), &[]), Default::default());
    let tree = &mut record.tree;
    let mut comments: HashMap<NodeId, Vec<String>> = HashMap::new();
    let (mut imported, mut searched, mut edits) = (HashSet::new(), HashMap::new(), Vec::new());
    for Placed { node, value } in nodes {
        let id = node.route.place_in(tree, &mut diagrams)?;
        let (is_imported, mut notes) = (node.is_imported(), node.notes);
        for note in notes.extract_if(.., |note| note.as_comment().is_some()) {
            comments.entry(id).or_default().extend(note.as_comment().map(String::from));
        }
        if !is_imported {
            searched.extend(value.map(|value| (id, value)));
            edits.push((id, notes));
        } else {
            imported.insert(id);
            merge_notes(tree.notes_mut(id), notes);
        }
    }
    for (id, notes) in edits {
        let has_value = notes.iter().any(|note| note.as_evaluation().is_some());
        tree.notes_mut(id).retain(|note| !has_value || note.as_evaluation().is_none());
        merge_notes(tree.notes_mut(id), notes);
    }
    for (id, comments) in comments {
        tree.annotate(id, Note::Comment(join_comments(comments.iter().map(String::as_str))));
    }
    for parent in searched.keys().filter_map(|&id| tree.parent(id)).unique().collect_vec() {
        let value = |id| searched.get(&id).copied();
        let rank = |id| {
            (!imported.contains(&id)).then(|| Entry::rank(value(parent), value(id).map(Fact::for_mover)))
        };
        tree.sort_children(parent, rank);
    }
    Ok(record)
}
