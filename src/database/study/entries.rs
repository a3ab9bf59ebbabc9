//! Changes to the studied positions, within one transaction.

use std::collections::{BTreeSet, HashSet};

use anyhow::Result;
use redb::{ReadableTable, Table, TableDefinition};

use super::back_up::backed_up;
use super::entry::Entry;
use super::node::Node;
use super::route::Route;
use crate::rules::symmetry::{Keys, PositionKey};
use crate::rules::{Point, Position, Setting};
use crate::search::stored::STORED_PLIES;
use crate::search::{Fact, Line, Report, Score, Source};

/// An [`Entry`] as JSON for each position that has been studied, by its `PositionKey`.
pub(in crate::database) const ENTRIES: TableDefinition<u128, &str> = TableDefinition::new("entries");

/// The entry of a position, as `keys` have the board.
pub(in crate::database) fn load(
    table: &impl ReadableTable<u128, &'static str>,
    keys: &Keys,
) -> Result<Option<Entry>> {
    table.get(keys.key().0)?.map(|json| Ok(Entry::parse(json.value())?.seen_as(*keys))).transpose()
}

/// Which of a position's moves a search has considered.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(in crate::database) enum Coverage {
    All,
    /// All but the branches that have a value.
    Rest,
    Some,
}

pub(in crate::database) struct Entries<'t> {
    pub table: Table<'t, u128, &'static str>,
    /// The [`Node::order`] of the last node that was entered.
    pub last_order: u64,
}

