//! What the network has lately said. Iterative deepening and re-searches come back to a third of the
//! positions, and the TT has room for only their values.

use super::history::hash;
use crate::gomoku::board::Board;
use crate::gomoku::board::square::{SQUARES, Square, SquareSet};
use crate::gomoku::board::threats::Threat;
use crate::gomoku::nnue::LARGEST_DOWNSIDE;

const DOWNSIDES: usize = 1 << 15;
const LISTS: usize = 1 << 13;
/// A list has about 60 moves.
const POLICIES: usize = 1 << 18;

pub(super) struct NetworkCache {
    /// The low byte is a downside, and the others are from its position's key.
    downsides: Box<[u32; DOWNSIDES]>,
    lists: Box<[List; LISTS]>,
    /// A ring, with room for a list to run past its end.
    policies: Box<[i16; POLICIES + SQUARES]>,
    /// How many policies have ever gone into the ring.
    written: u64,
}

#[derive(Clone, Copy, bytemuck::Zeroable)]
struct List {
    key: u64,
    /// What `written` was before it.
    start: u64,
}

impl NetworkCache {
    pub fn new() -> NetworkCache {
        NetworkCache {
            downsides: bytemuck::zeroed_box(),
            lists: bytemuck::zeroed_box(),
            policies: bytemuck::zeroed_box(),
            // So that the zeroed lists count as overwritten.
            written: POLICIES as u64,
        }
    }

    #[inline(always)]
    pub fn downside(&self, key: u64) -> Option<i32> {
        let entry = self.downsides[key as usize % DOWNSIDES];
        (entry & !0xff == check(key)).then_some(entry as i32 & 0xff)
    }

    #[inline(always)]
    pub fn store_downside(&mut self, key: u64, downside: i32) {
        const { assert!(LARGEST_DOWNSIDE <= 0xff) };
        self.downsides[key as usize % DOWNSIDES] = check(key) | downside as u32;
    }

    /// Fills `policies` with the list of this `key`, which `find` computes if it is not known.
    #[inline(always)]
    pub fn policies(&mut self, key: u64, policies: &mut [i32], find: impl FnOnce(&mut [i32])) {
        let list = &mut self.lists[hash(key, LISTS)];
        if list.key == key && self.written - list.start < POLICIES as u64 {
            let known = &self.policies[list.start as usize % POLICIES..];
            policies.iter_mut().zip(known).for_each(|(policy, &known)| *policy = known.into());
            return;
        }
        find(policies);
        *list = List { key, start: self.written };
        for (known, &policy) in self.policies[self.written as usize % POLICIES..].iter_mut().zip(&*policies) {
            *known = policy.clamp(i16::MIN.into(), i16::MAX.into()) as i16;
        }
        self.written += policies.len() as u64;
    }
}

/// Never zero, which an empty entry is.
#[inline(always)]
fn check(key: u64) -> u32 {
    (key >> 32) as u32 & !0xff | 0x100
}

/// A hash of all that the policies of `moves` depend on.
#[inline(always)]
pub(super) fn list_key(board: &Board, threat: Threat, moves: &SquareSet) -> u64 {
    let [theirs, ours] = board.last_moves().map(|square| square.map_or(SQUARES, Square::index) as u64);
    let append = |key: u64, word: u64| (key ^ word).wrapping_mul(0x9e37_79b9_7f4a_7c15).rotate_left(29);
    let rows = moves.rows[..usize::from(board.size().height).next_multiple_of(2)].as_chunks::<2>().0;
    let first = append(board.key(), theirs << 32 | ours << 16 | threat as u64);
    rows.iter().fold(first, |key, &pair| append(key, bytemuck::cast(pair)))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_list_is_either_found_as_it_was_stored_or_computed_again() {
        let (mut cache, mut rng, mut computed) = (NetworkCache::new(), fastrand::Rng::with_seed(1), 0);
        // These are twice as many policies as the ring holds.
        let (keys, lookups) = (2 * POLICIES as u64 / 300, 20_000);
        for _ in 0..lookups {
            let key = rng.u64(..keys);
            let expected = Vec::from_iter((0..key as i32 % 600).map(|at| at * 7 - key as i32));
            let mut policies = vec![0; expected.len()];
            cache.policies(key, &mut policies, |policies| {
                computed += 1;
                policies.copy_from_slice(&expected);
            });
            assert_eq!(policies, expected);
        }
        assert!((lookups / 3..2 * lookups / 3).contains(&computed), "{computed}");
    }

    #[test]
    fn a_downside_belongs_to_its_own_position() {
        let mut cache = NetworkCache::new();
        assert_eq!(cache.downside(5), None);
        cache.store_downside(5, LARGEST_DOWNSIDE);
        assert_eq!([5, 5 + (1 << 60)].map(|key| cache.downside(key)), [Some(LARGEST_DOWNSIDE), None]);
    }
}
