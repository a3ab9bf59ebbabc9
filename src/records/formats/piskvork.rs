//! Piskvork's two formats, of one game each.
//!
//! ```text
//! .psq                             .rec
//! Piskvorky 20x20, 11:11, 0        black's name
//! x,y,ms from 1, for each move     white's name
//! two names, or none               x,y,ms from 0, for each move
//! a status                         a status
//! result,league from the judge
//! ```

use std::io::{self, Write};
use std::path::Path;

use anyhow::{Context, Result, bail, ensure};

use crate::records::format::Hints;
use crate::records::record::{Conclusion, Decision, PsqDetails, Reason, Record};
use crate::records::text::{Line, RECORD_LIMIT, TOO_LONG, Text, excerpt, printable};
use crate::rules::{Outcome, Point, Rule, Side, Size, Variant};

pub(crate) const REC_SIZE: Size = Size::square(20);
const MAGIC: &str = "Piskvorky";
const NO_NAME: &str = "?";
/// Piskvork calls a game drawn when no more than this many cells are empty, and writes no result.
const EMPTY_CELLS_AT_DRAW: usize = 25;

const FINISHED: i32 = 0;
const TIMEOUT: i32 = 15;
const SAVED: i32 = -1;
const ENGINE_ERROR: i32 = -2;

impl PsqDetails {
    /// The header after the size, then the lines after the names.
    pub fn to_lines(&self) -> Vec<String> {
        let mut lines = vec![format!("{}:{}, {}", self.levels[0], self.levels[1], u8::from(self.swapped))];
        lines.extend(self.status.map(|status| status.to_string()));
        lines.extend(self.judgement.iter().map(|(result, league)| format!("{result},{}", printable(league))));
        lines
    }

    /// The inverse of [`PsqDetails::to_lines`].
    pub fn from_lines(lines: &[String]) -> Option<PsqDetails> {
        let (players, trailer) = lines.split_first()?;
        let status = trailer.first().and_then(|line| line.parse().ok());
        let judgement =
            trailer.get(1).and_then(|line| parse_judgement(line)).filter(|_| status == Some(SAVED));
        Some(PsqDetails { status, judgement, ..PsqDetails::of_players(players)? })
    }

    /// Reads `11:11, 0`.
    fn of_players(text: &str) -> Option<PsqDetails> {
        let numbers: Vec<u8> =
            text.split([':', ',']).map(|word| word.trim().parse::<u8>().ok()).collect::<Option<_>>()?;
        let [first, second, starter @ (0 | 1)] = numbers[..] else { return None };
        Some(PsqDetails { levels: [first, second], swapped: starter == 1, status: None, judgement: None })
    }

    /// For a game that came from elsewhere.
    fn of_record(record: &Record) -> PsqDetails {
        // Piskvork lays a timeout or an error at the door of the side to move.
        let mover_lost = |decision: Decision| decision.outcome == Outcome::Win(!record.main_line().to_move());
        let status = match record.decision {
            Some(decision @ Decision { reason: Reason::Time, .. }) if mover_lost(decision) => TIMEOUT,
            Some(decision @ Decision { reason: Reason::Forfeit, .. }) if mover_lost(decision) => ENGINE_ERROR,
            Some(Decision { reason: Reason::Play, .. }) => FINISHED,
            _ => SAVED,
        };
        PsqDetails { levels: [0, 0], swapped: false, status: Some(status), judgement: None }
    }
}

pub(crate) fn fits_psq(head: &str) -> bool {
    head.get(..MAGIC.len()).is_some_and(|start| start.eq_ignore_ascii_case(MAGIC))
}

/// Whether one or two names are followed by a move with its time.
pub(crate) fn fits_rec(head: &str) -> bool {
    let lines = head.lines().filter(|line| !line.trim().is_empty()).take(3);
    let first_move = lines.enumerate().find(|(_, line)| resembles_a_move(line));
    let has_time =
        |line: &str| line.split(',').map(|field| field.trim().parse::<u32>().is_ok()).eq([true; 3]);
    first_move.is_some_and(|(names, line)| names > 0 && has_time(line))
}

