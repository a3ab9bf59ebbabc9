//! Draws the game on a whole terminal. A board that does not fit scrolls to follow the cursor.

use std::io::{self, Write};
use std::ops::Range;

use crossterm::cursor::MoveTo;
use crossterm::queue;
use crossterm::style::{Color, Print, StyledContent, Stylize};
use crossterm::terminal::{BeginSynchronizedUpdate, Clear, ClearType, EndSynchronizedUpdate};
use unicode_width::UnicodeWidthChar;

use super::controller::Controller;
use super::symbols::{cell, column_label, row_label, show_candidates};
use crate::app::analysis::Analysis;
use crate::app::play::{Content, Emphasis, Mark, Player, example_move};
use crate::engine::describe_level;
use crate::records::text::printable;
use crate::rules::notation::Notation;
use crate::rules::{Point, Side, Variant};

/// Characters in a cell, and in the margin that holds the row numbers.
const CELL: u16 = 3;
/// Lines below the board: the status, a message, and what is being typed.
const FOOTER: u16 = 3;
const PANEL_WIDTH: u16 = 26;
/// The lines of the panel that name the game and the players.
const PANEL_HEAD: usize = 5;

const WOOD: Color = Color::AnsiValue(179);
const RACK: Color = Color::AnsiValue(25);

/// The part of the board that is on screen.
#[derive(Clone, Debug, Default)]
pub(super) struct Viewport {
    columns: Range<u8>,
    rows: Range<u8>,
}

impl Viewport {
    /// The point under a character of the screen.
    pub fn point_at(&self, column: u16, row: u16) -> Option<Point> {
        let x = self.columns.clone().nth((column / CELL).checked_sub(1)?.into())?;
        Some(Point::new(x, self.rows.clone().nth(row.checked_sub(1)?.into())?))
    }
}

/// As much of `0..length` as fits `room`, moved from `old` no further than it takes to hold `focus`.
fn scroll(old: &Range<u8>, length: u8, room: u16, focus: u8) -> Range<u8> {
    let shown = room.clamp(1, length.into()) as u8;
    let start = old.start.clamp((focus + 1).saturating_sub(shown), focus).min(length - shown);
    start..start + shown
}

/// Everything on the screen but the typed line, so that it can be redrawn while the engine has the game.
#[derive(Clone)]
pub(super) struct Frame {
    notation: Notation,
    is_numbered: bool,
    /// By row and column.
    marks: Vec<Vec<Mark>>,
    panel: Vec<String>,
    /// The best candidate, for a screen that has no room for the panel.
    best: Option<String>,
    comment: String,
    pub status: String,
}

impl Frame {
    pub fn of(controller: &Controller) -> Frame {
        let session = &controller.session;
        let (game, variant) = (session.game(), session.position().variant());
        let mut panel = vec![variant.to_string(), String::new()];
        panel.extend(Side::BOTH.map(|side| match game.seats.player(side) {
            Player::Engine => format!("{}, {}", game.title(side), describe_level(session.level())),
            Player::Person(_) => game.title(side),
        }));
        let example = example_move(session.position());
        panel.extend(["", "Arrows and Enter, a click,", "or type a move:", &example, ""].map(String::from));
        panel.extend(
            ["Type: undo, hint, resign,", "back, analyse, review,", "save, load, help or quit"]
                .map(String::from),
        );
        let status = game.status() + if game.is_over() { ". Type review, again or quit" } else { "" };
        let (notation, marks, comment) = (game.notation(), session.marks(), game.comment().into());
        let is_numbered = controller.is_numbered;
        Frame { notation, is_numbered, marks, panel, best: None, comment, status }
    }

    pub fn with_candidates(&self, analysis: &Analysis) -> Frame {
        let mut frame = self.clone();
        let candidates = show_candidates(analysis, &mut frame.marks);
        frame.best = candidates.get(1).cloned();
        frame.panel.splice(PANEL_HEAD.., candidates);
        frame
    }
}

pub(super) struct Screen {
    pub viewport: Viewport,
    pub cursor: Point,
    pub message: String,
    pub typed: String,
    /// False under NO_COLOR.
    pub has_colour: bool,
}

impl Screen {
    pub fn draw(&mut self, frame: &Frame) -> io::Result<()> {
        let (width, height) = crossterm::terminal::size()?;
        let (columns, rows) = (frame.marks[0].len() as u8, frame.marks.len() as u8);
        self.cursor = Point::new(self.cursor.x.min(columns - 1), self.cursor.y.min(rows - 1));
        self.viewport = Viewport {
            columns: scroll(&self.viewport.columns, columns, (width / CELL).saturating_sub(1), self.cursor.x),
            rows: scroll(&self.viewport.rows, rows, height.saturating_sub(FOOTER + 1), self.cursor.y),
        };
        let mut out = Vec::new();
        queue!(out, BeginSynchronizedUpdate)?;
        let bottom = self.draw_board(&mut out, frame)?;
        queue!(out, Clear(ClearType::FromCursorDown))?;

        let mut put = |x: u16, y: u16, text: &str| {
            if y < height {
                queue!(out, MoveTo(x, y), Print(fit(text, width.saturating_sub(x + 1))))
            } else {
                Ok(())
            }
        };
        let panel_left = (self.viewport.columns.len() as u16 + 2) * CELL - 1;
        let panel = if panel_left + PANEL_WIDTH < width { &frame.panel[..] } else { &[] };
        let best = frame.best.as_deref().filter(|_| panel.is_empty());
        let texts = self.message.lines().chain(best).chain(frame.comment.lines());
        let rows = texts.flat_map(|line| wrap(line, width.saturating_sub(1)));
        let messages: Vec<&str> = rows.take(height.saturating_sub(2).into()).collect();
        // A long message, such as the help, rises over the board.
        let footer =
            bottom.max(panel.len() as u16 + 1).min(height.saturating_sub(2 + messages.len().max(1) as u16));
        (0..footer).zip(panel).try_for_each(|(y, line)| put(panel_left, y, line))?;
        let prompt = format!("> {}", tail(&self.typed, width.saturating_sub(4)));
        let lines =
            [&[&*frame.status][..], if messages.is_empty() { &[""] } else { &messages[..] }, &[&*prompt]]
                .concat();
        for (y, line) in (footer..height).zip(lines) {
            let line = fit(line, width.saturating_sub(1));
            queue!(out, MoveTo(0, y), Print(line), Clear(ClearType::UntilNewLine))?;
        }
        queue!(out, Clear(ClearType::FromCursorDown), EndSynchronizedUpdate)?;
        io::stdout().write_all(&out)?;
        io::stdout().flush()
    }