impl Entries<'_> {
    pub fn get(&self, key: PositionKey) -> Result<Option<Entry>> {
        self.table.get(key.0)?.map(|json| Entry::parse(json.value())).transpose()
    }

    /// An entry with no node is removed.
    pub fn put(&mut self, entry: Entry) -> Result<()> {
        let key = entry.keys.key().0;
        if entry.nodes.is_empty() {
            self.table.remove(key)?;
        } else {
            self.table.insert(key, entry.into_json()?.as_str())?;
        }
        Ok(())
    }

    pub fn node(&mut self, route: Route, imports: Vec<u32>) -> Node {
        self.last_order += 1;
        Node { route, order: self.last_order, imports, notes: Vec::new() }
    }

    /// Changes the entry at the end of `route`. `change` is told which of its nodes is that of the route, and no
    /// import's. That one is added if need be.
    pub fn update(
        &mut self,
        setting: Setting,
        route: &Route,
        change: impl FnOnce(&mut Entry, usize),
    ) -> Result<()> {
        let keys = route.keys(setting);
        let mut entry = load(&self.table, &keys)?.unwrap_or_else(|| Entry::new(setting, keys));
        let found = entry.nodes.iter().position(|node| !node.is_imported() && node.route == *route);
        let index = found.unwrap_or_else(|| {
            entry.nodes.push(self.node(route.clone(), Vec::new()));
            entry.nodes.len() - 1
        });
        change(&mut entry, index);
        self.put(entry)
    }

    /// Enters each position before the end of `route`. With `links`, each of its moves becomes a branch.
    pub fn lead_to(&mut self, setting: Setting, route: &Route, links: bool) -> Result<()> {
        for (start, play) in route.starts().zip(&route.plays) {
            let keys = start.keys(setting);
            let branch = play.point.filter(|_| links);
            let is_there = load(&self.table, &keys)?.is_some_and(|entry| {
                entry.nodes.iter().any(|node| !node.is_imported() && node.route == start)
                    && branch.is_none_or(|point| entry.has_branch_to(entry.key_after(point)))
            });
            if !is_there {
                self.update(setting, &start, |entry, _| {
                    branch.into_iter().for_each(|it| entry.add_branch(it))
                })?;
            }
        }
        Ok(())
    }

    /// Makes a branch of each line, and keeps what says more than is stored. Gives the positions that may have changed.
    pub fn add_search(
        &mut self,
        (route, position): (&Route, &Position),
        report: &Report,
        coverage: Coverage,
    ) -> Result<Vec<PositionKey>> {
        let (setting, keys, depth) = (Setting::of(position), Keys::of(position), report.depth);
        self.lead_to(setting, route, true)?;
        self.update(setting, route, |_, _| {})?;
        let mut changed = vec![keys.key()];
        for line in &report.lines {
            let is_stored = matches!(report.source(line), Some(Source::Fact(_)));
            changed.extend(self.add_line(setting, route, line, depth, is_stored)?);
        }
        // A search of the marked moves alone says nothing of the others.
        let unmarked = report.lines.iter().filter(|&line| report.source(line) != Some(Source::Mark));
        let unmarked: Vec<Score> = unmarked.map(|line| line.score).collect();
        let has_others = has_other_moves(position, report.lines.iter().map(|line| line.moves[0]));
        let coverage = if unmarked.is_empty() && has_others { Coverage::Some } else { coverage };
        let mut entry = load(&self.table, &keys)?.expect("it has just been entered");
        let first = &report.lines[0];
        // A copy of a stored proof would outlive the proof, if that were taken back.
        let is_own =
            report.source(first).is_none_or(|it| matches!(it, Source::Fact(it) if !it.score.is_proven()));
        if is_own && (coverage == Coverage::All || first.score.is_win()) {
            entry.improve(Fact { score: first.score, depth }, &first.moves);
        }
        if coverage != Coverage::Some {
            let valued = self.branches(&entry)?.into_iter().filter(|branch| branch.1.is_some());
            entry.branches = valued.map(|branch| branch.0).collect();
        }
        report.lines.iter().for_each(|line| entry.add_branch(line.moves[0]));
        if coverage != Coverage::Some {
            entry.rest = Some(rest_after(&entry, position, &unmarked, depth, coverage));
        }
        self.put(entry)?;
        self.back_up(changed)
    }

    /// Gives the position after the line's first move its score, and gives the positions that have changed.
    ///
    /// A proof that `is_stored` further down the line is not copied. The moves to it become branches, so it is backed up
    /// for as long as it is there.
    fn add_line(
        &mut self,
        setting: Setting,
        route: &Route,
        line: &Line,
        depth: u32,
        is_stored: bool,
    ) -> Result<Vec<PositionKey>> {
        let (mut route, mut fact, mut way) = (route.clone(), Fact { score: line.score, depth }, Vec::new());
        let mut has_source = false;
        for &point in line.moves.iter().take(if is_stored { STORED_PLIES } else { 1 }) {
            (route, fact) = (route.then(point), fact.after_move());
            way.push((route.clone(), fact));
            let stored = load(&self.table, &route.keys(setting))?.and_then(|entry| entry.value());
            has_source = is_stored && stored.is_some_and(|stored| stored.score.is_like(fact.score));
            if has_source || !line.score.is_proven() {
                break;
            }
        }
        way.truncate(if has_source { way.len() } else { 1 });
        for (index, (route, fact)) in way.iter().enumerate() {
            self.update(setting, route, |entry, _| match line.moves.get(index + 1) {
                _ if !has_source => entry.improve(*fact, &line.moves[1..]),
                Some(&next) if index + 1 < way.len() => {
                    entry.add_branch(next);
                    entry.rest = Some(*fact).filter(|fact| fact.score.is_loss()).or(entry.rest);
                }
                _ => {}
            })?;
        }
        Ok(way.iter().map(|(route, _)| route.keys(setting).key()).collect())
    }

    /// Each branch, with its value for the side to move in `entry`.
    pub fn branches(&self, entry: &Entry) -> Result<Vec<(Point, Option<Fact>)>> {
        let value = |point| {
            Ok((point, self.get(entry.key_after(point))?.and_then(|it| it.value()).map(Fact::for_mover)))
        };
        entry.branches.iter().copied().map(value).collect()
    }

    /// Passes the values of the `changed` positions up to every position that has a branch to them, by any line.
    /// Gives all that it has looked at.
    pub fn back_up(&mut self, changed: impl IntoIterator<Item = PositionKey>) -> Result<Vec<PositionKey>> {
        let (changed, mut waiting, mut done) =
            (HashSet::<_>::from_iter(changed), BTreeSet::new(), Vec::new());
        for &key in &changed {
            waiting.extend(self.get(key)?.map(|entry| (entry.count_stones(), key)));
        }
        // Those with the most stones come first, so each is done once, after all its branches.
        while let Some((stones, key)) = waiting.pop_last() {
            let Some(mut entry) = self.get(key)? else { continue };
            done.push(key);
            let value = backed_up(&entry, &self.branches(&entry)?);
            let is_new = std::mem::replace(&mut entry.backed_up, value) != value;
            for (parent, _) in entry.parents().into_iter().filter(|_| is_new || changed.contains(&key)) {
                if self.get(parent.key())?.is_some_and(|parent| parent.has_branch_to(key)) {
                    waiting.insert((stones - 1, parent.key()));
                }
            }
            if is_new {
                self.put(entry)?;
            }
        }
        Ok(done)
    }
}

/// Whether the position has a move that is no foul, and not the same as one of `points`.
fn has_other_moves(position: &Position, points: impl Iterator<Item = Point>) -> bool {
    let keys = Keys::of(position);
    let known: HashSet<_> = points.map(|point| keys.after(point).key()).collect();
    position
        .open_points()
        .any(|point| !known.contains(&keys.after(point).key()) && position.foul(point).is_none())
}

/// The most that a move which is no branch is worth, after a search whose best lines have these `scores`.
fn rest_after(entry: &Entry, position: &Position, scores: &[Score], depth: u32, coverage: Coverage) -> Fact {
    let score = match *scores {
        _ if !has_other_moves(position, entry.branches.iter().copied()) => Score::loss_in(1),
        // A search that was cut short has proved only its first line.
        [best, ..] if best.is_loss() => best,
        _ => Score::estimate(scores.iter().min().map_or(0, |worst| worst.value())),
    };
    let found = Fact { score, depth };
    let stands = |old: &Fact| {
        !score.is_loss()
            && (old.score.is_loss()
                || coverage == Coverage::All && old.depth >= found.depth && old.score <= score)
    };
    entry.rest.filter(stands).unwrap_or(found)
}
