//! Commands waiting their turn, and the rules by which a later one interrupts a search.

use std::collections::VecDeque;
use std::sync::{Condvar, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use super::command::Command;
use super::info::Info;
use crate::search::Stop;

const MOST_COMMANDS: usize = 10_000;
/// Ten thousand full boards would not fit a small `max_memory`, so their size counts too.
const MOST_HEAP_BYTES: usize = 2 << 20;
/// What follows a request sooner than this belongs to a script, and is no reaction to the search.
const SCRIPT_GAP: Duration = Duration::from_millis(100);

/// How the reader reaches a move request that it has passed on.
#[derive(Clone, Default)]
pub(super) struct Interrupt {
    /// Move now.
    pub stop: Stop,
    /// Do not move at all: END has come.
    pub abandon: Stop,
}

#[derive(Default)]
pub(super) struct Queue {
    state: Mutex<State>,
    changed: Condvar,
}

#[derive(Default)]
struct State {
    commands: VecDeque<Command>,
    heap_bytes: usize,
    /// One for each unanswered move request, oldest first.
    requests: VecDeque<Interrupt>,
    /// The session has taken the oldest of `requests`.
    searching: bool,
    /// Until then, what arrives is part of the same script as the newest request.
    script_until: Option<Instant>,
    /// Ends the thinking that fills the wait for the next command.
    idle: Stop,
    closed: bool,
}

impl Queue {
    /// Adds a command that came at `arrived`, waiting while the queue is full.
    pub fn push(&self, command: Command, arrived: Instant) {
        let mut state = self.lock();
        state.idle.raise();
        match command {
            Command::Stop => return state.stop_all(),
            Command::End | Command::Info(Info::TurnTime(Some(Duration::ZERO))) => {
                if let Some(request) = state.interruptible(arrived) {
                    if command == Command::End {
                        request.abandon.raise();
                    }
                    request.stop.raise();
                }
            }
            _ if command.is_search() => {
                state.requests.push_back(Interrupt::default());
                state.script_until = state.script_until.max(Some(arrived + SCRIPT_GAP));
            }
            _ => {}
        }
        while state.is_full() && !state.closed {
            state = self.wait(state);
            // What we read next may have been written long ago: the delay was ours.
            state.script_until = Some(Instant::now() + SCRIPT_GAP);
        }
        state.heap_bytes += command.heap_bytes();
        state.commands.push_back(command);
        self.changed.notify_all();
    }

    /// The next command, once the last one is done with. `None` when closed and empty.
    pub fn pop(&self) -> Option<(Command, Interrupt)> {
        let mut state = self.lock();
        if state.searching {
            state.requests.pop_front();
            state.searching = false;
        }
        while state.commands.is_empty() && !state.closed {
            state = self.wait(state);
        }
        let command = state.commands.pop_front()?;
        state.heap_bytes -= command.heap_bytes();
        state.searching = command.is_search();
        self.changed.notify_all();
        let interrupt = state.requests.front().filter(|_| state.searching).cloned();
        Some((command, interrupt.unwrap_or_default()))
    }

    /// A switch that the next command, or the end of input, raises. `None` if either has come.
    pub fn until_next_command(&self) -> Option<Stop> {
        let mut state = self.lock();
        state.idle = Stop::default();
        (state.commands.is_empty() && !state.closed).then(|| state.idle.clone())
    }

    /// Tells the other thread to wait for this one no longer.
    pub fn close(&self) {
        let mut state = self.lock();
        state.closed = true;
        state.idle.raise();
        self.changed.notify_all();
    }

    pub fn is_closed(&self) -> bool {
        self.lock().closed
    }

    fn lock(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn wait<'a>(&self, state: MutexGuard<'a, State>) -> MutexGuard<'a, State> {
        self.changed.wait(state).unwrap_or_else(PoisonError::into_inner)
    }
}

impl State {
    fn is_full(&self) -> bool {
        self.commands.len() >= MOST_COMMANDS || self.heap_bytes >= MOST_HEAP_BYTES
    }

    fn stop_all(&self) {
        // Those before a stopped request were stopped with it, or earlier.
        let running = self.requests.iter().rev().take_while(|request| !request.stop.is_raised());
        running.for_each(|request| request.stop.raise());
    }

    /// The request that END or `INFO timeout_turn 0`, coming at `arrived`, is a reaction to.
    fn interruptible(&self, arrived: Instant) -> Option<&Interrupt> {
        self.requests.front().filter(|_| self.requests.len() == 1 && Some(arrived) > self.script_until)
    }
}

#[cfg(test)]
mod tests {
    use super::super::command::Request;
    use super::*;

    const MOVE_NOW: Command = Command::Info(Info::TurnTime(Some(Duration::ZERO)));

    /// Whether each request is stopped and abandoned, when `last` follows them by `gap_ms`.
    fn effect(requests: usize, gap_ms: u64, last: Command) -> Vec<(bool, bool)> {
        let (queue, start) = (Queue::default(), Instant::now());
        (0..requests).for_each(|_| queue.push(Command::Move(Request::Begin), start));
        queue.push(last, start + Duration::from_millis(gap_ms));
        let interrupts = (0..requests).map(|_| queue.pop().unwrap().1);
        interrupts.map(|interrupt| (interrupt.stop.is_raised(), interrupt.abandon.is_raised())).collect()
    }

    #[test]
    fn only_a_late_word_to_a_lone_request_interrupts() {
        assert_eq!(effect(1, 101, Command::End), [(true, true)]);
        assert_eq!(effect(1, 101, MOVE_NOW), [(true, false)]);
        assert_eq!(effect(1, 100, Command::End), [(false, false)]);
        assert_eq!(effect(1, 100, MOVE_NOW), [(false, false)]);
        assert_eq!(effect(2, 5_000, Command::End), [(false, false); 2]);
    }

    #[test]
    fn any_command_ends_the_wait_for_one() {
        let queue = Queue::default();
        let idle = queue.until_next_command().unwrap();
        assert!(!idle.is_raised());
        queue.push(Command::About, Instant::now());
        assert!(idle.is_raised() && queue.until_next_command().is_none());
    }

    #[test]
    fn stop_reaches_every_earlier_request_and_no_later_one() {
        assert_eq!(effect(3, 0, Command::Stop), [(true, false); 3]);
        let queue = Queue::default();
        queue.push(Command::Stop, Instant::now());
        queue.push(Command::Move(Request::Begin), Instant::now());
        assert!(!queue.pop().unwrap().1.stop.is_raised());
    }
}
