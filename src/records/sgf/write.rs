//! Writes a record as one SGF game.

use std::io::{self, Write};

use super::values::{OPENING_MOVE, VERSION};
use crate::records::text::printable;
use crate::records::{Decision, Manner, Move, Record};
use crate::rules::{Outcome, Side, Size, Variant};

const MOVES_IN_A_LINE: usize = 6;

pub(crate) fn write(out: &mut impl Write, record: &Record) -> io::Result<()> {
    write!(out, "(;FF[4]GM[4]CA[UTF-8]")?;
    for (name, value) in root_properties(record).into_iter().filter(|(_, value)| !value.is_empty()) {
        write!(out, "{name}[{}]", escape(&value))?;
    }
    if let Some(details) = &record.psq {
        write!(out, "PSQ[{VERSION}]")?;
        details.to_lines().iter().try_for_each(|line| write!(out, "[{}]", escape(line)))?;
    }
    for (ply, &Move { point, time_ms }) in record.moves.iter().enumerate() {
        let line_end = if ply % MOVES_IN_A_LINE == 0 { "\n" } else { "" };
        let [x, y] = [point.x, point.y].map(|coordinate| char::from(b'a' + coordinate));
        write!(out, "{line_end};{}[{x}{y}]", initial(Side::after(ply)))?;
        match (ply < record.opening, time_ms) {
            (true, Some(time)) => write!(out, "C[{OPENING_MOVE}, {time}ms]")?,
            (true, None) => write!(out, "C[{OPENING_MOVE}]")?,
            (false, Some(time)) => write!(out, "C[{time}ms]")?,
            (false, None) => {}
        }
    }
    writeln!(out, ")")
}

fn root_properties(record: &Record) -> [(&'static str, String); 10] {
    let size = match record.size {
        Size { width, height } if width == height => width.to_string(),
        Size { width, height } => format!("{width}:{height}"),
    };
    let (ours, rule) = match record.variant {
        None => Default::default(),
        Some(game @ Variant::Gomoku(rule)) => (format!("{VERSION} {} {rule}", game.name()), rule.to_string()),
        Some(game @ Variant::TicTacToe { win_length }) => {
            (format!("{VERSION} {} {win_length}", game.name()), String::new())
        }
        Some(game @ Variant::ConnectFour) => (format!("{VERSION} {}", game.name()), String::new()),
    };
    // Without the rule, a result worked out from the moves would be a guess.
    let result = if record.variant.is_some() { record.result() } else { record.decision };
    [
        ("SZ", size),
        ("PENTAD", ours),
        ("RU", rule),
        ("GN", record.title.clone()),
        ("EV", record.event.clone()),
        ("DT", record.date.clone()),
        ("PB", record.names[0].clone()),
        ("PW", record.names[1].clone()),
        ("RE", result.map(result_value).unwrap_or_default()),
        ("GC", record.remark.clone()),
    ]
}

fn result_value(Decision { outcome, manner }: Decision) -> String {
    let Outcome::Win(side) = outcome else { return "0".to_owned() };
    let margin = match manner {
        Manner::Play => "",
        Manner::Time => "T",
        Manner::Forfeit => "F",
        Manner::Resignation => "R",
    };
    format!("{}+{margin}", initial(side))
}

fn initial(side: Side) -> char {
    match side {
        Side::Black => 'B',
        Side::White => 'W',
    }
}

fn escape(text: &str) -> String {
    printable(text).replace('\\', "\\\\").replace(']', "\\]")
}
