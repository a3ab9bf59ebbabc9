//! Play on a whole terminal: keys, the mouse, and an engine that thinks while the screen stays alive.

use std::collections::VecDeque;
use std::io;
use std::sync::mpsc;
use std::thread;
use std::time::Duration;

use anyhow::Result;
use crossterm::event::{
    self, DisableMouseCapture, EnableMouseCapture, Event, KeyCode, KeyEvent, KeyModifiers, MouseButton,
    MouseEventKind,
};
use crossterm::execute;
use crossterm::terminal::{self, EnterAlternateScreen, LeaveAlternateScreen};

use super::command::Command;
use super::controller::Controller;
use super::plain;
use super::screen::{Frame, Screen, Viewport};
use crate::app::play::{Action, Direction, Session};
use crate::rules::notation::{self, FirstRow};
use crate::rules::{Point, Position, Variant};
use crate::search::Stop;

const POLL: Duration = Duration::from_millis(15);
const LONGEST_TYPED: usize = 4096;

/// Owns the terminal, and restores it however the game ends.
struct RawTerminal;

impl RawTerminal {
    fn enter() -> Result<RawTerminal> {
        terminal::enable_raw_mode()?;
        let raw = RawTerminal;
        execute!(io::stdout(), EnterAlternateScreen, EnableMouseCapture)?;
        // In raw mode Ctrl-C is a key, so this is for signals sent from elsewhere.
        ctrlc::set_handler(|| {
            drop(RawTerminal);
            std::process::exit(1);
        })?;
        Ok(raw)
    }
}

impl Drop for RawTerminal {
    fn drop(&mut self) {
        // If the terminal is gone, there is nothing to restore.
        let _ = execute!(io::stdout(), DisableMouseCapture, LeaveAlternateScreen);
        let _ = terminal::disable_raw_mode();
    }
}

pub(super) fn run(controller: &mut Controller, greeting: String) -> Result<()> {
    let raw = RawTerminal::enter()?;
    let has_colour = std::env::var_os("NO_COLOR").is_none_or(|value| value.is_empty());
    let cursor = controller.session.position().size().centre();
    let screen =
        Screen { viewport: Viewport::default(), cursor, message: greeting, typed: String::new(), has_colour };
    Interface { screen, typed_ahead: VecDeque::new() }.play(controller)?;
    drop(raw);
    Ok(plain::say(&plain::picture(controller, None))?)
}

struct Interface {
    screen: Screen,
    /// Keys pressed while the engine was thinking.
    typed_ahead: VecDeque<KeyEvent>,
}

impl Interface {
    fn play(&mut self, controller: &mut Controller) -> Result<()> {
        loop {
            if controller.session.game().is_engines_turn() {
                let actions =
                    self.meanwhile(controller, |controller, stop| controller.session.think(stop))?;
                let Some(actions) = actions else { return Ok(()) };
                self.screen.message = controller.execute_all(actions?)?;
                self.follow(&controller.session);
                continue;
            }
            let said = match self.next_command(controller)? {
                Ok(Command::Quit) => return Ok(()),
                Ok(Command::Act(action)) if controller.session.is_slow(&action) => {
                    let execute = |it: &mut Controller, stop: &Stop| it.execute(Command::Act(action), stop);
                    let Some(said) = self.meanwhile(controller, execute)? else { return Ok(()) };
                    said
                }
                command => command.and_then(|command| controller.execute(command, &Stop::default())),
            };
            if said.is_ok() {
                self.follow(&controller.session);
            }
            self.screen.message = said.unwrap_or_else(plain::apology);
        }
    }

    /// Handles events until one completes a command. Meanwhile the engine finds candidates, if they are wanted.
    fn next_command(&mut self, controller: &mut Controller) -> Result<Result<Command>> {
        let (bare, stop, (sender, analyses)) = (Frame::of(controller), Stop::default(), mpsc::channel());
        let (position, first_row) =
            (controller.session.position().clone(), controller.session.game().notation().first_row);
        thread::scope(|scope| {
            if controller.wants_candidates() {
                // Nobody listens once the command has come.
                scope.spawn(|| {
                    controller.session.analyse(true, &stop, |analysis| drop(sender.send(analysis.clone())))
                });
            }
            let mut frame = bare.clone();
            let mut wait = || loop {
                if position.variant() == Variant::ConnectFour {
                    let x = self.screen.cursor.x.min(position.size().width - 1);
                    self.screen.cursor = position.landing(x).unwrap_or(Point::new(x, 0));
                }
                self.screen.draw(&frame)?;
                let event = loop {
                    if let Some(key) = self.typed_ahead.pop_front() {
                        break Event::Key(key);
                    } else if event::poll(POLL * 4)? {
                        break event::read()?;
                    } else if let Some(analysis) = analyses.try_iter().last() {
                        frame = bare.with_candidates(&analysis);
                        self.screen.draw(&frame)?;
                    }
                };
                if let Some(command) = self.interpret(&event, &position, first_row) {
                    return Ok(command);
                }
            };
            let command = wait();
            stop.raise();
            command
        })
    }

