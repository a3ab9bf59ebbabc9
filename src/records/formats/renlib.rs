//! RenLib's `.lib`: a tree of moves on 15×15, in depth-first order after a header of 20 bytes.
//!
//! ```text
//! cell   flags   [two more bytes of flags]   [comment]   [label]
//! ```
//!
//! A cell is `16 * y + x + 1`, and 0 is the empty board or a pass. A label is drawn on its node's cell
//! in the parent's position, which is where our trees keep it. A comment's first line is its title.
//! A move's label may be a [verdict](verdict_label).

use std::io::Write;

use anyhow::{Context, Result, ensure};
use encoding_rs::{Encoding, UTF_8};

use crate::records::encoding::Sample;
use crate::records::evaluation::Evaluation;
use crate::records::format::Warning;
use crate::records::note::{Note, merge_notes};
use crate::records::record::Record;
use crate::records::tree::{NodeId, Play, Tree, Visit};
use crate::records::verdict_label;
use crate::rules::{Cell, Point, Side, Size};
use crate::search::Score;

const SIZE: Size = Size::square(15);
const MAGIC: &[u8] = b"\xffRenLib\xff";
const HEADER_LENGTH: usize = 20;

/// A later sibling comes after this node's subtree.
const HAS_SIBLING: u8 = 0x80;
const IS_LEAF: u8 = 0x40;
const HAS_OLD_COMMENT: u8 = 0x20;
const HAS_COMMENT: u8 = 0x08;
/// The node is no move, and only carries a label.
const IS_LABEL: u8 = 0x02;
const HAS_MORE_FLAGS: u8 = 0x01;
/// In the second of the further bytes.
const HAS_LABEL: u8 = 0x01;

/// Ends a comment's title.
pub(super) const TITLE_END: char = '\x08';

/// The flags for a marked node and for the one at which the file opens, as SGF properties with the value 1.
const FLAG_PROPERTIES: [(u8, &str); 2] = [(0x10, "HO"), (0x04, "START")];

/// Whether a library has room for the SGF property of this name.
pub(crate) fn keeps(property: &str) -> bool {
    FLAG_PROPERTIES.iter().any(|flag| flag.1 == property)
}

/// The oldest files have no header, and begin with the centre.
const CENTRE: u8 = 0x78;

pub(crate) fn fits(head: &[u8], has_the_extension: bool) -> bool {
    head.starts_with(MAGIC) || has_the_extension && head.first() == Some(&CENTRE)
}

/// One node as the file has it.
#[derive(Default)]
struct Stored<'a> {
    point: Option<Point>,
    flags: u8,
    comment: &'a [u8],
    label: &'a [u8],
}

/// Reads a library in two passes: one finds the encoding of its texts, and one builds the tree.
pub(crate) fn read(
    bytes: &[u8],
    named: Option<&'static Encoding>,
    warnings: &mut Vec<Warning>,
) -> Result<Record> {
    ensure!(fits(bytes, true), "the file does not begin as a RenLib library does");
    let start = if bytes.starts_with(MAGIC) { HEADER_LENGTH } else { 0 };
    ensure!(bytes.len() >= start, "the file ends inside its header");
    let mut sample = Sample::default();
    for (index, node) in nodes(bytes, start).enumerate() {
        ensure!(index <= Tree::MOST_NODES, Tree::TOO_MANY_NODES);
        let node = node?;
        sample.add(if node.flags & HAS_OLD_COMMENT == 0 { node.comment } else { &[] });
        sample.add(node.label);
    }
    let decode = sample.decoder(named, warnings);

    let mut record = Record::new(None, SIZE, &[]);
    let tree = &mut record.tree;
    // The parent of the next node, with the number of moves that lead to it.
    let ((mut parent, mut ply), mut forks) = ((NodeId::ROOT, 0), Vec::new());
    for (index, stored) in nodes(bytes, start).enumerate() {
        let Stored { point, flags, comment, label } = stored?;
        let node = if flags & IS_LABEL != 0 || index == 0 && point.is_none() {
            parent
        } else {
            tree.find_or_add(parent, Play { side: to_move(tree, parent), point })?
        };
        if let Some(point) = point.filter(|_| !label.is_empty()) {
            let label = decode(label);
            let verdict = verdict_label::parse(&label, ply + 1).filter(|_| node != parent);
            if let Some(score) = verdict {
                merge_notes(tree.notes_mut(node), [Note::Evaluation(Evaluation::of(score, 0))]);
            }
            if verdict.is_none() || label_on(tree, parent, point).is_none() {
                merge_notes(tree.notes_mut(parent), [Note::Label(point, label)]);
            }
        }
        if !comment.is_empty() {
            let text = if flags & HAS_OLD_COMMENT == 0 { decode(comment) } else { decode_old(comment) };
            tree.annotate(node, Note::Comment(text.replace("\r\n", "\n").replace([TITLE_END, '\r'], "\n")));
        }
        for (_, name) in FLAG_PROPERTIES.iter().filter(|(flag, _)| flags & flag != 0 && flags & IS_LABEL == 0)
        {
            if tree.notes(node).iter().all(|note| note.value_of(name).is_none()) {
                tree.annotate(node, Note::other(name, "1"));
            }
        }
        if flags & HAS_SIBLING != 0 {
            forks.push((parent, ply));
        }
        let below = (node, ply + usize::from(node != parent));
        (parent, ply) = if flags & IS_LEAF == 0 { below } else { forks.pop().unwrap_or((NodeId::ROOT, 0)) };
    }
    Ok(record)
}

