//! A tree as a set of positions, and back. Databases know positions, and no order of moves.

use std::collections::HashMap;

use anyhow::Result;

use super::main_line::MainLine;
use super::note::Note;
use super::record::Record;
use super::tree::{NodeId, Play, Tree, Visit};
use super::verdict_label;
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
        Diagram { notes: self.notes.into_iter().map(|note| note.under(symmetry)).collect(), ..self }
    }
}

/// Passes on the position at each node of the tree. It leaves out each move onto a stone, with all that
/// follows it, and gives those moves.
pub(crate) fn for_each(
    record: &Record,
    mut take: impl FnMut(NodeId, Diagram) -> Result<()>,
) -> Result<Vec<NodeId>> {
    let (tree, mut dead_ends) = (&record.tree, Vec::new());
    // For each node on the way from the root, its position, unless that is impossible.
    let mut path: Vec<Option<Diagram>> = Vec::new();
    for visit in tree.walk() {
        let Visit::Enter(node) = visit else {
            path.pop();
            continue;
        };
        let position = match path.last() {
            Some(None) => None,
            Some(Some(before)) if !sets_up(tree, node) => {
                let position = after(before.clone(), tree.play(node));
                dead_ends.extend(position.is_none().then_some(node));
                position
            }
            _ => {
                let line = MainLine::to(tree, node);
                let stones = line.stones().into_iter().map(|(point, (side, _))| (point, side)).collect();
                let next = tree.first_child(node).and_then(|child| tree.play(child));
                let to_move = next.filter(|_| line.moves.is_empty()).map_or(line.to_move(), |play| play.side);
                Some(Diagram { stones, to_move, notes: Vec::new() })
            }
        };
        if let Some(position) = &position {
            let is_kept = |note: &&Note| match note {
                Note::Label(point, text) => !is_verdict(tree, node, *point, text, position.stones.len() + 1),
                other => other.is_annotation(),
            };
            let notes = tree.notes(node).iter().filter(is_kept).cloned().collect();
            take(node, Diagram { notes, ..position.clone() })?;
        }
        path.push(position);
    }
    Ok(dead_ends)
}

pub(crate) fn sets_up(tree: &Tree, node: NodeId) -> bool {
    tree.notes(node).iter().any(|note| matches!(note, Note::Setup(..) | Note::ToMove(_)))
}

/// Whether a label only spells out the verdict on its move, and so would go stale if that changed.
fn is_verdict(tree: &Tree, node: NodeId, point: Point, label: &str, ply: usize) -> bool {
    let mut moves = tree.children(node).filter(|&it| tree.play(it).is_some_and(|it| it.point == Some(point)));
    let spelling = |child| verdict_label::of(tree.evaluation(child)?.score()?, ply);
    moves.any(|child| spelling(child).is_some_and(|spelling| spelling == label))
}

fn after(mut position: Diagram, play: Option<Play>) -> Option<Diagram> {
    let Some(Play { side, point }) = play else { return Some(position) };
    let is_free = position.stones.iter().all(|stone| Some(stone.0) != point);
    position.stones.extend(point.map(|point| (point, side)));
    is_free.then_some(Diagram { to_move: !side, ..position })
}

/// Where a position has its place in the tree, with its keys as the tree has it.
type Places = HashMap<PositionKey, (NodeId, Keys)>;

/// Adds to `record` each position that it lacks, once, and puts the notes of all on the first node that has
/// them. A position with no parent among the others is set up under the root.
pub(crate) fn link(record: &mut Record, mut diagrams: Vec<Diagram>) -> Result<()> {
    let (setting, mut places) = (record.setting(), Places::new());
    for_each(record, |node, diagram| {
        let keys = diagram.keys(setting);
        places.entry(keys.key()).or_insert((node, keys));
        Ok(())
    })?;
    // A pass comes after the position that has the same stones in their usual turn.
    diagrams
        .sort_by_key(|diagram| (diagram.stones.len(), diagram.to_move != Side::after(diagram.stones.len())));
    for diagram in &diagrams {
        let keys = diagram.keys(setting);
        if !places.contains_key(&keys.key()) {
            places.insert(keys.key(), attach(&mut record.tree, &places, diagram, keys)?);
        }
    }
    for diagram in diagrams.into_iter().filter(|diagram| !diagram.notes.is_empty()) {
        let keys = diagram.keys(setting);
        let (node, in_tree) = places[&keys.key()];
        for note in diagram.under(keys.onto(&in_tree)).notes {
            let note = beside_its_move(&record.tree, node, &in_tree, note);
            record.tree.annotate(node, note);
        }
    }
    Ok(())
}

/// Adds a node for the diagram.
fn attach(tree: &mut Tree, places: &Places, diagram: &Diagram, keys: Keys) -> Result<(NodeId, Keys)> {
    let side = !diagram.to_move;
    let last_moves = diagram.stones.iter().filter(|stone| stone.1 == side).map(|stone| Some(stone.0));
    for point in last_moves.chain([None]) {
        if let Some((parent, in_tree)) = places.get(&keys.before(point).key()) {
            let point = point.map(|point| keys.before(Some(point)).onto(in_tree).apply(point));
            let after = point.map_or(in_tree.before(None), |point| in_tree.after(point));
            return Ok((tree.add(*parent, Some(Play { side, point }))?, after));
        }
    }
    let node = tree.add(NodeId::ROOT, None)?;
    let setup = diagram.stones.iter().map(|&(point, side)| Note::Setup(point, Cell::Stone(side)));
    tree.notes_mut(node).extend(setup.chain([Note::ToMove(diagram.to_move)]));
    Ok((node, keys))
}

/// In a symmetric position a label stands for all images of its point. It goes on the one that is played.
fn beside_its_move(tree: &Tree, node: NodeId, keys: &Keys, note: Note) -> Note {
    let Note::Label(point, text) = note else { return note };
    let is_free = |it: &Point| tree.notes(node).iter().filter_map(Note::as_label).all(|label| label.0 != *it);
    let images = keys.images(point);
    let played =
        tree.children(node).filter_map(|child| tree.play(child)?.point).filter(|it| images.contains(it));
    Note::Label(played.chain([point]).chain(images.iter().copied()).find(is_free).unwrap_or(point), text)
}
