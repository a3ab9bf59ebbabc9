//! Getting stronger from our own games: openings, self-play, training, experiments and tuning.

pub(crate) mod experiment;
pub(crate) mod export;
pub(crate) mod generations;
pub(crate) mod openings;
pub(crate) mod selfplay;
pub(crate) mod train;
pub(crate) mod tune;
pub(crate) mod yardstick;

use std::collections::BTreeSet;
use std::io::Write;
use std::path::Path;
use std::sync::Arc;

use anyhow::{Context, Result, ensure};
use serde_json::{Map, Value};

use crate::engine::parameters::Assignment;
use crate::engine::{Engine, Options};
use crate::gomoku::nnue::Network;
use crate::rules::Position;
use crate::search::{Limits, Report};
use crate::system::new_file::NewFile;

/// An engine with a table just large enough for a game at `nodes` a move, so that it stays in cache.
fn small_engine(network: &Arc<Network>, parameters: &[Assignment], nodes: u64) -> Engine {
    let hash_size = Some(nodes.saturating_mul(64).clamp(1 << 18, 1 << 26));
    let mut engine = Engine::new(Options { hash_size, book: false, ..Options::default() });
    engine.use_network(network.clone());
    engine.set_parameters(parameters);
    engine
}

/// Searches an unfinished game until an iteration ends past half of `nodes`, which averages about `nodes`.
fn think(engine: &mut Engine, position: &Position, nodes: u64, lines: usize) -> Report {
    let limits = Limits { nodes: Some(nodes.saturating_mul(3)), lines: Some(lines), ..Limits::default() };
    let stop_when_spent = |report: &Report| {
        if report.nodes >= nodes / 2 {
            limits.stop.raise();
        }
    };
    engine.search(position, &limits, stop_when_spent).expect("the board is not full")
}

/// An independent stream of random numbers for each `index` under one `seed`.
fn random_stream(seed: u64, index: u64) -> fastrand::Rng {
    let base = fastrand::Rng::with_seed(seed).u64(..);
    fastrand::Rng::with_seed(fastrand::Rng::with_seed(base.wrapping_add(index)).u64(..))
}

/// Each field in which `held` and `wanted` disagree, as in `nodes 100, not 200`.
fn differences(held: &Value, wanted: &Value) -> Vec<String> {
    let keys =
        BTreeSet::from_iter([held, wanted].into_iter().filter_map(Value::as_object).flat_map(Map::keys));
    let shown = |value: &Value| if value.is_null() { "unset".to_owned() } else { value.to_string() };
    let within = |key: &String| match (&held[key], &wanted[key]) {
        (held, wanted) if held == wanted => Vec::new(),
        (held, wanted) if held.is_object() || wanted.is_object() => {
            differences(held, wanted).iter().map(|difference| format!("{key}.{difference}")).collect()
        }
        (held, wanted) => vec![format!("{key} {}, not {}", shown(held), shown(wanted))],
    };
    keys.into_iter().flat_map(within).collect()
}

/// Replaces a file in one step, so that a kill leaves the old contents or the new.
pub(crate) fn replace_file(path: &Path, bytes: &[u8]) -> Result<()> {
    ensure!(!path.exists() || path.is_file(), "cannot write {}: it is not an ordinary file", path.display());
    let mut file = NewFile::create(path, true)?;
    (file.write_all(bytes).and_then(|()| file.sync()))
        .with_context(|| format!("cannot write {}", path.display()))?;
    file.commit()
}
