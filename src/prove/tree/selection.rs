//! Picks the position for the next job: by the winner's cheapest moves, and the defender's hardest replies.

use std::cmp::Reverse;

use super::graph::Tree;
use super::node::{Edge, Index, Open, State};
use crate::proof::book;
use crate::prove::cost::{self, DISPROVED, LEAST, PROVED};
use crate::prove::job::{Candidate, JOB_NODES, position_after};
use crate::rules::{Point, Position};

/// After this many failed jobs, other moves are tried beside a book's.
const BOOK_PATIENCE: u32 = 200;

/// It keeps the longest rating under a minute, which is the most that a kill may lose.
const MOST_COUNTED_FAILURES: u32 = 64;

/// The winner keeps to his move until it is this many times as difficult as another.
const LOYALTY: f32 = 4.0;
/// The replies that look hardest each get a job before any of them gets a second.
const SCOUTED_REPLIES: usize = 3;

/// Somebody's moves for the winner. Nothing rests on their being right.
pub(crate) trait Book: Sync {
    fn moves(&self, position: &Position) -> Vec<Point>;
}

impl Book for book::Book<'_> {
    fn moves(&self, position: &Position) -> Vec<Point> {
        Vec::from_iter(self.win(position).map(|win| win.line[0]))
    }
}

#[derive(Clone, Copy)]
pub(in crate::prove) struct Selection<'a> {
    pub book: Option<&'a dyn Book>,
    /// Whether to stop after one job wherever the book ends.
    pub keeps_to_book: bool,
    /// This process's place among those that share the work, from 0, and their number.
    pub shard: (u32, u32),
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(in crate::prove) enum Selected {
    /// The node is busy until its finding is recorded.
    Job(Index),
    /// All that there is to do is being done.
    Wait,
    Done,
}

impl Tree {
    /// A job that brings `goal` nearer to being settled.
    pub fn select(&mut self, goal: Index, how: Selection) -> Selected {
        loop {
            if let Some(selected) = self.descend(goal, how, true) {
                return selected;
            }
        }
    }

    /// `None` if the tree has changed on the way, so that the choices above may be out of date.
    fn descend(&mut self, index: Index, how: Selection, is_goal: bool) -> Option<Selected> {
        let node = &self.nodes[index];
        let open = match &node.state {
            State::Won(..) | State::Disproved(_) => return Some(Selected::Done),
            _ if node.is_busy => return Some(Selected::Wait),
            State::New => return (!self.consult(index, how)).then(|| self.take(index)),
            State::Open(open) => open,
        };
        if how.keeps_to_book && (open.is_checked || node.winner_is_to_move && !open.is_from_book) {
            return Some(Selected::Done);
        } else if !how.keeps_to_book && node.winner_is_to_move && self.needs_rating(index, open) {
            return Some(self.take(index));
        }
        let mut selected = Selected::Done;
        for place in self.order(index, how, is_goal) {
            let Edge { point, child, .. } = self.nodes[index].edges()[place];
            let Some(child) = child else {
                let child = self.child(index, point);
                self.nodes[child].cost().is_none().then_some(())?;
                self.nodes[index].open_mut()?.focus = Some(place);
                return self.descend(child, how, false);
            };
            match self.descend(child as Index, how, false)? {
                Selected::Done => {}
                // The winner needs only one move, so work on a second would mostly be wasted.
                Selected::Wait if self.nodes[index].winner_is_to_move => return Some(Selected::Wait),
                Selected::Wait => selected = Selected::Wait,
                job => {
                    self.nodes[index].open_mut()?.focus = Some(place);
                    return Some(job);
                }
            }
        }
        self.nodes[index].open_mut()?.is_checked = selected == Selected::Done;
        Some(selected)
    }

    /// Whether so much has gone into the winner's move that the engine should choose again, with a longer search.
    fn needs_rating(&self, index: Index, open: &Open) -> bool {
        let failures = self.nodes[index].failures;
        if open.is_from_book {
            return failures >= BOOK_PATIENCE
                || open.edges.iter().all(|edge| self.cost_of(edge) == DISPROVED);
        }
        open.cost > cost::clear()
            && open.failures < MOST_COUNTED_FAILURES
            && failures >= (4 * open.failures).max(2)
    }

    /// The nodes that the engine may take to rate the moves of a node.
    pub fn rating_nodes(&self, index: Index) -> u64 {
        JOB_NODES * u64::from(2 * self.nodes[index].failures.min(MOST_COUNTED_FAILURES)).max(1)
    }

    fn take(&mut self, index: Index) -> Selected {
        self.nodes[index].is_busy = true;
        Selected::Job(index)
    }

    /// Makes a node free for another job, when its own was stopped.
    pub fn release(&mut self, index: Index) {
        self.nodes[index].is_busy = false;
    }

    /// Gives a new node of the winner's the book's moves, if it has any.
    fn consult(&mut self, index: Index, how: Selection) -> bool {
        let Some(book) = how.book.filter(|_| self.nodes[index].winner_is_to_move) else { return false };
        let position = position_after(&self.claim, &self.line(index));
        let mut moves = book.moves(&position);
        moves.retain(|&point| position.check(point).is_ok() && position.foul(point).is_none());
        if moves.is_empty() || self.on_board(index, |board| board.zone_of_five().is_some()) {
            return false;
        }
        let candidate = |point| Candidate { point: Some(point), cost: LEAST };
        self.expand(index, moves.into_iter().map(candidate).collect(), true);
        true
    }

    /// The places of the edges that need work, the most urgent first.
    fn order(&self, index: Index, how: Selection, is_goal: bool) -> Vec<usize> {
        let (node, (shard, shards)) = (&self.nodes[index], how.shard);
        let Open { edges, focus, .. } = node.open().expect("it is open");
        let is_open = |&place: &usize| {
            edges[place].is_relevant && ![PROVED, DISPROVED].contains(&self.cost_of(&edges[place]))
        };
        let mut places: Vec<usize> = (0..edges.len()).filter(is_open).collect();
        // The bits of positive numbers sort as the numbers do.
        let difficulty = |place: usize| self.cost_of(&edges[place]).to_bits();
        if node.winner_is_to_move {
            let loyalty = |place| if *focus == Some(place) { LOYALTY } else { 1.0 };
            places.sort_by_cached_key(|&place| (self.cost_of(&edges[place]) / loyalty(place)).to_bits());
            return places;
        }
        let keys = (shards > 1).then(|| self.keys(index));
        let awaits_pass = edges.iter().any(|edge| edge.point.is_none() && edge.is_relevant);
        places.sort_by_cached_key(|&place| {
            let edge = &edges[place];
            let may_be_covered = awaits_pass && edge.point.is_some() && place >= cost::FIRST_REPLIES;
            let owner =
                keys.map(|keys| (keys.after_move_or_pass(edge.point).key().0 >> 64) % u128::from(shards));
            let urgency = match self.is_tried(edge) {
                // No move above waits to be refuted, so the easiest go first, which closes the most.
                _ if is_goal => (0, Reverse(place as u32)),
                false if place < SCOUTED_REPLIES => (0, Reverse(0)),
                true => (1, Reverse(difficulty(place))),
                false => (2, Reverse(0)),
            };
            (may_be_covered, owner.is_some_and(|owner| owner != shard.into()), urgency)
        });
        places
    }
}
