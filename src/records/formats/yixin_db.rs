//! The `.db` of Yixin and Rapfi: a map from positions to values and texts, in an LZ4 frame or bare.
//!
//! Numbers are little-endian. After a count of 4 bytes, each record is a key and a value, and each of
//! those begins with its length in 2 bytes.
//!
//! ```text
//! key     rule, width, height, then x and y of each stone: black's first, in the least of 8 orientations
//! value   label, score (2), 4 * depth + bound (2), then text
//! ```

use std::collections::BTreeMap;
use std::io::Write;

use anyhow::{Context, Result, bail, ensure};
use encoding_rs::{Encoding, UTF_8};
use itertools::Itertools;
use lz4_flex::frame::{BlockMode, BlockSize, FrameEncoder, FrameInfo};

use crate::records::encoding::Sample;
use crate::records::evaluation::Evaluation;
use crate::records::format::Warning;
use crate::records::note::{Note, merge_notes};
use crate::records::positions::{self, Diagram};
use crate::records::record::Record;
use crate::records::tree::{NodeId, Tree};
use crate::rules::symmetry::{Keys, Symmetry};
use crate::rules::{Point, Rule, Setting, Side, Size, Variant};

/// By their numbers in a key.
const RULES: [Rule; 3] = [Rule::Freestyle, Rule::Standard, Rule::Renju];
/// Stands among one colour's stones where it has too few for the side to move.
const PASS: [u8; 2] = [0xff; 2];
/// The key of the record that is no position, and its text.
const HEADER_KEY: [u8; 3] = [0; 3];
const UTF8_HEADER: &str = "charset=\"UTF-8\"";
/// The label of a position that has no verdict.
const UNDECIDED: u8 = 0xff;
/// Begins a text that has labels for cells, one a line, each after a digit for x and one for y.
const LABELS_START: &str = "@BTXT@";
const DIGITS_BASE: u32 = 36;
/// Ends the labels, and stands for a line end in the comment.
const BREAK: char = '\x08';

/// The bytes of a value before its text.
const FIELDS: usize = 5;

/// The format has no mark, but its count has a zero byte, and its first key begins with a small number.
pub(crate) fn fits(head: &[u8]) -> bool {
    match *head {
        [0, 0, 0, 0] => true,
        [_, _, _, 0..=1, low, high, rule, width, height, ..] => {
            let length = u16::from_le_bytes([low, high]);
            let is_board =
                usize::from(rule) < RULES.len() && width.min(height) >= 5 && width.max(height) <= 32;
            length % 2 == 1 && (is_board || [rule, width, height] == HEADER_KEY)
        }
        _ => false,
    }
}

/// Reads a database as one tree for each rule and size.
pub(crate) fn read(
    bytes: &[u8],
    named: Option<&'static Encoding>,
    warnings: &mut Vec<Warning>,
) -> Result<Vec<Record>> {
    let (count, mut rest) = bytes.split_first_chunk().context("the file ends before its count of records")?;
    let count = u32::from_le_bytes(*count) as usize;
    ensure!(count <= Tree::MOST_NODES, Tree::TOO_MANY_NODES);
    let (mut stored, mut sample, mut stated) = (Vec::new(), Sample::default(), None);
    for number in 1..=count {
        let cut = || format!("the file ends inside record {number} of its {count}");
        let key = counted(&mut rest).with_context(cut)?;
        let value = if key.is_empty() { continue } else { counted(&mut rest).with_context(cut)? };
        if key == HEADER_KEY {
            stated = text_of(value).starts_with(UTF8_HEADER.as_bytes()).then_some(UTF_8);
        } else {
            sample.add(text_of(value));
            stored.push((number, key, value));
        }
    }
    let decode = sample.decoder(stated.or(named), warnings);
    let mut boards: Vec<(Setting, Vec<Diagram>)> = Vec::new();
    for (number, key, value) in stored {
        let (setting, mut diagram) = read_key(key).with_context(|| format!("record {number}"))?;
        diagram.notes.extend(evaluation(value).map(Note::Evaluation));
        diagram.notes.extend(text_notes(&decode(text_of(value)), setting.size()));
        match boards.iter_mut().find(|board| board.0 == setting) {
            Some(board) => board.1.push(diagram),
            None => boards.push((setting, vec![diagram])),
        }
    }
    let linked = |(setting, diagrams): (Setting, Vec<Diagram>)| {
        let mut record = Record::new(Some(setting.variant()), setting.size(), &[]);
        positions::link(&mut record, diagrams).map(|()| record)
    };
    boards.into_iter().map(linked).collect()
}

