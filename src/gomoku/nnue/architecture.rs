//! The network's design: its widths, its tensors, and the layers between them.

use std::collections::BTreeSet;
use std::f32::consts::LOG2_E;

use anyhow::{Result, ensure};
use serde::{Deserialize, Serialize};

use super::graph::{Builder, Graph, Rows, Weights};
use super::inputs::{Input, Source};
pub(crate) use super::layers::Activation;
use super::layers::{Broadcast, Clip, Dense, Dot, Embedding, RegionPool, SumRows};
use super::units::{CELL_SCALE, DENSE_SCALE, REGION_CAP};

const MOST_WIDTH: usize = 256;

const CELL: Weights = Weights { scale: CELL_SCALE as f32, spread: 0.1 };
const DENSE: Weights = Weights { scale: DENSE_SCALE as f32, spread: 0.15 };
/// The search counts policy in bits.
const POLICY: Weights = Weights { scale: CELL_SCALE as f32 * LOG2_E, spread: 0.0 };
/// The caps of the fast path's integers.
const REGION_MOST: f32 = REGION_CAP as f32 / DENSE.scale;
const LANE_MOST: f32 = i16::MAX as f32 / DENSE.scale;

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Architecture {
    pub inputs: BTreeSet<Input>,
    pub channels: usize,
    pub activation: Activation,
    pub region_units: usize,
    pub hidden_units: usize,
}

/// That of the built-in network.
impl Default for Architecture {
    fn default() -> Architecture {
        Architecture {
            inputs: [
                Input::Links,
                Input::BucketedLinks,
                Input::Sources,
                Input::Knights,
                Input::LastMoves,
                Input::Windows,
                Input::Classes,
            ]
            .into(),
            channels: 32,
            activation: Activation::Squared,
            region_units: 32,
            hidden_units: 32,
        }
    }
}

impl Architecture {
    pub fn check(&self) -> Result<()> {
        let Architecture { channels, region_units, hidden_units, .. } = *self;
        let widths = [("channels", channels), ("region_units", region_units), ("hidden_units", hidden_units)];
        for (name, width) in widths {
            ensure!(
                (2..=MOST_WIDTH).contains(&width),
                "{name} is {width}, and must be from 2 to {MOST_WIDTH}"
            );
        }
        ensure!(!self.inputs.is_empty(), "a network needs inputs");
        Ok(())
    }

    pub fn graph(&self) -> Graph {
        let Architecture { channels, region_units, hidden_units, .. } = *self;
        let mut net = Builder::default();
        let dense = |net: &mut Builder, name, weights, input, output| {
            let tensor = net.tensor(name, &[net.width(input), net.width(output)], weights);
            net.add(Dense, &[input, tensor], output);
        };
        let bias = |net: &mut Builder, name, weights, output| {
            let tensor = net.tensor(name, &[net.width(output)], weights);
            net.add(Broadcast, &[tensor], output);
        };

        let totals = net.buffer(Rows::Cells, channels);
        for &input in &self.inputs {
            let shape = [&input.shape()[..], &[channels]].concat();
            // Random rows for the classes are enough to tell the channels apart.
            let weights = if input == Input::Classes { CELL } else { CELL.at_zero() };
            let tensor = match input {
                Input::Windows => net.tensor_of_all_styles(input.into(), &shape, weights),
                _ => net.tensor(input.into(), &shape, weights),
            };
            net.add(Embedding(Source::Cells(input)), &[tensor], totals);
        }
        let cells = net.apply(Clip(1.0), &[totals], Rows::Cells);
        let pool = RegionPool { activation: self.activation, scale: CELL.scale / DENSE.scale };
        let sums = net.apply(pool, &[cells], Rows::Regions);

        let regions = net.buffer(Rows::Regions, region_units);
        dense(&mut net, "region_weights", DENSE, sums, regions);
        bias(&mut net, "region_bias", DENSE, regions);
        let regions = net.apply(Clip(REGION_MOST), &[regions], Rows::Regions);
        let pooled = net.apply(SumRows, &[regions], Rows::One);
        let whole = net.apply(SumRows, &[sums], Rows::One);
        let whole = net.apply(Clip(LANE_MOST), &[whole], Rows::One);

        let hidden = net.buffer(Rows::One, hidden_units);
        dense(&mut net, "hidden_from_regions", DENSE, pooled, hidden);
        dense(&mut net, "hidden_from_board", DENSE, whole, hidden);
        bias(&mut net, "hidden_bias", DENSE, hidden);
        let hidden = net.apply(Clip(LANE_MOST), &[hidden], Rows::One);

        let (value, downside) = (net.buffer(Rows::One, 1), net.buffer(Rows::One, 1));
        dense(&mut net, "value_weights", DENSE, hidden, value);
        bias(&mut net, "value_bias", DENSE.at_zero(), value);
        dense(&mut net, "downside_weights", DENSE.at_zero(), hidden, downside);

        let (moves, steering) = (net.buffer(Rows::Moves, channels), net.buffer(Rows::One, channels));
        let offsets = net.tensor("policy_offsets", &[&Source::MOVES_SHAPE[..], &[channels]].concat(), POLICY);
        net.add(Embedding(Source::Moves), &[offsets], moves);
        dense(&mut net, "policy_steering", POLICY, hidden, steering);
        net.add(Broadcast, &[steering], moves);
        let policy = net.buffer(Rows::Moves, 1);
        net.add(Dot, &[cells, moves], policy);

        net.finish(self.inputs.clone(), [value, downside, policy])
    }
}
