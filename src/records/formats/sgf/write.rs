//! Writes a record as one SGF game.

use std::io::{self, Write};

use super::values::*;
use crate::records::note::Note;
use crate::records::record::Record;
use crate::records::rule_names;
use crate::records::text::printable;
use crate::records::tree::{NodeId, Play, Visit};
use crate::rules::{Point, Size, Variant};

const NODES_IN_A_LINE: usize = 6;

pub(crate) fn write(out: &mut impl Write, record: &Record) -> io::Result<()> {
    let tree = &record.tree;
    write!(out, "(;FF[4]GM[4]CA[UTF-8]")?;
    for (name, value) in details(record).into_iter().filter(|(_, value)| !value.is_empty()) {
        write!(out, "{name}[{}]", escape(&if name == "GC" { value } else { printable(&value) }))?;
    }
    if let Some(details) = &record.psq {
        write!(out, "PSQ[{VERSION}]")?;
        details.to_lines().iter().try_for_each(|line| write!(out, "[{}]", escape(line)))?;
    }
    let is_written = |note: &&Note| matches!(note, Note::Other { name, .. } if is_respelt(name));
    write_notes(out, tree.notes(NodeId::ROOT).iter().filter(|note| !is_written(note)), false)?;
    // The main line comes first, so its moves are the first to be counted.
    let (mut column, mut prescribed) = (0, record.opening);
    for visit in tree.walk().skip(1) {
        let node = match visit {
            Visit::Enter(node) => node,
            Visit::Leave(node) => {
                prescribed = 0;
                out.write_all(if tree.is_variation(node) { b")" } else { b"" })?;
                continue;
            }
        };
        column = if tree.is_variation(node) { 0 } else { column % NODES_IN_A_LINE };
        out.write_all(if column == 0 { b"\n" } else { b"" })?;
        out.write_all(if tree.is_variation(node) { b"(;" } else { b";" })?;
        column += 1;
        if let Some(Play { side, point }) = tree.play(node) {
            write!(out, "{}[{}]", initial(side), point.map(point_value).unwrap_or_default())?;
        }
        let is_prescribed = prescribed > 0 && tree.play(node).is_some();
        prescribed -= usize::from(is_prescribed);
        write_notes(out, tree.notes(node).iter(), is_prescribed)?;
    }
    writeln!(out, ")")
}

fn details(record: &Record) -> [(&'static str, String); 10] {
    let size = match record.size {
        Size { width, height } if width == height => width.to_string(),
        Size { width, height } => format!("{width}:{height}"),
    };
    let spelling = |name| record.tree.notes(NodeId::ROOT).iter().find_map(|note| note.value_of(name));
    // Without the rule, a result worked out from the moves would be a guess.
    let result = if record.variant.is_some() { record.result() } else { record.decision };
    let result_as_read = spelling("RE").filter(|text| parse_result(text) == record.decision);
    [
        ("SZ", size),
        ("PENTAD", record.variant.map(variant_value).unwrap_or_default()),
        ("RU", rule_value(record, spelling("RU"))),
        ("GN", record.title.clone()),
        ("EV", record.event.clone()),
        ("DT", record.date.clone()),
        ("PB", record.names[0].clone()),
        ("PW", record.names[1].clone()),
        ("RE", result_as_read.map(String::from).or(result.map(result_value)).unwrap_or_default()),
        ("GC", record.remark.clone()),
    ]
}

/// The first of these that reads back as the record's rules: the file's own words, the opening rule's
/// name, and both names together.
fn rule_value(record: &Record, as_read: Option<&str>) -> String {
    let Some(Variant::Gomoku(rule)) = record.variant else { return as_read.unwrap_or_default().into() };
    let meaning = (rule, record.opening_rule.clone());
    let holds = |text: &&str| rule_names::parse(text).is_none_or(|parsed| parsed == meaning);
    let candidates = as_read.into_iter().chain([meaning.1.as_str()]);
    let found = candidates.filter(|text| !text.is_empty()).find(holds);
    found.map_or_else(|| format!("{rule} {}", meaning.1).trim().to_owned(), String::from)
}

/// A node may have a property only once, so the values of each are gathered.
fn write_notes<'a>(
    out: &mut impl Write,
    notes: impl Iterator<Item = &'a Note>,
    is_prescribed: bool,
) -> io::Result<()> {
    let (mut values, mut comment) = (Vec::new(), None);
    let mut first_line = Vec::from_iter(is_prescribed.then(|| OPENING_MOVE.to_owned()));
    for note in notes {
        match note {
            Note::Setup(point, cell) => values.extend(property(*point, &SETUPS, *cell)),
            Note::Mark(point, shape) => values.extend(property(*point, &MARKS, *shape)),
            Note::ToMove(side) => values.push(("PL", initial(*side).into())),
            Note::Label(point, text) => values.push(("LB", format!("{}:{text}", point_value(*point)))),
            Note::Evaluation(evaluation) => values.push(("SCORE", evaluation_value(*evaluation))),
            Note::Other { name, value } => values.push((name, value.to_string())),
            Note::Time(time) => first_line.push(format!("{time}ms")),
            Note::Comment(text) => comment = Some(text.clone()),
        }
    }
    let has_first_line = !first_line.is_empty() || comment.as_deref().is_some_and(could_be_header);
    let first_line = has_first_line.then(|| first_line.join(", "));
    let lines: Vec<String> = first_line.into_iter().chain(comment).collect();
    values.extend((!lines.is_empty()).then(|| ("C", lines.join("\n"))));
    values.sort_by_key(|value| value.0);
    for property in values.chunk_by(|one, other| one.0 == other.0) {
        out.write_all(property[0].0.as_bytes())?;
        property.iter().try_for_each(|(_, value)| write!(out, "[{}]", escape(value)))?;
    }
    Ok(())
}

/// The name that `table` has for a meaning, with the point as its value.
fn property<'a, T: PartialEq>(at: Point, table: &[(&'a str, T)], meaning: T) -> Option<(&'a str, String)> {
    table.iter().find(|row| row.1 == meaning).map(|row| (row.0, point_value(at)))
}

/// Line ends and tabs stay, and other control codes do not.
fn escape(text: &str) -> String {
    let line = |line: &str| line.split('\t').map(printable).collect::<Vec<_>>().join("\t");
    text.split('\n').map(line).collect::<Vec<_>>().join("\n").replace('\\', "\\\\").replace(']', "\\]")
}
