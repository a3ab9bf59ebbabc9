//! RenLib's `.lib`: a tree of moves on 15×15, in depth-first order after a header of 20 bytes.
//!
//! ```text
//! cell   flags   [two more bytes of flags]   [comment]   [label]
//! ```
//!
//! A cell is `16 * y + x + 1`, and 0 is the empty board or a pass. A label is drawn on its node's cell
//! in the parent's position, which is where our trees keep it. A comment's first line is its title.

mod layout;
mod read;
mod write;

pub(crate) use layout::keeps;
pub(crate) use read::{fits, read};
pub(crate) use write::Library;
