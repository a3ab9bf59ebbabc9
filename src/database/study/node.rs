//! One place of a position in the lines that have been entered, with the notes that were written there.

use anyhow::Result;
use itertools::Itertools;

use super::route::Route;
use crate::records::{NodeId, Note, Record, merge_notes, positions};

/// Nothing in it is ever turned or mirrored, so a comment that names a point stays true.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(in crate::database) struct Node {
    pub route: Route,
    /// Nodes are numbered as they are entered.
    pub order: u64,
    /// The imports that have brought it. It has none if a search or a person's edit has.
    pub imports: Vec<u32>,
    /// Unlike a record's node, it may have many comments.
    pub notes: Vec<Note>,
}

impl Node {
    pub fn is_imported(&self) -> bool {
        !self.imports.is_empty()
    }

    /// A comment may then be there twice, until [`Node::drop_repeated_comments`].
    pub fn add_notes(&mut self, notes: Vec<Note>) {
        let (comments, others): (Vec<_>, Vec<_>) =
            notes.into_iter().partition(|it| it.as_comment().is_some());
        merge_notes(&mut self.notes, others);
        self.notes.extend(comments);
    }

    pub fn drop_repeated_comments(&mut self) {
        let (comments, mut notes): (Vec<_>, Vec<_>) =
            self.notes.drain(..).partition(|it| it.as_comment().is_some());
        notes
            .extend(comments.iter().filter_map(Note::as_comment).unique().map(|it| Note::Comment(it.into())));
        self.notes = notes;
    }
}

/// Passes on the route and the notes of each node of the record. Gives the moves onto a stone, which have none.
pub(in crate::database) fn for_each_node(
    record: &Record,
    mut take: impl FnMut(Route, Vec<Note>) -> Result<()>,
) -> Result<Vec<NodeId>> {
    let (tree, setting) = (&record.tree, record.setting());
    let mut path: Vec<(NodeId, Route)> = Vec::new();
    positions::for_each(record, |node, mut diagram| {
        while path.pop_if(|(last, _)| Some(*last) != tree.parent(node)).is_some() {}
        let mut route = path.last().map_or(Route::EMPTY_BOARD, |(_, route)| route.clone());
        route.plays.extend(tree.play(node));
        if positions::sets_up(tree, node) && route.keys(setting).key() != diagram.keys(setting).key() {
            route = Route { setup: diagram.stones, first: diagram.to_move, plays: Vec::new() };
        }
        // The root's other properties are details of the game.
        let is_kept = |note: &&Note| {
            matches!(note, Note::Mark(..)) || matches!(note, Note::Other { .. }) && node != NodeId::ROOT
        };
        diagram.notes.extend(tree.notes(node).iter().filter(is_kept).cloned());
        path.push((node, route.clone()));
        take(route, diagram.notes)
    })
}
