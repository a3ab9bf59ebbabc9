//! All that has been entered or found out about one position.
//!
//! Three values are kept apart: that of the position's own search, those of imports, and the one that is backed up
//! from its branches. This is the one place where notes are turned to the orientation that is asked for.

use std::cmp::Reverse;

use itertools::Itertools;

use super::node::Node;
use crate::records::{Evaluation, Note, join_comments};
use crate::rules::symmetry::{Keys, PositionKey};
use crate::rules::{Point, Setting};
use crate::search::Fact;

#[derive(Clone, Debug)]
pub(crate) struct Entry {
    pub(in crate::database) setting: Setting,
    /// The orientation of all points here but those of the nodes.
    pub(in crate::database) keys: Keys,
    /// A stored entry has at least one.
    pub(in crate::database) nodes: Vec<Node>,
    /// What a search of all the position's moves has found, or a person has said.
    pub(in crate::database) search: Option<Evaluation>,
    /// The best line of that search.
    pub(in crate::database) line: Vec<Point>,
    /// The moves whose values are passed up to here.
    pub(in crate::database) branches: Vec<Point>,
    /// The most that any other move is worth. It is there once the position's moves have been searched.
    pub(in crate::database) rest: Option<Fact>,
    /// The value that follows from the branches, if that outranks the position's own.
    pub backed_up: Option<Fact>,
}

impl Entry {
    pub(in crate::database) fn new(setting: Setting, keys: Keys) -> Entry {
        let (nodes, line, branches) = Default::default();
        Entry { setting, keys, nodes, search: None, line, branches, rest: None, backed_up: None }
    }

    /// The same entry, with the position as `keys` have it.
    pub(in crate::database) fn seen_as(mut self, keys: Keys) -> Entry {
        let symmetry = self.keys.onto(&keys);
        self.line.iter_mut().chain(&mut self.branches).for_each(|point| *point = symmetry.apply(*point));
        Entry { keys, ..self }
    }

    fn notes(&self) -> impl Iterator<Item = &Note> {
        self.nodes.iter().flat_map(|node| &node.notes)
    }

    /// The best of the position's own values, searched or imported.
    pub fn evaluation(&self) -> Option<Evaluation> {
        self.search.into_iter().chain(self.notes().filter_map(Note::as_evaluation)).reduce(Evaluation::merged)
    }

    pub fn own_value(&self) -> Option<Fact> {
        self.evaluation()?.fact()
    }

    /// The line that goes with [`Entry::own_value`]. An imported value has none.
    pub fn own_line(&self) -> &[Point] {
        if self.search.and_then(Evaluation::fact) == self.own_value() { &self.line } else { &[] }
    }

    /// The best that is known, for the side to move.
    pub fn value(&self) -> Option<Fact> {
        self.backed_up.or_else(|| self.own_value())
    }

    /// [`Entry::value`] as a file holds it, with the position's mark.
    pub fn current(&self) -> Option<Evaluation> {
        let (own, mark) = (self.evaluation(), self.evaluation().and_then(Evaluation::mark));
        self.backed_up.map(|Fact { score, depth }| Evaluation::of(score, depth).marked(mark)).or(own)
    }

    /// Orders the values of this position's moves, best first. A shallow one may promise more than the position is
    /// known to be worth.
    pub(in crate::database) fn rank(value: Option<Fact>, of_move: Option<Fact>) -> impl Ord + use<> {
        Reverse(of_move.map(|it| (value.map_or(it.score, |value| value.score.min(it.score)), it.depth)))
    }

    /// Empty if there is none.
    pub fn comment(&self) -> String {
        join_comments(self.notes().filter_map(Note::as_comment))
    }

    /// The stones as they were played where the comment was written, if the board was turned another way there.
    pub fn comment_turned_from(&self) -> Option<Vec<Point>> {
        let mut commented =
            self.nodes.iter().filter(|node| node.notes.iter().any(|it| it.as_comment().is_some()));
        let turned = commented.find(|node| !node.route.keys(self.setting).is_same_image(&self.keys))?;
        Some(turned.route.stones().map(|(point, _)| point).collect())
    }

