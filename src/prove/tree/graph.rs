//! Takes in what jobs find, and passes it up to the root.

use std::collections::{HashMap, HashSet};

use anyhow::{Context, Result};

use super::node::{Edge, Index, Link, Node, Open, Place, State, Win};
use crate::proof::Claim;
use crate::prove::cost::{self, Cost, DISPROVED, LEAST, MOST, PROVED};
use crate::prove::job::{Candidate, Finding, Line};
use crate::rules::symmetry::{Keys, PositionKey, Symmetry};
use crate::rules::{Cell, Point};
use crate::verify::{Board, Zone};

pub(in crate::prove) struct Tree {
    pub claim: Claim,
    pub(super) nodes: Vec<Node>,
    indices: HashMap<PositionKey, Index>,
    root_keys: Keys,
    /// At the claim's position, except within [`Tree::on_board`].
    board: Board,
    state_bytes: usize,
}

impl Tree {
    pub const ROOT: Index = 0;

    pub fn new(claim: Claim) -> Tree {
        let (root_keys, board) = (Keys::of(&claim.position), Board::new(&claim.position, claim.winner));
        let root = Node::new(None, claim.position.turn() == claim.winner);
        let indices = HashMap::from([(root_keys.key(), Tree::ROOT)]);
        Tree { claim, nodes: vec![root], indices, root_keys, board, state_bytes: 0 }
    }

    /// About the memory that it takes.
    pub fn bytes(&self) -> usize {
        const PARENTS: usize = 48;
        let entry = size_of::<(PositionKey, Index)>();
        self.state_bytes + (size_of::<Node>() + PARENTS) * self.nodes.len() + entry * self.indices.capacity()
    }

    pub fn line(&self, index: Index) -> Line {
        let origins = std::iter::successors(self.nodes[index].origin, |origin| self.nodes[origin.0].origin);
        let mut line: Line = origins.map(|(_, point)| point).collect();
        line.reverse();
        line
    }

    pub(super) fn keys(&self, index: Index) -> Keys {
        self.line(index).into_iter().fold(self.root_keys, Keys::after_move_or_pass)
    }

    /// The node at the end of `line`, and the symmetry that lays that position on the node's.
    pub fn node_after(&mut self, line: &[Option<Point>]) -> (Index, Symmetry) {
        let (mut index, mut keys, mut own) = (Tree::ROOT, self.root_keys, self.root_keys);
        for &point in line {
            index = self.child(index, point.map(|point| keys.onto(&own).apply(point)));
            (keys, own) = (keys.after_move_or_pass(point), self.keys(index));
        }
        (index, keys.onto(&own))
    }

    /// The node after a move, which is added if it is new, and linked to the move's edge.
    pub(super) fn child(&mut self, parent: Index, point: Option<Point>) -> Index {
        let keys = self.keys(parent);
        let winner_is_to_move = !self.nodes[parent].winner_is_to_move;
        let child = *self.indices.entry(keys.after_move_or_pass(point).key()).or_insert_with(|| {
            self.nodes.push(Node::new(Some((parent, point)), winner_is_to_move));
            self.nodes.len() - 1
        });
        let images = point.map_or(Vec::new(), |point| keys.images(point));
        let is_it = |edge: &&mut Edge| edge.point.map_or(point.is_none(), |point| images.contains(&point));
        let edge = self.nodes[parent].open_mut().and_then(|open| open.edges.iter_mut().find(is_it));
        if edge.is_some_and(|edge| edge.child.replace(child as u32).is_none()) {
            self.nodes[child].parents.push(parent);
            if self.nodes[child].cost().is_some() {
                self.refresh(parent);
            }
        }
        child
    }

    /// Takes in what a job has found after `line`. Its strategy, if it has one, is kept at `place`.
    pub fn record(&mut self, line: &[Option<Point>], finding: Finding, place: Place) -> Result<()> {
        let (index, symmetry) = self.node_after(line);
        let node = &mut self.nodes[index];
        node.is_busy = false;
        match finding {
            _ if node.is_settled() => {}
            Finding::Disproved => self.settle(index, State::Disproved(None)),
            Finding::Won { strategy, tolerances } => {
                let zone = Zone::from_tolerances(self.claim.position.size(), tolerances);
                let zone = zone.context("a zone is of another board")?.transformed(symmetry);
                self.settle(index, State::Won(zone, Win::Job((strategy != [0]).then_some(place), symmetry)));
            }
            Finding::Open(_) if node.open().is_some() && !node.winner_is_to_move => {}
            Finding::Open(mut candidates) => {
                candidates.iter_mut().for_each(|it| it.point = it.point.map(|point| symmetry.apply(point)));
                if node.winner_is_to_move && node.open().is_none() {
                    self.count_failure(index);
                }
                self.expand(index, candidates, false);
            }
        }
        Ok(())
    }

