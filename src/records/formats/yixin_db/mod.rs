//! The `.db` of Yixin and Rapfi: a map from positions to values and texts, in an LZ4 frame or bare.
//!
//! Numbers are little-endian. After a count of 4 bytes, each record is a key and a value, and each of
//! those begins with its length in 2 bytes.
//!
//! ```text
//! key     rule, width, height, then x and y of each stone: black's first, in the least of 8 orientations
//! value   label, score (2), 4 * depth + bound (2), then text
//! ```

mod layout;
mod read;
mod write;

pub(crate) use read::{fits, read};
pub(crate) use write::Database;