    /// A label also stands on the images of its point that have none. A person's edit outranks an import, and a
    /// later import an earlier one.
    pub fn labels(&self) -> Vec<(Point, &str)> {
        let mut written = Vec::new();
        for node in self.nodes.iter().rev().sorted_by_key(|node| node.is_imported()) {
            let mut labels = node.notes.iter().filter_map(Note::as_label).peekable();
            if labels.peek().is_some() {
                let symmetry = node.route.keys(self.setting).onto(&self.keys);
                written.extend(labels.map(|(point, text)| (symmetry.apply(point), text)));
            }
        }
        let images = written
            .iter()
            .flat_map(|&(point, text)| self.keys.images(point).into_iter().map(move |it| (it, text)));
        written.iter().copied().chain(images).unique_by(|label| label.0).collect()
    }

    /// Takes away the labels on `point` and its images.
    pub(in crate::database) fn remove_labels(&mut self, point: Point) {
        let images = self.keys.images(point);
        for node in &mut self.nodes {
            let symmetry = node.route.keys(self.setting).onto(&self.keys);
            node.notes.retain(|note| {
                note.as_label().is_none_or(|label| !images.contains(&symmetry.apply(label.0)))
            });
        }
    }

    /// Keeps a search's result and its line, if it says more than the last one.
    pub(in crate::database) fn improve(&mut self, Fact { score, depth }: Fact, line: &[Point]) {
        let found = Evaluation::of(score, depth);
        if self.search.is_none_or(|old| found.outranks(old)) {
            self.line = line.to_vec();
        }
        self.search = Some(self.search.map_or(found, |old| old.merged(found)));
    }

    pub(in crate::database) fn key_after(&self, point: Point) -> PositionKey {
        self.keys.after(point).key()
    }

    pub(in crate::database) fn has_branch_to(&self, child: PositionKey) -> bool {
        self.branches.iter().any(|&point| self.key_after(point) == child)
    }

    pub(in crate::database) fn add_branch(&mut self, point: Point) {
        if !self.has_branch_to(self.key_after(point)) {
            self.branches.push(point);
        }
    }

    pub(in crate::database) fn count_stones(&self) -> usize {
        self.nodes.first().map_or(0, |node| node.route.stones().count())
    }

    /// The keys before each move that can have been the last, with that move, as the first node has the board.
    pub(in crate::database) fn parents(&self) -> Vec<(Keys, Point)> {
        let Some(Node { route, .. }) = self.nodes.first() else { return Vec::new() };
        let (keys, last_moves) =
            (route.keys(self.setting), route.stones().filter(|it| it.1 != route.to_move()));
        last_moves.map(|(point, _)| (keys.before(Some(point)), point)).collect()
    }

    /// Adds imported nodes. Each import keeps its own notes, so that it can be taken out again.
    pub(in crate::database) fn absorb(&mut self, nodes: Vec<Node>) {
        for Node { route, order, imports, notes } in nodes {
            let found = self.nodes.iter().rposition(|old| old.imports == imports && old.route == route);
            let index = found.unwrap_or_else(|| {
                self.nodes.push(Node { route, order, imports, notes: Vec::new() });
                self.nodes.len() - 1
            });
            self.nodes[index].add_notes(notes);
        }
        let mut kept: Vec<Node> = Vec::new();
        for mut node in self.nodes.drain(..) {
            node.drop_repeated_comments();
            let is_same =
                |old: &&mut Node| old.is_imported() && old.notes == node.notes && old.route == node.route;
            match kept.iter_mut().find(is_same).filter(|_| node.is_imported()) {
                Some(old) => old.imports.extend(node.imports),
                None => kept.push(node),
            }
        }
        for node in &mut kept {
            node.imports.sort_unstable();
            node.imports.dedup();
        }
        self.nodes = kept;
    }
}
