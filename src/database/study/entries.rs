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
use crate::search::{Fact, Report, Score, Source};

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
        for line in &report.lines {
            let fact = Fact { score: line.score, depth }.after_move();
            let is_copy = matches!(report.source(line), Some(Source::Fact(_)))
                && load(&self.table, &keys.after(line.moves[0]))?
                    .and_then(|it| it.value())
                    .is_some_and(|it| it.score == fact.score);
            self.update(setting, &route.then(line.moves[0]), |child, _| {
                if !is_copy {
                    child.improve(fact, &line.moves[1..]);
                }
            })?;
        }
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
            entry.rest = Some(rest_after(&entry, position, report, coverage));
        }
        self.put(entry)?;
        self.back_up(report.lines.iter().map(|line| keys.after(line.moves[0]).key()).chain([keys.key()]))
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

/// The most that a move which is no branch is worth, after a search of them all.
fn rest_after(entry: &Entry, position: &Position, report: &Report, coverage: Coverage) -> Fact {
    let branches: HashSet<_> = entry.branches.iter().map(|&point| entry.key_after(point)).collect();
    let mut others = position.open_points().filter(|&point| !branches.contains(&entry.key_after(point)));
    let (first, worst) =
        (&report.lines[0], report.lines.iter().map(|line| line.score).min().unwrap_or_default());
    let score = match others.any(|point| position.foul(point).is_none()) {
        false => Score::loss_in(1),
        // A search that was cut short has proved only its first line.
        true if first.score.is_loss() && report.source(first) != Some(Source::Mark) => first.score,
        true => Score::estimate(worst.value()),
    };
    let found = Fact { score, depth: report.depth };
    let stands = |old: &Fact| {
        !score.is_loss()
            && (old.score.is_loss()
                || coverage == Coverage::All && old.depth >= found.depth && old.score <= score)
    };
    entry.rest.filter(stands).unwrap_or(found)
}
