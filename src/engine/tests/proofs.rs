//! What the search claims, against brute force and against its own best defence.

use super::{search, small_engine};
use crate::engine::Engine;
use crate::gomoku::tests::{describe, random_games};
use crate::platform::simd::InstructionSet;
use crate::platform::simd::portable::Portable;
use crate::rules::{Game, Outcome, Position};
use crate::search::{Limits, Score, best_move};

/// Checks a proof that is short enough for brute force, and gives its plies.
fn check_by_brute_force(position: &Position, score: Score) -> Option<usize> {
    let plies = score.plies_to_end().filter(|plies| (2..=8).contains(plies))?;
    let (_, exact) = best_move(position, plies as u32).unwrap();
    assert!(
        if score.is_win() { exact >= score } else { exact <= score },
        "{score}, not {exact}: {}",
        describe(position)
    );
    Some(plies)
}

/// Checks that `attacker` wins as soon as it has claimed, against a long search, and gives the plies.
fn check_by_play(mut position: Position, attacker: &mut Engine, score: Score) -> Option<usize> {
    let plies = score.plies_to_end().filter(|_| score.is_win())?;
    let (start, winner, mut defender) = (describe(&position), position.turn(), small_engine());
    for _ in 0..plies {
        if position.outcome().is_none() {
            let engine = if position.turn() == winner { &mut *attacker } else { &mut defender };
            position.play(search(engine, &position, 30_000).best_move());
        }
    }
    assert_eq!(position.outcome(), Some(Outcome::Win(winner)), "{score} in {start}");
    Some(plies)
}

#[test]
fn claimed_results_on_small_boards_hold_against_brute_force() {
    let (mut engine, mut long_proofs) = (small_engine(), 0);
    let mut games: Vec<_> = random_games(250, 6..=7, 55..68).collect();
    games.sort_by_key(|(rule, ..)| rule.bits());
    for (number, (_, position, _)) in games.into_iter().enumerate() {
        // Threads, several lines and an early stop each have their own ways to a verdict.
        engine.options.threads = 1 + number % 2;
        let nodes = [5_000, 5_000, 5_000, 600, 150][number % 5];
        let limits = Limits::default().with_nodes(nodes).with_lines(1 + number % 3);
        let score = engine.search(&position, &limits, |_| {}).unwrap().score();
        long_proofs += u32::from(check_by_brute_force(&position, score) >= Some(5));
    }
    assert!(long_proofs >= 30, "only {long_proofs} long proofs came up");
}

#[test]
fn claimed_wins_are_won_in_time_against_a_stronger_defender() {
    let mut long_proofs = 0;
    for (_, position, _) in random_games(30, 15..=15, 5..10) {
        let mut attacker = small_engine();
        let score = search(&mut attacker, &position, 5_000).score();
        long_proofs += u32::from(check_by_play(position, &mut attacker, score) > Some(5));
    }
    assert!(long_proofs >= 10, "only {long_proofs} long proofs came up");
}

/// The score of a win that one ply of the main search misses, and the VCT search then finds.
fn vct(engine: &mut Engine, position: &Position) -> Option<Score> {
    let limits = Limits { depth: Some(1), nodes: Some(20_000), ..Limits::default() };
    let [without, with] = [0, 1_000_000].map(|share| {
        engine.forget();
        engine.gomoku().parameters.vct_share = share;
        engine.gomoku().parameters.vct_floor = i32::MIN;
        engine.search(position, &limits, |_| {}).unwrap().score()
    });
    engine.gomoku().parameters = Default::default();
    (with.is_win() && !without.is_win()).then_some(with)
}

#[test]
fn wins_by_threats_hold_against_brute_force_and_in_play() {
    let (mut engine, mut short, mut long) = (small_engine(), 0, 0);
    let mut games: Vec<_> = random_games(1_500, 7..=7, 40..60).collect();
    games.sort_by_key(|(rule, ..)| rule.bits());
    for (_, position, _) in games {
        let score = vct(&mut engine, &position);
        short += u32::from(score.and_then(|score| check_by_brute_force(&position, score)).is_some());
    }
    for (_, position, _) in random_games(60, 15..=15, 5..10) {
        let score = vct(&mut engine, &position);
        long += u32::from(score.and_then(|score| check_by_play(position, &mut engine, score)).is_some());
    }
    assert!(short >= 10 && long >= 10, "only {short} and {long} proofs came up");
}

#[test]
fn every_instruction_set_repeats_the_same_search() {
    let sets = InstructionSet::to_compare();
    for (_, position, _) in random_games(4, 9..=26, 2..5) {
        let result = |set| {
            let mut engine = small_engine();
            engine.gomoku().instruction_set = set;
            let report = search(&mut engine, &position, 3_000);
            (report.nodes, report.depth, report.lines)
        };
        let expected = result(InstructionSet::Portable(Portable));
        for &set in &sets {
            assert_eq!(result(set), expected, "{set} {}", describe(&position));
        }
    }
}