/// A file may end between any two nodes, and may have one stray byte at its end.
fn nodes(bytes: &[u8], start: usize) -> impl Iterator<Item = Result<Stored<'_>>> {
    let mut rest = &bytes[start..];
    std::iter::from_fn(move || {
        let offset = bytes.len() - rest.len();
        let &[cell, flags] = rest.split_off(..2)? else { return None };
        Some(read_node(cell, flags, &mut rest).with_context(|| format!("byte {offset}")))
    })
}

fn read_node<'a>(cell: u8, flags: u8, rest: &mut &'a [u8]) -> Result<Stored<'a>> {
    const CUT: &str = "the file ends inside a move's text, so it is cut short";
    let point = cell.checked_sub(1).map(|index| Point::new(index % 16, index / 16));
    ensure!(
        point.is_none_or(|point| SIZE.contains(point)),
        "the cell {cell:#04x} is outside the {SIZE} board"
    );
    let mut node = Stored { point, flags, ..Stored::default() };
    let has_label = flags & HAS_MORE_FLAGS != 0 && rest.split_off(..2).context(CUT)?[1] & HAS_LABEL != 0;
    if flags & HAS_OLD_COMMENT != 0 {
        node.comment = padded_text(rest, |byte| byte >= 0x80).context(CUT)?;
    } else if flags & HAS_COMMENT != 0 {
        node.comment = zero_ended_text(rest).context(CUT)?;
    }
    if has_label {
        node.label = zero_ended_text(rest).context(CUT)?;
    }
    Ok(node)
}

/// The bytes up to and with the first that `ends` the text. One more follows if their count is odd.
fn padded_text<'a>(rest: &mut &'a [u8], ends: impl Fn(u8) -> bool) -> Option<&'a [u8]> {
    let length = rest.iter().position(|&byte| ends(byte))? + 1;
    Some(&rest.split_off(..length.next_multiple_of(2).min(rest.len()))?[..length])
}

fn zero_ended_text<'a>(rest: &mut &'a [u8]) -> Option<&'a [u8]> {
    Some(padded_text(rest, |byte| byte == 0)?.split_last()?.1)
}

/// Old comments are in seven-bit Swedish.
fn decode_old(bytes: &[u8]) -> String {
    let letter = |byte: &u8| match byte & 0x7f {
        b'}' => 'å',
        b'{' => 'ä',
        b'|' => 'ö',
        b']' => 'Å',
        b'[' => 'Ä',
        b'\\' => 'Ö',
        ascii => ascii.into(),
    };
    bytes.iter().map(letter).filter(|&letter| letter != '\0').collect()
}

/// Games merged into one tree, in which every node but the root is a move or a pass, by turns from black.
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
            let side = to_move(&self.0, here);
            here = self.0.find_or_add(here, Play { side, point: setup[side.index()].pop() })?;
        }
        if let Some(side) = tree.play(node).map(|play| play.side).or(stated)
            && side != to_move(&self.0, here)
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
                Note::Evaluation(evaluation) => evaluation.score().is_some_and(Score::is_proven),
                Note::Other { name, .. } => keeps(name),
                _ => false,
            };
            if is_kept {
                merge_notes(self.0.notes_mut(here), [note.clone()]);
            }
        }
        Ok(Some(here))
    }

    /// As version 3.4.
    pub fn write(&self, out: &mut impl Write, encoding: Option<&'static Encoding>) -> Result<()> {
        let tree = &self.0;
        out.write_all(&[MAGIC, &[3, 4], &[0xff; HEADER_LENGTH - MAGIC.len() - 2]].concat())?;
        let mut nodes = NodeWriter { out, encoding: encoding.unwrap_or(UTF_8) };
        // The moves that lead to the next node that is entered.
        let mut ply = 0;
        for visit in tree.walk() {
            let Visit::Enter(node) = visit else {
                ply -= 1;
                continue;
            };
            let label = own_label(tree, node, ply);
            ply += 1;
            // A label that no move carries gets a node of its own, before the moves.
            let is_carried = |&(point, text): &(Point, &str)| {
                let mut moves = tree.children(node).filter(|&child| point_of(tree, child) == Some(point));
                moves.any(|child| own_label(tree, child, ply).is_some_and(|own| own == text))
            };
            let lone_labels: Vec<_> = labels(tree, node).filter(|label| !is_carried(label)).collect();
            let has_moves = tree.first_child(node).is_some();
            let has_property = |name| tree.notes(node).iter().any(|note| note.value_of(name).is_some());
            let flags = FLAG_PROPERTIES.iter().map(|&(bit, name)| flag(bit, has_property(name))).sum::<u8>()
                | flag(HAS_SIBLING, tree.next_sibling(node).is_some())
                | flag(IS_LEAF, !has_moves && lone_labels.is_empty());
            nodes.write(point_of(tree, node), flags, tree.comment(node), &label.unwrap_or_default())?;
            for (count, &(point, label)) in (1..).zip(&lone_labels) {
                let flags = IS_LABEL | IS_LEAF | flag(HAS_SIBLING, has_moves || count < lone_labels.len());
                nodes.write(Some(point), flags, "", label)?;
            }
        }
        Ok(())
    }
}

fn to_move(tree: &Tree, node: NodeId) -> Side {
    tree.play(node).map_or(Side::Black, |play| !play.side)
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

/// The label of the node's own move, which is its `ply`th. It reads back as the move's verdict, or as none.
fn own_label(tree: &Tree, node: NodeId, ply: usize) -> Option<String> {
    let (parent, point) = tree.parent(node).zip(point_of(tree, node))?;
    let proof = tree.evaluation(node).and_then(Evaluation::score);
    let label = label_on(tree, parent, point).filter(|label| verdict_label::parse(label, ply) == proof);
    label.map(String::from).or_else(|| verdict_label::of(proof?, ply))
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
