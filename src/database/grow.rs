//! Grows an opening tree by drop-out expansion.
//!
//! The next position to be analysed is the end of the cheapest line. Each move of a line costs a little,
//! and also as much as it is worse than the best move beside it. So good lines grow deep, and doubtful
//! ones drop out. Each position is committed with the scores that it changes, so a later run goes on.

use std::collections::HashMap;

use anyhow::Result;
use itertools::Itertools;

use super::entry::{Entries, Entry};
use super::notes::add_report;
use super::store::{Database, ENTRIES};
use crate::rules::symmetry::{Keys, PositionKey};
use crate::rules::{Game, Point, Position};
use crate::search::{Report, Score};

/// What one more move adds to a line's cost, in points of score.
const COST_OF_A_MOVE: i32 = 25;

/// A position of the tree, in the orientation of the first line that was found to it.
struct Node {
    position: Position,
    children: Vec<PositionKey>,
    /// From its own entry, and then from its children.
    score: Score,
    stored: Option<Score>,
    /// The cheapest unanalysed position that it leads to, and the cost from here.
    next: Option<(i32, PositionKey)>,
}

pub(crate) struct TreeBuilder<'a> {
    database: &'a Database,
    root: PositionKey,
    nodes: HashMap<PositionKey, Node>,
}

impl TreeBuilder<'_> {
    /// Reads the tree that has grown from `root` so far.
    pub fn new<'a>(database: &'a Database, root: &Position) -> Result<TreeBuilder<'a>> {
        let mut builder = TreeBuilder { database, root: PositionKey::of(root), nodes: HashMap::new() };
        database
            .study(root, |entries| builder.load(entries, root).and_then(|()| builder.back_up(entries)))?;
        Ok(builder)
    }

    /// The position that most deserves analysis. `None` once the root is proven or has no lines left.
    pub fn next_position(&self) -> Option<&Position> {
        self.nodes[&self.root].next.map(|(_, key)| &self.nodes[&key].position)
    }

    /// The root's score.
    pub fn score(&self) -> Score {
        self.nodes[&self.root].score
    }

    /// The positions in the tree.
    pub fn size(&self) -> usize {
        self.nodes.len()
    }

    /// Makes a branch of each line that the analysis of `position` has.
    pub fn add(&mut self, position: &Position, report: &Report) -> Result<()> {
        let branches: Vec<Point> = report.lines.iter().map(|line| line.moves[0]).collect();
        self.database.write(|transaction| {
            let mut entries = transaction.open_table(ENTRIES)?;
            add_report(&mut entries, position, report)?;
            Entry::blank(position).update(&mut entries, |entry| entry.branches = branches)?;
            self.load(&entries, position)?;
            self.back_up(&mut entries)
        })
    }

    /// Reads the node of `first` afresh, and those behind it that are not known yet.
    fn load(&mut self, entries: &Entries, first: &Position) -> Result<()> {
        let mut waiting = vec![first.clone()];
        while let Some(position) = waiting.pop() {
            let key = PositionKey::of(&position);
            if self.nodes.contains_key(&key) && position != *first {
                continue;
            }
            let entry =
                Entry::load(entries, &Keys::of(&position))?.unwrap_or_else(|| Entry::blank(&position));
            let mut children = Vec::new();
            for &point in entry.branches.iter().filter(|&&point| position.check(point).is_ok()) {
                let mut child = position.clone();
                child.play(point);
                children.push(PositionKey::of(&child));
                waiting.push(child);
            }
            let by_rule = position.outcome().map(|outcome| Score::of_outcome(outcome, position.turn(), 0));
            let score = by_rule.or(entry.score()).unwrap_or(Score::DRAW);
            self.nodes.insert(key, Node { position, children, score, stored: entry.backed_up, next: None });
        }
        Ok(())
    }

    /// Works out every node's score and cheapest line from its children's, and stores the scores that change.
    fn back_up(&mut self, entries: &mut Entries) -> Result<()> {
        // Children have more stones than their parents, and so come first.
        let order = self.nodes.iter().map(|(&key, node)| (node.position.stones().len(), key)).sorted().rev();
        for (_, key) in order {
            let node = &self.nodes[&key];
            let children = || node.children.iter().map(|child| &self.nodes[child]);
            let score_of = |child: &Node| (-child.score).delayed(1);
            let best = children().map(score_of).max();
            // Only the best few moves are branches, so their loss proves nothing of the others.
            let best = best.map(|best| if best.is_loss() { Score::estimate(best.value()) } else { best });
            let is_proven = node.score.plies_to_end().is_some();
            let score = best.filter(|_| !is_proven).unwrap_or(node.score);
            let cost = |child: &Node| {
                let (cost, leaf) = child.next?;
                Some((cost + COST_OF_A_MOVE + (score.value() - score_of(child).value()).max(0), leaf))
            };
            let next = match best {
                _ if score.plies_to_end().is_some() || node.position.ending().is_some() => None,
                None => Some((0, key)),
                Some(_) => children().filter_map(cost).min(),
            };
            let backed_up = best.map(|_| score);
            if backed_up != node.stored {
                Entry::blank(&node.position).update(entries, |entry| entry.backed_up = backed_up)?;
            }
            let node = self.nodes.get_mut(&key).expect("the order lists the nodes");
            (node.score, node.stored, node.next) = (score, backed_up, next);
        }
        Ok(())
    }
}
