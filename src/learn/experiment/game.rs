//! One game between two engines in this process, by nodes or on a clock.

use std::sync::Arc;
use std::time::{Duration, Instant};

use serde::{Deserialize, Serialize};

use crate::arena::TimeControl;
use crate::engine::Engine;
use crate::engine::parameters::Assignment;
use crate::gomoku::nnue::Network;
use crate::learn::small_engine;
use crate::rules::{Game, Outcome, Position, notation};
use crate::search::{Limits, Stop};

/// The nodes for which [`small_engine`] takes the table that `pbrain-pentad` has on a clock.
const NODES_OF_USUAL_TABLE: u64 = 1 << 20;

#[derive(Clone, Copy, Debug)]
pub(crate) enum Budget {
    Nodes(u64),
    Clock(TimeControl),
}

pub(crate) struct Player {
    pub network: Arc<Network>,
    pub parameters: Vec<Assignment>,
    pub budget: Budget,
}

/// What holds for both players.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct Conditions {
    /// How many times faster than real time the clocks run.
    pub speed: u32,
    /// The real seconds by which a clock may be overrun. A busy machine's delays do not shrink with the speed.
    pub tolerance: f64,
    /// A game is drawn at this many stones.
    pub draw_after: usize,
}

impl Default for Conditions {
    fn default() -> Conditions {
        Conditions { speed: 1, tolerance: 0.1, draw_after: 110 }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Finish {
    /// A search has proved a win or a loss.
    Proof,
    /// The rules have ended the game.
    Board,
    DrawLimit,
    Time,
}

/// A finished game. Whatever comes in twos is the first engine's and then the second's.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct PlayedGame {
    /// The first engine's: 0, 1 or 2.
    pub half_points: u8,
    pub finish: Finish,
    pub opening: String,
    /// Those after the opening.
    pub moves: String,
    pub searches: [u32; 2],
    pub nodes: [u64; 2],
    /// By the game's clock, which may run fast.
    pub milliseconds: [u64; 2],
}

/// A player's engine, and its time in the current game.
pub(super) struct Seat {
    engine: Engine,
    budget: Budget,
    spent: Duration,
}

impl Seat {
    pub fn new(player: &Player, opening: &Position, conditions: Conditions) -> Seat {
        // A fast clock gets a smaller table, so that it fills as it would in real time.
        let nodes = match player.budget {
            Budget::Nodes(nodes) => nodes,
            Budget::Clock(_) => NODES_OF_USUAL_TABLE / u64::from(conditions.speed),
        };
        let mut engine = small_engine(&player.network, &player.parameters, nodes);
        // The first search lays the network out, which a fast clock would charge many times over.
        engine.search(opening, &Limits::default().with_nodes(1), |_| {}).expect("the board is not full");
        Seat { engine, budget: player.budget, spent: Duration::ZERO }
    }

