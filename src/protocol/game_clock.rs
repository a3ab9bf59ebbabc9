//! Our time for the whole game: as the manager tells it, or else by our own count.

use std::time::Duration;

/// The search's own margins cover a lag of this much.
const HARMLESS_LAG: Duration = Duration::from_millis(2);
/// A larger difference more likely means that someone has set the clock.
const LONGEST_LAG: Duration = Duration::from_millis(250);
/// The lag is averaged over about this many moves, and provided for over that many.
const MOVES_AVERAGED: u32 = 4;
const MOVES_PROVIDED_FOR: u32 = 100;
/// Whatever the lag, one part in this many of a limit is left for thinking.
const PARTS_PER_SPARED: u32 = 8;

#[derive(Default)]
pub(super) struct GameClock {
    pub increment: Duration,
    whole_game: Option<Duration>,
    left: Option<Duration>,
    /// `left` is the manager's word for the next move, which nothing overrules.
    announced: bool,
    spent: Duration,
    earned: Duration,
    /// `left` is the manager's word less one move of ours, so its next word shows the lag.
    is_checkable: bool,
    /// How much longer a move takes by the manager's clock than by ours.
    lag: Duration,
}

impl GameClock {
    /// The time left, less what the manager's lag will take. `None` if the game has no limit.
    pub fn left(&self) -> Option<Duration> {
        self.left.map(|left| self.less_lag(left, MOVES_PROVIDED_FOR))
    }

    /// What remains of a `limit` that must pay for the lag of so many `moves`.
    pub fn less_lag(&self, limit: Duration, moves: u32) -> Duration {
        limit.saturating_sub(self.lag.saturating_sub(HARMLESS_LAG) * moves).max(limit / PARTS_PER_SPARED)
    }

    pub fn set_whole_game(&mut self, time: Option<Duration>) {
        self.whole_game = time;
        self.recount();
    }

    pub fn announce(&mut self, left: Option<Duration>) {
        if std::mem::take(&mut self.is_checkable)
            && let Some((ours, theirs)) = self.left.zip(left)
            && let lag = ours.saturating_sub(theirs)
            && lag <= LONGEST_LAG
        {
            self.lag = (self.lag * (MOVES_AVERAGED - 1) + lag) / MOVES_AVERAGED;
        }
        (self.left, self.announced) = (left, true);
    }

    pub fn new_game(&mut self) {
        (self.spent, self.earned) = (Duration::ZERO, Duration::ZERO);
        self.recount();
    }

    /// Counts one move of ours.
    pub fn charge(&mut self, time: Duration) {
        self.spent += time;
        self.earned += self.increment;
        self.left = self.left.map(|left| left.saturating_sub(time) + self.increment);
        self.is_checkable = std::mem::take(&mut self.announced);
    }

    fn recount(&mut self) {
        self.is_checkable = false;
        if !self.announced {
            self.left = self.whole_game.map(|whole| (whole + self.earned).saturating_sub(self.spent));
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn seconds(count: u64) -> Duration {
        Duration::from_secs(count)
    }

    #[test]
    fn we_count_afresh_each_game() {
        let mut clock = GameClock { increment: seconds(1), ..GameClock::default() };
        clock.set_whole_game(Some(seconds(10)));
        clock.charge(seconds(4));
        assert_eq!(clock.left(), Some(seconds(7)));
        clock.set_whole_game(Some(seconds(20)));
        assert_eq!(clock.left(), Some(seconds(17)));
        clock.new_game();
        assert_eq!(clock.left(), Some(seconds(20)));
    }

    /// How many moves of a minute's game are made in time, each thinking a tenth of what seems left.
    fn moves_in_time(lag: Duration) -> usize {
        let (mut clock, mut left) = (GameClock::default(), seconds(60));
        let moves = std::iter::from_fn(|| {
            clock.announce(Some(left));
            let thought = clock.left()? / 10;
            clock.charge(thought);
            left = left.checked_sub(thought + lag)?;
            Some(())
        });
        moves.take(1_000).count()
    }

    #[test]
    fn a_managers_lag_is_provided_for() {
        // Taking its word, these games would be lost after 50 and 39 moves.
        assert!(moves_in_time(Duration::from_millis(30)) >= 100);
        assert!(moves_in_time(Duration::from_millis(100)) >= 85);
    }

    #[test]
    fn a_clock_that_is_set_is_no_lag() {
        let mut clock = GameClock::default();
        clock.announce(Some(seconds(60)));
        clock.charge(seconds(1));
        clock.announce(Some(seconds(5)));
        assert_eq!(clock.left(), Some(seconds(5)));
    }

    #[test]
    fn the_managers_word_holds_for_the_next_move() {
        let mut clock = GameClock::default();
        clock.announce(Some(seconds(3)));
        clock.set_whole_game(None);
        clock.new_game();
        assert_eq!(clock.left(), Some(seconds(3)));
        clock.charge(seconds(5));
        assert_eq!(clock.left(), Some(Duration::ZERO));
        clock.new_game();
        assert_eq!(clock.left(), None);
    }
}
