//! A game with its variations. Nothing here recurses, since a tree may be deep and have millions of nodes.

use anyhow::{Result, ensure};

use super::evaluation::Evaluation;
use super::note::Note;
use crate::rules::{Point, Side};

/// Names a node of one tree.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct NodeId(u32);

/// A move, or with no point a pass.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Play {
    pub side: Side,
    pub point: Option<Point>,
}

/// The root is nobody's child or sibling, so a link to it means that there is none.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
struct Node {
    parent: NodeId,
    first_child: NodeId,
    last_child: NodeId,
    next_sibling: NodeId,
    /// An index into the tree's notes, where 0 is an empty list.
    notes: u32,
    play: Option<Play>,
}

/// A node sets stones up, if its notes say so, and then makes its play, if it has one. The root has no play.
/// A node's first child continues the main line.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Tree {
    nodes: Vec<Node>,
    notes: Vec<Vec<Note>>,
}

/// One step of a depth-first walk.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Visit {
    Enter(NodeId),
    Leave(NodeId),
}

impl NodeId {
    pub const ROOT: NodeId = NodeId(0);

    fn as_link(self) -> Option<NodeId> {
        (self != NodeId::ROOT).then_some(self)
    }
}

impl Node {
    fn leaf(parent: NodeId, play: Option<Play>) -> Node {
        let none = NodeId::ROOT;
        Node { parent, first_child: none, last_child: none, next_sibling: none, notes: 0, play }
    }
}

impl Default for Tree {
    fn default() -> Tree {
        Tree { nodes: vec![Node::leaf(NodeId::ROOT, None)], notes: vec![Vec::new()] }
    }
}

impl Tree {
    pub const MOST_NODES: usize = 20_000_000;
    pub const TOO_MANY_NODES: &str = "the game tree has more than the limit of 20 million moves";

    fn node(&self, id: NodeId) -> &Node {
        &self.nodes[id.0 as usize]
    }

    fn node_mut(&mut self, id: NodeId) -> &mut Node {
        &mut self.nodes[id.0 as usize]
    }

    pub fn play(&self, id: NodeId) -> Option<Play> {
        self.node(id).play
    }

    pub fn parent(&self, id: NodeId) -> Option<NodeId> {
        id.as_link().map(|id| self.node(id).parent)
    }

    pub fn first_child(&self, id: NodeId) -> Option<NodeId> {
        self.node(id).first_child.as_link()
    }

    pub fn next_sibling(&self, id: NodeId) -> Option<NodeId> {
        self.node(id).next_sibling.as_link()
    }

