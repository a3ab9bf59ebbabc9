//! The winner's moves, as a graph.

use std::collections::BTreeMap;

use crate::rules::Point;

/// A node is a position in which the defender is to move. Each is made after those that it leads to.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct NodeId(pub u32);

impl NodeId {
    /// The node with no answers, which stands for any position in which every reply is met by a five.
    pub const LEAF: NodeId = NodeId(0);

    pub fn index(self) -> usize {
        self.0 as usize
    }
}

/// What the winner does after one reply. A reply that he can meet with a five needs none.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Answer {
    /// `None` is a pass, whose answer also serves each reply that does not disturb it.
    pub reply: Option<Point>,
    pub play: Point,
    pub next: NodeId,
    /// The number of the symmetry that lays `next` on the position after `play`.
    pub symmetry: u8,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Strategy {
    answers: Vec<Answer>,
    /// Where each node's answers begin, and then where the last node's end.
    starts: Vec<u32>,
}

impl Default for Strategy {
    fn default() -> Strategy {
        Strategy { answers: Vec::new(), starts: vec![0, 0] }
    }
}

impl Strategy {
    pub fn with_capacity(answers: usize) -> Strategy {
        Strategy { answers: Vec::with_capacity(answers), ..Strategy::default() }
    }

    /// Adds a node. The answer to a pass, if there is one, must come first.
    pub fn add(&mut self, answers: &[Answer]) -> NodeId {
        if answers.is_empty() {
            return NodeId::LEAF;
        }
        self.answers.extend_from_slice(answers);
        self.starts.push(self.answers.len().try_into().expect("a strategy has under 2^32 answers"));
        self.root()
    }

    /// The newest node.
    pub fn root(&self) -> NodeId {
        NodeId((self.nodes() - 1) as u32)
    }

    pub fn nodes(&self) -> usize {
        self.starts.len() - 1
    }

    pub fn answers(&self, node: NodeId) -> &[Answer] {
        &self.answers[self.starts[node.index()] as usize..self.starts[node.index() + 1] as usize]
    }

    /// One for each position in which the strategy names a move.
    pub fn all_answers(&self) -> &[Answer] {
        &self.answers
    }

    /// By node, the answers that follow it. One that is reached in two ways counts twice.
    pub fn sizes(&self) -> Vec<u32> {
        let mut sizes: Vec<u32> = Vec::with_capacity(self.nodes());
        for node in 0..self.nodes() as u32 {
            let below =
                self.answers(NodeId(node)).iter().map(|answer| sizes[answer.next.index()].saturating_add(1));
            sizes.push(below.fold(0, u32::saturating_add));
        }
        sizes
    }

    /// The least size for which the nodes that have it or more, by [`Strategy::sizes`], cost no more than `most`.
    /// Those nodes are the top of the strategy, since each is larger than all that follow it.
    pub fn least_size_within(&self, sizes: &[u32], most: usize, cost: impl Fn(&[Answer]) -> usize) -> u32 {
        let mut by_size = BTreeMap::new();
        for (node, &size) in (0..).zip(sizes) {
            *by_size.entry(size).or_insert(0) += cost(self.answers(NodeId(node)));
        }
        let mut total = 0;
        let too_many = by_size.into_iter().rfind(|(_, cost)| {
            total += cost;
            total > most
        });
        too_many.map_or(1, |(size, _)| size.saturating_add(1))
    }

    pub fn bytes(&self) -> usize {
        size_of::<Answer>() * self.answers.capacity() + size_of::<u32>() * self.starts.capacity()
    }
}
