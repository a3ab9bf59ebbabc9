//! The state of a training run after an epoch.
//!
//! The file is `PENTADCK`, a 32-bit version, a line of JSON, the model's state as 32-bit floats, and
//! a CRC-32 of all that. Numbers are little-endian. Each version has the rows of that version's network.

use std::path::Path;

use anyhow::{Context, Result, ensure};
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::losses::Epoch;
use super::math::Floats;
use super::model::{self, Model};
use crate::gomoku::nnue::Version;
use crate::gomoku::nnue::layout::Activation;
use crate::learn::replace_file;

const MAGIC: &[u8; 8] = b"PENTADCK";

#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Checkpoint {
    /// All that decides the result; a run resumes only from its own checkpoint.
    pub settings: Value,
    pub epochs: Vec<Epoch>,
}

/// The line of JSON.
#[derive(Serialize, Deserialize)]
struct Head {
    #[serde(flatten)]
    checkpoint: Checkpoint,
    steps: u32,
    /// Of the activation. Version 1 has none, and is linear.
    exponent: Option<u32>,
}

impl Checkpoint {
    pub fn write(&self, model: &Model, path: &Path) -> Result<()> {
        let head =
            Head { checkpoint: self.clone(), steps: model.steps, exponent: Some(model.activation as u32) };
        let version = (Version::NEWEST as u32).to_le_bytes();
        let mut bytes = [&MAGIC[..], &version, &serde_json::to_vec(&head)?, b"\n"].concat();
        bytes.extend(
            bytemuck::cast_slice::<_, f32>(&model.state).iter().flat_map(|weight| weight.to_le_bytes()),
        );
        bytes.extend(crc32fast::hash(&bytes).to_le_bytes());
        replace_file(path, &bytes)
    }

    /// Reads the model's state into `model`.
    pub fn read(path: &Path, model: &mut Model) -> Result<Checkpoint> {
        let checkpoint =
            std::fs::read(path).map_err(Into::into).and_then(|bytes| Checkpoint::parse(&bytes, model));
        checkpoint.with_context(|| format!("cannot load the checkpoint {}", path.display()))
    }

    fn parse(bytes: &[u8], model: &mut Model) -> Result<Checkpoint> {
        let rest = bytes.strip_prefix(MAGIC).and_then(<[u8]>::split_first_chunk);
        let (version, rest) = rest.context("it is not a checkpoint from `pentad train`")?;
        let version = Version::numbered(u32::from_le_bytes(*version))?;
        let (rest, checksum) = rest.split_last_chunk::<4>().context("it is cut short")?;
        ensure!(crc32fast::hash(&bytes[..bytes.len() - 4]).to_le_bytes() == *checksum, "it is damaged");

        let mut rows = vec![[Floats::default(); 3]; model::rows_of(version)];
        let state = bytemuck::cast_slice_mut::<_, f32>(&mut rows);
        let json_length =
            rest.len().checked_sub(size_of_val(state)).context("it is of another network's shape")?;
        let (json, numbers) = rest.split_at(json_length);
        let head: Head = serde_json::from_slice(json)?;
        state
            .iter_mut()
            .zip(numbers.as_chunks().0)
            .for_each(|(value, &bytes)| *value = f32::from_le_bytes(bytes));
        model.state = model::widen(version, &rows);
        (model.steps, model.activation) =
            (head.steps, Activation::with_exponent(head.exponent.unwrap_or(1))?);
        Ok(head.checkpoint)
    }
}
