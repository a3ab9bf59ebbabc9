//! Draws a game as text.

use crate::records::Record;
use crate::rules::Point;
use crate::rules::notation::FirstRow;

/// The board in lines, with X for black, O for white, and the last move in parentheses.
pub(crate) fn draw(record: &Record, numbered: bool, first_row: FirstRow) -> Vec<String> {
    let (line, notation) = (record.main_line(), record.notation(first_row));
    let (stones, last) = (line.stones(), line.moves.last().map(|each| each.point));
    let width = if numbered { line.moves.len().to_string().len() + 1 } else { 1 };
    let cell = |point: Point| {
        let text = stones.get(&point).map_or(".".to_owned(), |&(side, number)| {
            let number = number.filter(|_| numbered).map_or(String::new(), |number| number.to_string());
            format!("{}{number}", ["X", "O"][side.index()])
        });
        if Some(point) == last { format!("({text:^width$})") } else { format!(" {text:^width$} ") }
    };
    let heading = (0..record.size.width).map(|x| format!("{:^1$}", notation.column(x), width + 2));
    let mut lines = vec![format!("   {}", heading.collect::<String>())];
    for y in 0..record.size.height {
        let row: String = (0..record.size.width).map(|x| cell(Point::new(x, y))).collect();
        lines.push(format!("{:>2} {row}", notation.row(y)));
    }
    lines.iter().map(|line| line.trim_end().to_owned()).collect()
}
