//! A game's clock. It counts by player, since an opening rule may exchange the colours.

use std::time::Duration;

use crate::search::Limits;

/// However long the clock, a person should not wait longer than this for a move.
const LONGEST_MOVE: Duration = Duration::from_secs(10);

/// Players are numbered by [`Seats::order`](super::Seats::order).
pub(crate) struct GameClock {
    left: [Duration; 2],
    increment: Duration,
    /// For each increment, the stones that were on the board before its turn, and its player.
    earned: Vec<(usize, usize)>,
}

impl GameClock {
    pub fn new(left: [Duration; 2], increment: Duration) -> GameClock {
        GameClock { left, increment, earned: Vec::new() }
    }

    pub fn left(&self, player: usize) -> Duration {
        self.left[player]
    }

    pub fn charge(&mut self, player: usize, spent: Duration) {
        self.left[player] = self.left[player].saturating_sub(spent);
    }

    /// Ends a turn that began with so many stones on the board.
    pub fn press(&mut self, player: usize, stones: usize) {
        self.left[player] = self.left[player].saturating_add(self.increment);
        self.earned.push((stones, player));
    }

    /// Turns that are taken back lose their increments, and their time stays spent.
    pub fn take_back_to(&mut self, stones: usize) {
        while let Some((_, player)) = self.earned.pop_if(|turn| turn.0 >= stones) {
            // Taking back loses no game, so a moment is left.
            self.left[player] = self.left[player]
                .saturating_sub(self.increment)
                .max(Duration::from_secs(1).min(self.left[player]));
        }
    }

    /// For the engine's move. A quarter of what is left allows for a slow way between it and the clock.
    pub fn limits(&self, player: usize) -> Limits {
        let left = self.left[player];
        Limits::default()
            .with_time_left(left)
            .with_increment(self.increment)
            .with_turn_time(LONGEST_MOVE.min(left / 4))
    }
}
