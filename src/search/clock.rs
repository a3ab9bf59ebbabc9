//! Time management: the soft limit that a move aims at, and the hard limit that cuts it off.

use std::time::Duration;

use super::limits::Limits;
use super::parameters::DriverParameters;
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

#[derive(Clone, Copy, Debug)]
pub(crate) struct Clock {
    started: Instant,
    /// How many times faster than real time it runs.
    speed: u32,
    /// The usual time for this move. `None` if time saved now cannot be used later.
    aim: Option<Duration>,
    /// When the search is cut off.
    limit: Option<Duration>,
}

impl Clock {
    /// Plans with the default parameters, which matter only if the game has a clock.
    pub fn new(limits: &Limits, own_moves_left: usize) -> Clock {
        Clock::planned(limits, own_moves_left, &DriverParameters::DEFAULT)
    }

    /// `own_moves_left` is the most moves that we may still have to make in this game.
    pub fn planned(limits: &Limits, own_moves_left: usize, p: &DriverParameters) -> Clock {
        let unlimited = limits.time_left.is_none() && limits.depth.is_none() && limits.nodes.is_none();
        let turn = limits.turn_time.or(unlimited.then_some(DEFAULT_TURN)).map(less_overhead);
        let started = limits.started.unwrap_or_else(Instant::now);
        let mut clock = Clock { started, speed: limits.clock_speed.unwrap_or(1), aim: None, limit: turn };
        if let Some(left) = limits.time_left {
            let moves = own_moves_left.clamp(1, MOVES_PROVIDED_FOR) as u32;
            let usable =
                less_overhead(left).saturating_sub(INSTANT_MOVE.saturating_sub(limits.increment) * moves);
            let share = usable / moves.min(p.time_moves_planned as u32);
            let aim = share.saturating_add(limits.increment).min(usable);
            let affordable = usable / p.time_stretches_paid_for as u32 * 100;
            let limit = percent_of(aim, p.time_longest_stretch).min(affordable).max(aim);
            clock.aim = Some(aim).filter(|&aim| turn.is_none_or(|turn| aim < turn));
            clock.limit = Some(turn.map_or(limit, |turn| turn.min(limit)));
        }
        clock
    }

    pub fn elapsed(&self) -> Duration {
        self.started.elapsed() * self.speed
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
    pub fn has_used(&self, percent: i32) -> bool {
        self.aim.is_some_and(|aim| self.elapsed() >= percent_of(aim, percent))
    }
}

fn percent_of(time: Duration, percent: i32) -> Duration {
    (time / 100).saturating_mul(percent as u32)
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
