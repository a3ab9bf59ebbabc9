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
use super::plain;
use super::screen::{Scene, Screen, Viewport};
use super::session::Session;
use crate::app::play::{Action, Sitting, Way};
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

pub(super) fn run(session: &mut Session, greeting: String) -> Result<()> {
    let raw = RawTerminal::enter()?;
    let has_colour = std::env::var_os("NO_COLOR").is_none_or(|value| value.is_empty());
    let cursor = session.sitting.position().size().centre();
    let screen =
        Screen { viewport: Viewport::default(), cursor, message: greeting, typed: String::new(), has_colour };
    Interface { screen, typed_ahead: VecDeque::new() }.play(session)?;
    drop(raw);
    Ok(plain::say(&plain::picture(session, None))?)
}

struct Interface {
    screen: Screen,
    /// Keys pressed while the engine was thinking.
    typed_ahead: VecDeque<KeyEvent>,
}

impl Interface {
    fn play(&mut self, session: &mut Session) -> Result<()> {
        loop {
            if session.sitting.game().is_engines_turn() {
                let actions = self.meanwhile(session, |session, stop| session.sitting.think(stop))?;
                let Some(actions) = actions else { return Ok(()) };
                self.screen.message = session.execute_all(actions?)?;
                self.follow(&session.sitting);
                continue;
            }
            let said = match self.next_command(session)? {
                Ok(Command::Quit) => return Ok(()),
                Ok(Command::Act(action)) if session.sitting.is_slow(&action) => {
                    match self
                        .meanwhile(session, |session, stop| session.execute(Command::Act(action), stop))?
                    {
                        Some(said) => said,
                        None => return Ok(()),
                    }
                }
                command => command.and_then(|command| session.execute(command, &Stop::default())),
            };
            if said.is_ok() {
                self.follow(&session.sitting);
            }
            self.screen.message = said.unwrap_or_else(plain::apology);
        }
    }

    /// Handles events until one completes a command. Meanwhile the engine finds candidates, if they are wanted.
    fn next_command(&mut self, session: &mut Session) -> Result<Result<Command>> {
        let (bare, stop, (sender, analyses)) = (Scene::of(session), Stop::default(), mpsc::channel());
        let (position, first_row) =
            (session.sitting.position().clone(), session.sitting.game().notation().first_row);
        thread::scope(|scope| {
            if session.wants_candidates() {
                // Nobody listens once the command has come.
                scope.spawn(|| {
                    session.sitting.analyse(true, &stop, |analysis| drop(sender.send(analysis.clone())))
                });
            }
            let mut scene = bare.clone();
            let mut wait = || loop {
                if position.variant() == Variant::ConnectFour {
                    let x = self.screen.cursor.x.min(position.size().width - 1);
                    self.screen.cursor = position.landing(x).unwrap_or(Point::new(x, 0));
                }
                self.screen.draw(&scene)?;
                let event = loop {
                    if let Some(key) = self.typed_ahead.pop_front() {
                        break Event::Key(key);
                    } else if event::poll(POLL * 4)? {
                        break event::read()?;
                    } else if let Some(analysis) = analyses.try_iter().last() {
                        scene = bare.with_candidates(&analysis);
                        self.screen.draw(&scene)?;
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
    fn follow(&mut self, sitting: &Sitting) {
        self.screen.cursor =
            sitting.hint().or(sitting.position().stones().last().copied()).unwrap_or(self.screen.cursor);
    }

    /// Runs a search while keeping the screen alive. Esc hurries it; `None` if the person leaves.
    fn meanwhile<T: Send>(
        &mut self,
        session: &mut Session,
        search: impl FnOnce(&mut Session, &Stop) -> T + Send,
    ) -> Result<Option<T>> {
        let (mut scene, stop) = (Scene::of(session), Stop::default());
        scene.status = "Pentad is thinking; Esc hurries it".into();
        thread::scope(|scope| {
            let searching = scope.spawn(|| search(session, &stop));
            let stays = self.watch(&scene, &stop, || searching.is_finished());
            stop.raise();
            let found = searching.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic));
            Ok(stays?.then_some(found))
        })
    }

    /// Handles events until `is_done`, and says whether the person stayed.
    fn watch(&mut self, scene: &Scene, stop: &Stop, is_done: impl Fn() -> bool) -> Result<bool> {
        self.screen.draw(scene)?;
        while !is_done() {
            if !event::poll(POLL)? {
                continue;
            }
            match event::read()? {
                Event::Key(key) if key.is_release() => {}
                Event::Key(key) if is_leaving(key) => return Ok(false),
                Event::Key(key) if key.code == KeyCode::Esc => stop.raise(),
                Event::Key(key) if self.typed_ahead.len() < LONGEST_TYPED => self.typed_ahead.push_back(key),
                Event::Resize(..) => self.screen.draw(scene)?,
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
        let step = |way| Some(Ok(Command::Act(Action::Step(way))));
        match key.code {
            _ if is_leaving(key) => return Some(Ok(Command::Quit)),
            KeyCode::Enter | KeyCode::Char(' ') if typed.is_empty() => return Some(play_at(*cursor)),
            KeyCode::Enter => return Some(Command::parse(&std::mem::take(typed), position, first_row)),
            KeyCode::PageUp => return step(Way::Back(1)),
            KeyCode::PageDown => return step(Way::Forward(1)),
            KeyCode::Home => return step(Way::Back(usize::MAX)),
            KeyCode::End => return step(Way::Forward(usize::MAX)),
            KeyCode::Tab => return step(Way::Across),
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