    pub fn children(&self, id: NodeId) -> impl Iterator<Item = NodeId> + '_ {
        std::iter::successors(self.first_child(id), |&child| self.next_sibling(child))
    }

    /// Whether the node is one of several alternatives.
    pub fn is_variation(&self, id: NodeId) -> bool {
        self.parent(id).is_some_and(|parent| self.node(parent).first_child != self.node(parent).last_child)
    }

    /// The node, and then each first child.
    pub fn line_from(&self, id: NodeId) -> impl Iterator<Item = NodeId> + '_ {
        std::iter::successors(Some(id), |&node| self.first_child(node))
    }

    /// The nodes from the root to this one.
    pub fn path_to(&self, id: NodeId) -> Vec<NodeId> {
        let mut path: Vec<NodeId> = std::iter::successors(Some(id), |&node| self.parent(node)).collect();
        path.reverse();
        path
    }

    /// Enters and leaves every node, first children first.
    pub fn walk(&self) -> impl Iterator<Item = Visit> + '_ {
        std::iter::successors(Some(Visit::Enter(NodeId::ROOT)), |&visit| match visit {
            Visit::Enter(id) => Some(self.first_child(id).map_or(Visit::Leave(id), Visit::Enter)),
            Visit::Leave(id) => self.next_sibling(id).map(Visit::Enter).or(self.parent(id).map(Visit::Leave)),
        })
    }

    /// Every node, each before its children.
    pub fn preorder(&self) -> impl Iterator<Item = NodeId> + '_ {
        self.walk().filter_map(|visit| if let Visit::Enter(id) = visit { Some(id) } else { None })
    }

    /// The moves and passes in all variations.
    pub fn count_plays(&self) -> usize {
        self.preorder().filter(|&id| self.play(id).is_some()).count()
    }

    /// Adds a last child.
    pub fn add(&mut self, parent: NodeId, play: Option<Play>) -> Result<NodeId> {
        ensure!(self.nodes.len() <= Tree::MOST_NODES, Tree::TOO_MANY_NODES);
        let id = NodeId(self.nodes.len() as u32);
        self.nodes.push(Node::leaf(parent, play));
        self.append(id);
        Ok(id)
    }

    /// The child that makes this play, which is added if there is none.
    pub fn find_or_add(&mut self, parent: NodeId, play: Play) -> Result<NodeId> {
        let found = self.children(parent).find(|&child| self.play(child) == Some(play));
        found.map_or_else(|| self.add(parent, Some(play)), Ok)
    }

    /// Follows `points` from a node, with the sides in turn from `side`, and gives the last node.
    pub fn add_line(&mut self, from: NodeId, side: Side, points: &[Point]) -> Result<NodeId> {
        let mut plays = points.iter().zip([side, !side].into_iter().cycle());
        plays.try_fold(from, |node, (&point, side)| self.find_or_add(node, Play { side, point: Some(point) }))
    }

    fn append(&mut self, id: NodeId) {
        let parent = self.node(id).parent;
        self.node_mut(id).next_sibling = NodeId::ROOT;
        match std::mem::replace(&mut self.node_mut(parent).last_child, id).as_link() {
            Some(elder) => self.node_mut(elder).next_sibling = id,
            None => self.node_mut(parent).first_child = id,
        }
    }

    fn set_children(&mut self, parent: NodeId, children: Vec<NodeId>) {
        let node = self.node_mut(parent);
        (node.first_child, node.last_child) = (NodeId::ROOT, NodeId::ROOT);
        children.into_iter().for_each(|child| self.append(child));
    }

    /// Cuts a node off, with all that follows it.
    pub fn remove(&mut self, id: NodeId) {
        let parent = self.node(id).parent;
        self.set_children(parent, self.children(parent).filter(|&child| child != id).collect());
    }

    /// Makes the line through this node the main line.
    pub fn promote(&mut self, id: NodeId) {
        for pair in self.path_to(id).windows(2) {
            self.sort_children(pair[0], |child| child != pair[1]);
        }
    }

    /// Children with equal keys keep their order.
    pub fn sort_children<K: Ord>(&mut self, parent: NodeId, key: impl Fn(NodeId) -> K) {
        let mut children: Vec<NodeId> = self.children(parent).collect();
        children.sort_by_key(|&child| key(child));
        self.set_children(parent, children);
    }

    pub fn notes(&self, id: NodeId) -> &[Note] {
        &self.notes[self.node(id).notes as usize]
    }

    pub fn notes_mut(&mut self, id: NodeId) -> &mut Vec<Note> {
        if self.node(id).notes == 0 {
            self.node_mut(id).notes = self.notes.len() as u32;
            self.notes.push(Vec::with_capacity(1));
        }
        let index = self.node(id).notes as usize;
        &mut self.notes[index]
    }

    /// The node's comment, which is empty if it has none.
    pub fn comment(&self, id: NodeId) -> &str {
        self.notes(id).iter().find_map(Note::as_comment).unwrap_or_default()
    }

    pub fn evaluation(&self, id: NodeId) -> Option<Evaluation> {
        self.notes(id).iter().find_map(Note::as_evaluation)
    }

    /// Adds a note. A node has one comment, so a further one is joined to it.
    pub fn annotate(&mut self, id: NodeId, note: Note) {
        note.add_to(self.notes_mut(id));
    }
}
