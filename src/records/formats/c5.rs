//! The C5 records of the Chinese computer games competition, with rows from the bottom.
//!
//! ```text
//! {[C5][first team][second team][result][date time place][event];B(H,8);W(I,9)MARK[1];B(J,10)}
//! ```

use anyhow::{Context, Result, bail, ensure};

use crate::records::note::Note;
use crate::records::record::{Decision, Record};
use crate::records::text::{RECORD_LIMIT, TOO_LONG, Text, excerpt};
use crate::records::tree::{NodeId, Play};
use crate::rules::notation::{FirstRow, is_separator, parse_points};
use crate::rules::{Outcome, Side, Size};

const SIZE: Size = Size::square(15);

pub(crate) fn fits(head: &str) -> bool {
    let inside = head.strip_prefix('{').unwrap_or_default().trim_start().trim_start_matches('[');
    matches!(inside.as_bytes(), [b'C' | b'c', b'5' | b'6', ..])
}

pub(crate) fn read(text: &mut Text) -> Result<Option<Record>> {
    let Some(mut line) = text.next_line()? else { return Ok(None) };
    while !line.text.ends_with('}') {
        let more = text.next_line()?;
        line.text +=
            &more.with_context(|| format!("line {}: the game lacks its closing }}", line.number))?.text;
        ensure!(line.text.len() <= RECORD_LIMIT, "line {}: {TOO_LONG}", line.number);
    }
    parse(&line.text).map(Some).with_context(|| format!("line {}", line.number))
}

fn parse(game: &str) -> Result<Record> {
    ensure!(fits(game), "{} does not start with {{[C5]", excerpt(game));
    let inside = game[1..game.len() - 1].trim_start().trim_start_matches('[');
    ensure!(inside[1..].starts_with('5'), "C6 is Connect6, which Pentad does not play");
    let mut rest = inside[2..].trim_start_matches(']');
    let mut record = Record::new(None, SIZE, &[]);
    let (mut node, mut fields, mut moves) = (NodeId::ROOT, 0, 0);
    loop {
        rest = rest.trim_start_matches(|letter| is_separator(letter) || letter == '；');
        let Some(open) = rest.find(['[', '(', '（']) else { break };
        let is_move = !rest[open..].starts_with('[');
        let (name, after) =
            (rest[..open].trim().to_ascii_uppercase(), rest[open..].trim_start_matches(['[', '(', '（']));
        let closed = if is_move { after.split_once([')', '）']) } else { after.split_once(']') };
        let (value, after) =
            closed.with_context(|| format!("{} lacks its closing bracket", excerpt(rest)))?;
        match (name.as_str(), is_move) {
            ("B" | "W", true) => {
                moves += 1;
                let Ok(&[point]) =
                    parse_points(&value.replace(is_separator, ""), SIZE, FirstRow::Bottom).as_deref()
                else {
                    bail!("move {moves}, {}, is not a point such as H,8", excerpt(value));
                };
                let side = if name == "B" { Side::Black } else { Side::White };
                node = record.tree.add(node, Some(Play { side, point: Some(point) }))?;
            }
            ("MARK", false) => record.tree.annotate(node, rating(value.trim())),
            ("", false) => {
                take_field(&mut record, fields, value.trim());
                fields += 1;
            }
            _ => bail!("{} is not a move such as B(H,8)", excerpt(rest)),
        }
        rest = after;
    }
    ensure!(rest.is_empty(), "{} is not a move such as B(H,8)", excerpt(rest));
    Ok(record)
}

fn take_field(record: &mut Record, index: usize, value: &str) {
    match index {
        0 | 1 => record.names[index] = value.strip_suffix([" B", " W"][index]).unwrap_or(value).trim().into(),
        2 => match outcome(value) {
            Some(outcome) => record.decision = Some(Decision::from(outcome)),
            None => record.remark = value.into(),
        },
        3 => record.date = value.into(),
        _ => record.event += value,
    }
}

fn outcome(words: &str) -> Option<Outcome> {
    let has = |any: [char; 2]| words.contains(any);
    match (words.contains(['胜', '勝', '赢']), has(['先', '黑']), has(['后', '白'])) {
        (true, true, false) => Some(Outcome::Win(Side::Black)),
        (true, false, true) => Some(Outcome::Win(Side::White)),
        _ => has(['平', '和']).then_some(Outcome::Draw),
    }
}

/// A rating from -2 to 2 becomes SGF's "bad move" or "good move", and any other text a comment.
fn rating(value: &str) -> Note {
    match value.parse() {
        Ok(rating @ -2..=-1i8) => Note::other("BM", &rating.abs().to_string()),
        Ok(rating @ 1..=2) => Note::other("TE", &rating.to_string()),
        _ => Note::Comment(value.into()),
    }
}
