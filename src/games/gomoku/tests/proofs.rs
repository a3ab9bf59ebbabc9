//! What the search claims, against brute force and against its own best defence.

use super::{describe, random_games};
use crate::engine::{Engine, Options};
use crate::game::{Game, Outcome};
use crate::games::Position;
use crate::games::gomoku::simd::InstructionSet;
use crate::search::{Limits, Report, best_move};

fn small_engine() -> Engine {
    Engine::new(Options { hash_size: Some(1 << 20), ..Options::default() })
}

fn search(engine: &mut Engine, position: &Position, nodes: u64) -> Report {
    engine.search(position, &Limits { nodes: Some(nodes), ..Limits::default() }, |_| {}).unwrap()
}

#[test]
fn claimed_results_on_small_boards_hold_against_brute_force() {
    let (mut engine, mut long_proofs) = (small_engine(), 0);
    let mut games: Vec<_> = random_games(250, 6..=7, 55..68).collect();
    games.sort_by_key(|(rule, ..)| rule.bits());
    for (number, (_, position, _)) in games.into_iter().enumerate() {
        // Threads, several lines and an early stop each have their own ways to a verdict.
        (engine.options.threads, engine.options.lines) = (1 + number % 2, 1 + number % 3);
        let score = search(&mut engine, &position, [5_000, 5_000, 5_000, 600, 150][number % 5]).score();
        if let Some(plies @ 2..=8) = score.plies_to_end() {
            let (_, exact) = best_move(&position, plies as u32).unwrap();
            assert!(
                if score.is_win() { exact >= score } else { exact <= score },
                "{score}, not {exact}: {}",
                describe(&position)
            );
            long_proofs += u32::from(plies >= 5);
        }
    }
    assert!(long_proofs >= 30, "only {long_proofs} long proofs came up");
}

#[test]
fn claimed_wins_are_won_in_time_against_a_stronger_defender() {
    let mut long_proofs = 0;
    for (_, mut position, _) in random_games(30, 15..=15, 5..10) {
        let (mut attacker, mut defender, winner) = (small_engine(), small_engine(), position.turn());
        let score = search(&mut attacker, &position, 5_000).score();
        let Some(plies) = score.plies_to_end().filter(|_| score.is_win()) else { continue };
        let start = describe(&position);
        for _ in 0..plies {
            if position.outcome().is_none() {
                let engine = if position.turn() == winner { &mut attacker } else { &mut defender };
                position.play(search(engine, &position, 30_000).best_move());
            }
        }
        assert_eq!(position.outcome(), Some(Outcome::Win(winner)), "{score} in {start}");
        long_proofs += u32::from(plies > 5);
    }
    assert!(long_proofs >= 10, "only {long_proofs} long proofs came up");
}

#[test]
fn every_instruction_set_repeats_the_same_search() {
    for (_, position, _) in random_games(4, 9..=26, 2..5) {
        let results = InstructionSet::available().map(|set| {
            let mut engine = small_engine();
            engine.gomoku().instruction_set = set;
            let report = search(&mut engine, &position, 3_000);
            (report.nodes, report.depth, report.lines)
        });
        let results: Vec<_> = results.collect();
        assert!(results.iter().all(|result| *result == results[0]), "{}", describe(&position));
    }
}
