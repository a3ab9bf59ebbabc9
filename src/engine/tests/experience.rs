//! What the histories carry from one search to the next.

use super::*;
use crate::rules::{Rule, Size, Variant, notation};

/// The nodes that it takes to search `moves` after `earlier`, with the table emptied between them.
fn nodes_after(earlier: Option<&str>, moves: &str) -> u64 {
    let (mut engine, mut nodes) = (small_engine(), 0);
    for (moves, bytes) in earlier.map(|earlier| (earlier, 1 << 20)).into_iter().chain([(moves, 1 << 21)]) {
        // A table of another size is a new one.
        engine.options.hash_size = Some(bytes);
        let moves = notation::parse_pos(moves).unwrap();
        let position =
            Position::from_moves(Variant::Gomoku(Rule::Freestyle), Size::square(15), &moves).unwrap();
        nodes =
            engine.search(&position, &Limits { depth: Some(9), ..Limits::default() }, |_| {}).unwrap().nodes;
    }
    nodes
}

#[test]
fn only_an_earlier_position_of_the_same_game_changes_a_search() {
    let moves = "c3d4e3f5c6";
    let alone = nodes_after(None, moves);
    assert_ne!(nodes_after(Some("c3d4e3"), moves), alone);
    assert_eq!(nodes_after(Some("c3d4d3"), moves), alone);
    assert_eq!(nodes_after(Some("d4c3e3"), moves), alone, "the same points in other colours");
}
