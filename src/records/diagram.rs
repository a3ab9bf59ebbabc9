//! Draws a game as text.

use std::collections::BTreeMap;

use super::Record;
use crate::rules::{Point, Side, Variant};

/// The board in lines, with X for black, O for white, and the last move in parentheses.
pub(crate) fn draw(record: &Record, numbered: bool) -> Vec<String> {
    let stones = first_stones(record);
    let last = record.moves.last().map(|each| each.point);
    let width = if numbered { record.moves.len().to_string().len() + 1 } else { 1 };
    let cell = |point: Point| {
        let text = stones.get(&point).map_or(".".to_owned(), |&ply| {
            let letter = ["X", "O"][Side::after(ply).index()];
            if numbered { format!("{letter}{}", ply + 1) } else { letter.to_owned() }
        });
        if Some(point) == last { format!("({text:^width$})") } else { format!(" {text:^width$} ") }
    };
    let heading = (0..record.size.width).map(|x| format!("{:^1$}", column_label(record, x), width + 2));
    let mut lines = vec![format!("   {}", heading.collect::<String>())];
    for y in 0..record.size.height {
        let row: String = (0..record.size.width).map(|x| cell(Point::new(x, y))).collect();
        lines.push(format!("{:>2} {row}", y + 1));
    }
    lines.iter().map(|line| line.trim_end().to_owned()).collect()
}

/// The ply that first took each point. A move onto an occupied point changes nothing.
pub(super) fn first_stones(record: &Record) -> BTreeMap<Point, usize> {
    record.moves.iter().enumerate().rev().map(|(ply, each)| (each.point, ply)).collect()
}

pub(super) fn column_label(record: &Record, x: u8) -> String {
    match record.variant {
        Some(Variant::ConnectFour) => (x + 1).to_string(),
        _ => char::from(b'a' + x).to_string(),
    }
}