    /// Returns the first line below the board.
    fn draw_board(&self, out: &mut Vec<u8>, frame: &Frame) -> io::Result<u16> {
        let Viewport { columns, rows } = self.viewport.clone();
        let heading: String = columns.clone().map(|x| column_label(frame.notation, x)).collect();
        queue!(out, MoveTo(0, 0), Print("   "), Print(heading), Clear(ClearType::UntilNewLine))?;
        for (line, y) in (1..).zip(rows.clone()) {
            queue!(out, MoveTo(0, line), Print(row_label(frame.notation, y)))?;
            for x in columns.clone() {
                let mark = frame.marks[usize::from(y)][usize::from(x)];
                for piece in self.pieces(frame, mark, Point::new(x, y) == self.cursor) {
                    queue!(out, Print(piece))?;
                }
            }
            queue!(out, Clear(ClearType::UntilNewLine))?;
        }
        Ok(rows.len() as u16 + 1)
    }

    /// A cell's three characters.
    fn pieces(&self, frame: &Frame, mark: Mark, has_cursor: bool) -> [StyledContent<char>; 3] {
        let (variant, [left, middle, right]) =
            (frame.notation.setting.variant(), cell(mark, frame.is_numbered));
        if !self.has_colour {
            return [left, middle, right]
                .map(|piece| if has_cursor { piece.reverse() } else { piece.stylize() });
        }
        let drops = variant == Variant::ConnectFour;
        let ground = match mark.emphasis {
            _ if has_cursor => Color::AnsiValue(74),
            Emphasis::WinningRow => Color::AnsiValue(71),
            _ if drops => RACK,
            _ => WOOD,
        };
        let ink = Color::AnsiValue(match mark.content {
            Content::Stone(side) if drops => [196, 226][side.index()],
            Content::Stone(side) => [16, 231][side.index()],
            Content::Forbidden => 160,
            Content::Tag(_) if drops => 231,
            Content::Tag(_) => 19,
            Content::Empty if drops => 153,
            Content::Empty => 94,
        });
        let is_picture =
            matches!(mark.content, Content::Stone(_)) && !matches!(variant, Variant::TicTacToe { .. });
        [left, middle, right].map(|piece| {
            match piece {
                // The shapes differ too, for those who cannot tell the colours apart.
                'X' if is_picture => '●'.with(ink),
                'O' if is_picture => '○'.with(ink),
                '.' => '·'.with(ink),
                '(' | ')' | '[' | ']' | '<' | '>' => {
                    piece.with(Color::AnsiValue(if drops { 231 } else { 124 }))
                }
                _ => piece.with(ink),
            }
            .on(ground)
            .bold()
        })
    }
}

/// Breaks a line at spaces into rows of at most `width` columns.
fn wrap(mut line: &str, width: u16) -> Vec<&str> {
    let mut rows = Vec::new();
    loop {
        let fitting: usize = within(line.chars(), width).map(char::len_utf8).sum();
        if fitting == line.len() || fitting == 0 {
            return [rows, vec![line]].concat();
        }
        let (row, rest) = line.split_at(line[..fitting].rfind(' ').map_or(fitting, |space| space + 1));
        rows.push(row);
        line = rest;
    }
}

/// The start of `text`, made harmless and cut to `width` columns.
fn fit(text: &str, width: u16) -> String {
    within(printable(text).chars(), width).collect()
}

/// The end of `text`, cut to `width` columns.
fn tail(text: &str, width: u16) -> String {
    within(text.chars().rev(), width).collect::<Vec<_>>().into_iter().rev().collect()
}

fn within(characters: impl Iterator<Item = char>, width: u16) -> impl Iterator<Item = char> {
    characters.scan(usize::from(width), |room, character| {
        *room = room.checked_sub(character.width().unwrap_or(0))?;
        Some(character)
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_view_follows_the_cursor_and_clicks_follow_the_view() {
        let view = Viewport { columns: scroll(&(0..0), 26, 40, 13), rows: scroll(&(0..20), 26, 20, 22) };
        assert_eq!((view.columns.clone(), view.rows.clone()), (0..26, 3..23));
        assert_eq!(view.point_at(7, 1), Some(Point::new(1, 3)));
        assert_eq!((view.point_at(2, 1), view.point_at(7, 0), view.point_at(7, 21)), (None, None, None));
    }
}
