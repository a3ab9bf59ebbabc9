//! The binary `.pos` of RenLib and its kin: a count, and then a byte for each move on 15×15.

use anyhow::{Result, ensure};

use crate::records::record::Record;
use crate::records::tree::{NodeId, Play};
use crate::rules::{Point, Side, Size};

const SIDE: u8 = 15;
const PASS: u8 = 240;

/// A text can have the right length by chance, but then it repeats bytes.
pub(crate) fn fits(bytes: &[u8]) -> bool {
    let [count, cells @ ..] = bytes else { return false };
    let is_new_cell = |(index, cell): (usize, &u8)| *cell < SIDE * SIDE && !cells[..index].contains(cell);
    usize::from(*count) == cells.len()
        && cells.iter().enumerate().all(|each| *each.1 == PASS || is_new_cell(each))
}

pub(crate) fn read(bytes: &[u8]) -> Result<Record> {
    ensure!(fits(bytes), "the file is not a count followed by that many different cells");
    let mut record = Record::new(None, Size::square(SIDE), &[]);
    let mut node = NodeId::ROOT;
    for (ply, &cell) in bytes[1..].iter().enumerate() {
        let point = (cell != PASS).then_some(Point::new(cell % SIDE, cell / SIDE));
        node = record.tree.add(node, Some(Play { side: Side::after(ply), point }))?;
    }
    Ok(record)
}
