//! Merges the positions of games into one database, and writes it in an LZ4 frame.

use std::collections::BTreeMap;
use std::io::Write;

use anyhow::{Context, Result, ensure};
use itertools::Itertools;
use lz4_flex::frame::{BlockMode, BlockSize, FrameEncoder, FrameInfo};

use super::layout::*;
use crate::records::note::Note;
use crate::records::positions::{self, Diagram};
use crate::records::record::Record;
use crate::records::tree::Tree;
use crate::rules::symmetry::Symmetry;
use crate::rules::{Point, Side, Size, Variant};

/// The notes on each position, by its rule and size, its count of stones, and their bytes.
#[derive(Default)]
pub(crate) struct Database(BTreeMap<([u8; 3], usize, Vec<u8>), Vec<Note>>);

impl Database {
    pub fn add(&mut self, record: &Record) -> Result<()> {
        let (variant, Size { width, height }) = (record.assumed_variant(), record.size);
        let rule = RULES.iter().position(|&rule| variant == Variant::Gomoku(rule));
        let rule = rule.with_context(|| format!("a Yixin database cannot hold {variant}"))? as u8;
        positions::for_each(record, |_, mut diagram| {
            let notes = std::mem::take(&mut diagram.notes);
            let images =
                Symmetry::all(variant, record.size).map(|it| (stone_bytes(&diagram.clone().under(it)), it));
            let (stones, symmetry) = images.min_by(|a, b| a.0.cmp(&b.0)).expect("the identity is a symmetry");
            let known = self.0.entry(([rule, width, height], stones.len(), stones)).or_default();
            let new = Diagram { notes, ..diagram.clone() }.under(symmetry).notes;
            diagram.notes = std::mem::take(known);
            diagram.merge(new);
            *known = diagram.notes;
            ensure!(self.0.len() < Tree::MOST_NODES, Tree::TOO_MANY_NODES);
            Ok(())
        })
    }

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
