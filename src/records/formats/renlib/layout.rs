//! The bytes that the reader and the writer must agree on.

use crate::rules::Size;

pub(super) const SIZE: Size = Size::square(15);
pub(super) const MAGIC: &[u8] = b"\xffRenLib\xff";
pub(super) const HEADER_LENGTH: usize = 20;

/// A later sibling comes after this node's subtree.
pub(super) const HAS_SIBLING: u8 = 0x80;
pub(super) const IS_LEAF: u8 = 0x40;
pub(super) const HAS_OLD_COMMENT: u8 = 0x20;
pub(super) const HAS_COMMENT: u8 = 0x08;
/// The node is no move, and only carries a label.
pub(super) const IS_LABEL: u8 = 0x02;
pub(super) const HAS_MORE_FLAGS: u8 = 0x01;
/// In the second of the further bytes.
pub(super) const HAS_LABEL: u8 = 0x01;

/// Ends a comment's title.
pub(super) const TITLE_END: char = '\x08';

/// The flags for a marked node and for the one at which the file opens, as SGF properties with the value 1.
pub(super) const FLAG_PROPERTIES: [(u8, &str); 2] = [(0x10, "HO"), (0x04, "START")];

/// Whether a library has room for the SGF property of this name.
pub(crate) fn keeps(property: &str) -> bool {
    FLAG_PROPERTIES.iter().any(|flag| flag.1 == property)
}
