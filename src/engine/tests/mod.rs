//! Tests of whole searches of gomoku. They hold for any network that plays tolerably.

mod experience;
mod following;
mod levels;
mod lines;
mod openings;
mod parameters;
mod proofs;

use crate::engine::{Engine, Options};
use crate::rules::Position;
use crate::search::{Limits, Report};

fn small_engine() -> Engine {
    Engine::new(Options { hash_size: Some(1 << 20), ..Options::default() })
}

fn search(engine: &mut Engine, position: &Position, nodes: u64) -> Report {
    engine.search(position, &Limits { nodes: Some(nodes), ..Limits::default() }, |_| {}).unwrap()
}