/// Whether the moves or the status give the record's result.
pub(crate) fn holds_result(record: &Record) -> bool {
    matches!(PsqDetails::of_record(record).status, Some(TIMEOUT | ENGINE_ERROR))
        || matches!(record.replay().1, Conclusion::Ended(_) | Conclusion::Illegal(_))
}

/// The result of a psq game that does not end on the board, as far as the file's name or a crowded board tells.
pub(crate) fn unwritten_result(record: &Record, path: &Path) -> Option<Outcome> {
    let (position, Conclusion::Undecided) = record.replay() else { return None };
    // Gomocup's judge names a file `round_engine_engine_result`.
    let stem = path.file_stem().unwrap_or_default().to_string_lossy();
    let parts: Vec<&str> = stem.split('.').next()?.rsplit('_').collect();
    let is_the_judges = parts.len() == 4 && parts[..3].iter().all(|part| part.parse::<u32>().is_ok());
    match parts[0] {
        "0" if is_the_judges => Some(Outcome::Draw),
        "1" if is_the_judges => Some(Outcome::Win(Side::Black)),
        "2" if is_the_judges => Some(Outcome::Win(Side::White)),
        _ => (position.empty_cells() <= EMPTY_CELLS_AT_DRAW.min(position.stones().len() / 2))
            .then_some(Outcome::Draw),
    }
}

/// Whether only the name of a psq file could tell this game's winner, and `path` does not.
pub(crate) fn loses_winner(record: &Record, path: &Path) -> bool {
    let outcome = record.decision.map(|decision| decision.outcome);
    matches!(outcome, Some(Outcome::Win(_)))
        && !holds_result(record)
        && unwritten_result(record, path) != outcome
}

/// In a tournament of 2005, `0102AIBe02.rec` is game 2 of players 1 and 2. All their games name them in
/// that order, but in an even game the second moves first.
fn names_white_first(path: &Path) -> bool {
    let name: Vec<char> = path.file_name().unwrap_or_default().to_string_lossy().chars().collect();
    let [a, b, c, d, _, _, _, _, tens, units, '.', ..] = name[..] else { return false };
    [a, b, c, d, tens, units].iter().all(char::is_ascii_digit) && "02468".contains(units)
}

fn parse_judgement(line: &str) -> Option<(u8, String)> {
    let (result, league) = line.split_once(',')?;
    Some((result.trim().parse().ok().filter(|&result| result <= 2)?, league.trim().to_owned()))
}

pub(crate) fn read_psq(text: &mut Text) -> Result<Option<Record>> {
    let lines = all_lines(text)?;
    let Some((header, mut body)) = lines.split_first() else { return Ok(None) };
    let (size, mut details) =
        parse_header(&header.text).with_context(|| format!("line {}", header.number))?;
    if let [rest @ .., status, last] = body
        && status.text.parse() == Ok(SAVED)
        && let Some(judgement) = parse_judgement(&last.text)
    {
        (body, details.status, details.judgement) = (rest, Some(SAVED), Some(judgement));
    } else {
        (body, details.status) = split_status(body);
    }

    let mut record = Record::new(None, size, &[]);
    let names = read_moves(body, 1, &mut record)?;
    match names {
        [] => {}
        [first, second] if !names.iter().any(|line| resembles_a_move(&line.text)) => {
            record.names = if details.swapped { [second, first] } else { [first, second] }.map(parse_name);
        }
        [first, ..] => return Err(not_a_move(first)),
    }
    record.decision = status_decision(details.status, &record);
    if let Some((result, league)) = &details.judgement {
        record.variant = league_rule(league).map(Variant::Gomoku);
        record.event.clone_from(league);
        // A winner's colour depends on the opening's length, which the file does not give.
        record.decision = (*result == 0).then_some(Outcome::Draw.into());
    }
    record.psq = Some(details);
    Ok(Some(record))
}

