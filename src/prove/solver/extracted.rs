//! The wins that have been spelled out, by position.

use super::graph::KeyMap;
use super::zone::FastZone;
use crate::proof::{Answer, NodeId, Strategy};

#[derive(Default)]
pub(super) struct Extracted {
    pub strategy: Strategy,
    pub places: KeyMap<usize>,
    pub nodes: Vec<(NodeId, FastZone)>,
    /// The answers of the nodes that are being spelled out.
    pub open: Vec<Answer>,
}

impl Extracted {
    pub fn bytes(&self) -> usize {
        let entry = size_of::<(u64, usize)>() + 1;
        self.strategy.bytes() + entry * self.places.capacity() + size_of_val(&self.nodes[..])
    }
}
