//! The state of a training run after an epoch: a tensor file of the model's state, as 32-bit floats.

use std::path::Path;

use anyhow::{Context, Result, ensure};
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::losses::Epoch;
use super::model::Model;
use crate::gomoku::board::patterns::OUTLINES;
use crate::gomoku::nnue::architecture::Architecture;
use crate::gomoku::nnue::inputs::Style;
use crate::gomoku::nnue::migration::{self, Table, WIDTH};
use crate::gomoku::nnue::tensor_file;
use crate::learn::replace_file;

const MAGIC: &[u8; 8] = b"PENTADCK";
const VERSION: u32 = 4;

#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Checkpoint {
    /// All that decides the result; a run resumes only from its own checkpoint.
    pub settings: Value,
    pub epochs: Vec<Epoch>,
}

/// What the file says before its tensors.
#[derive(Serialize, Deserialize)]
struct Head {
    #[serde(flatten)]
    checkpoint: Checkpoint,
    steps: u32,
    /// From version 4.
    #[serde(default)]
    architecture: Architecture,
    /// Of the activation, in versions 2 and 3.
    #[serde(skip_serializing)]
    exponent: Option<u32>,
}

impl Checkpoint {
    pub fn write(&self, model: &Model, path: &Path) -> Result<()> {
        let (checkpoint, architecture) = (self.clone(), model.architecture.clone());
        let head = Head { checkpoint, steps: model.steps, architecture, exponent: None };
        replace_file(path, &tensor_file::write(MAGIC, VERSION, head, &model.state))
    }

    pub fn read(path: &Path) -> Result<(Checkpoint, Model)> {
        let read = std::fs::read(path).map_err(Into::into).and_then(|bytes| Checkpoint::parse(&bytes));
        read.with_context(|| format!("cannot load the checkpoint {}", path.display()))
    }

    fn parse(bytes: &[u8]) -> Result<(Checkpoint, Model)> {
        let (version, body, _) =
            tensor_file::open(MAGIC, VERSION, "a checkpoint from `pentad train`", bytes)?;
        let (head, numbers): (Head, _) = tensor_file::split(body)?;
        let mut model = if version < tensor_file::NAMED_TENSORS {
            migrate(version, head.exponent.unwrap_or(1), numbers)?
        } else {
            head.architecture.check()?;
            let mut model = Model::zeros(head.architecture);
            tensor_file::fill(&mut model.state, body)?;
            model
        };
        model.steps = head.steps;
        Ok((head.checkpoint, model))
    }
}

/// Versions 1 to 3 hold the rows of that version's network, those of the outlines, and a block that all
/// styles share. Each row is followed by Adam's two averages for it.
fn migrate(version: u32, exponent: u32, bytes: &[u8]) -> Result<Model> {
    let (table, mut model) = (Table::of(version), Model::zeros(migration::architecture(exponent)?));
    // In version 1, an unused row follows the network's.
    let first_shared = table.rows() + usize::from(version == 1);
    let count = first_shared + table.slants * 2 * OUTLINES + table.block_rows;
    ensure!(bytes.len() == count * size_of::<[[f32; WIDTH]; 3]>(), "it is not of version {version}'s size");
    let numbers: Vec<f32> = tensor_file::numbers(bytes);
    for part in 0..3 {
        let rows: Vec<_> = numbers.as_chunks().0.iter().skip(part).step_by(3).copied().collect();
        for parts in model.state.chunks_mut(6) {
            table.fill(&mut parts[part], &rows[..table.rows()], Style::COUNT);
            table.fill(&mut parts[3 + part], &rows[first_shared..], 1);
        }
    }
    Ok(model)
}
