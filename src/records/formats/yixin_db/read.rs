//! Reads a database as one tree for each rule and size.

use anyhow::{Context, Result, bail, ensure};
use encoding_rs::{Encoding, UTF_8};

use super::layout::*;
use crate::records::encoding::Sample;
use crate::records::format::Warning;
use crate::records::note::{Evaluation, Note};
use crate::records::positions::{Diagram, link};
use crate::records::record::Record;
use crate::records::tree::Tree;
use crate::rules::{Point, Setting, Side, Size};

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
    let encoding = sample.encoding(stated.or(named), warnings);
    let mut boards: Vec<(Setting, Vec<Diagram>)> = Vec::new();
    for (number, key, value) in stored {
        let (setting, mut diagram) = read_key(key).with_context(|| format!("record {number}"))?;
        diagram.notes.extend(evaluation(value).map(Note::Evaluation));
        let (text, _) = encoding.decode_without_bom_handling(text_of(value));
        diagram.notes.extend(text_notes(&text, setting.size()));
        match boards.iter_mut().find(|board| board.0 == setting) {
            Some(board) => board.1.push(diagram),
            None => boards.push((setting, vec![diagram])),
        }
    }
    boards.into_iter().map(|(setting, diagrams)| link(setting, diagrams)).collect()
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
