//! A position of the upper tree. Its moves and its zone are as the line that first reached it sees the board.

use crate::prove::cost::{Cost, DISPROVED, PROVED};
use crate::rules::Point;
use crate::rules::symmetry::Symmetry;
use crate::verify::Zone;

pub(in crate::prove) type Index = usize;

/// Where a job's strategy is kept.
#[derive(Clone, Copy, Debug)]
pub(in crate::prove) struct Place {
    pub file: usize,
    pub offset: u64,
}

pub(super) struct Node {
    /// The node and the move that first led here. The root has none.
    pub origin: Option<(Index, Option<Point>)>,
    pub parents: Vec<Index>,
    pub winner_is_to_move: bool,
    pub state: State,
    /// How many of the winner's positions after it have needed more than one job.
    pub failures: u32,
    /// Whether a job is at work on it.
    pub is_busy: bool,
}

pub(super) enum State {
    New,
    Open(Box<Open>),
    Won(Zone, Win),
    /// With the reply that holds, if one is known.
    Disproved(Option<Point>),
}

pub(super) struct Open {
    /// Of moves that are images of each other, only one is here. Replies are hardest first.
    pub edges: Vec<Edge>,
    /// The difficulty of the winner's easiest move, or of the hardest reply that has had a job.
    pub cost: Cost,
    /// The edge that the last job went down.
    pub focus: Option<usize>,
    /// Whether the edges are a book's moves and no others.
    pub is_from_book: bool,
    /// The node's failures when it got these edges.
    pub failures: u32,
    /// Whether all that a book leads to from here has had its job.
    pub is_checked: bool,
}

#[derive(Clone, Copy)]
pub(super) struct Edge {
    pub point: Option<Point>,
    /// As the job at its node saw it.
    pub guess: Cost,
    pub child: Option<u32>,
    /// False for a pass once it is settled, and then for each reply outside its zone.
    pub is_relevant: bool,
}

pub(super) enum Win {
    /// By a job's strategy, which the symmetry lays on the position. It has no place if it is a five.
    Job(Option<Place>, Symmetry),
    /// The winner's move, or each reply that needs an answer, a pass first.
    Moves(Vec<Link>),
}

#[derive(Clone, Copy)]
pub(super) struct Link {
    pub point: Option<Point>,
    pub child: Index,
    /// Lays the child on the position after the move.
    pub symmetry: Symmetry,
}

impl Node {
    pub fn new(origin: Option<(Index, Option<Point>)>, winner_is_to_move: bool) -> Node {
        Node {
            origin,
            parents: Vec::new(),
            winner_is_to_move,
            state: State::New,
            failures: 0,
            is_busy: false,
        }
    }

    /// `None` before its first job.
    pub fn cost(&self) -> Option<Cost> {
        match &self.state {
            State::New => None,
            State::Open(open) => Some(open.cost),
            State::Won(..) => Some(PROVED),
            State::Disproved(_) => Some(DISPROVED),
        }
    }

    pub fn is_settled(&self) -> bool {
        matches!(self.state, State::Won(..) | State::Disproved(_))
    }

    pub fn zone(&self) -> Option<&Zone> {
        if let State::Won(zone, _) = &self.state { Some(zone) } else { None }
    }

    pub fn open(&self) -> Option<&Open> {
        if let State::Open(open) = &self.state { Some(open) } else { None }
    }

    pub fn open_mut(&mut self) -> Option<&mut Open> {
        if let State::Open(open) = &mut self.state { Some(open) } else { None }
    }

    pub fn edges(&self) -> &[Edge] {
        self.open().map_or(&[], |open| &open.edges)
    }

    /// About what its state takes on the heap.
    pub fn bytes(&self) -> usize {
        match &self.state {
            State::Open(open) => size_of::<Open>() + size_of_val(&open.edges[..]),
            State::Won(zone, Win::Moves(links)) => zone.tolerances().len() + size_of_val(&links[..]),
            State::Won(zone, Win::Job(..)) => zone.tolerances().len(),
            State::New | State::Disproved(_) => 0,
        }
    }
}
