//! Merges games into one tree, and writes it as version 3.4.

use std::io::Write;

use anyhow::{Result, ensure};
use encoding_rs::{Encoding, UTF_8};

use super::layout::*;
use crate::records::note::Note;
use crate::records::record::Record;
use crate::records::tree::{NodeId, Play, Tree, Visit};
use crate::rules::{Cell, Point, Side};

/// A tree in which every node but the root is a move or a pass, by turns from black.
#[derive(Default)]
pub(crate) struct Library(Tree);

impl Library {
    pub fn add(&mut self, record: &Record) -> Result<()> {
        ensure!(record.size == SIZE, "a RenLib library is of {SIZE}, and the game is of {}", record.size);
        // For each node on the way from the record's root, its place here, unless it can have none.
        let mut path = vec![Some(NodeId::ROOT)];
        for visit in record.tree.walk() {
            match (visit, path[path.len() - 1]) {
                (Visit::Enter(node), Some(parent)) => path.push(self.copy(&record.tree, node, parent)?),
                (Visit::Enter(_), None) => path.push(None),
                (Visit::Leave(_), _) => drop(path.pop()),
            }
        }
        Ok(())
    }

    fn copy(&mut self, tree: &Tree, node: NodeId, mut here: NodeId) -> Result<Option<NodeId>> {
        let (mut setup, mut stated) = ([Vec::new(), Vec::new()], None);
        for note in tree.notes(node).iter().rev() {
            match *note {
                Note::Setup(point, Cell::Stone(side)) => setup[side.index()].push(point),
                Note::Setup(..) if node != NodeId::ROOT => return Ok(None),
                Note::ToMove(side) => stated = Some(side),
                _ => {}
            }
        }
        while setup.iter().any(|stones| !stones.is_empty()) {
            let side = self.to_move(here);
            here = self.0.find_or_add(here, Play { side, point: setup[side.index()].pop() })?;
        }
        if let Some(side) = tree.play(node).map(|play| play.side).or(stated)
            && side != self.to_move(here)
        {
            here = self.0.find_or_add(here, Play { side: !side, point: None })?;
        }
        if let Some(play) = tree.play(node) {
            here = self.0.find_or_add(here, play)?;
        }
        for note in tree.notes(node) {
            let is_kept = match note {
                Note::Comment(_) => true,
                Note::Label(point, _) => label_on(&self.0, here, *point).is_none(),
                Note::Other { name, .. } => keeps(name) && !self.0.notes(here).contains(note),
                _ => false,
            };
            if is_kept {
                self.0.annotate(here, note.clone());
            }
        }
        Ok(Some(here))
    }

    fn to_move(&self, node: NodeId) -> Side {
        self.0.play(node).map_or(Side::Black, |play| !play.side)
    }

    pub fn write(&self, out: &mut impl Write, encoding: Option<&'static Encoding>) -> Result<()> {
        let tree = &self.0;
        out.write_all(&[MAGIC, &[3, 4], &[0xff; HEADER_LENGTH - MAGIC.len() - 2]].concat())?;
        let mut nodes = NodeWriter { out, encoding: encoding.unwrap_or(UTF_8) };
        for node in tree.preorder() {
            // Labels on other cells than those of moves get nodes of their own, before the moves.
            let is_played = |point| tree.children(node).any(|child| point_of(tree, child) == Some(point));
            let lone_labels: Vec<_> = labels(tree, node).filter(|label| !is_played(label.0)).collect();
            let has_moves = tree.first_child(node).is_some();
            let has_property = |name| tree.notes(node).iter().any(|note| note.value_of(name).is_some());
            let flags = FLAG_PROPERTIES.iter().map(|&(bit, name)| flag(bit, has_property(name))).sum::<u8>()
                | flag(HAS_SIBLING, tree.next_sibling(node).is_some())
                | flag(IS_LEAF, !has_moves && lone_labels.is_empty());
            let point = point_of(tree, node);
            let label =
                tree.parent(node).zip(point).and_then(|(parent, point)| label_on(tree, parent, point));
            nodes.write(point, flags, tree.comment(node), label.unwrap_or_default())?;
            for (count, &(point, label)) in (1..).zip(&lone_labels) {
                let flags = IS_LABEL | IS_LEAF | flag(HAS_SIBLING, has_moves || count < lone_labels.len());
                nodes.write(Some(point), flags, "", label)?;
            }
        }
        Ok(())
    }
}

fn flag(bit: u8, is_set: bool) -> u8 {
    if is_set { bit } else { 0 }
}

fn point_of(tree: &Tree, node: NodeId) -> Option<Point> {
    tree.play(node)?.point
}

fn labels(tree: &Tree, node: NodeId) -> impl Iterator<Item = (Point, &str)> {
    tree.notes(node).iter().filter_map(Note::as_label)
}

fn label_on(tree: &Tree, node: NodeId, point: Point) -> Option<&str> {
    labels(tree, node).find(|label| label.0 == point).map(|label| label.1)
}

struct NodeWriter<'a, W> {
    out: &'a mut W,
    encoding: &'static Encoding,
}

impl<W: Write> NodeWriter<'_, W> {
    fn write(&mut self, point: Option<Point>, flags: u8, comment: &str, label: &str) -> Result<()> {
        let flags = flags | flag(HAS_COMMENT, !comment.is_empty()) | flag(HAS_MORE_FLAGS, !label.is_empty());
        self.out.write_all(&[point.map_or(0, |point| 16 * point.y + point.x + 1), flags])?;
        if !label.is_empty() {
            self.out.write_all(&[0, HAS_LABEL])?;
        }
        self.write_text(&comment.replacen('\n', &TITLE_END.to_string(), 1).replace('\n', "\r\n"))?;
        self.write_text(label)
    }

    fn write_text(&mut self, text: &str) -> Result<()> {
        if !text.is_empty() {
            let text = text.replace('\0', " ");
            let (bytes, _, is_lossy) = self.encoding.encode(&text);
            let name = self.encoding.name();
            ensure!(!is_lossy, "{name} cannot write all the letters of a comment or a label");
            self.out.write_all(&bytes)?;
            self.out.write_all(&[0, 0][bytes.len() % 2..])?;
        }
        Ok(())
    }
}
