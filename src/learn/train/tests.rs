//! Models that come from networks and from old checkpoints, and the stream of positions.

use super::math::Floats;
use super::*;
use crate::gomoku::board::patterns::{OUTLINES, Patterns, WINDOWS};
use crate::gomoku::nnue::Version;
use crate::gomoku::nnue::layout::NETWORK_ROWS;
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
fn a_checkpoint_of_each_version_gives_the_weights_that_it_stood_for() {
    // The rows of a style, the first row of the outlines and of the common block, and the model's steps.
    let files = [(392, 9342, 10_334, 3276), (620, 17_862, 19_846, 5675), (1040, 19_962, 21_946, 2)];
    for (version, (style_rows, outlines, common, steps)) in Version::ALL.into_iter().zip(files) {
        // Each weight is the number of its row, so a sum shows which rows went into it.
        let mut bytes = std::fs::read(format!("tests/samples/checkpoint-v{}.head", version as u32)).unwrap();
        bytes.extend((0..common + style_rows).flat_map(|row| [row as f32; 96]).flat_map(f32::to_le_bytes));
        bytes.extend(crc32fast::hash(&bytes).to_le_bytes());
        let (file, mut model) = (tempfile::NamedTempFile::new().unwrap(), random_model());
        std::fs::write(&file, bytes).unwrap();
        assert!(!Checkpoint::read(file.path(), &mut model).unwrap().epochs.is_empty());
        assert_eq!((model.steps, model.activation == Activation::Linear), (steps, version == Version::One));

        let (mut expected, windows) = (Vec::from_iter(0..version.network_rows()), version.window_rows());
        (windows..expected.len()).for_each(|row| expected[row] += common + (row - windows) % style_rows);
        for view in Patterns::of(Rule::Freestyle).views().iter().flatten().filter(|view| view.has_stones) {
            let [window, own, other] = [view.window, view.outlines[0], view.outlines[1]].map(usize::from);
            for slant in 0..version.slants() {
                let (row, first) = (slant * WINDOWS + window, outlines + slant * 2 * OUTLINES);
                expected[row] = row + (first + own) + (first + OUTLINES + other);
            }
        }
        for (row, weights) in folded(&model).iter().enumerate() {
            let source = version.source(row).map_or(0, |source| expected[source]);
            assert_eq!(weights.0[0] as usize, source, "{version:?}, row {row}");
        }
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
