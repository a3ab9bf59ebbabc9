//! The rules of the three games, stated plainly. Everything here is slow and easy to check.

mod game;
pub(crate) mod grid;
pub(crate) mod notation;
pub(crate) mod opening;
mod position;
pub(crate) mod renju;
mod rule;
pub(crate) mod scatter;
mod setting;
pub(crate) mod symmetry;
mod variant;

pub use game::{Game, Outcome, Point, Side};
pub use grid::{Cell, Size};
pub use position::{Ending, IllegalMove, Position};
pub use renju::Foul;
pub use rule::Rule;
pub(crate) use setting::{Setting, SettingFields};
pub use variant::Variant;
