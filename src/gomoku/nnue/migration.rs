//! Turns the networks and checkpoints of versions 1 to 3 into named tensors.
//!
//! They are tables of rows of 32 weights: the window rows, and then a block for each style. Version 2 has
//! no links. Version 1 also has one slant for straight lines and diagonals, no steering, and the linear
//! activation. What a version lacks becomes zero.

use anyhow::{Context, Result, bail, ensure};
use bytemuck::Pod;

use super::architecture::{Activation, Architecture};
use super::inputs::{Input, SLANTS, Style};
use super::tensor::Tensor;
use super::tensor_file::numbers;
use crate::gomoku::board::patterns::WINDOWS;

pub(crate) const WIDTH: usize = 32;
/// The rows of a slant's classes, with which a block begins.
const CLASS_ROWS: usize = 196;

#[derive(Clone, Copy)]
pub(crate) struct Table {
    pub slants: usize,
    pub block_rows: usize,
}

impl Table {
    pub fn of(version: u32) -> Table {
        let (slants, block_rows) = [(1, 392), (2, 620), (2, 1040)][version as usize - 1];
        Table { slants, block_rows }
    }

    /// Those of a network.
    pub fn rows(self) -> usize {
        self.slants * WINDOWS + Style::COUNT * self.block_rows
    }

    /// Fills `tensor` from `rows`, which hold those of the windows and then `styles` blocks. What follows a
    /// dot in its name does not matter.
    pub fn fill<T: Pod + Default>(self, tensor: &mut Tensor<T>, rows: &[[T; WIDTH]], styles: usize) {
        let (windows, blocks) = rows.split_at(rows.len() - styles * self.block_rows);
        let values = match tensor.name.split('.').next().unwrap_or_default() {
            "windows" => windows.as_flattened().repeat(SLANTS / self.slants),
            name => blocks.chunks(self.block_rows).flat_map(|block| self.part(name, block)).collect(),
        };
        tensor.values.copy_from_slice(&values);
    }

    /// One style's values of a tensor.
    fn part<T: Copy + Default>(self, name: &str, block: &[[T; WIDTH]]) -> Vec<T> {
        let (classes, rest) = block.split_at(self.slants * CLASS_ROWS);
        let rows = |first: usize, count: usize| match rest.get(first..first + count) {
            Some(rows) => rows.as_flattened().to_vec(),
            None => vec![T::default(); count * WIDTH],
        };
        match name {
            "classes" => classes.as_flattened().repeat(SLANTS / self.slants),
            "region_weights" => rows(0, 32),
            "region_bias" => rows(32, 1),
            "hidden_from_regions" => rows(33, 32),
            "hidden_from_board" => rows(65, 32),
            "hidden_bias" => rows(97, 1),
            "value_weights" => rows(98, 1),
            // The value's bias has the place of the downside's first weight.
            "value_bias" => vec![rest[99][0]],
            "downside_weights" => [&[T::default()], &rest[99][1..]].concat(),
            "policy_offsets" => rows(100, 96),
            "policy_steering" => rows(196, 32),
            "links" => rows(228, 420),
            _ => unreachable!("the architecture of these versions has no tensor {name}"),
        }
    }
}

/// That of these versions, which state only the exponent of the activation.
pub(crate) fn architecture(exponent: u32) -> Result<Architecture> {
    let activation = match exponent {
        1 => Activation::Linear,
        2 => Activation::Squared,
        _ => bail!("its activation has the exponent {exponent}, and this program knows 1 and 2"),
    };
    let inputs = [Input::Links, Input::Windows, Input::Classes].into();
    Ok(Architecture {
        inputs,
        channels: WIDTH,
        activation,
        region_units: WIDTH,
        hidden_units: WIDTH,
        ..Architecture::default()
    })
}

/// Before its 16-bit rows, the body of version 1 has their count. The others have the width, the window
/// rows, the styles, the rows of a block, and the exponent. Each of these has 32 bits.
pub(super) fn network(version: u32, body: &[u8]) -> Result<(Architecture, Vec<Tensor<i16>>)> {
    let (head, rows) = body.split_at_checked(if version == 1 { 4 } else { 20 }).context("it is cut short")?;
    let architecture = architecture(numbers(head).get(4).copied().unwrap_or(1))?;
    let (table, mut tensors) = (Table::of(version), architecture.graph().zeros());
    ensure!(rows.len() == table.rows() * size_of::<[i16; WIDTH]>(), "it is not of version {version}'s size");
    let weights: Vec<i16> = numbers(rows);
    tensors.iter_mut().for_each(|tensor| table.fill(tensor, weights.as_chunks().0, Style::COUNT));
    Ok((architecture, tensors))
}
