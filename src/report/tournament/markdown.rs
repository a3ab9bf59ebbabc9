//! The report as Markdown, with tables in GitHub's dialect.

use super::Report;
use super::sections::{self, Section};
use super::table::Table;
use crate::records::text::printable;

pub(crate) fn render(report: &Report, title: &str) -> String {
    let mut blocks = vec![format!("# {}", escape(&printable(title)))];
    for section in sections::full(report) {
        match section {
            Section::Lines(lines) => blocks.extend(lines.iter().map(|line| escape_line(line))),
            Section::List(heading, items) => {
                let items: Vec<_> = items.iter().map(|item| format!("- {}", escape_line(item))).collect();
                let list = if items.is_empty() { "None.".to_owned() } else { items.join("\n") };
                blocks.extend([format!("## {heading}"), list]);
            }
            Section::Table(heading, table) => blocks.extend([format!("## {heading}"), grid(table)]),
            Section::Crosstable(table) => {
                blocks.extend(["## Standings".to_owned(), grid(table), sections::CROSSTABLE_KEY.to_owned()]);
            }
        }
    }
    blocks.join("\n\n") + "\n"
}

fn grid(mut table: Table) -> String {
    table.rows.iter_mut().flatten().for_each(|cell| *cell = escape(cell));
    let mut rows = table.aligned();
    let rule = |(column, heading): (usize, &String)| {
        "-".repeat(heading.len().max(2) - 1) + if column < table.text_columns { "-" } else { ":" }
    };
    rows.insert(1, rows[0].iter().enumerate().map(rule).collect());
    rows.iter().map(|row| format!("| {} |", row.join(" | "))).collect::<Vec<_>>().join("\n")
}

/// Keeps `text` from becoming markup, HTML, mathematics or a table's next cell.
fn escape(text: &str) -> String {
    let mut escaped = String::new();
    for character in text.chars() {
        escaped.extend(r"\`*_[]<>&|~#$".contains(character).then_some('\\'));
        escaped.push(character);
    }
    escaped
}

/// At the start of a line, spaces begin code and `-`, `+` or `1.` a list.
fn escape_line(text: &str) -> String {
    let mut line = escape(text.trim_start());
    let digits = line.bytes().take_while(u8::is_ascii_digit).count();
    if line[digits..].starts_with(['-', '+', '.', ')']) {
        line.insert(digits, '\\');
    }
    line
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_stays_text() {
        assert_eq!(escape("<b>&\" a|b *c* [d](e)"), r#"\<b\>\&" a\|b \*c\* \[d\](e)"#);
        assert_eq!(["    - a", "12. b", "c - d"].map(escape_line), [r"\- a", r"12\. b", "c - d"]);
    }
}
