//! Reads a library in two passes: one finds the encoding of its texts, and one builds the tree.

use anyhow::{Context, Result, ensure};
use encoding_rs::Encoding;

use super::layout::*;
use crate::records::encoding::Sample;
use crate::records::format::Warning;
use crate::records::note::Note;
use crate::records::record::Record;
use crate::records::tree::{NodeId, Play, Tree};
use crate::rules::{Point, Side};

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
    let encoding = sample.encoding(named, warnings);
    let decode = |text| encoding.decode_without_bom_handling(text).0.into_owned();

    let mut record = Record::new(None, SIZE, &[]);
    let tree = &mut record.tree;
    let (mut parent, mut forks) = (NodeId::ROOT, Vec::new());
    for (index, stored) in nodes(bytes, start).enumerate() {
        let Stored { point, flags, comment, label } = stored?;
        let node = if flags & IS_LABEL != 0 || index == 0 && point.is_none() {
            parent
        } else {
            let side = tree.play(parent).map_or(Side::Black, |play| !play.side);
            tree.find_or_add(parent, Play { side, point })?
        };
        if let Some(point) = point.filter(|_| !label.is_empty()) {
            tree.annotate(parent, Note::Label(point, decode(label)));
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
            forks.push(parent);
        }
        parent = if flags & IS_LEAF == 0 { node } else { forks.pop().unwrap_or(NodeId::ROOT) };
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
