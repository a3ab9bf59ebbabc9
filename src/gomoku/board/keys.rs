//! Zobrist keys. A position's key is the exclusive or of the keys of its features.
//!
//! Every feature has a number of its own, and a key is a one-to-one function of that number. So no
//! two keys are equal, and none is zero.

use super::lines::WALL;
use super::square::Square;

/// A feature that is no cell. Those of a search set its TT entries apart from the position's own.
#[derive(Clone, Copy)]
pub(crate) enum Tag {
    WhiteToMove = 1,
    /// The VCT search has failed from this position.
    FailedAttack,
    /// A reply in this position has held against the VCT search.
    HeldDefence,
}

impl Tag {
    #[inline(always)]
    pub const fn key(self) -> u64 {
        // No cell's number ends in the two bits of an empty cell.
        mix((self as u64) << 2)
    }
}

/// The key of a stone or a wall, given as the two `bits` that it has in a line.
#[inline(always)]
pub(super) fn cell_key(square: Square, bits: u64) -> u64 {
    debug_assert!((1..=WALL).contains(&bits));
    mix((square.index() as u64) << 2 | bits)
}

/// SplitMix64's mixer, which stands in for a table of random numbers. Each step can be undone.
#[inline(always)]
const fn mix(feature: u64) -> u64 {
    let mut key = feature.wrapping_mul(0x9e37_79b9_7f4a_7c15);
    key = (key ^ key >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    key = (key ^ key >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
    key ^ key >> 31
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;

    use super::*;
    use crate::gomoku::board::square::SQUARES;

    #[test]
    fn no_mix_of_tags_passes_for_another_or_for_a_cell() {
        let mut keys = vec![0];
        for tag in [Tag::WhiteToMove, Tag::FailedAttack, Tag::HeldDefence] {
            keys = keys.iter().flat_map(|key| [*key, key ^ tag.key()]).collect();
        }
        for square in (0..SQUARES).map(Square::from_index) {
            keys.extend((1..=WALL).map(|bits| cell_key(square, bits)));
        }
        assert_eq!(keys.iter().collect::<HashSet<_>>().len(), keys.len());
    }
}
