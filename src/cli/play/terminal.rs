//! Play on a whole terminal: keys, the mouse, and an engine that thinks while the screen stays alive.

use std::collections::VecDeque;
use std::io;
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
use crate::app::play::{Action, Sitting};
use crate::rules::{Point, Variant, notation};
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

pub(super) fn run(session: &mut Session) -> Result<()> {
    let raw = RawTerminal::enter()?;
    let has_colour = std::env::var_os("NO_COLOR").is_none_or(|value| value.is_empty());
    let cursor = session.sitting.position().size().centre();
    let screen = Screen {
        viewport: Viewport::default(),
        cursor,
        message: String::new(),
        typed: String::new(),
        has_colour,
    };
    Interface { screen, typed_ahead: VecDeque::new() }.play(session)?;
    drop(raw);
    Ok(plain::say(&plain::picture(&session.sitting))?)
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
            let position = session.sitting.position();
            if position.variant() == Variant::ConnectFour {
                let x = self.screen.cursor.x;
                self.screen.cursor = position.landing(x).unwrap_or(Point::new(x, 0));
            }
            self.screen.draw(&Scene::of(&session.sitting))?;
            let event = self.typed_ahead.pop_front().map_or_else(event::read, |key| Ok(Event::Key(key)))?;
            let said = match self.interpret(&event, &session.sitting) {
                None => continue,
                Some(Ok(Command::Quit)) => return Ok(()),
                Some(Ok(hint @ Command::Act(Action::Hint))) => {
                    match self.meanwhile(session, |session, stop| session.execute(hint, stop))? {
                        Some(said) => said,
                        None => return Ok(()),
                    }
                }
                Some(command) => command.and_then(|command| session.execute(command, &Stop::default())),
            };
            if said.is_ok() {
                self.follow(&session.sitting);
            }
            self.screen.message = said.unwrap_or_else(plain::apology);
        }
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
        let (mut scene, stop) = (Scene::of(&session.sitting), Stop::default());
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
    fn interpret(&mut self, event: &Event, sitting: &Sitting) -> Option<Result<Command>> {
        let Screen { cursor, typed, viewport, .. } = &mut self.screen;
        let play_at = |point: Point| -> Result<Command> {
            let drops = sitting.position().variant() == Variant::ConnectFour && !sitting.game().is_over();
            let point = if drops { notation::landing(sitting.position(), point.x)? } else { point };
            Ok(Command::Act(Action::Move(point)))
        };
        let key = match event {
            Event::Mouse(mouse) if mouse.kind == MouseEventKind::Down(MouseButton::Left) => {
                return viewport.point_at(mouse.column, mouse.row).map(play_at);
            }
            Event::Key(key) if !key.is_release() => *key,
            _ => return None,
        };
        match key.code {
            _ if is_leaving(key) => return Some(Ok(Command::Quit)),
            KeyCode::Enter | KeyCode::Char(' ') if typed.is_empty() => return Some(play_at(*cursor)),
            KeyCode::Enter => return Some(Command::parse(&std::mem::take(typed), sitting.position())),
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