fn counted<'a>(rest: &mut &'a [u8]) -> Option<&'a [u8]> {
    let length = u16::from_le_bytes(rest.split_off(..2)?.try_into().ok()?);
    rest.split_off(..length.into())
}

fn text_of(value: &[u8]) -> &[u8] {
    value.get(FIELDS..).unwrap_or_default().split(|&byte| byte == 0).next().unwrap_or_default()
}

fn read_key(key: &[u8]) -> Result<(Setting, Diagram)> {
    let &[rule, width, height, ref cells @ ..] = key else { bail!("its key is too short") };
    let rule = RULES.get(usize::from(rule)).with_context(|| format!("there is no rule {rule}"))?;
    let setting = Setting::gomoku(*rule, Size::new(width, height))?;
    let (cells, []) = cells.as_chunks() else { bail!("its key ends inside a stone") };
    let mut stones: Vec<(Point, Side)> = Vec::with_capacity(cells.len());
    for (index, &[x, y]) in cells.iter().enumerate().filter(|(_, cell)| **cell != PASS) {
        let point = Point::new(x, y);
        ensure!(setting.size().contains(point), "{point} is outside the {} board", setting.size());
        ensure!(stones.iter().all(|stone| stone.0 != point), "two stones are on {point}");
        stones.push((point, if index < cells.len().div_ceil(2) { Side::Black } else { Side::White }));
    }
    Ok((setting, Diagram { stones, to_move: Side::after(cells.len()), notes: Vec::new() }))
}

fn evaluation(value: &[u8]) -> Option<Evaluation> {
    let number =
        |at: usize| value.get(at..at + 2).map_or(0, |bytes| i16::from_le_bytes([bytes[0], bytes[1]]));
    let label = value.first().filter(|label| label.is_ascii_graphic());
    let label = label.map(|label| char::from(label.to_ascii_lowercase()));
    let evaluation =
        Evaluation { value: number(1), depth: number(3) >> 2, bound: number(3) as u8 & 3, label };
    (evaluation != Evaluation::default()).then_some(evaluation)
}

fn text_notes(text: &str, size: Size) -> Vec<Note> {
    let (labels, comment) = match text.strip_prefix(LABELS_START) {
        Some(rest) => rest.split_once(BREAK).unwrap_or((rest, "")),
        None => ("", text),
    };
    let label = |line: &str| {
        let mut letters = line.chars();
        let mut digit = || Some(letters.next()?.to_digit(DIGITS_BASE)? as u8);
        let point = Point::new(digit()?, digit()?);
        size.contains(point).then(|| Note::Label(point, letters.collect()))
    };
    let comment = comment.replace("\r\n", "\n").replace([BREAK, '\r'], "\n");
    let comment = (!comment.is_empty()).then_some(Note::Comment(comment));
    comment.into_iter().chain(labels.lines().filter_map(label)).collect()
}

/// Merges games: the notes on each position, by its rule and size, its count of stones, and their bytes.
#[derive(Default)]
pub(crate) struct Database(BTreeMap<([u8; 3], usize, Vec<u8>), Vec<Note>>);

