//! Says which search the opening tree needs next, and stores its result.

use std::collections::HashMap;

use anyhow::{Result, ensure};

use super::opening::{Need, Plan};
use super::tree::Tree;
use crate::database::file::Database;
use crate::database::study::{Coverage, Route};
use crate::engine::for_side;
use crate::rules::opening::{Opening, Task};
use crate::rules::symmetry::PositionKey;
use crate::rules::{Point, Position, Setting, Side};
use crate::search::{Report, Score};

/// A search that the tree needs.
pub(crate) struct Job {
    route: Route,
    pub position: Position,
    /// The moves to consider, or none for all but the `excluded`.
    pub only: Vec<Point>,
    pub excluded: Vec<Point>,
    pub lines: usize,
    coverage: Coverage,
}

pub(crate) struct TreeBuilder<'a> {
    database: &'a Database,
    root: PositionKey,
    opening: Option<Opening>,
    tree: Tree,
}

impl TreeBuilder<'_> {
    /// Reads the tree that has grown from `root` so far. `opening` is as it stands there.
    pub fn new<'a>(
        database: &'a Database,
        root: &Position,
        opening: Option<Opening>,
    ) -> Result<TreeBuilder<'a>> {
        if let Some(opening) = opening.as_ref().filter(|opening| !opening.rule.is_for_renju()) {
            let is_placing = matches!(opening.task(), Some(Task::Place { .. }));
            ensure!(!is_placing, "a tree of {} begins at three or five stones", opening.rule.name);
        }
        let mut tree = Tree { setting: Setting::of(root), nodes: HashMap::new() };
        database.study(|entries| tree.load(entries, vec![Route::of(root)]))?;
        Ok(TreeBuilder { database, root: PositionKey::of(root), opening, tree })
    }

    fn plan(&self) -> Result<Plan> {
        self.opening
            .as_ref()
            .map_or_else(|| Ok(self.tree.plain_plan(self.root)), |it| self.tree.plan(self.root, it))
    }

    /// A position usually gets this many more `lines`. `None` once the root is proven or has no lines left.
    pub fn next_job(&self, lines: usize) -> Result<Option<Job>> {
        let Some((_, key, need)) = self.plan()?.next else { return Ok(None) };
        let node = &self.tree.nodes[&key];
        let (route, position) = (node.route.clone(), node.route.position(self.tree.setting)?);
        let (excluded, coverage) = match node.rest {
            Some(_) => (node.branches.iter().map(|branch| branch.0).collect(), Coverage::Rest),
            None => (Vec::new(), Coverage::All),
        };
        let job = Job { route, position, only: Vec::new(), excluded, lines, coverage };
        Ok(Some(match need {
            Need::Best => job,
            // One search of them all ranks the fifth moves, whichever count is declared.
            Need::Fifths(missing, opening) => {
                let only = opening.distinct_points(&job.position);
                Job { only, lines: lines.max(missing.max(self.most_fifths(&job))), ..job }
            }
            Need::Each(opening) => {
                let only = self.tree.unvalued(key, &opening, &job.position);
                Job { lines: only.len(), only, excluded: Vec::new(), coverage: Coverage::Some, ..job }
            }
        }))
    }

    fn most_fifths(&self, job: &Job) -> usize {
        self.opening.as_ref().filter(|_| job.coverage == Coverage::All).map_or(0, Opening::most_offers)
    }

    /// The root's score for the side to move, with no opening rule.
    pub fn score(&self) -> Score {
        self.tree.nodes[&self.root].score.unwrap_or_default()
    }

    /// Under the opening rule: the colour that the player who is to act holds, and that player's score.
    pub fn score_in_opening(&self) -> Result<Option<(Side, Score)>> {
        let Some(seat) = self.opening.as_ref().map(Opening::seat) else { return Ok(None) };
        Ok(Some((seat, Score::from_bits(for_side(seat, self.plan()?.value) as i16))))
    }

    /// The positions in the tree.
    pub fn size(&self) -> usize {
        self.tree.nodes.len()
    }

    /// Makes a branch of each line that the job's search has found.
    pub fn add(&mut self, job: &Job, report: &Report) -> Result<()> {
        self.database.study(|entries| {
            let changed = entries.add_search((&job.route, &job.position), report, job.coverage)?;
            let routes =
                changed.iter().filter_map(|key| Some(self.tree.nodes.get(key)?.route.clone())).collect();
            self.tree.load(entries, routes)
        })
    }
}
