//! The named levels, against each other.

use crate::engine::{Engine, NAMED_LEVELS, Options};
use crate::rules::notation::{parse_game, parse_pos};
use crate::rules::{Game, Position, Setting, Side, Variant};
use crate::search::Limits;

const OPENINGS: &str = include_str!("../../../openings/freestyle15.txt");

fn engine(strength: u8, seed: usize) -> Engine {
    Engine::new(Options { strength, seed: Some(seed as u64), hash_size: Some(1 << 20), ..Options::default() })
}

/// Plays the game out, and gives its winner. It is a draw after 120 stones.
pub(super) fn winner(mut position: Position, engines: &mut [Engine; 2], limits: &Limits) -> Option<Side> {
    while position.ending().is_none() && position.stones().len() < 120 {
        let report = engines[position.turn().index()].search(&position, limits, |_| {}).unwrap();
        position.play(report.best_move());
    }
    position.winner()
}

#[test]
fn each_level_beats_the_one_below() {
    /// The lead in games that ends a match. A level that wins three games in four misses it once in 700 times.
    const DECISIVE: i32 = 6;
    let limits = Limits { nodes: Some(1_000_000), ..Limits::default() };
    for pair in NAMED_LEVELS.windows(2) {
        let mut lead = 0;
        for (game, moves) in OPENINGS.lines().flat_map(|moves| [moves; 2]).enumerate() {
            let (position, upper) =
                (parse_game(moves, Setting::classic(Variant::default())).unwrap(), Side::after(game));
            let mut engines = Side::BOTH.map(|side| engine(pair[usize::from(side == upper)].1, game));
            lead +=
                winner(position, &mut engines, &limits).map_or(0, |side| if side == upper { 1 } else { -1 });
            if i32::abs(lead) == DECISIVE {
                break;
            }
        }
        assert_eq!(lead, DECISIVE, "{} against {}", pair[1].0, pair[0].0);
    }
}

#[test]
fn only_a_beginner_overlooks_a_four() {
    let position = parse_game("h8g8i8a1j8a3k8", Setting::classic(Variant::default())).unwrap();
    for (name, level) in NAMED_LEVELS {
        let moves = (0..60).map(|seed| {
            engine(level, seed).search(&position, &Limits::default(), |_| {}).unwrap().best_move()
        });
        let misses = moves.filter(|&point| point != parse_pos("l8").unwrap()[0]).count();
        assert_eq!(misses > 0, name == "beginner", "{name} missed {misses}");
    }
}
