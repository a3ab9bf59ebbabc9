//! The positions that one thread has looked at. They last from job to job, until memory runs out.

use std::collections::HashMap;
use std::hash::{BuildHasherDefault, Hasher};
use std::ops::Range;

use crate::gomoku::board::square::Square;
use crate::gomoku::board::threats::Threat;
use crate::prove::cost::Cost;

/// By a board's key, which is random enough to be its own hash.
pub(super) type KeyMap<T> = HashMap<u64, T, BuildHasherDefault<KeyHasher>>;

#[derive(Default)]
pub(super) struct KeyHasher(u64);

impl Hasher for KeyHasher {
    fn write(&mut self, _: &[u8]) {
        unreachable!("a key is one word");
    }

    fn write_u64(&mut self, key: u64) {
        self.0 = key;
    }

    fn finish(&self) -> u64 {
        self.0
    }
}

pub(super) type Index = u32;

#[derive(Clone, Copy)]
pub(super) struct Node {
    pub cost: Cost,
    /// The cost before any search.
    pub estimate: Cost,
    first_edge: u32,
    edge_count: u16,
    pub threat: Threat,
    pub is_expanded: bool,
}

/// A move. Among the winner's, a pass stands for all that are not listed yet.
#[derive(Clone, Copy)]
pub(super) struct Edge {
    pub square: Square,
    pub weight: f32,
    /// The cost, until there is a child.
    pub guess: Cost,
    pub child: Option<std::num::NonZero<Index>>,
}

pub(super) struct Graph {
    indices: KeyMap<Index>,
    /// The first is not used.
    pub nodes: Vec<Node>,
    pub edges: Vec<Edge>,
}

impl Default for Graph {
    fn default() -> Graph {
        Graph { indices: KeyMap::default(), nodes: vec![Node::new(0.0, Threat::None)], edges: Vec::new() }
    }
}

impl Node {
    pub fn new(cost: Cost, threat: Threat) -> Node {
        Node { cost, estimate: cost, first_edge: 0, edge_count: 0, threat, is_expanded: false }
    }

    pub fn edges(&self) -> Range<usize> {
        self.first_edge as usize..self.first_edge as usize + usize::from(self.edge_count)
    }
}

impl Graph {
    pub fn find(&self, key: u64) -> Option<Index> {
        self.indices.get(&key).copied()
    }

    pub fn add(&mut self, key: u64, node: Node) -> Index {
        let index = self.nodes.len() as Index;
        self.nodes.push(node);
        self.indices.insert(key, index);
        index
    }

    pub fn node(&mut self, index: Index) -> &mut Node {
        &mut self.nodes[index as usize]
    }

    pub fn edges_of(&self, index: Index) -> &[Edge] {
        &self.edges[self.nodes[index as usize].edges()]
    }

    /// Gives a node these edges in place of its own.
    pub fn set_edges(&mut self, index: Index, edges: impl IntoIterator<Item = Edge>) {
        let first = self.edges.len();
        self.edges.extend(edges);
        let (first_edge, edge_count) = (first as u32, (self.edges.len() - first) as u16);
        *self.node(index) = Node { first_edge, edge_count, is_expanded: true, ..*self.node(index) };
    }

    /// Before its weight.
    pub fn cost_of(&self, edge: &Edge) -> Cost {
        edge.child.map_or(edge.guess, |child| self.nodes[child.get() as usize].cost)
    }

    pub fn bytes(&self) -> usize {
        let entry = size_of::<(u64, Index)>() + 1;
        entry * self.indices.capacity() + size_of_val(&self.nodes[..]) + size_of_val(&self.edges[..])
    }
}
