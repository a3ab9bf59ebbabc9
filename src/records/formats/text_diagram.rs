//! Boards drawn in characters, as forums show them. The picture is kept, however its rows are numbered.
//!
//! ```text
//! Black to move
//! 3 ┌┬┬┬┐        3  . . . . .
//! 2 ├●○┼┤        2  . X O . .
//! 1 └┴┴┴┘        1  . . . . .
//! ```

use anyhow::{Context, Result, ensure};
use itertools::Itertools;

use crate::records::note::Note;
use crate::records::record::Record;
use crate::records::text::{RECORD_LIMIT, TOO_LONG, Text};
use crate::records::tree::NodeId;
use crate::rules::{Cell, Point, Side, Size};

/// The side of the smallest board of gomoku. Fewer cells or rows are more likely to be ordinary text.
const LEAST_SIDE: usize = 5;
const TOP_EDGE: &str = "┌┬┐┏┯┳┓╔╤╦╗";
const BOTTOM_EDGE: &str = "└┴┘┗┷┻┛╚╧╩╝";
const CROSSINGS: &str = "┼╋╬";
const OTHER_POINTS: &str = "├┤┠┨┣┫╟╢╠╣.,+·・＋*!";
/// These are drawn between the points, or round a stone.
const ORNAMENTS: &str = "─━═-|│┃║()[]";

struct Row {
    line: usize,
    number: Option<usize>,
    cells: Vec<Cell>,
    text: String,
}

impl Row {
    fn parse(line: usize, text: &str) -> Option<Row> {
        let text = text.trim();
        let inner = text.trim_matches(|it: char| it.is_ascii_digit());
        let number = text.split(|it: char| !it.is_ascii_digit()).find_map(|digits| digits.parse().ok());
        let cell = |drawn: char| match drawn {
            '●' | '⚫' | 'X' | 'x' => Some(Cell::Stone(Side::Black)),
            '○' | '◯' | '〇' | '⚪' | 'O' | 'o' => Some(Cell::Stone(Side::White)),
            _ => [TOP_EDGE, BOTTOM_EDGE, CROSSINGS, OTHER_POINTS]
                .iter()
                .any(|points| points.contains(drawn))
                .then_some(Cell::Empty),
        };
        let points = inner.chars().filter(|&it| !it.is_whitespace() && !ORNAMENTS.contains(it));
        let cells: Vec<Cell> = points.map(cell).collect::<Option<_>>()?;
        (cells.len() >= LEAST_SIDE).then(|| Row { line, number, cells, text: inner.into() })
    }

    fn has(&self, drawings: &str) -> bool {
        self.text.contains(|drawn| drawings.contains(drawn))
    }
}

pub(crate) fn fits(head: &str) -> bool {
    head.lines().filter_map(|line| Row::parse(0, line)).nth(LEAST_SIDE - 1).is_some()
}

/// Every diagram of the file. Its caption is the text before it, or the text after it if the file begins with one.
pub(crate) fn read(text: &mut Text) -> Result<Vec<Record>> {
    // `captions[n]` stands before `boards[n]`.
    let (mut boards, mut captions) = (Vec::<Vec<Row>>::new(), vec![Vec::<String>::new()]);
    let mut bytes = 0;
    while let Some(line) = text.next_line()? {
        bytes += line.text.len();
        ensure!(bytes <= RECORD_LIMIT, "line {}: {TOO_LONG}", line.number);
        let caption = &mut captions[boards.len()];
        match (Row::parse(line.number, &line.text), boards.last_mut()) {
            (None, _) => caption.extend(Some(line.text).filter(|text| !is_part_of_a_board(text))),
            (Some(row), Some(rows)) if caption.is_empty() && goes_on(rows, &row) => rows.push(row),
            (Some(row), _) => {
                boards.push(vec![row]);
                captions.push(Vec::new());
            }
        }
    }
    if captions[0].is_empty() {
        captions.remove(0);
    } else if let [.., last, after] = &mut captions[..] {
        last.append(after);
    }
    boards.iter().zip(captions).map(|(rows, caption)| record(rows, &caption)).collect()
}

