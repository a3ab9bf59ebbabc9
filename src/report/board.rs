//! Draws a game as an SVG picture with numbered stones.

use maud::{Markup, Render, html};
use unicode_width::UnicodeWidthStr;

use crate::records::text::printable;
use crate::records::{Conclusion, Note, Record, Shape};
use crate::rules::notation::{FirstRow, Notation};
use crate::rules::{Cell, Ending, Point, Side};

/// Lengths are in pixels.
const CELL: usize = 36;
const STONE_RADIUS: usize = 16;
const CAPTION_LINE: usize = 20;
/// Generous for a 13-pixel font, so that no caption is cut off.
const LETTER_WIDTH: usize = 8;

const WOOD: &str = "#e3c07b";
const INK: &str = "#222";
const PAPER: &str = "#fafafa";
const MARK: &str = "#14508f";
const WINNING: &str = "#0a8a3a";
const LOSING: &str = "#d21f1f";

pub(crate) fn svg(record: &Record, first_row: FirstRow) -> String {
    let captions = [record.players(), record.summary(first_row)].map(|caption| printable(&caption));
    let longest_caption = captions.iter().map(|caption| caption.width()).max().unwrap_or(0);
    let (right, bottom) = centre(Point::new(record.size.width, record.size.height));
    let width = right.max(longest_caption * LETTER_WIDTH + CELL);
    let height = bottom + captions.len() * CAPTION_LINE;
    let picture = html! {
        svg xmlns="http://www.w3.org/2000/svg" width=(width) height=(height) viewBox={ "0 0 " (width) " " (height) }
            font-family="sans-serif" font-size="13" text-anchor="middle" {
            title { (captions[0]) }
            rect width=(width) height=(height) fill=(WOOD) {}
            (grid(record, record.notation(first_row)))
            (stones(record))
            @for (line, caption) in captions.iter().enumerate() {
                text x=(CELL / 2) y=(bottom + line * CAPTION_LINE + 4) text-anchor="start" fill=(INK) { (caption) }
            }
        }
    };
    picture.into_string() + "\n"
}

/// The labels take up a row and a column before the board.
fn centre(point: Point) -> (usize, usize) {
    let along = |index: u8| usize::from(index) * CELL + CELL * 3 / 2;
    (along(point.x), along(point.y))
}

fn grid(record: &Record, notation: Notation) -> Markup {
    // Gomoku is played on the crossings of the lines, and the other games between them.
    let outset = if record.assumed_variant().is_gomoku() { 0 } else { CELL / 2 };
    let (left, top) = centre(Point::new(0, 0));
    let (right, bottom) = centre(Point::new(record.size.width - 1, record.size.height - 1));
    let (left, top, right, bottom) = (left - outset, top - outset, right + outset, bottom + outset);
    let columns = (left..=right).step_by(CELL).map(|x| format!("M{x} {top}V{bottom}"));
    let rows = (top..=bottom).step_by(CELL).map(|y| format!("M{left} {y}H{right}"));
    html! {
        path d=(columns.chain(rows).collect::<String>()) stroke=(INK) fill="none" {}
        @for x in 0..record.size.width { (label((centre(Point::new(x, 0)).0, CELL / 2), INK, notation.column(x))) }
        @for y in 0..record.size.height { (label((CELL / 2, centre(Point::new(0, y)).1), INK, notation.row(y))) }
    }
}

/// A green ring marks the winning row, and a red one a foul or an illegal last move. The last
/// node's marks and labels take the place of numbers.
fn stones(record: &Record) -> Markup {
    let (position, conclusion) = record.replay();
    let line = record.main_line();
    let (marked, mark) = match (conclusion, line.moves.last()) {
        (Conclusion::Ended(Ending::Row(_)), _) => (position.winning_row(), WINNING),
        (Conclusion::Ended(Ending::Foul(_)) | Conclusion::Illegal(_), Some(last)) => {
            (vec![last.point], LOSING)
        }
        _ => (Vec::new(), INK),
    };
    let notes = record.tree.notes(record.last_node());
    let is_noted = |point| {
        notes.iter().any(|note| matches!(note, Note::Mark(at, _) | Note::Label(at, _) if *at == point))
    };
    html! {
        @for (point, (side, number)) in line.stones() {
            @let (x, y) = centre(point);
            @let (fill, ink) = if side == Side::Black { (INK, PAPER) } else { (PAPER, INK) };
            @let (ring, ring_width) = if marked.contains(&point) { (mark, 4) } else { (INK, 1) };
            circle cx=(x) cy=(y) r=(STONE_RADIUS) fill=(fill) stroke=(ring) stroke-width=(ring_width) {}
            @if let Some(number) = number.filter(|_| !is_noted(point)) { (label((x, y), ink, number)) }
        }
        @for note in notes {
            @if let Note::Mark(point, _) | Note::Label(point, _) = note {
                (mark_or_label(note, *point, position.cell(*point)))
            }
        }
    }
}

fn mark_or_label(note: &Note, point: Point, cell: Cell) -> Markup {
    let ((x, y), ink) = (centre(point), if cell == Cell::Stone(Side::Black) { PAPER } else { MARK });
    let outline = |shape| match shape {
        Shape::Triangle => "m0-9l9 15h-18z",
        Shape::Square => "m-7-7h14v14h-14z",
        Shape::Circle => "m0-8a8 8 0 1 0 .01 0z",
        Shape::Cross => "m-7-7l14 14m0-14l-14 14",
    };
    html! {
        @if let Note::Mark(_, shape) = note {
            path d={ "M" (x) " " (y) (outline(*shape)) } fill="none" stroke=(ink) stroke-width="3" {}
        } @else if let Note::Label(_, text) = note {
            @if cell == Cell::Empty { circle cx=(x) cy=(y) r=(STONE_RADIUS * 3 / 4) fill=(WOOD) {} }
            g font-weight="bold" { (label((x, y), ink, printable(text))) }
        }
    }
}

fn label((x, y): (usize, usize), ink: &str, text: impl Render) -> Markup {
    html! { text x=(x) y=(y) dy="0.35em" fill=(ink) { (text) } }
}
