//! The bench: fixed searches whose total node count, the *signature*, changes only when play does.

use anyhow::{Context, Result};
use serde::Serialize;

use super::engine::Engine;
use crate::rules::{Position, Setting, notation};
use crate::search::Limits;

/// The signature of [`standard`], on every machine. A commit that changes play changes this.
pub const SIGNATURE: u64 = 748398;
pub(crate) const DEPTH: u32 = 13;
/// One a line: `RULE:SIZE moves`. They come from self-play.
const POSITIONS: &str = include_str!("bench.txt");

/// The result of one pass over the positions.
#[derive(Debug, Serialize)]
pub struct Run {
    /// Such as `avx2`, `neon`, `simd128` or `portable`.
    pub instruction_set: String,
    /// The signature.
    pub nodes: u64,
    /// The time of the searches alone.
    pub seconds: f64,
    /// The speed.
    pub nodes_per_second: u64,
}

/// The bench with the embedded network and one thread, on the fastest instruction set.
pub fn standard() -> Result<Run> {
    run(&mut Engine::default(), DEPTH)
}

pub(crate) fn run(engine: &mut Engine, depth: u32) -> Result<Run> {
    engine.options.book = false;
    let (mut nodes, mut seconds) = (0, 0.0);
    for line in POSITIONS.lines() {
        let (setting, moves) = line.split_once(' ').context("a bench position has two parts")?;
        let setting = Setting::parse_gomoku(setting)?;
        let position = Position::from_moves(setting.variant(), setting.size(), &notation::parse_pos(moves)?)?;
        engine.forget();
        let limits = Limits { depth: Some(depth), analysis: true, ..Limits::default() };
        let report = engine.search(&position, &limits, |_| {})?;
        nodes += report.nodes;
        seconds += report.elapsed.as_secs_f64();
    }
    let instruction_set = engine.gomoku().instruction_set.to_string();
    Ok(Run { instruction_set, nodes, seconds, nodes_per_second: (nodes as f64 / seconds) as u64 })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_signature_is_the_pinned_one() {
        assert_eq!(standard().unwrap().nodes, SIGNATURE, "play has changed");
    }
}