    /// The limits of this seat's move number `number`, from 1, and the time after which that move loses.
    fn limits(&self, number: u32, conditions: Conditions) -> (Limits, Duration) {
        let control = match self.budget {
            Budget::Nodes(nodes) => return (Limits::default().with_nodes(nodes), Duration::MAX),
            Budget::Clock(control) => control,
        };
        let [game, turn] =
            [control.game, control.turn].map(|time| Some(time.duration()).filter(|time| !time.is_zero()));
        let increment = control.increment.duration();
        let left =
            |extra: Duration| game.map(|game| (game + increment * number + extra).saturating_sub(self.spent));
        let tolerance = Duration::from_secs_f64(conditions.tolerance) * conditions.speed;
        let deadline = left(tolerance).unwrap_or(Duration::MAX).min(control.turn_limit() + tolerance);
        let (time_left, clock_speed) = (left(Duration::ZERO), Some(conditions.speed));
        (Limits { turn_time: turn, time_left, increment, clock_speed, ..Limits::default() }, deadline)
    }
}

/// `black` is the seat that plays black. `None` if `stop` has cut the game short.
pub(super) fn play(
    seats: &mut [Seat; 2],
    opening: &Position,
    black: usize,
    conditions: Conditions,
    stop: &Stop,
) -> Option<PlayedGame> {
    for seat in seats.iter_mut() {
        seat.engine.forget();
        seat.spent = Duration::ZERO;
    }
    let (mut position, mut searches, mut nodes) = (opening.clone(), [0; 2], [0; 2]);
    let (winner, finish) = loop {
        match position.outcome() {
            Some(Outcome::Win(side)) => break (Some(side.index() ^ black), Finish::Board),
            Some(Outcome::Draw) => break (None, Finish::Board),
            None if position.stones().len() >= conditions.draw_after => break (None, Finish::DrawLimit),
            None => {}
        }
        let mover = position.turn().index() ^ black;
        let seat = &mut seats[mover];
        searches[mover] += 1;
        let (limits, deadline) = seat.limits(searches[mover], conditions);
        let began = Instant::now();
        let report = seat.engine.search(&position, &limits.with_stop(stop.clone()), |_| {});
        let (report, time) = (report.expect("the board is not full"), began.elapsed() * conditions.speed);
        if stop.is_raised() {
            return None;
        }
        seat.spent += time;
        nodes[mover] += report.nodes;
        if time > deadline {
            break (Some(1 - mover), Finish::Time);
        }
        position.play(report.best_move());
        if report.score().plies_to_end().is_some() {
            break (Some(mover ^ usize::from(report.score().is_loss())), Finish::Proof);
        }
    };
    Some(PlayedGame {
        half_points: winner.map_or(1, |winner| 2 * u8::from(winner == 0)),
        finish,
        opening: notation::pos(opening.stones()),
        moves: notation::pos(&position.stones()[opening.stones().len()..]),
        searches,
        nodes,
        milliseconds: seats.each_ref().map(|seat| seat.spent.as_millis() as u64),
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::rules::Setting;

    fn seat(clock: &str, conditions: Conditions) -> Seat {
        let budget = Budget::Clock(clock.parse().unwrap());
        Seat::new(
            &Player { network: Network::embedded(), parameters: Vec::new(), budget },
            &empty(),
            conditions,
        )
    }

    fn empty() -> Position {
        Setting::parse_gomoku("freestyle").unwrap().empty_position()
    }

    #[test]
    fn the_engine_sees_the_whole_clock_and_the_tolerance_is_in_real_time() {
        let conditions = Conditions { speed: 20, ..Conditions::default() };
        let mut seat = seat("10/3+1", conditions);
        let (limits, deadline) = seat.limits(1, conditions);
        assert_eq!((limits.time_left, deadline), (Some(Duration::from_secs(11)), Duration::from_secs(5)));
        seat.spent = Duration::from_secs(13);
        let (limits, deadline) = seat.limits(2, conditions);
        assert_eq!((limits.time_left, deadline), (Some(Duration::ZERO), Duration::from_secs(1)));
    }

    #[test]
    fn a_move_of_a_minute_on_a_fast_clock_uses_that_minute_in_a_moment() {
        let conditions = Conditions { speed: 1_000, tolerance: 10.0, draw_after: 1 };
        let mut seats = [0; 2].map(|_| seat("0/60", conditions));
        let began = Instant::now();
        let game = play(&mut seats, &empty(), 0, conditions, &Stop::default()).unwrap();
        assert!(began.elapsed() < Duration::from_secs(10) && game.milliseconds[0] > 59_000, "{game:?}");
        assert_eq!((game.finish, game.half_points), (Finish::DrawLimit, 1));
    }

    #[test]
    fn an_overrun_loses_on_time() {
        let conditions = Conditions { speed: 1_000, tolerance: 0.0, draw_after: 9 };
        let mut seats = [0; 2].map(|_| seat("0.001", conditions));
        for (black, half_points) in [(0, 0), (1, 2)] {
            let game = play(&mut seats, &empty(), black, conditions, &Stop::default()).unwrap();
            assert_eq!((game.finish, game.half_points), (Finish::Time, half_points));
        }
    }
}
