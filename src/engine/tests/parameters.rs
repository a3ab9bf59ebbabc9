//! Every value within a parameter's range is safe, whatever the others are.

use std::collections::HashSet;
use std::time::Duration;

use super::small_engine;
use crate::engine::parameters::{self, Assignment};
use crate::gomoku::tests::random_games;
use crate::rules::Game;
use crate::search::Limits;

#[test]
fn each_parameter_has_its_own_name_and_room_for_a_step() {
    let mut names = HashSet::new();
    for parameter in parameters::all() {
        assert!(names.insert(parameter.name), "{parameter:?}");
        assert!((parameter.min..=parameter.max).contains(&parameter.value), "{parameter:?}");
        assert!((1..=(parameter.max - parameter.min) / 2).contains(&parameter.step), "{parameter:?}");
    }
}

/// A debug build turns an overflow, a panic and an illegal move into a failure.
/// `PENTAD_GAMES=5000` asks for more games.
#[test]
fn searches_with_random_and_extreme_values_end_in_a_legal_move() {
    let games = std::env::var("PENTAD_GAMES").map_or(100, |games| games.parse().unwrap());
    for (number, (_, mut position, mut rng)) in random_games(games, 6..=20, 2..12).enumerate() {
        let mut engine = small_engine();
        let assignments = parameters::all().map(|parameter| {
            let values = [parameter.min, parameter.max, rng.i32(parameter.min..=parameter.max)];
            let choice = match number {
                0 | 1 => number,
                _ => rng.usize(..2 + number % 2),
            };
            Assignment::nearest(parameter, values[choice].into())
        });
        engine.set_parameters(&Vec::from_iter(assignments));
        let by_nodes = Limits::default().with_nodes(4_000);
        let by_clock = by_nodes.clone().with_time_left(Duration::from_millis(500));
        for limits in [by_nodes.clone().with_lines(2), by_clock, Limits::default().with_depth(1), by_nodes] {
            if position.outcome().is_none() {
                let report = engine.search(&position, &limits, |_| {}).unwrap();
                assert!(report.nodes <= limits.nodes.unwrap_or(1_000_000), "game {number}");
                position.place(report.best_move()).unwrap();
            }
        }
    }
}
