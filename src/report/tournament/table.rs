//! A table of plain text, which each form of the report escapes in its own way.

use unicode_width::UnicodeWidthStr;

use crate::records::text::printable;

pub(super) struct Table {
    /// The first is the heading. No cell holds a control code.
    pub rows: Vec<Vec<String>>,
    /// How many columns hold words and are aligned to the left. The others hold numbers.
    pub text_columns: usize,
}

impl Table {
    pub fn new(text_columns: usize, heading: &[&str]) -> Table {
        Table { rows: vec![heading.iter().map(|&cell| cell.to_owned()).collect()], text_columns }
    }

    pub fn add(&mut self, row: impl IntoIterator<Item = String>) {
        self.rows.push(row.into_iter().map(|cell| printable(&cell)).collect());
    }

    /// The rows, with each cell padded to the width of its column.
    pub fn aligned(&self) -> Vec<Vec<String>> {
        let widest = |column: usize| self.rows.iter().map(|row| row[column].width()).max().unwrap_or(0);
        let widths: Vec<usize> = (0..self.rows[0].len()).map(widest).collect();
        let align = |(column, cell): (usize, &String)| {
            let padding = " ".repeat(widths[column] - cell.width());
            if column < self.text_columns { format!("{cell}{padding}") } else { format!("{padding}{cell}") }
        };
        self.rows.iter().map(|row| row.iter().enumerate().map(align).collect()).collect()
    }
}