/// The format states neither its game nor its size, so the caller may.
pub(crate) fn read_rec(text: &mut Text, path: &Path, hints: &Hints) -> Result<Option<Record>> {
    let lines = all_lines(text)?;
    let Some(first) = lines.first() else { return Ok(None) };
    let usual_size = match hints.variant {
        None | Some(Variant::Gomoku(_)) => REC_SIZE,
        Some(other) => other.classic_size(),
    };
    let mut record = Record::new(None, hints.size.unwrap_or(usual_size), &[]);
    let names = lines.iter().take(2).take_while(|line| !resembles_a_move(&line.text)).count();
    for (name, line) in record.names.iter_mut().zip(&lines[..names]) {
        *name = parse_name(line);
    }
    // A lone name is white's if a blank line stands before it and none after it.
    let is_first_blank =
        names == 1 && first.number > 1 && lines.get(1).is_some_and(|next| next.number == first.number + 1);
    if is_first_blank != names_white_first(path) {
        record.names.reverse();
    }
    let (body, status) = split_status(&lines[names..]);
    if let [stray, ..] = read_moves(body, 0, &mut record)? {
        return Err(not_a_move(stray));
    }
    ensure!(status.is_some() || !body.is_empty(), "line {}: no moves follow the names", first.number);
    record.decision = status_decision(status, &record);
    Ok(Some(record))
}

fn all_lines(text: &mut Text) -> Result<Vec<Line>> {
    let (mut lines, mut bytes) = (Vec::new(), 0);
    while let Some(line) = text.next_line()? {
        bytes += line.text.len() + 1;
        ensure!(bytes <= RECORD_LIMIT, "line {}: {TOO_LONG}", line.number);
        ensure!(lines.len() < Record::MOST_MOVES, "line {}: {}", line.number, Record::TOO_MANY_MOVES);
        lines.push(line);
    }
    Ok(lines)
}

fn parse_header(line: &str) -> Result<(Size, PsqDetails)> {
    let expected = || format!("{} is not a header such as \"{MAGIC} 20x20, 11:11, 0\"", excerpt(line));
    let (_, rest) = (line.split_at_checked(MAGIC.len()))
        .filter(|(magic, _)| magic.eq_ignore_ascii_case(MAGIC))
        .with_context(expected)?;
    let (size, players) = rest.split_once(',').unwrap_or((rest, "0:0, 0"));
    Ok((size.parse()?, PsqDetails::of_players(players).with_context(expected)?))
}

fn split_status(lines: &[Line]) -> (&[Line], Option<i32>) {
    let status = lines.last().and_then(|line| line.text.parse().ok());
    (&lines[..lines.len() - usize::from(status.is_some())], status)
}

/// Adds moves counted from `origin` to `record`, and returns the lines after them.
fn read_moves<'a>(lines: &'a [Line], origin: i64, record: &mut Record) -> Result<&'a [Line]> {
    let (size, mut moves) = (record.size, Vec::new());
    for line in lines {
        let fields = line.text.trim_end_matches(',').split(',');
        let numbers: Option<Vec<i64>> = fields.take(4).map(|field| field.trim().parse().ok()).collect();
        let (x, y, time_ms) = match numbers.as_deref() {
            Some(&[x, y]) => (x, y, None),
            Some(&[x, y, time]) => (x, y, Some(time)),
            _ => break,
        };
        let coordinate = |value: i64| u8::try_from(value.checked_sub(origin)?).ok();
        let point = coordinate(x).zip(coordinate(y)).map(|(x, y)| Point::new(x, y));
        let Some(point) = point.filter(|&point| size.contains(point)) else {
            bail!("line {}: {x},{y} is outside the {size} board, which counts from {origin}", line.number);
        };
        moves.push((point, time_ms));
    }
    let rest = &lines[moves.len()..];
    record.extend(moves);
    Ok(rest)
}

