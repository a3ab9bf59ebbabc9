//! Models that come from networks and from old checkpoints, recipes, and the stream of positions.

use super::checkpoint::Checkpoint;
use super::dataset::{self, Dataset};
use super::model::Model;
use super::{Recipe, Training};
use crate::gomoku::board::Board;
use crate::gomoku::board::patterns::{OUTLINES, Patterns, WINDOWS};
use crate::gomoku::board::threats::Threat;
use crate::gomoku::nnue::Network;
use crate::gomoku::nnue::architecture::{Activation, Architecture};
use crate::gomoku::nnue::graph::Pass;
use crate::gomoku::nnue::inputs::Input;
use crate::gomoku::nnue::tensor::Tensor;
use crate::gomoku::tests::random_games;
use crate::rules::Rule;

fn imported(architecture: Architecture) -> Model {
    let mut model = Model::random(architecture, &mut fastrand::Rng::with_seed(1));
    model.import(&Network::embedded());
    model
}

fn squares<'a>(tensors: impl Iterator<Item = &'a Tensor<f32>>) -> f32 {
    tensors.flat_map(|tensor| &*tensor.values).map(|weight| weight * weight).sum()
}

#[test]
fn an_imported_network_is_exported_as_it_was_and_is_mostly_shared() {
    let model = imported(Architecture::default());
    assert!(model.export().to_floats() == Network::embedded().to_floats());
    assert!(squares(model.state.iter().step_by(6)) < squares(model.folded().iter()) / 2.0);
}

#[test]
fn a_wider_network_begins_by_saying_what_its_start_did() {
    let wide = Architecture { channels: 48, region_units: 35, hidden_units: 64, ..Architecture::default() };
    let models = [Architecture::default(), wide].map(imported).map(|model| (model.folded(), model));
    let classes = models[1].0.iter().find(|tensor| tensor.name == "classes").unwrap();
    assert!(classes.values[..16].iter().all(|&weight| weight != 0.0), "new channels must differ");
    for (rule, game, _) in random_games(1, 15..=15, 8..12) {
        let board = Board::new(rule, &game);
        let [narrow, wide] = models.each_ref().map(|(weights, model)| {
            let (mut pass, moves) = (Pass::default(), Vec::from_iter(board.candidates().iter()));
            let said = model.graph.forward(&mut pass, weights, &board, Threat::None, &moves);
            [&[said.value, said.downside], said.policy].concat()
        });
        assert!(narrow.iter().zip(&wide).all(|(a, b)| (a - b).abs() < 1e-3), "{narrow:?} {wide:?}");
    }
}

/// A whole checkpoint has megabytes, so a sample lacks the numbers and the checksum.
fn read_checkpoint(version: usize, numbers: impl Iterator<Item = f32>) -> Model {
    let mut bytes = std::fs::read(format!("tests/samples/checkpoint-v{version}.head")).unwrap();
    bytes.extend(numbers.flat_map(f32::to_le_bytes));
    bytes.extend(crc32fast::hash(&bytes).to_le_bytes());
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, bytes).unwrap();
    let (checkpoint, model) = Checkpoint::read(file.path()).unwrap();
    assert!(!checkpoint.epochs.is_empty());
    model
}

#[test]
fn an_old_checkpoint_gives_the_weights_and_the_averages_that_it_stood_for() {
    // The slants, the rows of a style, the first row of the outlines and of the common block, and the steps.
    let files = [(1, 392, 9342, 10_334, 3276), (2, 620, 17_862, 19_846, 5675), (2, 1040, 19_962, 21_946, 2)];
    for (version, (slants, style_rows, outlines, common, steps)) in (1..).zip(files) {
        // Each weight is the number of its row, so a sum shows which rows went into it.
        let numbers = (0..common + style_rows).flat_map(|row| [[row as f32; 32], [-1.0; 32], [2.0; 32]]);
        let model = read_checkpoint(version, numbers.flatten());
        assert_eq!((model.steps, model.architecture.activation == Activation::Linear), (steps, version == 1));
        let first = |name: &str| model.state.iter().find(|tensor| tensor.name == name).unwrap().values[0];
        assert_eq!(["classes.mean", "windows.shared.square"].map(first), [-1.0, 2.0]);

        let folded = model.folded();
        let weights = |name: &str| &folded.iter().find(|tensor| tensor.name == name).unwrap().values;
        for view in Patterns::of(Rule::Freestyle).views().iter().flatten().filter(|view| view.has_stones) {
            let [window, own, other] = [view.window, view.outlines[0], view.outlines[1]].map(usize::from);
            let (row, first) = ((slants - 1) * WINDOWS + window, outlines + (slants - 1) * 2 * OUTLINES);
            let expected = row + (first + own) + (first + OUTLINES + other);
            assert_eq!(weights("windows")[32 * (WINDOWS + window)] as usize, expected);
        }
        // The last weight of each of these is in the last style, this far after the rows of the classes.
        for (name, after) in [("classes", 0), ("hidden_bias", 98), ("policy_steering", 228), ("links", 648)] {
            let row = slants * 196 + after - 1;
            let expected =
                if row < style_rows { slants * WINDOWS + 4 * style_rows + row + common + row } else { 0 };
            assert_eq!(*weights(name).last().unwrap() as usize, expected, "{name} in version {version}");
        }
    }
}

#[test]
fn the_version_4_checkpoint_still_opens() {
    let architecture = Architecture {
        inputs: [Input::Links, Input::Windows, Input::Classes].into(),
        channels: 4,
        region_units: 3,
        hidden_units: 5,
        ..Architecture::default()
    };
    let count = Model::zeros(architecture.clone()).state.iter().map(|tensor| tensor.values.len()).sum();
    let model = read_checkpoint(4, (0..count).map(|at| at as f32));
    assert_eq!((model.architecture, model.state[1].values[0]), (architecture, 5.0 * 420.0 * 4.0));
}

#[test]
fn every_recipe_in_the_repository_is_sound() {
    let folders =
        ["recipes", "recipes/built-in"].into_iter().flat_map(|folder| std::fs::read_dir(folder).unwrap());
    let paths = Vec::from_iter(folders.map(|entry| entry.unwrap().path()).filter(|path| path.is_file()));
    assert!(paths.len() > 7);
    for path in paths {
        let recipe = Recipe { from: None, ..Recipe::read(&path).unwrap() };
        assert!(Training::new(&recipe).unwrap().selfplay().unwrap().is_some(), "{}", path.display());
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