    fn count_failure(&mut self, mut index: Index) {
        while let Some((parent, _)) = self.nodes[index].origin {
            self.nodes[parent].failures += 1;
            index = parent;
        }
    }

    pub(super) fn expand(&mut self, index: Index, mut candidates: Vec<Candidate>, is_from_book: bool) {
        // The engine may score a move's images differently, and the first is kept.
        candidates.sort_by(|first, second| first.cost.total_cmp(&second.cost));
        if !self.nodes[index].winner_is_to_move {
            candidates.reverse();
        }
        let (keys, mut seen, mut edges) = (self.keys(index), HashSet::new(), Vec::new());
        for Candidate { point, cost } in candidates {
            let key = keys.after_move_or_pass(point).key();
            if seen.insert(key) {
                let child = self.indices.get(&key).copied();
                child.into_iter().for_each(|child| self.nodes[child].parents.push(index));
                let child = child.map(|child| child as u32);
                edges.push(Edge { point, guess: cost, child, is_relevant: true });
            }
        }
        edges.shrink_to_fit();
        let node = &self.nodes[index];
        let tried = node.open().and_then(|open| open.edges[open.focus?].child);
        let focus = edges.iter().position(|edge| tried.is_some() && edge.child == tried);
        let open =
            Open { edges, cost: Cost::NAN, focus, is_from_book, failures: node.failures, is_checked: false };
        self.set_state(index, State::Open(Box::new(open)));
        self.refresh(index);
    }

    fn set_state(&mut self, index: Index, state: State) {
        self.state_bytes -= self.nodes[index].bytes();
        self.nodes[index].state = state;
        self.state_bytes += self.nodes[index].bytes();
    }

    fn settle(&mut self, index: Index, state: State) {
        self.set_state(index, state);
        std::mem::take(&mut self.nodes[index].parents).into_iter().for_each(|parent| self.refresh(parent));
    }

    pub(super) fn is_tried(&self, edge: &Edge) -> bool {
        edge.child.is_some_and(|child| self.nodes[child as usize].cost().is_some())
    }

    /// A move stays as hard as the engine first found it, unless a reply casts doubt on the win.
    /// Lesser changes mean little, since later positions get shorter searches.
    pub(super) fn cost_of(&self, edge: &Edge) -> Cost {
        let Some(child) = edge.child.map(|child| &self.nodes[child as usize]) else { return edge.guess };
        match child.cost() {
            Some(cost) if child.is_settled() || child.winner_is_to_move => cost,
            Some(cost) if cost > cost::doubtful() => cost.max(edge.guess),
            _ => edge.guess,
        }
    }

    /// Works out an open node anew from its edges, and then its parents if it has changed.
    fn refresh(&mut self, index: Index) {
        if self.nodes[index].open().is_none() {
            return;
        }
        let refreshed = if self.nodes[index].winner_is_to_move {
            self.refresh_moves(index)
        } else {
            self.refresh_replies(index)
        };
        match refreshed {
            Refreshed::Settled(state) => self.settle(index, state),
            Refreshed::Open(cost) => {
                let open = self.nodes[index].open_mut().expect("it was open");
                if std::mem::replace(&mut open.cost, cost) != cost {
                    self.nodes[index].parents.clone().into_iter().for_each(|parent| self.refresh(parent));
                }
            }
        }
    }