/// Whether a line starts like `8,`. Taking a damaged move for a name would shorten the game silently.
fn resembles_a_move(line: &str) -> bool {
    line.split_once([',', ';']).is_some_and(|(first, _)| first.trim().parse::<i64>().is_ok())
}

fn not_a_move(line: &Line) -> anyhow::Error {
    anyhow::anyhow!("line {}: {} is not a move such as 8,8,150", line.number, excerpt(&line.text))
}

fn parse_name(line: &Line) -> String {
    let unquoted = line.text.strip_prefix('"').and_then(|rest| rest.strip_suffix('"'));
    match line.text.as_str() {
        NO_NAME => "",
        name => unquoted.filter(|inner| needs_quotes(inner)).unwrap_or(name),
    }
    .to_owned()
}

/// Whether a name would be taken for part of the format.
fn needs_quotes(name: &str) -> bool {
    let opens_another_format =
        name.starts_with(['(', '{', '[', '<']) || name.to_lowercase().starts_with(&MAGIC.to_lowercase());
    resembles_a_move(name) || name.parse::<i64>().is_ok() || opens_another_format
}

fn status_decision(status: Option<i32>, record: &Record) -> Option<Decision> {
    let reason = match status? {
        TIMEOUT => Reason::Time,
        ENGINE_ERROR => Reason::Forfeit,
        _ => return None,
    };
    // An illegal move that was kept tells its own story.
    let line = record.main_line();
    let repeats =
        line.moves.split_last().is_some_and(|(last, rest)| rest.iter().any(|it| it.point == last.point));
    (!repeats).then_some(Decision { outcome: Outcome::Win(!line.to_move()), reason })
}

/// The rule of a Gomocup league such as `Standard2`.
fn league_rule(league: &str) -> Option<Rule> {
    let league = league.to_ascii_lowercase();
    let rule = Rule::ALL.into_iter().find(|rule| league.starts_with(rule.name()));
    rule.or(league.starts_with("fastgame").then_some(Rule::Freestyle))
}

pub(crate) fn write_psq(out: &mut impl Write, record: &Record) -> io::Result<()> {
    let details = record.psq.clone().unwrap_or_else(|| PsqDetails::of_record(record));
    let mut trailer = details.to_lines();
    let mut lines = vec![format!("{MAGIC} {}, {}", record.size, trailer.remove(0))];
    lines.extend(move_lines(record, 1));
    if record.names.iter().any(|name| !name.is_empty()) {
        let [black, white] = name_lines(record);
        lines.extend(if details.swapped { [white, black] } else { [black, white] });
    }
    lines.extend(trailer);
    write_lines(out, &lines)
}

pub(crate) fn write_rec(out: &mut impl Write, path: &Path, record: &Record) -> io::Result<()> {
    let status = record.psq.as_ref().map_or(PsqDetails::of_record(record).status, |details| details.status);
    let mut lines = name_lines(record).to_vec();
    if names_white_first(path) {
        lines.reverse();
    }
    lines.extend(move_lines(record, 0));
    lines.push(status.unwrap_or(SAVED).to_string());
    write_lines(out, &lines)
}

fn move_lines(record: &Record, origin: u8) -> impl Iterator<Item = String> {
    record.main_line().moves.into_iter().map(move |each| {
        format!("{},{},{}", each.point.x + origin, each.point.y + origin, each.time_ms.unwrap_or(0))
    })
}

fn name_lines(record: &Record) -> [String; 2] {
    record.names.each_ref().map(|name| match printable(name).trim() {
        "" => NO_NAME.to_owned(),
        name if needs_quotes(name) => format!("\"{name}\""),
        name => name.to_owned(),
    })
}

/// Both formats belong to Windows programs.
fn write_lines(out: &mut impl Write, lines: &[String]) -> io::Result<()> {
    lines.iter().try_for_each(|line| write!(out, "{line}\r\n"))
}