    /// Moves the cursor to the hint or the last stone.
    fn follow(&mut self, session: &Session) {
        self.screen.cursor =
            session.hint().or(session.position().stones().last().copied()).unwrap_or(self.screen.cursor);
    }

    /// Runs a search while keeping the screen alive. Esc hurries it; `None` if the person leaves.
    fn meanwhile<T: Send>(
        &mut self,
        controller: &mut Controller,
        search: impl FnOnce(&mut Controller, &Stop) -> T + Send,
    ) -> Result<Option<T>> {
        let (mut frame, stop) = (Frame::of(controller), Stop::default());
        frame.status = "Pentad is thinking; Esc hurries it".into();
        thread::scope(|scope| {
            let searching = scope.spawn(|| search(controller, &stop));
            let stays = self.watch(&frame, &stop, || searching.is_finished());
            stop.raise();
            let found = searching.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic));
            Ok(stays?.then_some(found))
        })
    }

    /// Handles events until `is_done`, and says whether the person stayed.
    fn watch(&mut self, frame: &Frame, stop: &Stop, is_done: impl Fn() -> bool) -> Result<bool> {
        self.screen.draw(frame)?;
        while !is_done() {
            if !event::poll(POLL)? {
                continue;
            }
            match event::read()? {
                Event::Key(key) if key.is_release() => {}
                Event::Key(key) if is_leaving(key) => return Ok(false),
                Event::Key(key) if key.code == KeyCode::Esc => stop.raise(),
                Event::Key(key) if self.typed_ahead.len() < LONGEST_TYPED => self.typed_ahead.push_back(key),
                Event::Resize(..) => self.screen.draw(frame)?,
                _ => {}
            }
        }
        Ok(true)
    }

    /// Edits the line or moves the cursor; or gives the command that the event completes.
    fn interpret(
        &mut self,
        event: &Event,
        position: &Position,
        first_row: FirstRow,
    ) -> Option<Result<Command>> {
        let Screen { cursor, typed, viewport, .. } = &mut self.screen;
        let play_at = |point: Point| -> Result<Command> {
            let drops = position.variant() == Variant::ConnectFour && position.ending().is_none();
            let point = if drops { notation::landing(position, point.x)? } else { point };
            Ok(Command::Act(Action::Move(point)))
        };
        let key = match event {
            Event::Mouse(mouse) if mouse.kind == MouseEventKind::Down(MouseButton::Left) => {
                return viewport.point_at(mouse.column, mouse.row).map(play_at);
            }
            Event::Key(key) if !key.is_release() => *key,
            _ => return None,
        };
        let step = |direction| Some(Ok(Command::Act(Action::Step(direction))));
        match key.code {
            _ if is_leaving(key) => return Some(Ok(Command::Quit)),
            KeyCode::Enter | KeyCode::Char(' ') if typed.is_empty() => return Some(play_at(*cursor)),
            KeyCode::Enter => return Some(Command::parse(&std::mem::take(typed), position, first_row)),
            KeyCode::PageUp => return step(Direction::Back(1)),
            KeyCode::PageDown => return step(Direction::Forward(1)),
            KeyCode::Home => return step(Direction::Back(usize::MAX)),
            KeyCode::End => return step(Direction::Forward(usize::MAX)),
            KeyCode::Tab => return step(Direction::Across),
            KeyCode::Left => cursor.x = cursor.x.saturating_sub(1),
            KeyCode::Right => cursor.x += 1,
            KeyCode::Up => cursor.y = cursor.y.saturating_sub(1),
            KeyCode::Down => cursor.y += 1,
            KeyCode::Backspace => drop(typed.pop()),
            KeyCode::Esc => typed.clear(),
            KeyCode::Char(letter)
                if typed.len() < LONGEST_TYPED && key.modifiers != KeyModifiers::CONTROL =>
            {
                typed.push(letter)
            }
            _ => {}
        }
        if self.screen.message.contains('\n') {
            self.screen.message.clear();
        }
        None
    }
}

/// Ctrl-C, or Ctrl-D for the end of input.
fn is_leaving(key: KeyEvent) -> bool {
    key.modifiers == KeyModifiers::CONTROL && matches!(key.code, KeyCode::Char('c' | 'd'))
}