    fn refresh_moves(&mut self, index: Index) -> Refreshed {
        let open = self.nodes[index].open().expect("it is open");
        let costs = open.edges.iter().map(|edge| (self.cost_of(edge), edge.point));
        match costs.min_by(|first, second| first.0.total_cmp(&second.0)).unwrap_or((DISPROVED, None)) {
            (PROVED, Some(point)) => {
                let (link, next) = self.link(&self.keys(index), Some(point));
                let mut zone =
                    self.on_board(index, |board| board.zone_of_move(point)).expect("no edge is a foul");
                zone.merge(&next);
                Refreshed::Settled(State::Won(zone, Win::Moves(vec![link])))
            }
            // A book's moves are not all that there are.
            (DISPROVED, _) if !open.is_from_book => Refreshed::Settled(State::Disproved(None)),
            (cost, _) => Refreshed::Open(cost.clamp(LEAST, MOST)),
        }
    }

    fn refresh_replies(&mut self, index: Index) -> Refreshed {
        let edges = self.nodes[index].edges();
        if let Some(edge) = edges.iter().find(|edge| edge.point.is_some() && self.cost_of(edge) == DISPROVED)
        {
            return Refreshed::Settled(State::Disproved(edge.point));
        }
        let zone = self.zone_of_pass(index);
        if let Some(zone) = &zone
            && edges.iter().any(|edge| edge.point.is_none() && edge.is_relevant)
        {
            let keys = self.keys(index);
            for edge in &mut self.nodes[index].open_mut().expect("it is open").edges {
                let is_in_zone = |point| keys.images(point).into_iter().any(|image| zone.contains(image));
                edge.is_relevant = edge.point.is_some_and(is_in_zone);
            }
        }
        let edges = self.nodes[index].edges().iter().filter(|edge| edge.is_relevant);
        let cost = |edge: &Edge| if self.is_tried(edge) { self.cost_of(edge) } else { LEAST };
        match (edges.map(cost).fold(PROVED, Cost::max), &zone) {
            (PROVED, Some(zone)) => Refreshed::Settled(self.close(index, zone)),
            (cost, _) => Refreshed::Open(cost),
        }
    }

    /// The zone after a pass, once the pass is settled. If it is no win, that is the whole board.
    pub(super) fn zone_of_pass(&self, index: Index) -> Option<Zone> {
        let pass = self.nodes[index].edges().iter().find(|edge| edge.point.is_none())?;
        match self.cost_of(pass) {
            PROVED => Some(self.link(&self.keys(index), None).1),
            DISPROVED => Some(Zone::new(self.claim.position.size(), 0)),
            _ => None,
        }
    }

    /// The state of the defender's node, when each legal reply in the zone of its `pass` is won.
    fn close(&mut self, index: Index, pass: &Zone) -> State {
        let (keys, mut zone) = (self.keys(index), pass.before_pass());
        let is_won = |edge: &Edge| edge.point.is_none() && self.cost_of(edge) == PROVED;
        let mut links =
            Vec::from_iter(self.nodes[index].edges().iter().any(is_won).then(|| self.link(&keys, None).0));
        let replies = self.on_board(index, |board| {
            let replies: Vec<Point> =
                board.grid().empty_points().filter(|&point| pass.contains(point)).collect();
            Vec::from_iter(replies.into_iter().map(|reply| (reply, board.points_of_foul(reply))))
        });
        for (reply, foul) in replies {
            if let Some(points) = foul {
                zone.reserve(points);
            } else {
                let (link, next) = self.link(&keys, Some(reply));
                zone.merge(&next);
                links.push(link);
            }
        }
        State::Won(zone, Win::Moves(links))
    }

    /// The link to the won node after a move from the position of `keys`, and its zone as seen from there.
    fn link(&self, keys: &Keys, point: Option<Point>) -> (Link, Zone) {
        let after = keys.after_move_or_pass(point);
        let child = self.indices[&after.key()];
        let symmetry = self.keys(child).onto(&after);
        (Link { point, child, symmetry }, self.nodes[child].zone().expect("it is won").transformed(symmetry))
    }

    pub(super) fn on_board<T>(&mut self, index: Index, look: impl FnOnce(&mut Board) -> T) -> T {
        let (line, first) = (self.line(index), self.claim.position.turn());
        let stones = line.iter().zip([first, !first].into_iter().cycle());
        stones.for_each(|(point, side)| {
            point.iter().for_each(|&point| self.board.set(point, Cell::Stone(side)))
        });
        let seen = look(&mut self.board);
        line.into_iter().flatten().for_each(|point| self.board.set(point, Cell::Empty));
        seen
    }
}

enum Refreshed {
    Open(Cost),
    Settled(State),
}
