//! Deletes studied positions. They form a graph, so one that another stored line reaches stays.

use std::collections::{BTreeMap, HashSet};

use anyhow::Result;

use super::file::Database;
use super::study::{Entries, Entry, Route, load};
use crate::rules::symmetry::{Keys, PositionKey};
use crate::rules::{Point, Position};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Deleted {
    pub positions: usize,
    /// Those that were to go, but that another line reaches.
    pub spared: usize,
}

impl Database {
    /// Forgets the analysis and the notes of one position. Its games stay.
    pub fn forget(&self, position: &Position) -> Result<()> {
        self.study(|entries| {
            let Some(entry) = entries.get(PositionKey::of(position))? else { return Ok(()) };
            let (key, parents) = (entry.keys.key(), entry.parents());
            entries.put(Entry { nodes: Vec::new(), ..entry })?;
            cut_branches(entries, parents.iter().map(|parent| parent.0.key()), &HashSet::from([key]))
        })
    }

    /// Forgets each position after this one that `is_unwanted`, with all that follows it.
    /// With `looks_past_kept`, the search for such positions goes on behind the others.
    pub fn forget_after(
        &self,
        position: &Position,
        is_unwanted: impl Fn(&Entry) -> bool,
        looks_past_kept: bool,
    ) -> Result<Deleted> {
        self.study(|entries| {
            let mut cut = Cut { sources: HashSet::from([PositionKey::of(position)]), ..Cut::default() };
            let (mut waiting, mut behind) =
                (vec![(Keys::of(position), position.stones().to_vec())], BTreeMap::new());
            while let Some((keys, stones)) = waiting.pop() {
                for (point, child) in children(entries, position, &keys, &stones)? {
                    let key = child.keys.key();
                    if is_unwanted(&child) {
                        cut.targets.insert(key);
                        behind.insert((stones.len() + 1, key), child);
                    } else if looks_past_kept && cut.sources.insert(key) {
                        waiting.push((child.keys, [&stones[..], &[point]].concat()));
                    }
                }
            }
            let mut deleted = Deleted::default();
            // A position is settled after all those that can come before it.
            while let Some(((count, key), entry)) = behind.pop_first() {
                let route = &entry.nodes[0].route;
                let stones: Vec<Point> = route.stones().map(|stone| stone.0).collect();
                let is_spared = cut.settle(entries, entry.clone())?;
                for (_, child) in children(entries, position, &route.keys(entry.setting), &stones)? {
                    behind.insert((count + 1, child.keys.key()), child);
                }
                deleted.positions += usize::from(!is_spared);
                deleted.spared += usize::from(is_spared && cut.is_first_spared(key, &entry));
            }
            cut_branches(entries, cut.sources.iter().copied(), &cut.targets)?;
            Ok(deleted)
        })
    }
}

/// The stored positions after one move, whether or not that move has been entered. `like` has the board's size.
fn children(
    entries: &Entries,
    like: &Position,
    keys: &Keys,
    stones: &[Point],
) -> Result<Vec<(Point, Entry)>> {
    let points = like.size().points().filter(|point| !stones.contains(point));
    let found = points.map(|point| Ok(load(&entries.table, &keys.after(point))?.map(|child| (point, child))));
    found.filter_map(Result::transpose).collect()
}

/// The moves that go are those from `sources` to `targets`.
#[derive(Default)]
struct Cut {
    sources: HashSet<PositionKey>,
    targets: HashSet<PositionKey>,
    deleted: HashSet<PositionKey>,
}

impl Cut {
    fn has_cut(&self, from: PositionKey, to: PositionKey) -> bool {
        self.deleted.contains(&from) || self.sources.contains(&from) && self.targets.contains(&to)
    }

    fn is_first_spared(&self, key: PositionKey, entry: &Entry) -> bool {
        entry.parents().iter().any(|parent| self.has_cut(parent.0.key(), key))
    }

    /// Deletes the entry if nothing leads to it any more, and says whether it stays. Its notes then move to a line
    /// that still does.
    fn settle(&mut self, entries: &mut Entries, mut entry: Entry) -> Result<bool> {
        let (setting, key) = (entry.setting, entry.keys.key());
        let mut ways = Vec::new();
        for (keys, point) in entry.parents().into_iter().filter(|parent| !self.has_cut(parent.0.key(), key)) {
            for node in entries.get(keys.key())?.into_iter().flat_map(|parent| parent.nodes) {
                ways.push(node.route.then(keys.onto(&node.route.keys(setting)).apply(point)));
            }
        }
        let is_whole = |route: &Route| {
            let keys: Vec<_> = route.starts().map(|start| start.keys(setting).key()).collect();
            keys.windows(2).all(|pair| !self.has_cut(pair[0], pair[1]))
        };
        let (whole, broken): (Vec<_>, Vec<_>) = entry.nodes.drain(..).partition(|node| is_whole(&node.route));
        ways.splice(..0, whole.iter().map(|node| node.route.clone()));
        entry.nodes = whole;
        for mut node in broken.into_iter().filter(|_| !ways.is_empty()) {
            // The board stays as it was where the notes were written.
            let keys = node.route.keys(setting);
            let way = ways.iter().find(|way| way.keys(setting).is_same_image(&keys)).unwrap_or(&ways[0]);
            let has_notes = !node.notes.is_empty();
            node.route =
                if has_notes { way.clone().under(way.keys(setting).onto(&keys)) } else { way.clone() };
            entry.nodes.push(node);
        }
        let stays = !entry.nodes.is_empty();
        self.deleted.extend((!stays).then_some(key));
        entries.put(entry)?;
        Ok(stays)
    }
}

/// Takes the branches to the `gone` positions from each of `parents`, whose other moves are then unknown again.
fn cut_branches(
    entries: &mut Entries,
    parents: impl Iterator<Item = PositionKey>,
    gone: &HashSet<PositionKey>,
) -> Result<()> {
    let mut changed = Vec::new();
    for key in parents {
        let Some(mut parent) = entries.get(key)? else { continue };
        let (keys, count) = (parent.keys, parent.branches.len());
        parent.branches.retain(|&point| !gone.contains(&keys.after(point).key()));
        if parent.branches.len() < count {
            entries.put(Entry { rest: None, ..parent })?;
            changed.push(key);
        }
    }
    entries.back_up(changed).map(drop)
}