impl Database {
    /// Gives the moves onto a stone, which are left out with all that follows them.
    pub fn add(&mut self, record: &Record) -> Result<Vec<NodeId>> {
        let (variant, Size { width, height }) = (record.assumed_variant(), record.size);
        let rule = RULES.iter().position(|&rule| variant == Variant::Gomoku(rule));
        let rule = rule.with_context(|| format!("a Yixin database cannot hold {variant}"))? as u8;
        positions::for_each(record, |_, mut diagram| {
            let notes = std::mem::take(&mut diagram.notes);
            let images =
                Symmetry::all(variant, record.size).map(|it| (stone_bytes(&diagram.clone().under(it)), it));
            let (stones, symmetry) = images.min_by(|a, b| a.0.cmp(&b.0)).expect("the identity is a symmetry");
            let known = self.0.entry(([rule, width, height], stones.len(), stones)).or_default();
            let turned = Diagram { notes, ..diagram }.under(symmetry);
            let keys = turned.keys(record.setting());
            for note in turned.notes {
                let note = on_least_image(&keys, known, note);
                merge_notes(known, [note]);
            }
            ensure!(self.0.len() < Tree::MOST_NODES, Tree::TOO_MANY_NODES);
            Ok(())
        })
    }

    /// In an LZ4 frame.
    pub fn write(&self, out: &mut impl Write) -> Result<()> {
        let frame = FrameInfo::new().block_size(BlockSize::Max64KB).block_mode(BlockMode::Linked);
        let mut out = FrameEncoder::with_frame_info(frame.content_checksum(true), out);
        out.write_all(&(self.0.len() as u32 + 1).to_le_bytes())?;
        write_counted(&mut out, &HEADER_KEY)?;
        write_counted(&mut out, &[&[0; 5], UTF8_HEADER.as_bytes()].concat())?;
        for ((board, _, stones), notes) in &self.0 {
            write_counted(&mut out, &[&board[..], stones].concat())?;
            write_counted(&mut out, &value_bytes(notes))?;
        }
        out.finish()?;
        Ok(())
    }
}

/// Rapfi looks for a label only on the least of the points that are the same by symmetry. A label that differs
/// from the one there takes the next.
fn on_least_image(keys: &Keys, known: &[Note], note: Note) -> Note {
    let Note::Label(point, text) = note else { return note };
    let has_room = |&image: &Point| {
        known.iter().filter_map(Note::as_label).all(|label| label.0 != image || label.1 == text)
    };
    Note::Label(keys.images(point).into_iter().find(has_room).unwrap_or(point), text)
}

/// The stones must be sorted.
fn stone_bytes(diagram: &Diagram) -> Vec<u8> {
    let [mut black, mut white] = Side::BOTH.map(|side| {
        let stones = diagram.stones.iter().filter(|stone| stone.1 == side);
        stones.map(|(point, _)| [point.x, point.y]).collect::<Vec<_>>()
    });
    let lead = diagram.to_move.index();
    black.resize(black.len().max(white.len() + lead), PASS);
    white.resize(black.len() - lead, PASS);
    [black, white].concat().concat()
}

fn value_bytes(notes: &[Note]) -> Vec<u8> {
    let evaluation = notes.iter().find_map(Note::as_evaluation).unwrap_or_default();
    let digit = |value: u8| char::from_digit(value.into(), DIGITS_BASE).unwrap_or('0').to_ascii_uppercase();
    let label = |(Point { x, y }, text): (Point, &str)| {
        format!("{}{}{}", digit(x), digit(y), text.replace('\n', " "))
    };
    let labels = notes.iter().filter_map(Note::as_label).map(label).join("\n");
    let comment =
        notes.iter().find_map(Note::as_comment).unwrap_or_default().replace('\n', &BREAK.to_string());
    let needs_labels = !labels.is_empty() || comment.starts_with(LABELS_START);
    let text = if needs_labels { format!("{LABELS_START}{labels}{BREAK}{comment}") } else { comment };
    let verdict = evaluation.label.and_then(|label| label.try_into().ok()).unwrap_or(UNDECIDED);
    let depth_and_bound = evaluation.depth << 2 | i16::from(evaluation.bound & 3);
    [&[verdict][..], &evaluation.value.to_le_bytes(), &depth_and_bound.to_le_bytes(), text.as_bytes()]
        .concat()
}

fn write_counted(out: &mut impl Write, bytes: &[u8]) -> Result<()> {
    let length = u16::try_from(bytes.len())
        .ok()
        .context("a Yixin database holds at most 64 KiB of text a position")?;
    out.write_all(&length.to_le_bytes())?;
    Ok(out.write_all(bytes)?)
}
