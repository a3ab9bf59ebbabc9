//! Yixin-Board's `.sav`: the size twice, the number of moves, and then `row column` from 0 for each move.

use anyhow::{Context, Result, ensure};

use crate::records::record::Record;
use crate::records::text::{Text, excerpt};
use crate::rules::{Point, Size};

pub(crate) fn fits(head: &str) -> bool {
    let numbers =
        |line: &str| line.split_whitespace().map(|word| word.parse::<u16>().ok()).collect::<Option<Vec<_>>>();
    let lines: Option<Vec<_>> =
        head.lines().filter(|line| !line.trim().is_empty()).take(4).map(numbers).collect();
    lines.is_some_and(|lines| lines.iter().map(Vec::len).eq([1, 1, 1, 2]) && lines[0] == lines[1])
}

pub(crate) fn read(text: &mut Text) -> Result<Option<Record>> {
    let mut numbers: Vec<(usize, u16)> = Vec::new();
    while let Some(line) = text.next_line()? {
        for word in line.text.split_whitespace() {
            let not_a_number = || format!("line {}: {} is not a number", line.number, excerpt(word));
            numbers.push((line.number, word.parse().ok().with_context(not_a_number)?));
            ensure!(numbers.len() < Record::MOST_MOVES, "line {}: {}", line.number, Record::TOO_MANY_MOVES);
        }
    }
    let [(first_line, side), _, (count_line, count), ref cells @ ..] = numbers[..] else {
        ensure!(numbers.is_empty(), "the file ends before the number of its moves");
        return Ok(None);
    };
    let size: Size = side.to_string().parse().with_context(|| format!("line {first_line}"))?;
    ensure!(
        cells.len() == 2 * usize::from(count),
        "line {count_line}: {count} moves are announced, but {} numbers follow",
        cells.len()
    );
    let point = |&[(line, row), (_, column)]: &[(usize, u16); 2]| {
        ensure!(row.max(column) < side, "line {line}: {row} {column} is outside the {size} board");
        Ok(Point::new(column as u8, row as u8))
    };
    let points: Vec<Point> = cells.as_chunks().0.iter().map(point).collect::<Result<_>>()?;
    Ok(Some(Record::new(None, size, &points)))
}
