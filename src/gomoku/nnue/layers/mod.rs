//! The float model's layers. Each adds to its output going forward, and to its operands' gradients going
//! backward. The graph's tests check the gradient of every layer that an architecture uses.

mod dense;
mod elementwise;
mod layer;
mod messages;
pub(crate) mod rows;
mod sparse;

pub(super) use dense::Dense;
pub(crate) use elementwise::Activation;
pub(super) use elementwise::{Broadcast, Clip, RegionPool, SumRows};
pub(super) use layer::{Layer, Operands, Vectorised};
pub(super) use messages::{Deliver, Gather, Skip};
pub(super) use sparse::{Dot, Embedding};
