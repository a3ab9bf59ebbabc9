//! Our time for the whole game: as the manager tells it, or else by our own count.

use std::time::Duration;

#[derive(Default)]
pub(super) struct GameClock {
    pub increment: Duration,
    whole_game: Option<Duration>,
    left: Option<Duration>,
    /// `left` is the manager's word for the next move, which nothing overrules.
    announced: bool,
    spent: Duration,
    earned: Duration,
}

impl GameClock {
    /// `None` if the game has no limit.
    pub fn left(&self) -> Option<Duration> {
        self.left
    }

    pub fn set_whole_game(&mut self, time: Option<Duration>) {
        self.whole_game = time;
        self.recount();
    }

    pub fn announce(&mut self, left: Option<Duration>) {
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
        self.announced = false;
    }

    fn recount(&mut self) {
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
