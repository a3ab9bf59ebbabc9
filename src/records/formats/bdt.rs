//! RenLib's list of games, with one on each line. Any field may be empty.
//!
//! ```text
//! event,year=[black,white,result,moves,other fifth move,swap,remark]
//! ```
//!
//! A move is two hexadecimal digits, its column and its row from 1 at the bottom left. `00` is a pass.

use anyhow::{Context, Result, bail, ensure};

use crate::records::format::Warning;
use crate::records::note::Note;
use crate::records::record::{Decision, Record};
use crate::records::text::{Text, excerpt};
use crate::records::tree::{NodeId, Play};
use crate::rules::notation::{letters, parse_pos};
use crate::rules::{Outcome, Point, Side, Size};

const SIZE: Size = Size::square(15);
/// The column of a fifth move is a letter, and there is no `i`.
const SKIPPED_COLUMN: u8 = b'i' - b'a';

pub(crate) fn fits(head: &str) -> bool {
    head.lines().take(5).any(|line| fields(line).is_some_and(|(_, fields)| fields.len() >= 4))
}

/// What stands before the brackets, and the fields in them.
fn fields(line: &str) -> Option<(&str, Vec<&str>)> {
    let (event, rest) = line.trim().split_once("=[")?;
    Some((event, rest.strip_suffix(']')?.splitn(7, ',').map(str::trim).collect()))
}

/// One bad line does not lose the rest: it is skipped, and counted among the warnings.
pub(crate) fn read(text: &mut Text, warnings: &mut Vec<Warning>) -> Result<Option<Record>> {
    while let Some(line) = text.next_line()? {
        match parse(&line.text) {
            Ok(record) => return Ok(Some(record)),
            Err(why) => Warning::skip(warnings, format!("line {}: {why:#}", line.number)),
        }
    }
    Ok(None)
}

fn parse(line: &str) -> Result<Record> {
    let (event, mut fields) = (fields(line).filter(|(_, fields)| fields.len() >= 4))
        .with_context(|| format!("{} is not a game such as ,=[Ann,Bob,+,8899A8,,,]", excerpt(line)))?;
    fields.resize(7, "");
    let mut record = Record::new(None, SIZE, &[]);
    (record.names, record.remark) = ([fields[0].into(), fields[1].into()], fields[6].into());
    let (event, year) = event.split_once(',').map_or((event, ""), |(event, year)| (event, year.trim()));
    let is_year = year.len() == 4 && year.parse::<u16>().is_ok();
    (record.event, record.date) = match year {
        _ if is_year || year.is_empty() => (event.trim().into(), year.into()),
        other => (format!("{} {other}", event.trim()).trim().into(), String::new()),
    };
    record.decision = match fields[2] {
        "+" => Some(Decision::from(Outcome::Win(Side::Black))),
        "-" => Some(Outcome::Win(Side::White).into()),
        "=" => Some(Outcome::Draw.into()),
        "" | "?" => None,
        other => bail!("the result is +, - or =, not {}", excerpt(other)),
    };
    add_moves(&mut record, fields[3])?;
    for (property, value) in [("FA", fifth_move(fields[4])), ("SW", fields[5].into())] {
        if !value.is_empty() {
            record.tree.annotate(NodeId::ROOT, Note::other(property, &value));
        }
    }
    Ok(record)
}

fn add_moves(record: &mut Record, field: &str) -> Result<()> {
    let digits = field.chars().filter(|it| !it.is_whitespace()).map(|it| it.to_digit(16));
    let digits: Vec<u32> = digits.collect::<Option<_>>().unwrap_or(vec![0]);
    let (pairs, []) = digits.as_chunks() else {
        bail!("the moves {} are not pairs of hexadecimal digits", excerpt(field))
    };
    ensure!(pairs.len() <= Record::MOST_MOVES, Record::TOO_MANY_MOVES);
    let mut node = NodeId::ROOT;
    for (ply, &[x, y]) in pairs.iter().enumerate() {
        ensure!((x == 0) == (y == 0), "move {} is outside the {SIZE} board", ply + 1);
        let point = (x > 0).then(|| Point::new(x as u8 - 1, SIZE.height - y as u8));
        node = record.tree.add(node, Some(Play { side: Side::after(ply), point }))?;
    }
    Ok(())
}

/// As other formats name it.
fn fifth_move(field: &str) -> String {
    let Ok(&[Point { x, y }]) = parse_pos(field).as_deref() else { return field.into() };
    letters(Point::new(x - u8::from(x > SKIPPED_COLUMN), y))
}
