//! Time management: the soft limit that a move aims at, and the hard limit that cuts it off.

use std::time::Duration;

use super::limits::Limits;
use crate::platform::time::Instant;

const DEFAULT_TURN: Duration = Duration::from_secs(1);
/// Kept back from every limit, for pipes, the scheduler and the manager's coarse clock.
const OVERHEAD: Duration = Duration::from_millis(20);
/// One part in this many of each limit is kept back too, up to [`LARGEST_SHARE_KEPT`].
const PARTS_PER_KEPT: u32 = 40;
const LARGEST_SHARE_KEPT: Duration = Duration::from_millis(300);
/// Kept for each move that may still have to be played at once. On a busy machine, even such a
/// move waits for a core.
const INSTANT_MOVE: Duration = Duration::from_micros(3_500);
/// The reserve covers at most this many moves. Few games last longer, and on an idle machine the
/// same reserve is enough for ten times as many.
const MOVES_PROVIDED_FOR: usize = 110;
/// A move aims at the game's remaining time divided by this: games are decided early.
const MOVES_PLANNED: u32 = 15;
/// A difficult move may take this many times its aim, if the time left allows several such moves.
const LONGEST_STRETCH: u32 = 4;
const STRETCHES_PAID_FOR: u32 = 3;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Clock {
    started: Instant,
    /// The usual time for this move. `None` if time saved now cannot be used later.
    aim: Option<Duration>,
    /// When the search is cut off.
    limit: Option<Duration>,
}

impl Clock {
    /// `own_moves_left` is the most moves that we may still have to make in this game.
    pub fn new(limits: &Limits, own_moves_left: usize) -> Clock {
        let unlimited = limits.time_left.is_none() && limits.depth.is_none() && limits.nodes.is_none();
        let turn = limits.turn_time.or(unlimited.then_some(DEFAULT_TURN)).map(less_overhead);
        let mut clock =
            Clock { started: limits.started.unwrap_or_else(Instant::now), aim: None, limit: turn };
        if let Some(left) = limits.time_left {
            let moves = own_moves_left.clamp(1, MOVES_PROVIDED_FOR) as u32;
            let usable =
                less_overhead(left).saturating_sub(INSTANT_MOVE.saturating_sub(limits.increment) * moves);
            let aim = (usable / moves.min(MOVES_PLANNED)).saturating_add(limits.increment).min(usable);
            let limit = aim.saturating_mul(LONGEST_STRETCH).min(aim.max(usable / STRETCHES_PAID_FOR));
            clock.aim = Some(aim).filter(|&aim| turn.is_none_or(|turn| aim < turn));
            clock.limit = Some(turn.map_or(limit, |turn| turn.min(limit)));
        }
        clock
    }

    pub fn elapsed(&self) -> Duration {
        self.started.elapsed()
    }

    /// The most time that this move can take.
    pub fn limit(&self) -> Option<Duration> {
        self.limit
    }

    /// The time that this move should take.
    pub fn usual(&self) -> Option<Duration> {
        self.aim.or(self.limit)
    }

    pub fn is_out(&self) -> bool {
        self.limit.is_some_and(|limit| self.elapsed() >= limit)
    }

    /// Whether `percent` of the usual time has gone, so that no new iteration should begin.
    pub fn has_used(&self, percent: u32) -> bool {
        self.aim.is_some_and(|aim| self.elapsed() >= (aim / 100).saturating_mul(percent))
    }
}

fn less_overhead(time: Duration) -> Duration {
    time.saturating_sub(OVERHEAD + (time / PARTS_PER_KEPT).min(LARGEST_SHARE_KEPT))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn limit(turn_ms: Option<u64>, left_ms: Option<u64>, moves: usize) -> Option<Duration> {
        let (turn_time, time_left) = (turn_ms.map(Duration::from_millis), left_ms.map(Duration::from_millis));
        Clock::new(&Limits { turn_time, time_left, ..Limits::default() }, moves).limit()
    }

    #[test]
    fn no_limit_means_a_second_but_a_depth_means_no_clock() {
        assert!((900..1000).contains(&limit(None, None, 100).unwrap().as_millis()));
        assert_eq!(Clock::new(&Limits { depth: Some(5), ..Limits::default() }, 100).limit(), None);
    }

    #[test]
    fn the_tighter_limit_binds() {
        assert_eq!(limit(Some(0), Some(60_000), 100), Some(Duration::ZERO));
        assert_eq!(limit(Some(5_000), Some(0), 100), Some(Duration::ZERO));
        assert!((4_500..5_000).contains(&limit(Some(5_000), Some(u64::MAX), 100).unwrap().as_millis()));
    }

    #[test]
    fn a_game_of_longest_thoughts_keeps_time_for_its_last_move() {
        let mut left = 1_000;
        for moves in (1..=113).rev() {
            let spent = limit(None, Some(left), moves).unwrap().as_millis() as u64 + 3;
            assert!(spent < left, "{moves} moves from the end");
            left -= spent;
        }
    }
}
