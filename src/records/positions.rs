//! A tree as a set of positions, and back. Databases know positions, and no order of moves.

use std::collections::HashMap;

use anyhow::Result;

use super::main_line::MainLine;
use super::note::Note;
use super::record::Record;
use super::tree::{NodeId, Play, Visit};
use crate::rules::symmetry::{Keys, PositionKey, Symmetry};
use crate::rules::{Cell, Point, Setting, Side};

/// Stones with a side to move, and what has been noted of them.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Diagram {
    pub stones: Vec<(Point, Side)>,
    pub to_move: Side,
    /// Only comments, labels and evaluations.
    pub notes: Vec<Note>,
}

impl Diagram {
    pub fn keys(&self, setting: Setting) -> Keys {
        Keys::of_stones(setting, self.stones.iter().copied(), self.to_move)
    }

    /// The same diagram, turned or mirrored, with its stones sorted by colour, column and row.
    pub fn under(mut self, symmetry: Symmetry) -> Diagram {
        self.stones.iter_mut().for_each(|stone| stone.0 = symmetry.apply(stone.0));
        self.stones.sort_unstable_by_key(|&(point, side)| (side, point));
        for note in &mut self.notes {
            if let Note::Label(point, _) = note {
                *point = symmetry.apply(*point);
            }
        }
        self
    }

    /// Takes in the notes on the same stones from elsewhere. Doing so twice changes nothing.
    pub fn merge(&mut self, notes: Vec<Note>) {
        for note in notes {
            let rival = self.notes.iter_mut().find(|old| match (&**old, &note) {
                (Note::Label(here, _), Note::Label(there, _)) => here == there,
                (Note::Evaluation(_), Note::Evaluation(_)) => true,
                _ => false,
            });
            match (rival, note) {
                (Some(Note::Evaluation(old)), Note::Evaluation(new)) if !new.outranks(*old) => {}
                (Some(old), new) => *old = new,
                (None, new) => new.add_to(&mut self.notes),
            }
        }
    }
}

/// Passes on the position at each node of the tree. It leaves out what follows a move onto a stone.
pub(crate) fn for_each(record: &Record, mut take: impl FnMut(NodeId, Diagram) -> Result<()>) -> Result<()> {
    let tree = &record.tree;
    // For each node on the way from the root, its position, unless that is impossible.
    let mut path: Vec<Option<Diagram>> = Vec::new();
    for visit in tree.walk() {
        let Visit::Enter(node) = visit else {
            path.pop();
            continue;
        };
        let sets_up = tree.notes(node).iter().any(|note| matches!(note, Note::Setup(..) | Note::ToMove(_)));
        let position = match path.last() {
            Some(None) => None,
            Some(Some(before)) if !sets_up => after(before.clone(), tree.play(node)),
            _ => {
                let line = MainLine::to(tree, node);
                let stones = line.stones().into_iter().map(|(point, (side, _))| (point, side)).collect();
                let next = tree.first_child(node).and_then(|child| tree.play(child));
                let to_move = next.filter(|_| line.moves.is_empty()).map_or(line.to_move(), |play| play.side);
                Some(Diagram { stones, to_move, notes: Vec::new() })
            }
        };
        if let Some(position) = &position {
            let is_kept =
                |note: &&Note| matches!(note, Note::Comment(_) | Note::Label(..) | Note::Evaluation(_));
            let notes = tree.notes(node).iter().filter(is_kept).cloned().collect();
            take(node, Diagram { notes, ..position.clone() })?;
        }
        path.push(position);
    }
    Ok(())
}

fn after(mut position: Diagram, play: Option<Play>) -> Option<Diagram> {
    let Some(Play { side, point }) = play else { return Some(position) };
    let is_free = position.stones.iter().all(|stone| Some(stone.0) != point);
    position.stones.extend(point.map(|point| (point, side)));
    is_free.then_some(Diagram { to_move: !side, ..position })
}

/// Where a position has its place in the tree, and how the tree turns its canonical form.
type Places = HashMap<PositionKey, (NodeId, Symmetry)>;

/// A tree that has each position once. One with no parent among the others is set up under the root.
pub(crate) fn link(setting: Setting, mut diagrams: Vec<Diagram>) -> Result<Record> {
    let mut record = Record::new(Some(setting.variant()), setting.size(), &[]);
    let (empty_board, symmetry) = Keys::of_stones(setting, [], Side::Black).canonical();
    let mut places = Places::from([(empty_board, (NodeId::ROOT, symmetry.inverse()))]);
    // A pass comes after the position that has the same stones in their usual turn.
    diagrams
        .sort_by_key(|diagram| (diagram.stones.len(), diagram.to_move != Side::after(diagram.stones.len())));
    for diagram in diagrams {
        let keys = diagram.keys(setting);
        let (key, to_canonical) = keys.canonical();
        let (node, to_tree) = match places.get(&key) {
            Some(&(node, from_canonical)) => (node, to_canonical.then(from_canonical)),
            None => attach(&mut record, &places, &diagram, keys)?,
        };
        places.insert(key, (node, to_canonical.inverse().then(to_tree)));
        diagram.under(to_tree).notes.into_iter().for_each(|note| record.tree.annotate(node, note));
    }
    Ok(record)
}

/// Adds a node for the diagram, and gives it with the symmetry that takes the diagram into the tree.
fn attach(record: &mut Record, places: &Places, diagram: &Diagram, keys: Keys) -> Result<(NodeId, Symmetry)> {
    let side = !diagram.to_move;
    let last_moves = diagram.stones.iter().filter(|stone| stone.1 == side).map(|stone| Some(stone.0));
    for point in last_moves.chain([None]) {
        let (key, to_canonical) = keys.before(point).canonical();
        if let Some(&(parent, from_canonical)) = places.get(&key) {
            let to_tree = to_canonical.then(from_canonical);
            let play = Play { side, point: point.map(|point| to_tree.apply(point)) };
            return Ok((record.tree.add(parent, Some(play))?, to_tree));
        }
    }
    let node = record.tree.add(NodeId::ROOT, None)?;
    let setup = diagram.stones.iter().map(|&(point, side)| Note::Setup(point, Cell::Stone(side)));
    record.tree.notes_mut(node).extend(setup.chain([Note::ToMove(diagram.to_move)]));
    Ok((node, Symmetry::identity(record.size)))
}