/// The letters or numbers of the columns, or a line of the grid with no point on it.
fn is_part_of_a_board(text: &str) -> bool {
    let is_wide_letter = |it: char| matches!(it, 'Ａ'..='Ｚ' | 'ａ'..='ｚ');
    let solid: String = text.chars().filter(|&it| !it.is_whitespace() && !ORNAMENTS.contains(it)).collect();
    let is_heading = ["abcde", "12345", "01234"].iter().any(|start| solid.to_lowercase().starts_with(start));
    is_heading || solid.chars().all(|it| is_wide_letter(it) || it == '+' || it == '`')
}

/// Whether `row` belongs to the board of `rows`, with no text between them.
fn goes_on(rows: &[Row], row: &Row) -> bool {
    let last = &rows[rows.len() - 1];
    let is_square = rows.len() == last.cells.len();
    let is_next = last.number.zip(row.number).is_some_and(|(one, other)| one.abs_diff(other) == 1);
    let is_drawn = last.has(CROSSINGS) || row.has(BOTTOM_EDGE);
    !last.has(BOTTOM_EDGE) && (!is_square || is_next || is_drawn)
}

fn record(rows: &[Row], caption: &[String]) -> Result<Record> {
    let (first, last) = (&rows[0], &rows[rows.len() - 1]);
    let (width, height) = (first.cells.len(), rows.len());
    for row in rows {
        let (line, points) = (row.line, row.cells.len());
        ensure!(points == width, "line {line}: the row has {points} points, and the first has {width}");
    }
    let numbers = rows.iter().filter_map(|row| row.number).sorted().collect_vec();
    let is_counted = [0, 1].into_iter().any(|from| numbers.iter().copied().eq(from..from + height));
    let has_sides = rows.iter().all(|row| {
        let text = row.text.trim();
        !text.starts_with(|it| CROSSINGS.contains(it)) && !text.ends_with(|it| CROSSINGS.contains(it))
    });
    let has_edges = has_sides && !first.has(CROSSINGS) && !last.has(CROSSINGS);
    let is_whole = if numbers.is_empty() { width == height } else { is_counted && width <= height + 1 };
    ensure!(
        is_whole && has_edges || first.has(TOP_EDGE) && last.has(BOTTOM_EDGE) && has_edges && is_counted,
        "lines {} to {}: the diagram of {width} columns and {height} rows is not a whole board; a row may be \
         missing, or have a sign that is neither a point nor a stone",
        first.line,
        last.line
    );
    let size: Size = format!("{width}x{height}").parse().with_context(|| format!("line {}", first.line))?;
    let mut record = Record::new(None, size, &[]);
    let notes = record.tree.notes_mut(NodeId::ROOT);
    for (y, row) in (0..).zip(rows) {
        let stones = (0..).zip(&row.cells).filter(|(_, cell)| **cell != Cell::Empty);
        notes.extend(stones.map(|(x, &cell)| Note::Setup(Point::new(x, y), cell)));
    }
    notes.extend(caption.iter().find_map(|line| side_to_move(line)).map(Note::ToMove));
    notes.extend((!caption.is_empty()).then(|| Note::Comment(caption.join("\n"))));
    Ok(record)
}

fn side_to_move(caption: &str) -> Option<Side> {
    let caption = caption.to_lowercase().split_whitespace().join(" ");
    let says = |side: &Side| {
        let in_english = [" to move", " to play", " to win", " moves", " plays", "'s turn", "'s move"];
        let in_signs = [["黑先", "黒先", "흑선"], ["白先", "白番", "백선"]][side.index()];
        in_english.iter().any(|words| caption.contains(&format!("{side}{words}")))
            || in_signs.iter().any(|signs| caption.contains(signs))
    };
    Side::BOTH.into_iter().filter(says).exactly_one().ok()
}
