//! Models that come from networks and from old checkpoints, and the stream of positions.

use super::math::Floats;
use super::model::VERSION_1_ROWS;
use super::*;
use crate::gomoku::board::patterns::{OUTLINES, Patterns, WINDOWS};
use crate::gomoku::nnue::layout::NETWORK_ROWS;
use crate::gomoku::nnue::version1;
use crate::rules::Rule;

fn random_model() -> Model {
    Model::random(&mut fastrand::Rng::with_seed(1))
}

fn folded(model: &Model) -> Vec<Floats> {
    let mut weights = vec![Floats::default(); NETWORK_ROWS];
    model.fold(&mut weights);
    weights
}

#[test]
fn an_imported_network_is_exported_as_it_was_and_is_mostly_shared() {
    let (network, mut model) = (Network::embedded(), random_model());
    model.import(&network);
    assert!(model.export() == *network);
    let own: f32 = model.state[..NETWORK_ROWS].iter().map(|[own, ..]| own.dot(own)).sum();
    assert!(own < folded(&model).iter().map(|row| row.dot(row)).sum::<f32>() / 2.0);
}

#[test]
fn a_version_1_checkpoint_gives_the_weights_that_it_stood_for() {
    // Each weight is the number of its row, so a sum shows which rows went into it.
    let mut bytes = std::fs::read("tests/samples/checkpoint-v1.head").unwrap();
    bytes.extend((0..VERSION_1_ROWS).flat_map(|row| [row as f32; 96]).flat_map(f32::to_le_bytes));
    bytes.extend(crc32fast::hash(&bytes).to_le_bytes());
    let (file, mut model) = (tempfile::NamedTempFile::new().unwrap(), random_model());
    std::fs::write(&file, bytes).unwrap();
    let checkpoint = Checkpoint::read(file.path(), &mut model).unwrap();
    assert_eq!((checkpoint.epochs.len(), model.steps, model.activation), (3, 3276, Activation::Linear));

    let (outlines, common) = (9342, 10_334);
    let mut expected: Vec<usize> = (0..version1::NETWORK_ROWS).collect();
    (WINDOWS..expected.len()).for_each(|row| expected[row] += common + (row - WINDOWS) % 392);
    for view in Patterns::of(Rule::Freestyle).views().iter().flatten().filter(|view| view.has_stones) {
        let [window, own, other] = [view.window, view.outlines[0], view.outlines[1]].map(usize::from);
        expected[window] = window + (outlines + own) + (outlines + OUTLINES + other);
    }
    for (row, weights) in folded(&model).iter().enumerate() {
        assert_eq!(
            weights.0[0] as usize,
            version1::source(row).map_or(0, |source| expected[source]),
            "row {row}"
        );
    }
}

#[test]
fn an_epoch_has_every_position_once_whatever_the_size_of_the_buffer() {
    let mut data = Dataset::index(&["tests/samples/selfplay-v2.games".into()], 0.7).unwrap();
    let mut epoch = |buffer_positions: u64| {
        data.buffer_positions = buffer_positions;
        let buffers = data.shuffled(&data.training, fastrand::Rng::with_seed(buffer_positions));
        let buffers: Vec<_> = buffers.map(|samples| samples.unwrap().list).collect();
        let mut seen: Vec<_> =
            buffers.concat().iter().map(|sample| (sample.stones, sample.target.to_bits())).collect();
        seen.sort_unstable();
        assert_eq!(seen.len() as u64, dataset::positions(&data.training));
        (buffers.len(), seen)
    };
    let ((one, whole), (several, streamed)) = (epoch(1 << 20), epoch(40));
    assert!(one == 1 && several > 2);
    assert_eq!(whole, streamed);
}
